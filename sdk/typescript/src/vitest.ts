// A Vitest matcher: `expect.extend({ toPassDrill })`. Only its types need Vitest.

import type { MatcherState } from "vitest";
import { type Progress, type RunDrillsOptions, runDrills } from "./drills.ts";
import { explainRun, warningsOf } from "./explain.ts";
import type { RunResult } from "./generated/control.ts";

declare module "vitest" {
  // biome-ignore lint/suspicious/noExplicitAny: it must repeat Vitest's own declaration
  interface Matchers<T = any> {
    /**
     * On a drill's id or the options of `runDrills`, it runs them, and must be awaited. On a run's result, it judges
     * that. With `.not`, the run must have failed: an inconclusive one satisfies neither.
     */
    toPassDrill(options?: RunDrillsOptions): T extends RunResult ? void : Promise<void>;
  }
}

type Judgement = { pass: boolean; message(): string };

const PROGRESS_EVERY_MS = 10_000;

export function toPassDrill(
  this: MatcherState,
  received: unknown,
  options: RunDrillsOptions = {},
): Judgement | Promise<Judgement> {
  if (isRunResult(received)) return judge(received, this.isNot);
  const running = received instanceof Promise ? received : runInTest({ ...selectionOf(received), ...options }, this);
  return running.then((run: unknown) => {
    if (!isRunResult(run)) throw new TypeError("toPassDrill was given a promise of something other than a run.");
    return judge(run, this.isNot);
  });
}

function isRunResult(value: unknown): value is RunResult {
  return typeof value === "object" && value !== null && "runId" in value && "drills" in value;
}

function selectionOf(received: unknown): RunDrillsOptions {
  if (typeof received === "string") return { drill: received };
  if (typeof received === "object" && received !== null && !Array.isArray(received)) return received;
  throw new TypeError("toPassDrill needs a drill's id, the options of runDrills, or a run's result.");
}

function judge(run: RunResult, isNot: boolean): Judgement {
  if (run.drills.length > 0) {
    for (const warning of warningsOf(run)) console.warn(warning);
  }
  if (run.verdict === "passed") {
    const ids = run.drills.map((drill) => drill.drillId).join(", ");
    return { pass: true, message: () => `Expected a failure, but ${ids} passed.\nReport: ${run.reportIndex}` };
  }
  // Vitest turns `pass` around for `.not`, and a run that was not judged must fail both ways.
  return { pass: run.verdict === "inconclusive" && isNot, message: () => explainRun(run) };
}

/** The run shows its progress, and does not outlive its test. */
async function runInTest(options: RunDrillsOptions, { task }: MatcherState): Promise<RunResult> {
  const testEnded = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, testEnded.signal]) : testEnded.signal;
  const progress = showProgress();
  const onProgress = (latest: Progress) => {
    progress.update(latest);
    options.onProgress?.(latest);
  };
  let isRunning = true;
  const running = runDrills({ ...options, signal, onProgress }).finally(() => {
    isRunning = false;
    progress.stop();
  });

  task?.context.signal.addEventListener("abort", () => testEnded.abort());
  task?.context.onTestFinished(async () => {
    // Among concurrent tests, the global `expect` may have named another test than the one that waits for this run.
    if (!isRunning || (task.concurrent && !testEnded.signal.aborted)) return;
    testEnded.abort();
    await running.catch(() => {});
    if (task.result?.state !== "fail") throw new Error("The test ended before its drill did. Await toPassDrill().");
  });
  return running;
}

function showProgress() {
  const startedMs = Date.now();
  let state = "starting";
  const timer = setInterval(() => {
    console.log(`firedrill: ${state} (${Math.round((Date.now() - startedMs) / 1000)} s)`);
  }, PROGRESS_EVERY_MS);
  return {
    update({ drillId, finishedTrials, totalTrials }: Progress) {
      state = `${drillId}, ${finishedTrials} of ${totalTrials} trials done`;
    },
    stop: () => clearInterval(timer),
  };
}
