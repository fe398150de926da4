import type { Attempt, AttemptResult, DrillResult, InteractionResult, Trial } from "../../host/api";
import { count, plural } from "../../lib/format";
import { describeRefusals } from "./summaries";

/** An attempt, within its project. */
export type AttemptRef = { runId: string; drillId: string; trial: number; attempt: number };

export type ListedAttempt = { id: AttemptRef; name: string; attempt: Attempt; trial: Trial };

/** Every attempt of a drill, the retried ones too, in order. */
export function attemptsOf(runId: string, { drillId, trials }: DrillResult): ListedAttempt[] {
  return trials.flatMap((trial) =>
    [...trial.earlierAttempts, trial].map((attempt) => {
      const id = { runId, drillId, trial: trial.trial, attempt: attempt.attempt };
      return { id, name: attemptName(id, trial.earlierAttempts.length > 0), attempt, trial };
    }),
  );
}

export function attemptKey({ runId, drillId, trial, attempt }: AttemptRef): string {
  return `${runId}/${drillId}/${trial}/${attempt}`;
}

export function attemptName({ trial, attempt }: AttemptRef, wasRetried = attempt > 1): string {
  return wasRetried ? `Trial ${trial}, attempt ${attempt}` : `Trial ${trial}`;
}

export function describeAttempt({
  unfinished,
  result: { assertionResults, refusedRequests, gaveUp },
}: Attempt): string {
  if (unfinished) return "Did not finish";
  const passed = assertionResults.filter(({ status }) => status === "passed").length;
  const held =
    assertionResults.length > 0 ? `${passed} of ${plural(assertionResults.length, "assertion")} held` : "Not judged";
  return [gaveUp && "The agent gave up", held, describeRefusals(refusedRequests)].filter(Boolean).join(" · ");
}

/** A model that was not recorded, or gave no tokens, is left out, and not counted as none. */
export function describeUsage({ usage }: AttemptResult): string | null {
  if (!usage) return null;
  const { calls, modelCalls, inputTokens, outputTokens } = usage;
  const parts = [plural(calls, "call")];
  if (modelCalls > 0) parts.push(plural(modelCalls, "model call"));
  if (inputTokens + outputTokens > 0) parts.push(`${plural(inputTokens, "token")} in, ${count(outputTokens)} out`);
  return parts.join(" · ");
}

/** Whether the drill's agent had its model recorded. */
export function hasRecording({ trials }: DrillResult): boolean {
  return trials.some(({ result }) => (result.usage?.modelCalls ?? 0) > 0);
}

/** The turns of each interaction. A turn numbered 1 starts another, since a timeline may play an id again. */
export function groupTurns(turns: InteractionResult[]): InteractionResult[][] {
  const groups: InteractionResult[][] = [];
  for (const turn of turns) {
    const last = groups.at(-1);
    if (last?.[0]?.interactionId === turn.interactionId && turn.turn > 1) last.push(turn);
    else groups.push([turn]);
  }
  return groups;
}

/** Whether a replay of the drill stopped at a request that its recording lacks. */
export function hasLeftRecording({ trials }: DrillResult): boolean {
  return trials.some(({ result }) => result.error?.includes("model.REPLAY_DIFFERS"));
}
