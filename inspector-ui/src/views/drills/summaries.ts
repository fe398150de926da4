import type { DrillResult, DrillSummary, RunResult, RunStatus, RunSummary, Verdict } from "../../host/api";
import { count, percent, plural, wallDate } from "../../lib/format";

/** As many as `runs.list` gives. */
export const MOST_RUNS = 200;

/** Why a run did not come to its end. */
export const CUT_SHORT: Record<RunStatus, string | null> = {
  completed: null,
  cancelled: "Cancelled",
  interrupted: "Cut short",
};

export function describeRefusals(requests: number): string | null {
  return requests > 0 ? plural(requests, "refused request") : null;
}

/** What a verdict alone does not tell of a run. */
export function caveats({ drills, skipped }: RunResult | RunSummary): string[] {
  const refused = describeRefusals(drills.reduce((sum, drill) => sum + drill.refusedRequests, 0));
  return [...(skipped.length > 0 ? [`${count(skipped.length)} skipped`] : []), ...(refused ? [refused] : [])];
}

export function finishedTrials({ passed, failed, inconclusive }: Pick<DrillResult, Verdict>): number {
  return passed + failed + inconclusive;
}

/** Its agent was the gym's client, not a target, so nothing here can run it again. */
export function isKeptEpisode({ command }: Pick<RunResult, "command">): boolean {
  return command === "episode";
}

/** A drill that was cut short before any trial went wrong has neither passed nor failed, so it is counted apart. */
export function describeRun(run: RunResult): string {
  if (run.exploration) return run.exploration.stopped ?? run.exploration.headline;
  if (isKeptEpisode(run)) return `Kept episode: ${run.verdict}`;
  const judged = run.drills.filter((drill) => drill.verdict === "passed" || drill.failed + drill.inconclusive > 0);
  const passed = judged.filter(({ verdict }) => verdict === "passed").length;
  const unfinished = run.drills.length - judged.length;
  const parts = [judged.length > 0 ? `${passed} of ${plural(judged.length, "drill")} passed` : "No drill finished"];
  if (judged.length > 0 && unfinished > 0) parts.push(`${count(unfinished)} did not finish`);
  const ending = CUT_SHORT[run.status];
  return `${ending ? `${ending}. ` : ""}${[...parts, ...caveats(run)].join(", ")}`;
}

/** The pass rate, which counts only trials that finished. Null for a single one. */
export function describeTrials(drill: DrillResult): string | null {
  const { passed, unfinished, statistics } = drill;
  const finished = finishedTrials(drill);
  const sentences: string[] = [];
  if (finished > 1) {
    const { passRate, interval, passPowK } = statistics;
    sentences.push(
      `${passed} of ${finished} trials passed: ${percent(passRate)} (${describeInterval(interval)}).`,
      `pass^${passPowK.length} is ${percent(passPowK.at(-1) ?? 0)}.`,
    );
  } else if (finished === 1 && unfinished > 0) {
    sentences.push(`${passed} of 1 trial passed.`);
  }
  if (unfinished > 0) sentences.push(`${plural(unfinished, "trial")} did not finish.`);
  return sentences.join(" ") || null;
}

/** An exploration's verdict is not its drill's, so it is in no drill's history, and in no comparison of runs. */
export function withoutExplorations(runs: RunSummary[]): RunSummary[] {
  return runs.filter(({ explored }) => !explored);
}

/** The runs that tell how a target does. */
function runsOfTargets(runs: RunSummary[]): RunSummary[] {
  return withoutExplorations(runs).filter((run) => !isKeptEpisode(run));
}

/** The newest result of a drill with this target. Another target's verdict says nothing about it. */
export function lastResult(runs: RunSummary[], drillId: string, targetId: string): DrillInRun | null {
  for (const run of runsOfTargets(runs)) {
    const drill = run.drills.find((each) => each.drillId === drillId && each.targetId === targetId);
    if (drill) return { run, drill };
  }
  return null;
}

/** A run's only drill and its target, or how many drills it had. */
export function runTitle(run: RunSummary): string {
  const chosen = [...run.drills, ...run.skipped];
  const [only] = chosen.length === 1 ? chosen : [];
  if (only && isKeptEpisode(run)) return only.drillId;
  const title = only ? `${only.drillId} · ${only.targetId}` : plural(chosen.length, "drill");
  return run.explored ? `Explore ${title}` : title;
}

export function describeExplored({ explored }: RunSummary): string | null {
  if (!explored) return null;
  if (explored.stopped) return "Nothing was explored";
  return explored.findings > 0 ? plural(explored.findings, "finding") : "No findings";
}

export type RunOrigin = Pick<RunResult, "labels" | "gitCommit" | "gitDirty">;

export function describeCommit({ gitCommit, gitDirty }: RunOrigin): string | null {
  return gitCommit && `${gitCommit.slice(0, 7)}${gitDirty ? " with changes" : ""}`;
}

/** What tells one run of the same drills from another: its labels, then its commit. */
export function runMarks(run: RunOrigin): string[] {
  const commit = describeCommit(run);
  return [...Object.entries(run.labels).map(([key, value]) => `${key}=${value}`), ...(commit ? [commit] : [])];
}

/** A run in one line, for choosing it among others. */
export function runLine(run: RunSummary): string {
  const kind = isKeptEpisode(run) ? ["episode"] : [];
  return [wallDate(run.startedMs), runTitle(run), ...kind, run.verdict, ...runMarks(run)].join(" · ");
}

export function describeInterval([low, high]: [number, number]): string {
  return `95% interval ${percent(low)} to ${percent(high)}`;
}

export type DrillInRun = { run: RunSummary; drill: DrillSummary };

/** The runs in which a drill, with this target, finished a trial. Oldest first. */
export function historyOf(runs: RunSummary[], drillId: string, targetId: string): DrillInRun[] {
  return runsOfTargets(runs)
    .toReversed()
    .flatMap((run) => {
      const drill = run.drills.find((each) => each.drillId === drillId && each.targetId === targetId);
      return drill && finishedTrials(drill) > 0 ? [{ run, drill }] : [];
    });
}

/** What a run is compared with at first: the one before it that shares a drill, or else the nearest after it. */
export function neighbourOf(runs: RunSummary[], run: RunResult): RunSummary | undefined {
  if (isKeptEpisode(run)) return undefined;
  const drillIds = new Set(run.drills.map(({ drillId }) => drillId));
  const others = runsOfTargets(runs).filter(({ runId }) => runId !== run.runId);
  const alike = others.filter(({ drills }) => drills.some(({ drillId }) => drillIds.has(drillId)));
  return alike.find(({ startedMs }) => startedMs <= run.startedMs) ?? alike.at(-1) ?? others[0];
}
