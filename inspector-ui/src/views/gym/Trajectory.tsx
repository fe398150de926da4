import { LinkButton } from "../../components/Button";
import { JsonTree, Some } from "../../components/JsonTree";
import { Speech, Words } from "../../components/Words";
import type { JsonValue, TrajectoryStep } from "../../host/api";
import { field, parseIfExact } from "../../lib/json";
import type { OpenWorld } from "../../world/OpenWorld";

type InWorld = (show: (world: OpenWorld) => void) => void;

/** What the agent was told, each of its calls with what it got back, and what it answered. */
export function Trajectory({ steps, inWorld }: { steps: TrajectoryStep[]; inWorld: InWorld }) {
  const actors = new Set(steps.flatMap((step) => (step.type === "instruction" ? [step.actorId] : [])));
  return (
    <Some items={steps} step={50}>
      {(step, at) => <StepView key={at} step={step} namesActor={actors.size > 1} inWorld={inWorld} />}
    </Some>
  );
}

function StepView({ step, namesActor, inWorld }: { step: TrajectoryStep; namesActor: boolean; inWorld: InWorld }) {
  if (step.type === "instruction") {
    return (
      <Speech speaker="User">
        <Words text={step.content} />
        {namesActor && <small>as {step.actorId}</small>}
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
  const answer = parseIfExact(content) ?? content;
  const code = field(field(answer, "error"), "code");
  const number = <LinkButton onClick={() => inWorld(({ nav }) => nav.showEntry(seq))}>#{seq}</LinkButton>;
  return (
    <Speech speaker={number}>
      <div className="row">
        <span className="mono clip">{name}</span>
        {isError && <span className="bad clip">{typeof code === "string" ? code : "Error"}</span>}
      </div>
      <JsonTree value={{ arguments: step.arguments, result: answer }} unfold={0} />
    </Speech>
  );
}

function Value({ value }: { value: JsonValue }) {
  return typeof value === "string" ? <Words text={value} /> : <JsonTree value={value} unfold={0} />;
}
