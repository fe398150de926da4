// A run in words, for a test runner's output. The Python package's _explain.py says the same.

import type { AssertionResult, Attempt, DrillResult, Finding, RunResult, Trial } from "./generated/control.ts";

/** Of those that went wrong in different ways. */
const MAX_TRIALS_SHOWN = 3;

const GAVE_UP = "The agent gave up and said so, which the drill allows.";

/** Why the run did not pass. */
export function explainRun(run: RunResult): string {
  const parts = run.drills.filter((drill) => drill.verdict !== "passed").map(explainDrill);
  if (run.exploration) {
    const { headline, stopped } = run.exploration;
    parts.unshift(stopped ?? headline, ...(run.findings ?? []).map(explainFinding));
    parts.push(`Report: ${run.reportIndex}`);
  }
  if (run.status !== "completed") parts.unshift(`The run was ${run.status}.`);
  if (run.drills.length === 0) {
    parts.push("No drill ran.", ...run.skipped.map(({ drillId, reason }) => `${drillId} was skipped. ${reason}`));
  }
  return printable(parts.join("\n\n"));
}

/** What did not decide the verdict, each once. */
export function warningsOf(run: RunResult): string[] {
  const warnings = run.skipped.map(({ drillId, reason }) => `${drillId} was skipped. ${reason}`);
  warnings.push(...(run.exploration?.notes ?? []));
  for (const { drillId, trials } of run.drills) {
    for (const { result } of trials) {
      if (result.gaveUp) warnings.push(`${drillId}: ${GAVE_UP}`);
      const ungated = result.assertionResults.filter((check) => !check.gate && check.status === "failed");
      warnings.push(...ungated.map((check) => `${drillId}: ${check.assertionId}: ${check.message}`));
      warnings.push(...result.warnings.map((warning) => `${drillId}: ${warning}`));
    }
  }
  return [...new Set(warnings)].map(printable);
}

function explainFinding({ kind, summary, details, reproduce, add }: Finding): string {
  return [`${kind}: ${summary}`, ...[...details, `Reproduce: ${reproduce}`, `Add: ${add}`].map(indented)].join("\n");
}

function explainDrill(drill: DrillResult): string {
  const total = drill.passed + drill.failed + drill.inconclusive + drill.unfinished;
  const outcome = drill.verdict === "failed" ? "failed" : "is inconclusive";
  const score = `${drill.passed} of ${total} ${total === 1 ? "trial" : "trials"}`;
  const lines = [`Drill ${drill.drillId} ${outcome}: ${drill.targetId} passed ${score}.`];

  const wrong = drill.trials.filter((trial) => !trial.unfinished && trial.verdict !== "passed");
  const firstOfEachKind = new Map<string, Trial>();
  for (const trial of wrong) {
    const kind = [trial.verdict, ...failedChecks(trial).map((check) => check.assertionId)].join();
    if (!firstOfEachKind.has(kind)) firstOfEachKind.set(kind, trial);
  }
  const shown = [...firstOfEachKind.values()].slice(0, MAX_TRIALS_SHOWN);
  for (const trial of shown) lines.push("", ...explainTrial(trial));
  if (wrong.length > shown.length) lines.push("", `${wrong.length - shown.length} more did not pass.`);
  return lines.join("\n");
}

function explainTrial(trial: Trial): string[] {
  // If only a retry passed, the fault is in an attempt before it.
  const attempts: Attempt[] = [...trial.earlierAttempts, trial];
  const attempt = attempts.findLast(({ result }) => problems(result).length > 0) ?? trial;
  const which = attempts.length > 1 ? `, attempt ${attempt.attempt} of ${attempts.length}` : "";
  const details = [...problems(attempt.result), `Report: ${attempt.htmlReport}`, `Reproduce: ${trial.reproduce}`];
  return [`Trial ${trial.trial} (seed ${trial.seed}${which}): ${trial.verdict}`, ...details.map(indented)];
}

function problems(result: Attempt["result"]): string[] {
  const lines = result.error ? [result.error] : [];
  for (const { interactionId, targetResult } of result.interactions) {
    if (targetResult.error && !result.gaveUp) lines.push(`${interactionId}: ${targetResult.error.message}`);
  }
  return [...lines, ...failedChecks({ result }).map(explainCheck)];
}

function failedChecks({ result }: Pick<Attempt, "result">): AssertionResult[] {
  return result.assertionResults.filter((check) => check.gate && check.status === "failed");
}

function explainCheck({ assertionId, message, score, cause }: AssertionResult): string {
  const story = (cause?.calls ?? []).map((call) => ({
    seq: call.seq,
    text: `${call.operation} ${call.arguments}: ${call.status}`,
  }));
  if (cause?.modelSeq && cause.modelSaid) story.push({ seq: cause.modelSeq, text: `the model: ${cause.modelSaid}` });
  const lines = story.toSorted((a, b) => a.seq - b.seq).map(({ seq, text }) => indented(`#${seq} ${text}`));
  const scored = typeof score === "number" ? ` (score ${score})` : "";
  return [`${assertionId}${scored}: ${message}`, ...lines].join("\n");
}

const indented = (text: string): string => `  ${text.trimEnd().replaceAll("\n", "\n  ")}`;

/** An agent's words must not steer the terminal. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, " ");
