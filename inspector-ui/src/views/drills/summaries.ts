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

export function describeRun(run: RunResult): string {
  const passed = run.drills.filter(({ verdict }) => verdict === "passed").length;
  const tally =
    run.drills.length > 0 ? `${passed} of ${plural(run.drills.length, "drill")} passed` : "No drill finished";
  const ending = CUT_SHORT[run.status];
  return `${ending ? `${ending}. ` : ""}${[tally, ...caveats(run)].join(", ")}`;
}

/** The pass rate, which counts only trials that finished. Null for a single one. */
export function describeTrials({ passed, failed, inconclusive, unfinished, statistics }: DrillResult): string | null {
  const finished = passed + failed + inconclusive;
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
