import { LinkButton } from "../../components/Button";
import { JsonTree, Some } from "../../components/JsonTree";
import { Speech, Words } from "../../components/Words";
import type { JsonValue, TrajectoryStep } from "../../host/api";
import { parseIfExact } from "../../lib/json";
import type { OpenWorld } from "../../world/OpenWorld";

type InWorld = (show: (world: OpenWorld) => void) => void;

/** What the agent was told, each of its calls with what it got back, and what it answered. */
export function Trajectory({ steps, inWorld }: { steps: TrajectoryStep[]; inWorld: InWorld }) {
  return (
    <Some items={steps} step={50}>
      {(step, at) => <StepView key={at} step={step} inWorld={inWorld} />}
    </Some>
  );
}

function StepView({ step, inWorld }: { step: TrajectoryStep; inWorld: InWorld }) {
  if (step.type === "instruction") {
    return (
      <Speech speaker="User">
        <Words text={step.content} />
        {step.input !== null && <JsonTree value={{ input: step.input }} unfold={0} />}
      </Speech>
    );
  }
  if (step.type === "answer") {
    return (
      <Speech speaker="Agent">
        {step.content === null ? <p className="muted">No answer</p> : <Value value={step.content} />}
      </Speech>
    );
  }
  if (step.type !== "call") return null;
  const { seq, name, isError, content } = step;
  const number = <LinkButton onClick={() => inWorld(({ nav }) => nav.showEntry(seq))}>#{seq}</LinkButton>;
  return (
    <Speech speaker={number}>
      <div className="row">
        <span className="mono clip">{name}</span>
        {isError && <span className="bad">Error</span>}
      </div>
      <JsonTree
        value={{ arguments: step.arguments, [isError ? "error" : "result"]: parseIfExact(content) ?? content }}
        unfold={0}
      />
    </Speech>
  );
}

function Value({ value }: { value: JsonValue }) {
  return typeof value === "string" ? <Words text={value} /> : <JsonTree value={value} unfold={0} />;
}
