import { CircleDashed, CircleSlash } from "lucide-react";
import { VerdictIcon } from "../drills/Verdict";
import { isPlaying, type ListedEpisode } from "./episodes";

/** It does not spin, since a list may have a hundred of them. */
export function EpisodeMark({ episode, size = 15 }: { episode: ListedEpisode; size?: number }) {
  if (episode.verdict) return <VerdictIcon verdict={episode.verdict} size={size} />;
  if (isPlaying(episode)) return <CircleDashed size={size} className="info" role="img" aria-label="live" />;
  return <CircleSlash size={size} role="img" aria-label="not finished" />;
}
