import { LinkButton } from "../../components/Button";
import { JsonTree, Some } from "../../components/JsonTree";
import { Badge, Card, Facts, Scroll } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import { Table } from "../../components/Table";
import type { AssertionResult, AttemptResult } from "../../host/api";
import { bytes } from "../../lib/format";
import { useWorld } from "../../world/context";
import type { OpenWorld } from "../../world/OpenWorld";
import { describeRefusals } from "./summaries";
import { VerdictIcon } from "./Verdict";

const ENDINGS = { completed: "completed", failed: "failed", timed_out: "timed out", cancelled: "was cancelled" };

export function ResultPage({ result }: { result: AttemptResult }) {
  const world = useWorld();
  const refusals = describeRefusals(result.refusedRequests);
  const failedFirst = result.assertionResults.toSorted(
    (a, b) => Number(a.status === "passed") - Number(b.status === "passed"),
  );
  return (
    <Scroll label="Result of the attempt">
      <div className="page">
        <Card title="Assertions">
          <TargetProblems result={result} />
          <Warnings warnings={result.warnings} />
          {refusals && (
            <div className="card-row">
              <span className="dot warn" />
              <span className="grow">{refusals}</span>
              <LinkButton onClick={() => world.nav.showActivity({ kinds: ["refused"] })}>See why</LinkButton>
            </div>
          )}
          <Assertions results={failedFirst} inWorld={(show) => show(world)} />
        </Card>
        <Card title="Interactions">
          <Some items={result.interactions} step={10}>
            {({ interactionId, actorId, task, targetResult: { status, output, stderr } }) => (
              <div key={interactionId} className="section">
                <div className="row">
                  <strong>{interactionId}</strong>
                  <span className="grow muted">as {actorId}</span>
                  <Badge tone={status === "completed" ? "good" : "bad"}>{status.replace("_", " ")}</Badge>
                </div>
                <p className="plain">{task.instruction}</p>
                {task.input !== undefined && <JsonTree value={{ input: task.input }} unfold={0} />}
                {output !== undefined && <JsonTree value={{ output }} />}
                {stderr && <pre className="code">{stderr}</pre>}
              </div>
            )}
          </Some>
        </Card>
        {result.captures.length > 0 && (
          <Card title="Captures" hint="The report shows them.">
            <Table label="Captures" heads={["Name", "Kind", "Size"]}>
              {result.captures.map((capture) => (
                <tr key={capture.path}>
                  <td>{capture.name}</td>
                  <td>{capture.kind}</td>
                  <td>{bytes(capture.bytes)}</td>
                </tr>
              ))}
            </Table>
          </Card>
        )}
      </div>
    </Scroll>
  );
}

export function TargetProblems({ result: { error, interactions } }: { result: AttemptResult }) {
  const unfinished = interactions.find(({ targetResult }) => targetResult.status !== "completed")?.targetResult;
  if (!error && !unfinished) return null;
  return (
    <div className="section">
      {error && (
        <p className="note bad plain">
          <Prose text={error} />
        </p>
      )}
      {unfinished && (
        <p className="note bad plain">
          The agent {ENDINGS[unfinished.status]}. {unfinished.error?.message}
        </p>
      )}
    </div>
  );
}

export function Warnings({ warnings }: { warnings: string[] }) {
  if (warnings.length === 0) return null;
  return (
    <div className="section">
      {warnings.map((warning) => (
        <p key={warning} className="note warn">
          <Prose text={warning} />
        </p>
      ))}
    </div>
  );
}

type Props = {
  results: AssertionResult[];
  /** Runs `show` on the attempt's world, which may have to be opened first. */
  inWorld(show: (world: OpenWorld) => void): void;
};

export function Assertions({ results, inWorld }: Props) {
  return (
    <Some items={results} step={30}>
      {(result, at) => (
        <div key={at} className="card-row top">
          <VerdictIcon verdict={result.status} size={14} />
          <div className="stack tight grow">
            <div className="row wrap">
              <strong>{result.assertionId}</strong>
              <span className="muted">
                {result.kind}
                {result.checkpoint && `, at ${result.checkpoint}`}
              </span>
              {!result.gate && <Badge>only warns</Badge>}
            </div>
            <Facts
              facts={[
                ["Expected", <Prose key="expected" text={result.expectedText} />],
                [
                  "Actual",
                  <span key="actual" className={result.status === "failed" ? "bad" : undefined}>
                    <Prose text={result.actualText} />
                  </span>,
                ],
                [
                  "Evidence",
                  (result.status === "failed" || hasEvidence(result)) && <Evidence result={result} inWorld={inWorld} />,
                ],
              ]}
            />
          </div>
        </div>
      )}
    </Some>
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
