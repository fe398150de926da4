import { ArrowLeft } from "lucide-react";
import { Button } from "../../components/Button";
import { Tabs } from "../../components/inputs";
import { useStore } from "../../lib/store";
import { WorldContext } from "../../world/context";
import type { View } from "../../world/Navigation";
import { ActivityView } from "../activity/ActivityView";
import type { DrillSession, OpenEpisode } from "../drills/DrillSession";
import { StateView } from "../state/StateView";
import { EpisodeMark } from "./EpisodeMark";
import { isPlaying, shortId } from "./episodes";

const TABS: [View, string][] = [
  ["activity", "Activity"],
  ["state", "State"],
];

/** A copy of an episode's world, in the same views as the live world. */
export function EpisodeWorld({ world, episode, drills }: OpenEpisode & { drills: DrillSession }) {
  const view = useStore(world.nav.view);
  return (
    <WorldContext value={world}>
      <div className="toolbar">
        <Button icon={ArrowLeft} variant="quiet" onClick={() => drills.showAttempt(null)}>
          Back to the gym
        </Button>
        <EpisodeMark episode={episode} />
        <h2 className="grow clip">
          {episode.drillId} · episode {shortId(episode.episodeId)}
        </h2>
        {isPlaying(episode) && <span className="muted nowrap">A copy, which does not follow the episode</span>}
      </div>
      <Tabs label="The episode" tabs={TABS} selected={view} onSelect={(next) => world.nav.view.set(next)}>
        {view === "activity" && <ActivityView />}
        {view === "state" && <StateView />}
      </Tabs>
    </WorldContext>
  );
}
