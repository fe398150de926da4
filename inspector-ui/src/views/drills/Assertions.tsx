import { LinkButton } from "../../components/Button";
import { Some } from "../../components/JsonTree";
import { Badge, Facts } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import { StatusLabel } from "../../components/Outcome";
import { Words } from "../../components/Words";
import type { AssertionResult } from "../../host/api";
import type { OpenWorld } from "../../world/OpenWorld";
import { VerdictIcon } from "./Verdict";

type Props = {
  results: AssertionResult[];
  /** Runs `show` on the attempt's world, which may have to be opened first. */
  inWorld(show: (world: OpenWorld) => void): void;
};

/** Those that failed come first. */
export function Assertions({ results, inWorld }: Props) {
  const failedFirst = results.toSorted((a, b) => Number(a.status === "passed") - Number(b.status === "passed"));
  return (
    <Some items={failedFirst} step={30}>
      {(result, at) => <Assertion key={at} result={result} inWorld={inWorld} />}
    </Some>
  );
}

function Assertion({ result, inWorld }: { result: AssertionResult } & Pick<Props, "inWorld">) {
  const { kind, status, cause } = result;
  const isGrader = kind.startsWith("grader.");
  const actual = (
    <span className={`plain ${status === "failed" ? "bad" : ""}`}>
      <Prose text={isGrader ? result.message : result.actualText} />
    </span>
  );
  const causeCalls = cause?.calls ?? [];
  // Evidence that the calls below it repeat is not listed twice.
  const isRepeated =
    causeCalls.length > 0 && result.evidenceSequences.every((seq) => causeCalls.some((call) => call.seq === seq));
  const evidence = isRepeated ? { ...result, evidenceSequences: [] } : result;
  const showsEvidence = hasEvidence(evidence) || (status === "failed" && !isRepeated);
  return (
    <div className="card-row top">
      <VerdictIcon verdict={status} size={14} />
      <div className="stack tight grow">
        <div className="row wrap">
          <strong>{result.assertionId}</strong>
          <span className="muted">
            {kind}
            {result.checkpoint && `, at ${result.checkpoint}`}
          </span>
          {!result.gate && <Badge>only warns</Badge>}
        </div>
        <Facts
          facts={[
            ["Expected", !isGrader && <Prose text={result.expectedText} />],
            [isGrader ? "Reason" : "Actual", actual],
            ["Score", result.score],
            ["Log", result.log && <Words className="mono muted" text={result.log} />],
            ["Evidence", showsEvidence && <Evidence result={evidence} inWorld={inWorld} />],
            ["Calls", cause && causeCalls.length > 0 && <CauseCalls cause={cause} inWorld={inWorld} />],
            ["Model said", cause?.modelSeq !== undefined && <ModelSaid cause={cause} inWorld={inWorld} />],
          ]}
        />
      </div>
    </div>
  );
}

const hasEvidence = ({ evidenceSequences, row }: AssertionResult) => evidenceSequences.length > 0 || row !== null;

function Evidence({ result, inWorld }: { result: AssertionResult } & Pick<Props, "inWorld">) {
  const { evidenceSequences, row } = result;
  const showRow = ({ nav }: OpenWorld) =>
    row && (row.rowId === null ? nav.showTable(row) : nav.showRow({ ...row, rowId: row.rowId }));
  return (
    <div className="row wrap">
      {row && (
        <LinkButton className="mono" onClick={() => inWorld(showRow)}>
          {row.packageId}.{row.namespace}
          {row.rowId !== null && `/${row.rowId}`}
        </LinkButton>
      )}
      <Some items={evidenceSequences} step={12}>
        {(seq, at) => (
          <LinkButton key={at} onClick={() => inWorld(({ nav }) => nav.showEntry(seq))}>
            #{seq}
          </LinkButton>
        )}
      </Some>
      {!hasEvidence(result) && (
        <LinkButton onClick={() => inWorld(({ nav }) => nav.showActivity({}))}>Everything the agent did</LinkButton>
      )}
    </div>
  );
}

type CauseProps = { cause: NonNullable<AssertionResult["cause"]> } & Pick<Props, "inWorld">;

function CauseCalls({ cause, inWorld }: CauseProps) {
  return (
    <div className="stack tight">
      {cause.calls.map(({ seq, operation, arguments: shortArguments, status }) => (
        <div key={seq} className="row cause-call">
          <LinkButton className="mono clip" onClick={() => inWorld(({ nav }) => nav.showEntry(seq))}>
            #{seq} {operation}
          </LinkButton>
          {status !== "ok" && <StatusLabel status={status} />}
          <span className="grow clip mono muted" title={shortArguments}>
            {shortArguments}
          </span>
        </div>
      ))}
    </div>
  );
}

function ModelSaid({ cause: { calls, modelSeq, modelSaid }, inWorld }: CauseProps) {
  if (modelSeq === undefined) return null;
  const lastCall = calls.at(-1);
  return (
    <div className="stack tight">
      {modelSaid && <Words className="quote" text={modelSaid} />}
      <div>
        <LinkButton onClick={() => inWorld(({ nav }) => nav.showEntry(modelSeq))}>
          {lastCall ? `Show the model's words before #${lastCall.seq}` : "Show the model's last words"}
        </LinkButton>
      </div>
    </div>
  );
}
