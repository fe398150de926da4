import { ChevronRight, Columns2, Play } from "lucide-react";
import { useState } from "react";
import { Button, CopyButton } from "../../components/Button";
import { Some } from "../../components/JsonTree";
import type { DrillResult, RunResult, Verdict } from "../../host/api";
import { count, elapsed } from "../../lib/format";
import { usePart } from "../../lib/store";
import type { OpenWorld } from "../../world/OpenWorld";
import { Assertions } from "./Assertions";
import { TargetProblems, Warnings } from "./AttemptResult";
import { attemptsOf, describeAttempt, hasRecording, type ListedAttempt } from "./attempts";
import type { DrillSession } from "./DrillSession";
import { describeRefusals, describeTrials, finishedTrials, isKeptEpisode } from "./summaries";
import { VerdictIcon } from "./Verdict";

const VERDICTS: Verdict[] = ["passed", "failed", "inconclusive"];

/** One drill of a run: its rate, its first failure, and its attempts. */
export function DrillCard({ drills, run, drill }: { drills: DrillSession; run: RunResult; drill: DrillResult }) {
  const { drillId, targetId, title, verdict } = drill;
  const busy = usePart(drills.running, Boolean);
  const attempts = attemptsOf(run.runId, drill);
  const isEpisode = isKeptEpisode(run);
  async function open({ id, attempt, name }: ListedAttempt, then: (world: OpenWorld) => void) {
    const label = isEpisode ? `${drillId} · kept episode` : `${drillId} · target ${targetId} · ${name}`;
    const world = await drills.openAttempt(id, attempt, label);
    if (world) then(world);
  }
  /** A replay stays one, so that no model is called unasked. */
  function runAgain() {
    const replayRunId = run.replayOf ?? undefined;
    const recordModel = hasRecording(drill) || drills.settings.value.recordModel;
    drills.run({
      drill: drillId,
      target: targetId,
      trials: finishedTrials(drill) + drill.unfinished,
      recordModel,
      replayRunId,
    });
  }
  const firstFailure = attempts.find(({ attempt }) => attempt.verdict !== "passed" && !attempt.unfinished);
  const refusals = describeRefusals(drill.refusedRequests);
  const rate = describeTrials(drill);
  const warnings = [...new Set(attempts.flatMap(({ attempt }) => attempt.result.warnings))];
  return (
    <section className="card" aria-label={drillId}>
      <div className="card-title">
        <VerdictIcon verdict={verdict} />
        <div className="grow">
          <h2>{title ?? drillId}</h2>
          <p className="muted">
            {isEpisode ? "Played by a gym's client" : `Target ${targetId}`}
            {refusals && <span className="warn"> · {refusals}</span>}
          </p>
          {rate && <p className="muted">{rate}</p>}
        </div>
        {firstFailure && !isEpisode && (
          <CopyButton variant="quiet" title={firstFailure.trial.reproduce} text={firstFailure.trial.reproduce}>
            Copy command
          </CopyButton>
        )}
        {!isEpisode && (
          <Button icon={Play} label={`Run again: ${drillId}`} disabled={busy} onClick={runAgain}>
            Run again
          </Button>
        )}
      </div>
      <Warnings warnings={warnings} />
      {firstFailure && (
        <>
          <TargetProblems result={firstFailure.attempt.result} />
          <Assertions
            results={firstFailure.attempt.result.assertionResults.filter(({ status }) => status === "failed")}
            inWorld={(show) => open(firstFailure, show)}
          />
        </>
      )}
      <Attempts
        attempts={attempts}
        onOpen={(listed) => open(listed, (world) => world.nav.view.set("drills"))}
        onCompare={(a, b) => drills.compareAttempts(a.id, b.id)}
      />
    </section>
  );
}

type AttemptsProps = {
  attempts: ListedAttempt[];
  onOpen(attempt: ListedAttempt): void;
  onCompare(a: ListedAttempt, b: ListedAttempt): void;
};

/** Where the verdicts are mixed, one of them can be listed alone. */
function Attempts({ attempts, onOpen, onCompare }: AttemptsProps) {
  const [only, setOnly] = useState<Verdict | null>(null);
  const judged = (verdict: Verdict) =>
    attempts.filter(({ attempt }) => attempt.verdict === verdict && !attempt.unfinished);
  const verdicts = VERDICTS.filter((verdict) => judged(verdict).length > 0);
  const [pass] = judged("passed");
  const [failure] = judged("failed");
  return (
    <>
      {verdicts.length > 1 && (
        <div className="card-row wrap">
          {verdicts.map((verdict) => (
            <button
              key={verdict}
              type="button"
              className="chip"
              aria-pressed={only === verdict}
              onClick={() => setOnly(only === verdict ? null : verdict)}
            >
              {count(judged(verdict).length)} {verdict}
            </button>
          ))}
          <span className="grow" />
          {pass && failure && (
            <Button icon={Columns2} variant="quiet" onClick={() => onCompare(pass, failure)}>
              Compare a pass with a failure
            </Button>
          )}
        </div>
      )}
      <Some key={only} items={only ? judged(only) : attempts} first={5} step={100}>
        {(listed) => (
          <button key={listed.name} type="button" className="card-row" onClick={() => onOpen(listed)}>
            <VerdictIcon verdict={listed.attempt.verdict} size={13} />
            <span>{listed.name}</span>
            <span className="grow muted">
              {describeAttempt(listed.attempt)} · seed {listed.trial.seed}
            </span>
            <span className="muted">{elapsed(listed.attempt.durationMs * 1e3)}</span>
            <ChevronRight size={14} />
          </button>
        )}
      </Some>
    </>
  );
}
