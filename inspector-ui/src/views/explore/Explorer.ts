import { reportFailure } from "../../components/Toasts";
import type { LiveExploration, Search } from "../../host/api";
import { control, toControlError } from "../../host/control";
import { uniqueId } from "../../lib/ids";
import { Store } from "../../lib/store";
import type { DrillSession } from "../drills/DrillSession";
import { isOurs, justStarted } from "../drills/running";
import { describeRun } from "../drills/summaries";
import { ExplorationPlace } from "./place";
import { type Explored, exploredIn, justBegun, withProgress } from "./progress";

type Latest = Explored & { runKey: string };

/** Starts explorations, and follows the one in progress, whichever tab started it. */
export class Explorer {
  /** As they were last chosen. */
  readonly options = new Store<{ only?: Search; budget: number; pairs: boolean }>({ budget: 50, pairs: false });
  /** It stays after its end, so that its page keeps the scroll and the focus. */
  readonly latest = new Store<Latest | null>(null);
  private readonly places = new Map<string, ExplorationPlace>();
  /** For each catching up in flight, the notifications that have come since it began. */
  private readonly overtaking = new Set<LiveExploration[]>();

  constructor(private readonly drills: DrillSession) {}

  get live(): Latest | null {
    return this.latest.value?.result ? null : this.latest.value;
  }

  async explore(drill: string, target: string): Promise<void> {
    const { drills } = this;
    if (drills.running.value) return;
    const runKey = uniqueId();
    drills.running.set(justStarted(runKey));
    drills.place.patch({ error: null });
    this.latest.set({ ...justBegun(drill, target), runKey });
    this.show();
    const options = { ...drills.settings.value, ...this.options.value };
    try {
      const run = await control("drills.explore", { root: drills.root, runKey, drill, target, ...options });
      this.latest.patch({ ...exploredIn(run) });
      this.places.set(run.runId, this.placeIn(runKey));
      if (drills.place.value.run === runKey) drills.place.patch({ run: run.runId });
      drills.tellIfUnseen(`Explored ${drill}. ${describeRun(run)}`, run.verdict !== "passed", run.runId);
    } catch (thrown) {
      this.drop(null);
      drills.place.patch({ error: toControlError(thrown) });
      drills.tellIfUnseen(`${drill} was not explored.`, true, null);
    }
    drills.running.set(null);
    drills.place.patch({ runsEnded: drills.place.value.runsEnded + 1 });
  }

  show(): void {
    this.drills.goToRun(this.live?.runKey ?? this.latest.value?.runId ?? null);
  }

  /** Where the user is in an exploration, by its run's id or, while it goes on, its key. */
  placeIn(run: string): ExplorationPlace {
    const place = this.places.get(run) ?? new ExplorationPlace();
    this.places.set(run, place);
    return place;
  }

  record(progress: LiveExploration): void {
    const { runKey, drillId, targetId } = progress;
    const { running } = this.drills;
    if (!running.value && !isOurs(progress)) running.set(justStarted(runKey));
    if (running.value?.runKey !== runKey) return;
    for (const since of this.overtaking) since.push(progress);
    const hasMissedStart = !this.live && progress.calls === null;
    this.latest.set({ ...withProgress(this.live ?? justBegun(drillId, targetId), progress), runKey });
    if (hasMissedStart) this.catchUp().catch(reportFailure);
  }

  /** A tab that was hidden or reloaded has missed cells, or the end. */
  async catchUp(): Promise<void> {
    const runKey = this.live?.runKey;
    const since: LiveExploration[] = [];
    this.overtaking.add(since);
    const reading = control("drills.exploring", { root: this.drills.root });
    const { explorations } = await reading.finally(() => this.overtaking.delete(since));
    const goesOn = (key: string) => explorations.some((each) => each.runKey === key);
    // Only the tab that started it gets its result. Any other goes on to its report.
    const { live } = this;
    if (live && live.runKey === runKey && !isOurs(live) && !goesOn(live.runKey)) {
      this.drills.running.set(null);
      this.drop(live.runId);
    }
    // The answer may be older than a notification that came before it.
    for (const progress of [...explorations, ...since.filter((each) => goesOn(each.runKey))]) this.record(progress);
  }

  forgetRuns(runIds: string[]): void {
    if (runIds.some((runId) => runId === this.latest.value?.runId)) this.drop(null);
  }

  /** If the latest is being shown, `run` takes its place. */
  private drop(run: string | null): void {
    const runKey = this.latest.value?.runKey;
    if (run && runKey) this.places.set(run, this.placeIn(runKey));
    if (this.drills.place.value.run === runKey) this.drills.place.patch({ run });
    this.latest.set(null);
  }
}
