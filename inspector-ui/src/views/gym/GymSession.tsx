import { openDialog } from "../../components/dialogState";
import { reportFailure } from "../../components/Toasts";
import type { EpisodeSummary, GymInfo } from "../../host/api";
import { control, toControlError } from "../../host/control";
import { serial } from "../../lib/serial";
import { Store } from "../../lib/store";
import { ProblemsDialog } from "../../world/dialogs";
import type { DrillSession } from "../drills/DrillSession";

export type GymTab = "episodes" | "drills" | "client";
export type Pause = {
  /** The list as it was. */
  episodes: EpisodeSummary[];
  /** How many had been started by then. */
  started: number;
  /** Selecting a row paused the list, so closing its pane resumes it. */
  isForSelection: boolean;
};
type GymPlace = { tab: GymTab; onlyUnrewarded: boolean; pause: Pause | null; selected: EpisodeSummary | null };

const FIRST_PLACE: GymPlace = { tab: "episodes", onlyUnrewarded: false, pause: null, selected: null };

/** The gym that serves this project, if one does. */
export async function findGym(root: string): Promise<GymInfo | null> {
  const { gyms } = await control("gym.list", { root });
  return gyms.findLast(({ url }) => url !== null) ?? null;
}

/** Starts and stops the project's gym, and follows it, whichever tab or command started it. */
export class GymSession {
  readonly info = new Store<GymInfo | null>(null);
  readonly isStarting = new Store(false);
  /** Rises whenever its episodes have changed. */
  readonly changes = new Store(0);
  readonly place = new Store(FIRST_PLACE);

  constructor(private readonly drills: DrillSession) {}

  /** Serves the source as it is now. A gym that is there already gives way to the new one, which takes its port. */
  async serve(): Promise<void> {
    if (this.isStarting.value) return;
    const previous = this.info.value;
    this.isStarting.set(true);
    this.drills.goToGym();
    let opened: GymInfo | null = null;
    try {
      // It is opened first, so that source which does not compile leaves the previous gym alone.
      opened = await control("gym.open", { root: this.drills.root, watch: true });
      await this.stop();
      const port = previous?.url ? Number(new URL(previous.url).port) : undefined;
      this.follow(await control("gym.serve", { gymId: opened.gymId, port }));
    } catch (thrown) {
      if (opened) await control("gym.close", { gymId: opened.gymId }).catch(reportFailure);
      openDialog(<ProblemsDialog title="The gym did not start" error={toControlError(thrown)} />);
    }
    this.isStarting.set(false);
  }

  async stop(): Promise<void> {
    const gymId = this.info.value?.gymId;
    if (!gymId) return;
    await control("gym.close", { gymId });
    this.follow(null);
  }

  follow(info: GymInfo | null): void {
    if (info?.gymId !== this.info.value?.gymId) this.place.set(FIRST_PLACE);
    this.info.set(info);
  }

  noteChange(gymId: string): void {
    if (gymId === this.info.value?.gymId) this.changes.set(this.changes.value + 1);
  }

  /** Another tab may have started or stopped one. */
  readonly catchUp = serial<void>(async () => {
    const known = this.info.value;
    try {
      const found = await findGym(this.drills.root);
      // What this tab has done meanwhile is newer than the answer.
      if (this.info.value === known && !this.isStarting.value) this.follow(found);
    } catch (thrown) {
      reportFailure(thrown);
    }
  });
}
