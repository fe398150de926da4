import type { EpisodeSummary, GymEpisodes, GymInfo } from "../../host/api";

import { count, percent } from "../../lib/format";

const NAMES = new Intl.Collator(undefined, { numeric: true });

export type ListedEpisode = EpisodeSummary & { isForgotten?: boolean };

/** An episode that was seen earlier, as `listing` has it now. `asked` are the ids that the listing was to hold. */
export function refreshed(episode: EpisodeSummary, listing: GymEpisodes, asked: string[]): ListedEpisode {
  const isSame = ({ episodeId }: EpisodeSummary) => episodeId === episode.episodeId;
  const now = listing.held.find(isSame) ?? listing.episodes.find(isSame);
  if (now) return now;
  return asked.includes(episode.episodeId) ? { ...episode, isForgotten: true } : episode;
}

/** Enough of an id to tell it from the others in a list. */
export function shortId(episodeId: string): string {
  return episodeId.replace(/^episode_/, "").slice(0, 8);
}

export function isPlaying({ isLive, done, isForgotten }: ListedEpisode): boolean {
  return isLive && !done && !isForgotten;
}

export function describeProgress(episode: ListedEpisode): string {
  if (episode.isForgotten) return "Forgotten";
  if (episode.done) return "Done";
  return episode.isLive ? `Turn ${episode.turn}` : "Abandoned";
}

export function describeTotals({ live, started, finished, rewarded }: GymEpisodes): string {
  const totals = [`${count(started)} started`, `${count(live)} live`, `${count(finished)} finished`];
  if (finished > 0) totals.push(`${count(rewarded)} rewarded (${percent(rewarded / finished)})`);
  return totals.join(" · ");
}

export type DrillRate = { drillId: string; about: string; finished: number; rewarded: number; rate: number | null };

/** Every drill that is served, also those that nobody has finished. */
export function ratesOf(gym: GymInfo, listing: GymEpisodes): DrillRate[] {
  const totals = new Map(listing.drills.map((drill) => [drill.drillId, drill]));
  return gym.drills.map(({ id, title, instruction }) => {
    const { finished = 0, rewarded = 0 } = totals.get(id) ?? {};
    const rate = finished > 0 ? rewarded / finished : null;
    return { drillId: id, about: title ?? instruction, finished, rewarded, rate };
  });
}

/** A drill with no rate comes last, whichever way the rates are sorted. */
export function sortRates(rates: DrillRate[], sort?: { id: string; descending: boolean }): DrillRate[] {
  if (!sort) return rates;
  const field = sort.id as keyof DrillRate;
  return rates.toSorted((one, other) => {
    const [a, b] = [one[field], other[field]];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === "number" && typeof b === "number" ? a - b : NAMES.compare(String(a), String(b));
    return sort.descending ? -order : order;
  });
}

/** One whole episode with OpenEnv's own client. A JSON string is a Python string too. */
export function clientSnippet({ url, drills, needsToken }: Pick<GymInfo, "url" | "drills" | "needsToken">): string {
  const tokenLines = ["import os", "", 'headers = {"Authorization": "Bearer " + os.environ["FIREDRILL_TOKEN"]}'];
  return [
    "from openenv import GenericEnvClient",
    ...(needsToken ? tokenLines : [""]),
    `with GenericEnvClient(base_url=${JSON.stringify(url)}${needsToken ? ", headers=headers" : ""}).sync() as env:`,
    `    print(env.reset(drill=${JSON.stringify(drills[0]?.id ?? "")}).observation["instruction"])`,
    '    tools = env.step({"type": "list_tools"}).observation["tools"]',
    "    # Your agent calls them here, in the same way as finish.",
    '    print(env.step({"tool_name": "finish", "arguments": {}}).reward)',
  ].join("\n");
}
