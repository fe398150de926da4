import { JsonTree, Some } from "../../components/JsonTree";
import { Badge, Card } from "../../components/layout";
import { Speech, Words } from "../../components/Words";
import type { AttemptResult, InteractionResult } from "../../host/api";
import { plural } from "../../lib/format";
import { describeUsage, groupTurns } from "./attempts";

/** What the agent was told and what it answered, turn by turn. */
export function Conversation({ result, title = "Conversation" }: { result: AttemptResult; title?: string }) {
  return (
    <Card title={title} hint={describeUsage(result) ?? undefined}>
      <Some items={groupTurns(result.interactions)} step={10}>
        {(turns, at) => (
          <div key={at} className="section">
            <div className="row">
              <strong>{turns[0]?.interactionId}</strong>
              <span className="grow muted">
                as {turns[0]?.actorId}
                {turns.length > 1 && ` · ${plural(turns.length, "turn")}`}
              </span>
            </div>
            <Some items={turns} step={25}>
              {(turn) => <Turn key={turn.turn} turn={turn} />}
            </Some>
          </div>
        )}
      </Some>
    </Card>
  );
}

function Turn({ turn: { turn, task, targetResult } }: { turn: InteractionResult }) {
  const { status, output, error, stderr } = targetResult;
  return (
    <div className="turn stack">
      <Speech speaker="User">
        <Words text={task.instruction} />
        {turn <= 1 && task.input !== undefined && <JsonTree value={{ input: task.input }} unfold={0} />}
      </Speech>
      <Speech speaker="Agent">
        {status !== "completed" && (
          <p>
            <Badge tone="bad">{status.replace("_", " ")}</Badge> {error?.message}
          </p>
        )}
        {status === "completed" && output === undefined && <p className="muted">No answer</p>}
        {typeof output === "string" ? (
          <Words text={output} />
        ) : (
          output !== undefined && <JsonTree value={output} unfold={0} />
        )}
        {stderr && <pre className="code">{stderr}</pre>}
      </Speech>
    </div>
  );
}
