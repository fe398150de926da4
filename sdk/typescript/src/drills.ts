import { resolve } from "node:path";
import { type Agent, play } from "./agent.ts";
import { Control, type LaunchOptions, type Notified, type Params } from "./control.ts";
import type { Notification, RunResult } from "./generated/control.ts";
import { withoutInterception } from "./intercept.ts";

export type Progress = Omit<Notified<"run.progress">, "runKey">;

type RunMethod = "drills.run" | "drills.explore";

export type RunOptions<M extends RunMethod> = LaunchOptions &
  Omit<Params<M>, "root" | "runKey" | "agent"> & {
    /** The folder with firedrill.json. The default is the current one. */
    root?: string;
    /** Plays `external` targets. Without it, `runDrills` lists their drills under `skipped`. */
    agent?: Agent;
    /** Cancels the run, which then resolves with the status "cancelled". */
    signal?: AbortSignal;
  };

export type RunDrillsOptions = RunOptions<"drills.run"> & { onProgress?: (progress: Progress) => void };

/** Runs drills and resolves to what `firedrill run --json` prints. A failed drill is a verdict, not an exception. */
export function runDrills({ onProgress, ...options }: RunDrillsOptions = {}): Promise<RunResult> {
  return runInOwnProcess("drills.run", options, ({ method, params }) => {
    if (method === "run.progress") onProgress?.(params);
  });
}

/** Asks a `firedrill control` of its own for a run, and plays the agent whenever that calls for it. */
export async function runInOwnProcess(
  runMethod: RunMethod,
  options: RunOptions<RunMethod>,
  onNotification: (notification: Notification) => void,
): Promise<RunResult> {
  const { executable, agent, signal, ...selection } = options;
  signal?.throwIfAborted();
  const replay = selection.replay && resolve(selection.replay);
  const run = { ...selection, root: resolve(selection.root ?? "."), replay, runKey: "run" };
  const control = withoutInterception(() => new Control(executable));
  const playing = new Map<string, { stop: AbortController; done: Promise<unknown> }>();

  control.onNotification = (notification) => {
    onNotification(notification);
    const { method, params } = notification;
    if (method === "agent.cancel") playing.get(params.invocationId)?.stop.abort(new Error(`Stopped: ${params.reason}`));
    if (method === "agent.start" && agent) {
      const stop = new AbortController();
      const done = play(control, run, params, agent, stop.signal).finally(() => playing.delete(params.invocationId));
      playing.set(params.invocationId, { stop, done });
    }
  };
  // A run that has just ended has nothing to cancel.
  const cancel = () => control.request("drills.cancel", { runKey: run.runKey }).catch(() => {});
  signal?.addEventListener("abort", cancel);
  try {
    return await control.request(runMethod, { ...run, agent: agent !== undefined });
  } finally {
    signal?.removeEventListener("abort", cancel);
    for (const { stop } of playing.values()) stop.abort(new Error("Stopped: the run ended"));
    await Promise.all([control.close(), ...[...playing.values()].map(({ done }) => done)]);
  }
}
