import { ChevronRight, CircleSlash, FileText, Play } from "lucide-react";
import { Button, CopyButton } from "../../components/Button";
import { Failure } from "../../components/Diagnostics";
import { Some } from "../../components/JsonTree";
import { Card, Scroll } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import { reportFailure } from "../../components/Toasts";
import type { Attempt, DrillResult } from "../../host/api";
import { host } from "../../host/host";
import type { ReportId } from "../../host/types";
import { useControl } from "../../host/useControl";
import { elapsed, plural, wallDate } from "../../lib/format";
import { usePart } from "../../lib/store";
import type { OpenWorld } from "../../world/OpenWorld";
import { Assertions, TargetProblems, Warnings } from "./AttemptResult";
import type { DrillSession } from "./DrillSession";
import { describeRefusals, describeRun, describeTrials, finishedTrials } from "./summaries";
import { VerdictIcon } from "./Verdict";

export function ReportButton({ report }: { report: ReportId }) {
  return (
    <Button icon={FileText} onClick={() => host.openReport(report).catch(reportFailure)}>
      Open report
    </Button>
  );
}

export function RunPage({ drills, runId }: { drills: DrillSession; runId: string }) {
  const { root } = drills;
  const { data: run, error } = useControl("runs.get", { root, runId });
  if (!run) return <div className="grow padded">{error && <Failure error={error} />}</div>;
  return (
    <div className="list">
      <div className="page-head">
        <VerdictIcon verdict={run.verdict} size={26} />
        <div className="grow">
          <h2>{describeRun(run)}</h2>
          <p className="muted">
            {wallDate(run.startedMs)}, took {elapsed(run.durationMs * 1e3)}
          </p>
        </div>
        <ReportButton report={{ root, runId }} />
      </div>
      <Scroll label="Result of the run">
        <div className="page">
          {run.drills
            .toSorted((a, b) => Number(a.verdict === "passed") - Number(b.verdict === "passed"))
            .map((drill) => (
              <DrillCard key={drill.drillId} drills={drills} runId={runId} drill={drill} />
            ))}
          {run.skipped.length > 0 && (
            <Card title="Skipped">
              {run.skipped.map(({ drillId, targetId, reason }) => (
                <div key={drillId} className="card-row">
                  <CircleSlash size={15} />
                  <div className="stack tight grow">
                    <strong>{drillId}</strong>
                    <small>
                      target {targetId} · <Prose text={reason} />
                    </small>
                  </div>
                </div>
              ))}
            </Card>
          )}
        </div>
      </Scroll>
    </div>
  );
}

function DrillCard({ drills, runId, drill }: { drills: DrillSession; runId: string; drill: DrillResult }) {
  const { drillId, targetId, title, verdict, trials } = drill;
  const busy = usePart(drills.running, Boolean);
  const attempts = trials.flatMap((trial) =>
    [...trial.earlierAttempts, trial].map((attempt) => {
      const name = `Trial ${trial.trial}${trial.earlierAttempts.length > 0 ? `, attempt ${attempt.attempt}` : ""}`;
      const open = async (then: (world: OpenWorld) => void) => {
        const id = { root: drills.root, runId, drillId, trial: trial.trial, attempt: attempt.attempt };
        const world = await drills.openAttempt(id, attempt, `${drillId} · target ${targetId} · ${name}`);
        if (world) then(world);
      };
      return { attempt, trial, name, open };
    }),
  );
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
            Target {targetId}
            {refusals && <span className="warn"> · {refusals}</span>}
          </p>
          {rate && <p className="muted">{rate}</p>}
        </div>
        {firstFailure && (
          <CopyButton variant="quiet" title={firstFailure.trial.reproduce} text={firstFailure.trial.reproduce}>
            Copy command
          </CopyButton>
        )}
        <Button
          icon={Play}
          label={`Run again: ${drillId}`}
          disabled={busy}
          onClick={() =>
            drills.run({
              drill: drillId,
              target: targetId,
              trials: finishedTrials(drill) + drill.unfinished,
            })
          }
        >
          Run again
        </Button>
      </div>
      <Warnings warnings={warnings} />
      {firstFailure && (
        <>
          <TargetProblems result={firstFailure.attempt.result} />
          <Assertions
            results={firstFailure.attempt.result.assertionResults.filter(({ status }) => status === "failed")}
            inWorld={firstFailure.open}
          />
        </>
      )}
      <Some items={attempts} step={5}>
        {({ attempt, trial, name, open }) => (
          <button
            key={name}
            type="button"
            className="card-row"
            onClick={() => open((world) => world.nav.view.set("drills"))}
          >
            <VerdictIcon verdict={attempt.verdict} size={13} />
            <span>{name}</span>
            <span className="grow muted">
              {describeAttempt(attempt)} · seed {trial.seed}
            </span>
            <span className="muted">{elapsed(attempt.durationMs * 1e3)}</span>
            <ChevronRight size={14} />
          </button>
        )}
      </Some>
    </section>
  );
}

function describeAttempt({ unfinished, result: { assertionResults, refusedRequests } }: Attempt): string {
  if (unfinished) return "Did not finish";
  const passed = assertionResults.filter(({ status }) => status === "passed").length;
  const held =
    assertionResults.length > 0 ? `${passed} of ${plural(assertionResults.length, "assertion")} held` : "Not judged";
  return [held, describeRefusals(refusedRequests)].filter(Boolean).join(" · ");
}
