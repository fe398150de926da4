import { Columns2 } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../components/Button";
import { Badge } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import { Table } from "../../components/Table";
import type { DrillComparison, DrillSide } from "../../host/api";
import { count, percent, plural } from "../../lib/format";
import type { AttemptRef } from "../drills/attempts";
import { describeInterval, finishedTrials } from "../drills/summaries";
import { CHANGES, describeChance, describeParting, SIDES, type Side } from "./describe";
import { RowPairs, StepPair } from "./pairs";

type Props = {
  drill: DrillComparison;
  runIds: Record<Side, string>;
  onSideBySide(a: AttemptRef, b: AttemptRef): void;
};

/** One drill in two runs. */
export function DrillChange({ drill, runIds, onSideBySide }: Props) {
  const { drillId, change, firstDifference, rows, moreRows } = drill;
  const [a, b] = SIDES.map((side): AttemptRef | null => {
    const typical = drill[side]?.typical;
    return typical ? { runId: runIds[side], drillId, trial: typical.trial, attempt: typical.attempt } : null;
  });
  const chance = describeChance(drill);
  return (
    <section className="card drill-change" aria-label={drillId}>
      <div className="card-title">
        <div className="grow">
          <div className="row">
            <h2>{drillId}</h2>
            <Badge tone={CHANGES[change].tone}>{CHANGES[change].text}</Badge>
          </div>
          {chance && <p className="muted">{chance}</p>}
        </div>
        {a && b && (
          <Button icon={Columns2} label={`Side by side: ${drillId}`} onClick={() => onSideBySide(a, b)}>
            Side by side
          </Button>
        )}
      </div>
      <Figures drill={drill} />
      <TypicalProblems drill={drill} />
      {drill.assertions.length > 0 && <ChangedAssertions drill={drill} />}
      {a && b && (
        <div>
          <h3 className="pair-title">
            {firstDifference ? describeParting(firstDifference) : "The calls are the same"}{" "}
            <span className="muted">
              · in A's trial {a.trial} and B's trial {b.trial}, which are typical
            </span>
          </h3>
          {firstDifference && <StepPair step={firstDifference} />}
        </div>
      )}
      {rows.length > 0 && (
        <div>
          <h3 className="pair-title">{plural(rows.length + moreRows, "row differs", "rows differ")}</h3>
          <RowPairs rows={rows} moreRows={moreRows} first={3} />
        </div>
      )}
    </section>
  );
}

const mean = (value: number) => count(Math.round(value * 10) / 10);

function Figures({ drill }: { drill: DrillComparison }) {
  const any = (holds: (side: DrillSide) => boolean) => [drill.a, drill.b].some((side) => side && holds(side));
  const line = (name: string, cell: (side: DrillSide) => ReactNode) => (
    <tr>
      <th scope="row">{name}</th>
      {SIDES.map((side) => (
        <td key={side}>{drill[side] ? cell(drill[side]) : <span className="muted">Not run</span>}</td>
      ))}
    </tr>
  );
  const notRecorded = <span className="muted">None recorded</span>;
  return (
    <div>
      <Table label={`Figures of ${drill.drillId}`} heads={["Result", "A", "B"]}>
        {drill.a?.targetId !== drill.b?.targetId && line("Target", ({ targetId }) => targetId)}
        {line("Passed", (side) => (
          <PassRate side={side} />
        ))}
        {line("Calls a trial", (side) => mean(side.mean.calls))}
        {any((side) => side.mean.modelCalls > 0) &&
          line("Model calls a trial", ({ mean: { modelCalls } }) => (modelCalls > 0 ? mean(modelCalls) : notRecorded))}
        {any((side) => side.mean.inputTokens > 0) &&
          line("Tokens a trial", ({ mean: { inputTokens, outputTokens } }) =>
            inputTokens > 0 ? `${mean(inputTokens)} in, ${mean(outputTokens)} out` : notRecorded,
          )}
      </Table>
    </div>
  );
}

/** Why a typical trial was inconclusive, or its agent failed. No assertion tells that. */
function TypicalProblems({ drill }: { drill: DrillComparison }) {
  if (!drill.a?.typical?.reason && !drill.b?.typical?.reason) return null;
  return (
    <div className="section">
      {SIDES.map((side) => {
        const typical = drill[side]?.typical;
        return (
          typical?.reason && (
            <p key={side} className="note bad plain">
              {side.toUpperCase()}, trial {typical.trial}: <Prose text={typical.reason} />
            </p>
          )
        );
      })}
    </div>
  );
}

function PassRate({ side }: { side: DrillSide }) {
  const finished = finishedTrials(side);
  if (finished === 0) return <span className="muted">No trial finished</span>;
  return (
    <>
      <strong>{percent(side.passRate)}</strong> · {count(side.passed)} of {count(finished)}
      {side.inconclusive > 0 && <span className="warn">, {count(side.inconclusive)} inconclusive</span>}
      <small className="block">{describeInterval(side.interval)}</small>
    </>
  );
}

function ChangedAssertions({ drill: { drillId, assertions } }: { drill: DrillComparison }) {
  return (
    <div>
      <Table label={`Assertions of ${drillId} that changed`} heads={["Assertion", "A", "B"]}>
        {assertions.map((assertion) => (
          <tr key={assertion.assertionId}>
            <td>
              <strong>{assertion.assertionId}</strong>
              {assertion.message && (
                <small className="block">
                  <Prose text={assertion.message} />
                </small>
              )}
            </td>
            {SIDES.map((side) => {
              const tally = assertion[side];
              return (
                <td key={side} className={tally?.failed ? "bad" : "muted"}>
                  {tally ? `Failed in ${count(tally.failed)} of ${count(tally.judged)}` : "Not judged"}
                </td>
              );
            })}
          </tr>
        ))}
      </Table>
    </div>
  );
}
