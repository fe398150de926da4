import { LinkButton } from "../../components/Button";
import { Card, Scroll } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import { Table } from "../../components/Table";
import type { AttemptResult } from "../../host/api";
import { bytes } from "../../lib/format";
import { useWorld } from "../../world/context";
import { Assertions } from "./Assertions";
import { Conversation } from "./Conversation";
import { describeRefusals } from "./summaries";

const ENDINGS = { completed: "completed", failed: "failed", timed_out: "timed out", cancelled: "was cancelled" };

export function ResultPage({ result }: { result: AttemptResult }) {
  const world = useWorld();
  const refusals = describeRefusals(result.refusedRequests);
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
          <Assertions results={result.assertionResults} inWorld={(show) => show(world)} />
        </Card>
        <Conversation result={result} />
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

export function TargetProblems({ result: { error, interactions, gaveUp } }: { result: AttemptResult }) {
  const unfinished = interactions.find(({ targetResult }) => targetResult.status !== "completed")?.targetResult;
  if (!error && !unfinished && !gaveUp) return null;
  return (
    <div className="section">
      {error && (
        <p className="note bad plain">
          <Prose text={error} />
        </p>
      )}
      {gaveUp && (
        <p className="note warn">
          The agent gave up and said so, which this drill allows. The assertions that need the work done only warn.
        </p>
      )}
      {unfinished && (
        <p className={`note plain ${gaveUp ? "" : "bad"}`}>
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
