import { resolve } from "node:path";
import { Control, type LaunchOptions, type Notified, type Params } from "./control.ts";
import { type RunOptions, runInOwnProcess } from "./drills.ts";
import type { RunResult } from "./generated/control.ts";
import { withoutInterception } from "./intercept.ts";

/** The first has the calls, the plan and every cell. A later one has the cells that changed, and all findings so far. */
export type ExploreProgress = Omit<Notified<"explore.progress">, "runKey">;

type OnlyForRuns = "suite" | "tags" | "filter" | "trials" | "retries" | "thenLive";

export type ExploreOptions = Omit<RunOptions<"drills.explore">, OnlyForRuns> & {
  drill: string;
  onProgress?: (progress: ExploreProgress) => void;
};

export type ExploreResult = RunResult & Required<Pick<RunResult, "exploration" | "findings">>;

/** Explores a drill and resolves to what `firedrill explore --json` prints. A finding is a result, not an exception. */
export async function explore({ onProgress, ...options }: ExploreOptions): Promise<ExploreResult> {
  const run = await runInOwnProcess("drills.explore", options, ({ method, params }) => {
    if (method === "explore.progress") onProgress?.(params);
  });
  return run as ExploreResult;
}

export type AddFindingOptions = LaunchOptions &
  Omit<Params<"findings.add">, "root"> & {
    /** The folder with firedrill.json. The default is the current one. */
    root?: string;
  };

/** Copies a finding's drill into the project: from the run `runId`, or the newest that has it. It replaces no file. */
export async function addFinding({ executable, root = ".", ...finding }: AddFindingOptions): Promise<{ path: string }> {
  const control = withoutInterception(() => new Control(executable));
  try {
    return await control.request("findings.add", { ...finding, root: resolve(root) });
  } finally {
    await control.close();
  }
}
