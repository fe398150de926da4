import type { Branch } from "../host/api";
import { control, type WorldId } from "../host/control";
import type { LiveStatus } from "../host/live";
import { serial } from "../lib/serial";
import { Store } from "../lib/store";

const REST_MS = 300;

/** A world's branches, oldest first. Empty until they have been read. */
export class Branches extends Store<Branch[]> {
  private asked = 0;
  private shown = 0;

  constructor(private readonly id: WorldId) {
    super([]);
  }

  get current(): Branch | undefined {
    return this.value.find(({ current }) => current);
  }

  find(branchId: string | undefined): Branch | undefined {
    return this.value.find(({ id }) => id === branchId);
  }

  /** Returns the function that stops following. Calls that only read change nothing that is shown of a branch. */
  follow(status: LiveStatus): () => void {
    let known = status.value.revision;
    return status.subscribe(() => {
      const previous = known;
      known = status.value.revision;
      if (known.generation !== previous.generation || known.stateSeq !== previous.stateSeq) this.readSoon();
    });
  }

  async read(): Promise<void> {
    const request = ++this.asked;
    const { branches } = await control("history.list", this.id);
    // An answer can be overtaken by that of a later request.
    if (request < this.shown) return;
    this.shown = request;
    this.set(branches);
  }

  private readonly readSoon = serial<void>(async () => {
    // A world that was closed meanwhile has no branches; its views are about to go too.
    await this.read().catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, REST_MS));
  });
}

export function nameOf({ name, id }: Pick<Branch, "name" | "id">): string {
  return name ?? id;
}
