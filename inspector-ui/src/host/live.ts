import { serial } from "../lib/serial";
import { Store } from "../lib/store";
import type { Revision, WorldStatus } from "./api";
import { control, type WorldId } from "./control";
import { onHostEvent } from "./events";

const UNREAD: WorldStatus = {
  revision: { generation: -1, lastSeq: 0, stateSeq: 0 },
  branchId: "",
  virtualTimeUs: 0,
  activeFaults: [],
  rules: [],
  canUndoReset: false,
  sourceChanged: false,
};

/** A world's status, kept current by the core's notifications and published at most once a frame. */
export class LiveStatus extends Store<WorldStatus> {
  private pushed = UNREAD.revision;
  private frame = 0;

  constructor(private readonly id: WorldId) {
    super(UNREAD);
  }

  /** Returns the function that stops following. */
  follow(): () => void {
    this.refresh();
    return onHostEvent("control", ({ method, params }) => {
      if (!("worldInstanceId" in params) || params.worldInstanceId !== this.id.worldInstanceId) return;
      if (method === "world.sourceChanged") this.refresh();
      if (method === "world.changed") {
        this.pushed = params.revision;
        if (!this.frame) this.publish();
      }
    });
  }

  readonly refresh = serial<void>(async () => {
    // A world that was closed meanwhile has no status; its views are about to go too.
    const status = await control("world.status", this.id).catch(() => null);
    if (status) this.accept(status);
  });

  /** Takes the status that a request answered with. Notifications may have brought a later revision already. */
  accept(status: WorldStatus): void {
    if (status.revision.generation < this.value.revision.generation) return;
    this.set({ ...status, revision: later(this.value.revision, status.revision) });
  }

  /** The first change is published at once; those that follow it within the frame wait for the next. */
  private publish(): void {
    const known = this.value.revision;
    const revision = later(known, this.pushed);
    this.frame = 0;
    if (revision === known) return;
    this.frame = requestAnimationFrame(() => this.publish());
    this.set({ ...this.value, revision });
    const hasStateMoved = revision.generation !== known.generation || revision.stateSeq !== known.stateSeq;
    // A call that changes no row can still use up a rule.
    if (hasStateMoved || this.value.rules.length > 0) this.refresh();
  }
}

function later(a: Revision, b: Revision): Revision {
  return (a.generation - b.generation || a.lastSeq - b.lastSeq) >= 0 ? a : b;
}
