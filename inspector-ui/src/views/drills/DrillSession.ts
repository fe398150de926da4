import { notify, reportFailure } from "../../components/Toasts";
import type { Attempt, ComparedAttempt, ControlError, EpisodeSummary, RunParams } from "../../host/api";
import { control, toControlError } from "../../host/control";
import { onHostEvent } from "../../host/events";
import { uniqueId } from "../../lib/ids";
import { Store } from "../../lib/store";
import { OpenWorld } from "../../world/OpenWorld";
import { newSideBySidePlace, type SideBySidePlace } from "../compare/place";
import { Explorer } from "../explore/Explorer";
import { GymSession } from "../gym/GymSession";
import { type AttemptRef, attemptName } from "./attempts";
import { isOurs, justStarted, type Progress, type Running } from "./running";
import { describeRun } from "./summaries";

type Judged = Pick<Attempt, "verdict" | "result">;
export type OpenAttempt = { world: OpenWorld; id: AttemptRef; attempt: Judged; label: string };
export type OpenEpisode = { world: OpenWorld; episode: EpisodeSummary };
export type RunPair = { runA: string; runB: string };
export type AttemptPair = { a: AttemptRef; b: AttemptRef; place: Store<SideBySidePlace> };
/** Each of the first five lies over those before it, which are there again when it is closed. */
type Place = {
  /** A run's id, or the key of the latest exploration; null is the list of drills. */
  run: string | null;
  runPair: RunPair | null;
  showsGym: boolean;
  attemptPair: AttemptPair | null;
  attempt: OpenAttempt | OpenEpisode | null;
  error: ControlError | null;
  /** Changes whenever the list of runs has. */
  runsEnded: number;
};
type RunChoice = Pick<RunParams, "drill" | "suite" | "trials" | "target" | "recordModel" | "replayRunId" | "thenLive">;

/** A project's drill in progress, whichever tab started it, and its open attempt. Both outlive the Drills view. */
export class DrillSession {
  readonly running = new Store<Running | null>(null);
  readonly place = new Store<Place>({
    run: null,
    runPair: null,
    showsGym: false,
    attemptPair: null,
    attempt: null,
    error: null,
    runsEnded: 0,
  });
  /** What the user chose in place of each drill's own. */
  readonly overrides = new Store<Pick<RunParams, "trials" | "target">>({});
  /** These hold for every run that is started here. */
  readonly settings = new Store({ recordModel: false, labels: {} as Record<string, string> });
  readonly explorer = new Explorer(this);
  readonly gym = new GymSession(this);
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
        if (method === "explore.progress") this.explorer.record(params);
        if (method === "gym.changed") this.gym.noteChange(params.gymId);
      }),
      onHostEvent("resync", () => this.resync()),
    ];
    this.explorer.catchUp().catch(reportFailure);
    this.gym.catchUp();
  }

  async run(choice: RunChoice): Promise<void> {
    if (this.running.value) return;
    const runKey = uniqueId();
    this.running.set(justStarted(runKey));
    this.place.patch({ error: null });
    this.showRun(this.place.value.run);
    try {
      const run = await control("drills.run", { root: this.root, runKey, ...this.settings.value, ...choice });
      this.place.patch({ run: run.runId });
      this.tellIfUnseen(describeRun(run), run.verdict !== "passed");
    } catch (thrown) {
      this.place.patch({ run: null, error: toControlError(thrown) });
      this.tellIfUnseen("The drills did not run.", true);
    }
    this.running.set(null);
    this.place.patch({ runsEnded: this.place.value.runsEnded + 1 });
  }

  tellIfUnseen(text: string, warning: boolean, run = this.place.value.run): void {
    const { run: shown, runPair, showsGym, attemptPair, attempt } = this.place.value;
    const isCovered = runPair || showsGym || attemptPair || attempt;
    if (this.closed || (this.world.nav.view.value === "drills" && shown === run && !isCovered)) return;
    notify({ text, warning, action: { label: "Show", run: () => this.goToRun(run) }, topic: "run" });
  }

  private resync(): void {
    // This is how the end of another tab's run is announced. One that goes on is back with its next progress.
    if (this.running.value && !isOurs(this.running.value) && !this.explorer.live) this.running.set(null);
    this.explorer.catchUp().catch(reportFailure);
    this.gym.catchUp();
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

  /** With null, the list of drills. */
  showRun(run: string | null): void {
    void this.showAttempt(null);
    this.place.patch({ run, runPair: null, showsGym: false, attemptPair: null });
  }

  /** From any view. */
  goToRun(run: string | null): void {
    this.showRun(run);
    this.world.nav.view.set("drills");
  }

  /** From any view. */
  goToGym(): void {
    this.goToRun(null);
    this.place.patch({ showsGym: true });
  }

  compareAttempts(a: AttemptRef, b: AttemptRef): void {
    void this.showAttempt(null);
    this.place.patch({ attemptPair: { a, b, place: newSideBySidePlace() } });
  }

  /** Resolves to the attempt's world, or to null if it could not be opened. */
  async openAttempt(id: AttemptRef, attempt: Judged, label: string): Promise<OpenWorld | null> {
    try {
      const info = await control("runs.openAttempt", { root: this.root, ...id });
      const world = new OpenWorld(info, true);
      await this.showAttempt({ world, id, attempt, label });
      return world;
    } catch (thrown) {
      reportFailure(thrown);
      return null;
    }
  }

  /** Opens one side of a comparison, and runs `show` on its world. */
  async openCompared(compared: ComparedAttempt, show: (world: OpenWorld) => void): Promise<void> {
    const { runId, drillId, targetId, trial, attempt } = compared;
    const id = { runId, drillId, trial, attempt };
    const world = await this.openAttempt(id, compared, `${drillId} · target ${targetId} · ${attemptName(id)}`);
    if (world) show(world);
  }

  async showAttempt(attempt: OpenAttempt | OpenEpisode | null): Promise<void> {
    const previous = this.place.value.attempt;
    this.place.patch({ attempt });
    await previous?.world.close().catch(reportFailure);
  }

  /** After these runs' reports have been removed. */
  forgetRuns(runIds: string[]): void {
    this.explorer.forgetRuns(runIds);
    const { run, runPair, attemptPair, attempt, runsEnded } = this.place.value;
    const attemptsRun = attempt && "id" in attempt ? attempt.id.runId : null;
    const inUse = [run, runPair?.runA, runPair?.runB, attemptPair?.a.runId, attemptPair?.b.runId, attemptsRun];
    if (runIds.some((runId) => inUse.includes(runId))) this.showRun(null);
    this.place.patch({ runsEnded: runsEnded + 1 });
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const stop of this.stops) stop();
    if (this.running.value && isOurs(this.running.value)) await this.cancel();
    await this.showAttempt(null);
  }
}
