import { resolve } from "node:path";
import { type Binding, type CallResult, toBinding } from "./binding.ts";
import { Control, type LaunchOptions, type Method, type Params, type Result } from "./control.ts";
import type { Entry, Row, RowQuery, WorldInfo, WorldStatus } from "./generated/control.ts";

type WorldParams<M extends Method> = Omit<Params<M>, "worldInstanceId">;

export type WorldOptions = LaunchOptions &
  Pick<Params<"world.open">, "scenario" | "drill" | "seed" | "buildHash" | "callbacks"> & {
    /** The folder with firedrill.json. The default is the current one. */
    root?: string;
  };

const PAGE_SIZE = 5000;

/** Compiles a project and opens a fresh world of it. Close it, or it keeps Node running. */
export async function createLocalWorld({ executable, root = ".", ...options }: WorldOptions = {}): Promise<LocalWorld> {
  const control = new Control(executable);
  try {
    const { worldInstanceId } = await control.request("world.open", { root: resolve(root), ...options });
    return new LocalWorld(control, worldInstanceId);
  } catch (error) {
    await control.close();
    throw error;
  }
}

/** A world, with its operator's authority. Give an agent a binding from `listen()`, never this. */
export class LocalWorld {
  readonly #control: Control;
  readonly #id: string;
  #closed = false;

  /** @internal */
  constructor(control: Control, id: string) {
    this.#control = control;
    this.#id = id;
  }

  /** Actors, Tools, operations and recipes. It holds no credential. */
  describe(): Promise<WorldInfo> {
    return this.#request("world.describe", {});
  }

  /** The clock and the active faults: now, or just after the journal entry `asOf`. */
  status(options: WorldParams<"world.status"> = {}): Promise<WorldStatus> {
    return this.#request("world.status", options);
  }

  /** Starts listeners and apps for one actor. They last until either is closed. */
  async listen(
    options: Pick<Params<"world.listen">, "actorId" | "protocols"> = {},
  ): Promise<Binding & { close(): Promise<void> }> {
    const binding = await this.#request("world.listen", options);
    let closing: Promise<unknown> | undefined;
    const close = async () => {
      if (!this.#closed) closing ??= this.#request("world.unlisten", { bindingId: binding.bindingId });
      await closing;
    };
    return { ...toBinding(binding), close };
  }

  /** A refused or failed call is an outcome, not an exception. */
  call(call: WorldParams<"world.call">): Promise<CallResult> {
    return this.#request("world.call", call);
  }

  /** Every row of a namespace, by row id: now, or just after the journal entry `asOf`. 0 is the start. */
  async state({ packageId, namespace, asOf }: Pick<RowQuery, "packageId" | "namespace" | "asOf">): Promise<Row[]> {
    const all: Row[] = [];
    for (;;) {
      const page = { afterRowId: all.at(-1)?.rowId, limit: PAGE_SIZE };
      const { rows } = await this.#request("state.list", { packageId, namespace, asOf, ...page });
      all.push(...rows);
      if (rows.length < PAGE_SIZE) return all;
    }
  }

  /**
   * Writes a row as the operator, or deletes it if `value` is null. No behavior runs.
   * `expected` is the row as it was last seen, or null for none. If it differs, the error is world.ROW_CHANGED.
   */
  putRow(edit: WorldParams<"state.put">): Promise<WorldStatus> {
    return this.#request("state.put", edit);
  }

  /** Every matching journal entry with its detail, oldest first. */
  async evidence(filter: Omit<WorldParams<"activity.export">, "path"> = {}): Promise<Entry[]> {
    const all: Entry[] = [];
    for (;;) {
      const page = { offset: all.length, limit: PAGE_SIZE, details: true, count: false };
      const { entries } = await this.#request("activity.list", { ...filter, ...page });
      all.push(...entries);
      if (entries.length < PAGE_SIZE) return all;
    }
  }

  setFault(fault: WorldParams<"fault.set">): Promise<WorldStatus> {
    return this.#request("fault.set", fault);
  }

  /** Moves the clock to `toUs` or by `byUs`; with neither, to the next pending event. */
  advanceTime(move: WorldParams<"clock.advance"> = {}): Promise<WorldStatus> {
    return this.#request("clock.advance", move);
  }

  /** Restores the baseline, or only that of the named Tools. Bindings keep working. */
  reset(options: WorldParams<"world.reset"> = {}): Promise<WorldStatus> {
    return this.#request("world.reset", options);
  }

  /** Writes the state, now or just after the journal entry `asOf`, as a scenario file in the project. */
  saveScenario(scenario: WorldParams<"scenario.save">): Promise<{ path: string }> {
    return this.#request("scenario.save", scenario);
  }

  /** Closes the world and all its bindings. */
  close(): Promise<void> {
    this.#closed = true;
    return this.#control.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #request<M extends Method>(method: M, params: WorldParams<M>): Promise<Result<M>> {
    return this.#control.request(method, { ...params, worldInstanceId: this.#id } as Params<M>);
  }
}
