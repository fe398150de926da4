// One call, or one row, as each of two attempts has it: A on the left and B on the right.
import type { ReactNode } from "react";
import { LinkButton } from "../../components/Button";
import { Diff, MarkBadge, markOf } from "../../components/Diff";
import { JsonTree, Leaf, Some } from "../../components/JsonTree";
import { Badge } from "../../components/layout";
import { StatusLabel } from "../../components/Outcome";
import { Words } from "../../components/Words";
import type { ComparedCall, Difference, RowDifference, Step } from "../../host/api";
import { count, plural } from "../../lib/format";
import type { OpenWorld } from "../../world/OpenWorld";
import { markOfCall } from "../rules/describe";
import { SIDES, type Side } from "./describe";

/** Opens one side's attempt, and runs `show` on its world. */
export type OpenSide = (side: Side, show: (world: OpenWorld) => void) => void;

export function SideMark({ side }: { side: Side }) {
  return <span className="side-mark">{side.toUpperCase()}</span>;
}

export function Pair({ children }: { children(side: Side): ReactNode }) {
  return (
    <div className="pair">
      {SIDES.map((side) => (
        <div key={side} className="stack" data-side={side}>
          {children(side)}
        </div>
      ))}
    </div>
  );
}

/** One side's value of each field that differs. */
function DifferingFields({ differences, side }: { differences: Difference[]; side: Side }) {
  if (differences.length === 0) return null;
  return (
    <div className="json differing">
      <Some items={differences} step={20}>
        {({ path, [side]: value }) => (
          <div key={path}>
            <span className="json-key">{path}:</span> {value === undefined ? <em>absent</em> : <Leaf value={value} />}
          </div>
        )}
      </Some>
    </div>
  );
}

export function CallStatus({ call }: { call: ComparedCall }) {
  const mark = markOfCall(call);
  if (call.status === "ok" && !mark) return null;
  return <StatusLabel status={call.status} text={call.errorCode ?? undefined} mark={mark} />;
}

export function StepPair({ step, onOpen }: { step: Step; onOpen?: OpenSide }) {
  return <Pair>{(side) => <CallSide step={step} side={side} onOpen={onOpen} />}</Pair>;
}

function CallSide({ step, side, onOpen }: { step: Step; side: Side; onOpen?: OpenSide }) {
  const call = step[side];
  if (!call) {
    return (
      <div className="row">
        <SideMark side={side} />
        <span className="muted">Made no such call</span>
      </div>
    );
  }
  const link = (seq: number | null) =>
    onOpen &&
    seq !== null && <LinkButton onClick={() => onOpen(side, ({ nav }) => nav.showEntry(seq))}>Show #{seq}</LinkButton>;
  return (
    <>
      <div className="row wrap">
        <SideMark side={side} />
        <span className="muted">Call {count(call.number)}</span>
        <strong className="mono">{call.operation}</strong>
        <CallStatus call={call} />
        {call.idempotency === "replayed" && <Badge title="Its idempotency key was used before">nothing ran</Badge>}
        {call.changedRows > 0 && <Badge>changed {plural(call.changedRows, "row")}</Badge>}
      </div>
      <DifferingFields differences={step.differences} side={side} />
      {call.modelSeq !== null && (
        <Part title="The model, before this call" aside={link(call.modelSeq)}>
          {call.modelSaid && <Words className="quote" text={call.modelSaid} />}
        </Part>
      )}
      <Part title="Arguments" aside={link(call.seq)}>
        <JsonTree value={call.arguments} />
      </Part>
    </>
  );
}

function Part({ title, aside, children }: { title: string; aside: ReactNode; children: ReactNode }) {
  return (
    <div className="stack tight">
      <div className="section-title">
        <h3>{title}</h3>
        {aside}
      </div>
      {children}
    </div>
  );
}

type RowsProps = { rows: RowDifference[]; moreRows: number; first: number; onOpen?: OpenSide };

export function RowPairs({ rows, moreRows, first, onOpen }: RowsProps) {
  return (
    <div className="pairs">
      <Some items={rows} first={first} step={50}>
        {(row, at) => <Pair key={at}>{(side) => <RowSide row={row} side={side} onOpen={onOpen} />}</Pair>}
      </Some>
      {moreRows > 0 && <p className="muted">{plural(moreRows, "more row differs", "more rows differ")}.</p>}
    </div>
  );
}

function RowSide({ row, side, onOpen }: { row: RowDifference; side: Side; onOpen?: OpenSide }) {
  const change = row[side];
  if (!change) {
    const wasAdded = (row.a ?? row.b)?.before === null;
    return (
      <div className="row">
        <SideMark side={side} />
        <span className="muted">{wasAdded ? "Added no such row" : "Left this row alone"}</span>
      </div>
    );
  }
  const name = `${row.packageId}.${row.namespace}/${change.rowId}`;
  return (
    <>
      <div className="row">
        <SideMark side={side} />
        {onOpen ? (
          <LinkButton className="mono clip" onClick={() => onOpen(side, ({ nav }) => nav.showRow(change))}>
            {name}
          </LinkButton>
        ) : (
          <span className="mono clip">{name}</span>
        )}
        <MarkBadge mark={markOf(change)} />
      </div>
      {row.a && row.b && row.differences.length > 0 ? (
        <DifferingFields differences={row.differences} side={side} />
      ) : (
        <Diff before={change.before} after={change.after} />
      )}
    </>
  );
}
