import type { Cell, ExploredCall, Finding, LiveExploration, RunResult } from "../../host/api";

/** What the page shows of an exploration, whether it goes on or has ended. */
export type Explored = {
  /** Null until the clean runs are over. */
  runId: string | null;
  drillId: string;
  targetId: string;
  headline: string | null;
  plan: string | null;
  agentRuns: number;
  calls: ExploredCall[];
  cells: Cell[];
  findings: Finding[];
  /** Null while it goes on. */
  result: RunResult | null;
};

export function justBegun(drillId: string, targetId: string): Explored {
  const nothingYet = { runId: null, headline: null, plan: null, agentRuns: 0, result: null };
  return { ...nothingYet, drillId, targetId, calls: [], cells: [], findings: [] };
}

/** A notification holds only the cells that have changed or are new. */
export function withProgress(before: Explored, progress: LiveExploration): Explored {
  const { runId, headline, agentRuns, findings } = progress;
  const cells = new Map([...before.cells, ...progress.cells].map((cell) => [cell.id, cell]));
  return {
    ...before,
    runId,
    headline,
    agentRuns,
    findings,
    plan: progress.plan ?? before.plan,
    calls: progress.calls ?? before.calls,
    cells: [...cells.values()],
  };
}

/** Null for an ordinary run. */
export function exploredIn(result: RunResult): Explored | null {
  if (!result.exploration) return null;
  const { drillId, targetId, headline, agentRuns, calls, cells } = result.exploration;
  const { runId, findings = [] } = result;
  return { runId, drillId, targetId, headline, plan: null, agentRuns, calls, cells, findings, result };
}
