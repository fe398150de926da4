import { notify, reportFailure } from "../../components/Toasts";
import type { Attempt, ControlError, Notification, RunParams } from "../../host/api";
import { control, toControlError } from "../../host/control";
import { onHostEvent } from "../../host/events";
import type { ReportId } from "../../host/types";
import { PAGE_ID, uniqueId } from "../../lib/ids";
import { Store } from "../../lib/store";
import { OpenWorld } from "../../world/OpenWorld";
import { describeRun } from "./summaries";

type Progress = Extract<Notification, { method: "run.progress" }>["params"];
export type Running = {
  runKey: string;
  finished: number;
  total: number;
  failed: number;
  cancelling: boolean;
  active: Progress[];
};
export type AttemptId = Required<ReportId>;
export type OpenAttempt = { world: OpenWorld; id: AttemptId; attempt: Attempt; label: string };
/** `run` is a run's id; null is the list of drills. `runsEnded` changes whenever the list of runs has. */
type Place = { run: string | null; attempt: OpenAttempt | null; error: ControlError | null; runsEnded: number };

/** A project's drill in progress, whichever tab started it, and its open attempt. Both outlive the Drills view. */
export class DrillSession {
  readonly running = new Store<Running | null>(null);
  readonly place = new Store<Place>({ run: null, attempt: null, error: null, runsEnded: 0 });
  /** What the user chose in place of each drill's own. */
  readonly overrides = new Store<Pick<RunParams, "trials" | "target">>({});
  private readonly stops: (() => void)[];
  private closed = false;

  readonly root: string;

  constructor(private readonly world: OpenWorld) {
    this.root = world.root;
    this.stops = [
      // The reason that a run did not start may be mended by any edit.
      world.edits.subscribe(() => this.place.patch({ error: null })),
      onHostEvent("control", ({ method, params }) => {
        if (method === "run.progress") this.record(params);
      }),
      onHostEvent("resync", () => this.resync()),
    ];
  }

  async run(choice: Pick<RunParams, "drill" | "suite" | "trials" | "target">): Promise<void> {
    if (this.running.value) return;
    const runKey = uniqueId();
    this.running.set(justStarted(runKey));
    this.place.patch({ error: null });
    void this.showAttempt(null);
    try {
      const run = await control("drills.run", { root: this.root, runKey, ...choice });
      this.place.patch({ run: run.runId });
      this.tellIfUnseen(describeRun(run), run.verdict !== "passed");
    } catch (thrown) {
      this.place.patch({ run: null, error: toControlError(thrown) });
      this.tellIfUnseen("The drills did not run.", true);
    }
    this.running.set(null);
    this.place.patch({ runsEnded: this.place.value.runsEnded + 1 });
  }

  private tellIfUnseen(text: string, warning: boolean): void {
    const inView = this.world.nav.view.value === "drills" && !this.place.value.attempt;
    if (this.closed || inView) return;
    const show = () => {
      void this.showAttempt(null);
      this.world.nav.view.set("drills");
    };
    notify({ text, warning, action: { label: "Show", run: show }, topic: "run" });
  }

  private resync(): void {
    // This is how the end of another tab's run is announced. One that goes on is back with its next progress.
    if (this.running.value && !isOurs(this.running.value)) this.running.set(null);
    // An edit may have been missed. If the problem is still in the source, the list of drills shows it.
    if (this.place.value.error?.diagnostics.length) this.place.patch({ error: null });
  }

  private record(progress: Progress): void {
    if (!this.running.value && !isOurs(progress)) this.running.set(justStarted(progress.runKey));
    const running = this.running.value;
    if (running?.runKey !== progress.runKey) return;
    const others = running.active.filter(
      ({ drillId, trial }) => drillId !== progress.drillId || trial !== progress.trial,
    );
    // An attempt that is retried does not end its trial.
    const endsTrial = progress.finishedTrials > running.finished;
    this.running.patch({
      finished: progress.finishedTrials,
      total: progress.totalTrials,
      failed: running.failed + Number(endsTrial && progress.verdict === "failed"),
      active: progress.verdict === null ? [...others, progress] : others,
    });
  }

  async cancel(): Promise<void> {
    const running = this.running.value;
    if (!running) return;
    this.running.patch({ cancelling: true });
    await control("drills.cancel", { runKey: running.runKey }).catch(reportFailure);
  }

  /** Resolves to the attempt's world, or to null if it could not be opened. */
  async openAttempt(id: AttemptId, attempt: Attempt, label: string): Promise<OpenWorld | null> {
    try {
      const info = await control("runs.openAttempt", id);
      const world = new OpenWorld(info, true);
      await this.showAttempt({ world, id, attempt, label });
      return world;
    } catch (thrown) {
      reportFailure(thrown);
      return null;
    }
  }

  async showAttempt(attempt: OpenAttempt | null): Promise<void> {
    const previous = this.place.value.attempt;
    this.place.patch({ attempt });
    await previous?.world.close().catch(reportFailure);
  }

  /** After these runs' reports have been removed. */
  forgetRuns(runIds: string[]): void {
    const { run, runsEnded } = this.place.value;
    if (run !== null && runIds.includes(run)) {
      void this.showAttempt(null);
      this.place.patch({ run: null });
    }
    this.place.patch({ runsEnded: runsEnded + 1 });
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const stop of this.stops) stop();
    if (this.running.value && isOurs(this.running.value)) await this.cancel();
    await this.showAttempt(null);
  }
}

function justStarted(runKey: string): Running {
  return { runKey, finished: 0, total: 0, failed: 0, cancelling: false, active: [] };
}

function isOurs({ runKey }: { runKey: string }): boolean {
  return runKey.startsWith(PAGE_ID);
}
