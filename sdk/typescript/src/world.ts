import { resolve } from "node:path";
import { type Binding, type CallResult, type InterceptedBinding, toBinding } from "./binding.ts";
import { defaultExecutable, type LaunchOptions, PAGE_SIZE, type Params, type WorldParams } from "./control.ts";
import type { ActivityFilter, Entry, Row, RowQuery, WorldInfo, WorldStatus } from "./generated/control.ts";
import { WorldHistory } from "./history.ts";
import { type InterceptOptions, intercept } from "./intercept.ts";
import { openWorld, type WorldHandle } from "./shared-process.ts";

export type WorldOptions = LaunchOptions &
  Pick<Params<"world.open">, "scenario" | "drill" | "seed" | "buildHash" | "callbacks"> & {
    /** The folder with firedrill.json. The default is the current one. */
    root?: string;
  };

/** What `listen()` gives. */
export type OpenBinding = Binding & {
  /** Runs `callback` with its requests to the hosts that Tools stand in for sent to this world, as this actor. */
  intercept<T>(callback: (binding: InterceptedBinding) => T, options?: InterceptOptions): Promise<Awaited<T>>;
  close(): Promise<void>;
};

/** Compiles a project and opens a fresh world of it. */
export async function createLocalWorld(options: WorldOptions = {}): Promise<LocalWorld> {
  const { executable = defaultExecutable(), root = ".", ...params } = options;
  return new LocalWorld(await openWorld(executable, { root: resolve(root), ...params }));
}

/** A world, with its operator's authority. Give an agent a binding from `listen()`, never this. */
export class LocalWorld {
  readonly history: WorldHistory;
  readonly #handle: WorldHandle;

  /** @internal */
  constructor(handle: WorldHandle) {
    this.#handle = handle;
    this.history = new WorldHistory(handle);
  }

  /** Actors, Tools, operations and recipes. It holds no credential. */
  describe(): Promise<WorldInfo> {
    return this.#handle.request("world.describe", {});
  }

  /** The clock, the active faults and the rules: now, or just after the journal entry `asOf`. */
  status(options: WorldParams<"world.status"> = {}): Promise<WorldStatus> {
    return this.#handle.request("world.status", options);
  }

  /**
   * Starts listeners and apps for one actor. They last, and keep Node running, until either is closed.
   * With `shared`, the binding has no port of its own and no apps: its token tells it from other worlds'.
   */
  async listen(options: Pick<Params<"world.listen">, "actorId" | "protocols" | "shared"> = {}): Promise<OpenBinding> {
    const listening = await this.#handle.listen(options);
    const { bindingId } = listening;
    const binding = toBinding(listening);
    let closing: Promise<void> | undefined;
    const close = () => {
      closing ??= this.#handle.unlisten(bindingId);
      return closing;
    };
    const interceptAsActor = async <T>(
      callback: (binding: InterceptedBinding) => T,
      { allowHosts, recordModel }: InterceptOptions = {},
    ): Promise<Awaited<T>> => {
      const environment = process.env as Record<string, string>;
      const params = { bindingId, allowHosts, recordModel, environment };
      const interception = await this.#handle.request("world.intercept", params);
      return intercept(interception, () => callback({ ...binding, interception }));
    };
    return { ...binding, intercept: interceptAsActor, close };
  }

  /** A binding's `intercept`, on a binding that lasts as long as the callback. */
  async intercept<T>(
    callback: (binding: InterceptedBinding) => T,
    { actorId, ...options }: InterceptOptions & Pick<Params<"world.listen">, "actorId"> = {},
  ): Promise<Awaited<T>> {
    const binding = await this.listen({ actorId, shared: true });
    try {
      return await binding.intercept(callback, options);
    } finally {
      await binding.close();
    }
  }

  /** A refused or failed call is an outcome, not an exception. */
  call(call: WorldParams<"world.call">): Promise<CallResult> {
    return this.#handle.request("world.call", call);
  }

  /** Every row of a namespace, by row id: now, or just after the journal entry `asOf`. 0 is the start. */
  async state({ packageId, namespace, asOf }: Pick<RowQuery, "packageId" | "namespace" | "asOf">): Promise<Row[]> {
    const all: Row[] = [];
    for (;;) {
      const page = { afterRowId: all.at(-1)?.rowId, limit: PAGE_SIZE };
      const { rows } = await this.#handle.request("state.list", { packageId, namespace, asOf, ...page });
      all.push(...rows);
      if (rows.length < PAGE_SIZE) return all;
    }
  }

  /**
   * Writes a row as the operator, or deletes it if `value` is null. No behavior runs.
   * `expected` is the row as it was last seen, or null for none. If it differs, the error is world.ROW_CHANGED.
   */
  putRow(edit: WorldParams<"state.put">): Promise<WorldStatus> {
    return this.#handle.request("state.put", edit);
  }

  /** Every matching journal entry with its detail, oldest first: of the current branch, or of `branchId`. */
  async evidence(filter: ActivityFilter & { branchId?: string } = {}): Promise<Entry[]> {
    const all: Entry[] = [];
    for (;;) {
      const page = { offset: all.length, limit: PAGE_SIZE, details: true, count: false };
      const { entries } = await this.#handle.request("activity.list", { ...filter, ...page });
      all.push(...entries);
      if (entries.length < PAGE_SIZE) return all;
    }
  }

  setFault(fault: WorldParams<"fault.set">): Promise<WorldStatus> {
    return this.#handle.request("fault.set", fault);
  }

  /** Without an `id`, the rule gets one: it is the last of the answer's `rules`. A rule with the same id is replaced. */
  addRule(rule: WorldParams<"rule.add">["rule"]): Promise<WorldStatus> {
    return this.#handle.request("rule.add", { rule });
  }

  /** It may be one of the scenario's rules, which a reset brings back. */
  removeRule(rule: WorldParams<"rule.remove">): Promise<WorldStatus> {
    return this.#handle.request("rule.remove", rule);
  }

  /** Moves the clock to `toUs` or by `byUs`; with neither, to the next pending event. */
  advanceTime(move: WorldParams<"clock.advance"> = {}): Promise<WorldStatus> {
    return this.#handle.request("clock.advance", move);
  }

  /** Restores the baseline, or only that of the named Tools. Bindings keep working. */
  reset(options: WorldParams<"world.reset"> = {}): Promise<WorldStatus> {
    return this.#handle.request("world.reset", options);
  }

  /** Goes back to just after the journal entry `seq`; 0 is the start. The later entries stay in `history`. */
  rewind(options: WorldParams<"world.rewind">): Promise<WorldStatus> {
    return this.#handle.request("world.rewind", options);
  }

  /** A world of its own that goes on from here, or from just after the journal entry `seq`. It has no bindings yet. */
  async fork({ seq }: Pick<Params<"world.fork">, "seq"> = {}): Promise<LocalWorld> {
    return new LocalWorld(await this.#handle.fork(seq));
  }

  /** Writes the state, now or just after the journal entry `asOf`, as a scenario file in the project. */
  saveScenario(scenario: WorldParams<"scenario.save">): Promise<{ path: string }> {
    return this.#handle.request("scenario.save", scenario);
  }

  /** Closes the world and all its bindings. Its forks stay open. */
  close(): Promise<void> {
    return this.#handle.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
