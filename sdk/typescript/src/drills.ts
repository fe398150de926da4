import { once } from "node:events";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { type InterceptedBinding, toBinding } from "./binding.ts";
import { type CaptureFile, type CaptureHandle, Captures } from "./capture.ts";
import { Control, type LaunchOptions } from "./control.ts";
import type { Invocation, JsonValue, Notification, RunParams, RunResult } from "./generated/control.ts";
import { intercept, withoutInterception } from "./intercept.ts";

export type AgentContext = {
  task: { instruction: string; input?: JsonValue };
  /** Closed when this interaction ends. */
  binding: InterceptedBinding;
  /** Aborted on the target's timeout, or when the run is cancelled. */
  signal: AbortSignal;
  /** Keeps a file in the report, whatever the capture policy. */
  attach(file: CaptureFile): Promise<void>;
  capture: CaptureHandle;
  /** The project's folder, which captured files must be inside. */
  root: string;
  drillId: string;
  trial: number;
  attempt: number;
  interactionId: string;
  /** The same in every turn of an attempt, and in no other attempt. Keep a conversation's memory under it. */
  sessionId: string;
  /** From 1, within the interaction. */
  turn: number;
  /** The attempt's earlier turns, ready to hand to a model. */
  history: Invocation["history"];
};

/** Plays an `external` target, intercepted. What it returns is the target's output; a throw fails the trial. */
export type Agent = (context: AgentContext) => unknown;

export type Progress = Omit<Extract<Notification, { method: "run.progress" }>["params"], "runKey">;

export type RunDrillsOptions = LaunchOptions &
  Omit<RunParams, "root" | "runKey" | "agent"> & {
    /** The folder with firedrill.json. The default is the current one. */
    root?: string;
    /** Without it, drills with an `external` target are listed under `skipped`. */
    agent?: Agent;
    /** Cancels the run, which then resolves with the status "cancelled". */
    signal?: AbortSignal;
    onProgress?: (progress: Progress) => void;
  };

type Start = Extract<Notification, { method: "agent.start" }>["params"];

/** How long an aborted agent gets to add its last captures. */
const GRACE_MS = 1000;

/** Runs drills and resolves to what `firedrill run --json` prints. A failed drill is a verdict, not an exception. */
export async function runDrills(options: RunDrillsOptions = {}): Promise<RunResult> {
  const { executable, agent, signal, onProgress, ...selection } = options;
  signal?.throwIfAborted();
  const replay = selection.replay && resolve(selection.replay);
  const run = { ...selection, root: resolve(selection.root ?? "."), replay, runKey: "run" };
  const control = withoutInterception(() => new Control(executable));
  const playing = new Map<string, { stop: AbortController; done: Promise<unknown> }>();

  control.onNotification = ({ method, params }) => {
    if (method === "run.progress") onProgress?.(params);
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
    return await control.request("drills.run", { ...run, agent: agent !== undefined });
  } finally {
    signal?.removeEventListener("abort", cancel);
    for (const { stop } of playing.values()) stop.abort(new Error("Stopped: the run ended"));
    await Promise.all([control.close(), ...[...playing.values()].map(({ done }) => done)]);
  }
}

async function play(control: Control, run: RunParams, start: Start, agent: Agent, signal: AbortSignal): Promise<void> {
  const { invocationId, invocation, interception, drillId, trial, attempt } = start;
  const captures = new Captures(control, invocationId, run.capture);
  const context: AgentContext = {
    task: { instruction: invocation.instruction, input: invocation.input },
    binding: { ...toBinding(start.binding), environment: invocation.bindingEnvironment, interception },
    signal,
    attach: (file) => captures.keep("attachment", file),
    capture: captures.handle,
    root: run.root,
    drillId,
    trial,
    attempt,
    interactionId: invocation.interactionId,
    sessionId: invocation.sessionId,
    turn: invocation.turn,
    history: invocation.history,
  };

  const failures: unknown[] = [];
  let output: JsonValue | undefined;
  async function work(): Promise<void> {
    try {
      const abandoned = once(signal, "abort").then(() => sleep(GRACE_MS));
      const text = JSON.stringify(await Promise.race([agent(context), abandoned]));
      output = text && JSON.parse(text);
    } catch (error) {
      failures.push(error);
    }
    // A driver may need one of the agent's connections, which end with the interception.
    failures.push(...(await captures.finish()));
  }
  await intercept(interception, work).catch((error) => failures.push(error));
  const result = failures.length > 0 ? { error: failures.map(describe).join("\n") } : { output };
  // The core may have stopped waiting, and then the run's result already says why.
  await control.request("agent.finish", { invocationId, ...result }).catch(() => {});
}

const describe = (error: unknown): string => (typeof error === "string" ? error : inspect(error));
