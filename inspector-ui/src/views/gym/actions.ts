import { action, notify } from "../../components/Toasts";
import type { EpisodeSummary } from "../../host/api";
import { control } from "../../host/control";
import { host } from "../../host/host";
import { plural } from "../../lib/format";
import { OpenWorld } from "../../world/OpenWorld";
import type { DrillSession } from "../drills/DrillSession";
import { shortId } from "./episodes";

/** Opens a copy of the episode's world as it is now, and runs `show` on it. */
export const openEpisode = action(
  async (drills: DrillSession, episode: EpisodeSummary, show?: (world: OpenWorld) => void) => {
    const world = new OpenWorld(await control("episode.open", { episodeId: episode.episodeId }), true);
    await drills.showAttempt({ world, episode });
    show?.(world);
  },
);

export const keepEpisode = action(async (drills: DrillSession, { episodeId }: EpisodeSummary) => {
  const { runId } = await control("episode.keep", { episodeId, labels: drills.settings.value.labels });
  drills.place.patch({ runsEnded: drills.place.value.runsEnded + 1 });
  notify({ text: "Kept as a report.", action: { label: "Show", run: () => drills.goToRun(runId) }, topic: "run" });
});

export const exportTrajectory = action(async ({ episodeId, drillId }: EpisodeSummary) => {
  const exported = await host.exportTrajectory(episodeId, `${drillId}-${shortId(episodeId)}.jsonl`);
  if (exported) notify({ text: `Exported ${plural(exported.steps, "step")} to ${exported.savedAs}` });
});
