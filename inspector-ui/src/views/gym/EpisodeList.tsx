import { Pause, Play, SearchX } from "lucide-react";
import { useMemo } from "react";
import { Button } from "../../components/Button";
import { type Column, Grid } from "../../components/Grid";
import { Empty } from "../../components/layout";
import type { GymEpisodes } from "../../host/api";
import { ago, count } from "../../lib/format";
import { useNow } from "../../lib/hooks";
import { useStore } from "../../lib/store";
import type { DrillSession } from "../drills/DrillSession";
import { EpisodeMark } from "./EpisodeMark";
import { EpisodePane } from "./EpisodePane";
import { describeProgress, type ListedEpisode, refreshed, shortId } from "./episodes";

function episodeColumns(nowMs: number): Column<ListedEpisode>[] {
  return [
    {
      id: "drill",
      title: "Drill",
      width: 130,
      grow: 1,
      cell: (episode) => (
        <span className="entry-name">
          <EpisodeMark episode={episode} size={13} />
          <span className="clip">{episode.drillId}</span>
        </span>
      ),
    },
    { id: "seed", title: "Seed", width: 80, needs: 440, cell: ({ seed }) => <Data text={seed} /> },
    { id: "progress", title: "Progress", width: 88, cell: describeProgress },
    { id: "calls", title: "Calls", width: 52, numeric: true, cell: ({ calls }) => count(calls) },
    { id: "reward", title: "Reward", width: 64, numeric: true, cell: ({ reward }) => reward },
    {
      id: "age",
      title: "Started",
      width: 80,
      needs: 520,
      numeric: true,
      cell: ({ startedMs }) => <span className="muted">{ago(startedMs, nowMs)}</span>,
    },
    {
      id: "id",
      title: "Episode",
      width: 84,
      needs: 680,
      cell: ({ episodeId }) => <Data text={shortId(episodeId)} title={episodeId} />,
    },
    {
      id: "fork",
      title: "Fork of",
      width: 84,
      needs: 590,
      cell: ({ forkOf }) => forkOf && <Data text={shortId(forkOf)} title={forkOf} />,
    },
  ];
}

function Data({ text, title = text }: { text: string; title?: string }) {
  return (
    <span className="mono muted" title={title}>
      {text}
    </span>
  );
}

/** `asked` are the ids that `listing` was to hold. */
type Props = { drills: DrillSession; listing: GymEpisodes; asked: string[] };

/** The newest episodes, and the pane of one. Selecting a row pauses the list, so that the row stays where it is. */
export function EpisodeList({ drills, listing, asked }: Props) {
  const { place } = drills.gym;
  const { onlyUnrewarded, pause, selected } = useStore(place);
  const nowMs = useNow(1_000);
  const columns = useMemo(() => episodeColumns(nowMs), [nowMs]);
  const episodes = pause?.episodes ?? listing.episodes;
  const pauseNow = (isForSelection: boolean) => ({ episodes, started: listing.started, isForSelection });
  function select(episode: ListedEpisode | null) {
    if (episode) place.patch({ selected: episode, pause: pause ?? pauseNow(true) });
    else place.patch({ selected: null, pause: pause?.isForSelection ? null : pause });
  }
  function rowAt(index: number) {
    const episode = episodes[index];
    return episode && refreshed(episode, listing, asked);
  }
  const newer = pause ? listing.started - pause.started : 0;
  return (
    <div className="split">
      <div className="list">
        <div className="toolbar filters">
          <button
            type="button"
            className="chip"
            aria-pressed={onlyUnrewarded}
            onClick={() => place.patch({ onlyUnrewarded: !onlyUnrewarded, pause: null })}
          >
            Unrewarded
          </button>
          <span className="grow clip total muted">
            {pause && `Paused${newer > 0 ? ` · ${count(newer)} started since` : ""}`}
          </span>
          <Button
            icon={pause ? Play : Pause}
            variant="quiet"
            label={pause ? "Resume the list" : "Pause the list"}
            onClick={() => place.patch({ pause: pause ? null : pauseNow(false) })}
          >
            {pause ? "Resume" : "Pause"}
          </Button>
        </div>
        {episodes.length === 0 ? (
          <Empty icon={SearchX} title="No unrewarded episodes">
            Those that finish with a reward of 0 will appear here.
          </Empty>
        ) : (
          <Grid
            label="Episodes"
            columns={columns}
            count={episodes.length}
            rowAt={rowAt}
            keyOf={({ episodeId }) => episodeId}
            classOf={({ isForgotten }) => (isForgotten ? "muted" : undefined)}
            selected={selected?.episodeId ?? null}
            onSelect={select}
          />
        )}
      </div>
      {selected && (
        <EpisodePane
          key={selected.episodeId}
          drills={drills}
          episode={refreshed(selected, listing, asked)}
          onClose={() => select(null)}
        />
      )}
    </div>
  );
}
