import { Control, FiredrillError, type Method, type Params, type Result, type WorldParams } from "./control.ts";
import { withoutInterception } from "./intercept.ts";

/** Where the next world opens, by `launchKey`. */
const processes = new Map<string, SharedProcess>();

/** These say that the process can take no world, and nothing about the one that was asked for. */
const UNUSABLE_PROCESS = ["control.ENDED", "world.HANDLERS_STUCK"];

/** Everything that a process takes from this one as it starts. */
function launchKey(executable: string): string {
  return JSON.stringify([executable, process.cwd(), Object.entries(process.env).sort()]);
}

/** Opens a world in the process that is already running, or else in a new one. */
export async function openWorld(executable: string, params: Params<"world.open">): Promise<WorldHandle> {
  const key = launchKey(executable);
  const running = processes.get(key);
  if (running) {
    try {
      return await running.addWorld("world.open", params);
    } catch (error) {
      if (!(error instanceof FiredrillError && UNUSABLE_PROCESS.includes(error.code))) throw error;
      running.retire();
    }
  }
  // Another open that met the same failure may have started one by now.
  const fresh = processes.get(key) ?? new SharedProcess(key, executable);
  processes.set(key, fresh);
  return fresh.addWorld("world.open", params);
}

/** A control process that ends with its last world. */
class SharedProcess {
  readonly control: Control;
  readonly #key: string;
  /** Those that are still opening count too. */
  #worlds = 0;

  constructor(key: string, executable: string) {
    this.#key = key;
    this.control = withoutInterception(() => new Control(executable));
  }

  async addWorld<M extends "world.open" | "world.fork">(method: M, params: Params<M>): Promise<WorldHandle> {
    this.#worlds += 1;
    try {
      const { worldInstanceId } = await this.control.request(method, params);
      return new WorldHandle(this, worldInstanceId);
    } catch (error) {
      await this.removeWorld();
      throw error;
    }
  }

  async removeWorld(): Promise<void> {
    this.#worlds -= 1;
    if (this.#worlds > 0) return;
    this.retire();
    await this.control.close();
  }

  /** It keeps its worlds, but no other is opened in it. */
  retire(): void {
    if (processes.get(this.#key) === this) processes.delete(this.#key);
  }
}

const closedError = () => new FiredrillError("world.CLOSED", "This world is closed.");

/** One world's share of a process. */
export class WorldHandle {
  readonly #process: SharedProcess;
  readonly #id: string;
  /** For each open binding, what lets Node exit again. */
  readonly #bindings = new Map<string, () => void>();
  #closing: Promise<void> | undefined;

  constructor(process: SharedProcess, id: string) {
    this.#process = process;
    this.#id = id;
  }

  request<M extends Method>(method: M, params: WorldParams<M>): Promise<Result<M>> {
    const withId = { ...params, worldInstanceId: this.#id } as Params<M>;
    return this.#whileOpen(() => this.#process.control.request(method, withId));
  }

  fork(seq: number | undefined): Promise<WorldHandle> {
    // Only the id is needed, so `brief` leaves out the manifests, which are most of the answer.
    const params = { worldInstanceId: this.#id, seq, brief: true };
    return this.#whileOpen(() => this.#process.addWorld("world.fork", params));
  }

  async listen(params: WorldParams<"world.listen">): Promise<Result<"world.listen">> {
    const binding = await this.request("world.listen", params);
    if (this.#closing) throw closedError();
    this.#bindings.set(binding.bindingId, this.#process.control.keepNodeRunning());
    return binding;
  }

  async unlisten(bindingId: string): Promise<void> {
    this.#bindings.get(bindingId)?.();
    this.#bindings.delete(bindingId);
    try {
      await this.request("world.unlisten", { bindingId });
    } catch (error) {
      if (!this.#closing && !this.#process.control.hasEnded) throw error;
    }
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    for (const letNodeExit of this.#bindings.values()) letNodeExit();
    this.#bindings.clear();
    try {
      await this.#process.control.request("world.close", { worldInstanceId: this.#id });
    } catch (error) {
      if (!this.#process.control.hasEnded) throw error;
    } finally {
      await this.#process.removeWorld();
    }
  }

  async #whileOpen<T>(send: () => Promise<T>): Promise<T> {
    if (this.#closing) throw closedError();
    try {
      return await send();
    } catch (error) {
      // A request that `close` overtook finds no such world.
      throw this.#closing ? closedError() : error;
    }
  }
}
