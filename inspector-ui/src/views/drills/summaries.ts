import type { DrillResult, DrillSummary, RunResult, RunStatus, RunSummary } from "../../host/api";
import { count, percent, plural } from "../../lib/format";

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

export function finishedTrials({ passed, failed, inconclusive }: DrillResult): number {
  return passed + failed + inconclusive;
}

/** A drill that was cut short before any trial went wrong has neither passed nor failed, so it is counted apart. */
export function describeRun(run: RunResult): string {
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
      `${passed} of ${finished} trials passed: ${percent(passRate)} (95% interval ${interval.map(percent).join(" to ")}).`,
      `pass^${passPowK.length} is ${percent(passPowK.at(-1) ?? 0)}.`,
    );
  } else if (finished === 1 && unfinished > 0) {
    sentences.push(`${passed} of 1 trial passed.`);
  }
  if (unfinished > 0) sentences.push(`${plural(unfinished, "trial")} did not finish.`);
  return sentences.join(" ") || null;
}

/** The newest result of a drill with this target. Another target's verdict says nothing about it. */
export function lastResult(
  runs: RunSummary[],
  drillId: string,
  targetId: string,
): { run: RunSummary; drill: DrillSummary } | null {
  for (const run of runs) {
    const drill = run.drills.find((each) => each.drillId === drillId && each.targetId === targetId);
    if (drill) return { run, drill };
  }
  return null;
}

/** A run's only drill and its target, or how many drills it had. */
export function runTitle(run: RunSummary): string {
  const chosen = [...run.drills, ...run.skipped];
  const [only] = chosen.length === 1 ? chosen : [];
  return only ? `${only.drillId} · ${only.targetId}` : plural(chosen.length, "drill");
}
