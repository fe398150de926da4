import { PAGE_SIZE, type Params, type WorldParams } from "./control.ts";
import type { Branch, RowChange, WorldStatus } from "./generated/control.ts";
import type { WorldHandle } from "./shared-process.ts";

/** A world's branches. A reset or a rewind leaves the line that it departs from as one. */
export class WorldHistory {
  readonly #handle: WorldHandle;

  /** @internal */
  constructor(handle: WorldHandle) {
    this.#handle = handle;
  }

  /** Oldest first, with the current one among them. */
  async list(): Promise<Branch[]> {
    return (await this.#handle.request("history.list", {})).branches;
  }

  /** Goes to the tip of a branch. Bindings keep working. */
  switch(branch: WorldParams<"history.switch">): Promise<WorldStatus> {
    return this.#handle.request("history.switch", branch);
  }

  /** Names a branch, or with null takes its name away. Gives all branches. */
  async rename(branch: WorldParams<"history.rename">): Promise<Branch[]> {
    return (await this.#handle.request("history.rename", branch)).branches;
  }

  /** Removes a branch other than the current one, for good. Gives those that are left. */
  async delete(branch: WorldParams<"history.delete">): Promise<Branch[]> {
    return (await this.#handle.request("history.delete", branch)).branches;
  }

  /** Every row that differs between two points. A point is by default on the current branch, and at its tip. */
  async diff(points: Partial<Pick<Params<"history.diff">, "from" | "to" | "internal">>): Promise<RowChange[]> {
    const { from = {}, to = {}, internal } = points;
    const all: RowChange[] = [];
    for (;;) {
      const page = { offset: all.length, limit: PAGE_SIZE };
      const { changes } = await this.#handle.request("history.diff", { from, to, internal, ...page });
      all.push(...changes);
      if (changes.length < PAGE_SIZE) return all;
    }
  }
}
