import type { DrillSummary, RunResult, RunSummary } from "../../host/api";
import { plural } from "../../lib/format";

export function describeRun({ status, drills }: RunResult): string {
  const passed = drills.filter(({ verdict }) => verdict === "passed").length;
  return `${status === "cancelled" ? "Cancelled. " : ""}${passed} of ${plural(drills.length, "drill")} passed`;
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
