import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Control, type LaunchOptions } from "./control.ts";
import type { RunComparison, RunResult } from "./generated/control.ts";
import { withoutInterception } from "./intercept.ts";

export type CompareOptions = LaunchOptions & {
  /** The project in which a run's id is looked up. The default is the current folder. */
  root?: string;
};

/** What `firedrill compare --json` prints. Each run is a result of `runDrills`, a run's folder, or a run's id. */
export async function compareRuns(
  a: RunResult | string,
  b: RunResult | string,
  { executable, root = "." }: CompareOptions = {},
): Promise<RunComparison> {
  const [first, second] = [locate(a), locate(b)];
  const control = withoutInterception(() => new Control(executable));
  try {
    return await control.request("runs.compare", {
      root: resolve(root),
      runA: first.id,
      runB: second.id,
      directoryA: first.directory,
      directoryB: second.directory,
    });
  } finally {
    await control.close();
  }
}

function locate(run: RunResult | string): { id?: string; directory?: string } {
  if (typeof run !== "string") return { directory: run.reportDirectory };
  return /^run_\w+$/.test(run) && !existsSync(run) ? { id: run } : { directory: resolve(run) };
}
