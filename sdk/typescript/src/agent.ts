import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { type InterceptedBinding, toBinding } from "./binding.ts";
import { type CaptureFile, type CaptureHandle, Captures } from "./capture.ts";
import type { Control, Notified } from "./control.ts";
import type { Invocation, JsonValue, RunParams } from "./generated/control.ts";
import { intercept } from "./intercept.ts";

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

type Start = Notified<"agent.start">;

/** How long an aborted agent gets to add its last captures. */
const GRACE_MS = 1000;

/** Calls the agent once, and tells the core how that ended. */
export async function play(
  control: Control,
  run: Pick<RunParams, "root" | "capture">,
  start: Start,
  agent: Agent,
  signal: AbortSignal,
): Promise<void> {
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
