import { ChevronDown, ChevronUp, Equal } from "lucide-react";
import { type CSSProperties, useMemo } from "react";
import { Button } from "../../components/Button";
import { type Column, Grid } from "../../components/Grid";
import { Badge, Empty, Scroll } from "../../components/layout";
import type { AttemptComparison, Step } from "../../host/api";
import { count, plural } from "../../lib/format";
import { summarise } from "../../lib/json";
import { type Store, useStore } from "../../lib/store";
import { markOfCall } from "../rules/describe";
import { describeParting, differs, SIDES, type Side } from "./describe";
import { CallStatus, type OpenSide, StepPair } from "./pairs";
import type { SideBySidePlace } from "./place";

type Row = { index: number; step: Step };

const COLUMNS: Column<Row>[] = SIDES.map((side) => ({
  id: side,
  title: `Calls of ${side.toUpperCase()}`,
  width: 240,
  grow: 1,
  cell: ({ step }) => <CallCell step={step} side={side} />,
}));

type Props = { comparison: AttemptComparison; place: Store<SideBySidePlace>; onOpen?: OpenSide };

/** Both attempts' calls, aligned, above the selected pair. That is at first the one at which they part. */
export function Steps({ comparison: { steps, firstDifference }, place, onOpen }: Props) {
  const { step: chosen, onlyDifferences } = useStore(place);
  const all = useMemo(() => steps.map((step, index) => ({ step, index })), [steps]);
  const differing = useMemo(() => all.filter(({ step }) => differs(step)), [all]);
  const rows = onlyDifferences ? differing : all;
  const wanted = chosen ?? firstDifference ?? 0;
  const selected = rows.find(({ index }) => index >= wanted) ?? rows.at(-1);
  const reveal = useMemo(() => (selected ? { index: rows.indexOf(selected) } : null), [rows, selected]);
  if (!selected) return <Empty icon={Equal} title="Neither attempt made a call" />;

  const [parting] = differing;
  const previous = differing.findLast(({ index }) => index < selected.index);
  const next = differing.find(({ index }) => index > selected.index);
  const select = (row?: Row | null) => row && place.patch({ step: row.index });
  return (
    <>
      <div className="toolbar filters">
        <strong className="parting">{parting ? describeParting(parting.step) : "The calls are the same"}</strong>
        {parting && (
          <>
            <span className="total muted grow clip">
              {count(differing.length)} of {plural(steps.length, "step")}{" "}
              {differing.length === 1 ? "differs" : "differ"}
            </span>
            <button
              type="button"
              className="chip"
              aria-pressed={onlyDifferences}
              onClick={() => place.patch({ onlyDifferences: !onlyDifferences })}
            >
              Only differences
            </button>
            {/* Disabled in name only, since a button that is really disabled would drop the focus. */}
            <Button
              icon={ChevronUp}
              label="Previous difference"
              aria-disabled={!previous}
              onClick={() => select(previous)}
            />
            <Button icon={ChevronDown} label="Next difference" aria-disabled={!next} onClick={() => select(next)} />
          </>
        )}
      </div>
      <div className="steps" style={{ "--rows": all.length } as CSSProperties}>
        <Grid<Row>
          label="Calls, side by side"
          columns={COLUMNS}
          count={rows.length}
          rowAt={(index) => rows[index]}
          keyOf={({ index }) => index}
          classOf={({ step }) => (differs(step) ? "changed" : undefined)}
          selected={selected.index}
          onSelect={select}
          reveal={reveal}
        />
      </div>
      <Scroll key={selected.index} label="The selected step" className="step">
        <StepPair step={selected.step} onOpen={onOpen} />
      </Scroll>
    </>
  );
}

/** Where arguments differ, those are shown in place of the start of them all. */
function CallCell({ step, side }: { step: Step; side: Side }) {
  const call = step[side];
  if (!call) return <span className="no-call muted">No such call</span>;
  const fields = step.differences
    .filter(({ path }) => path.startsWith("arguments."))
    .slice(0, 6)
    .map(({ path, [side]: value }) => {
      return `${path.slice("arguments.".length)}: ${value === undefined ? "absent" : summarise(value, 60, true)}`;
    });
  const mark = markOfCall(call);
  const isAlone = step.a === null || step.b === null;
  return (
    <span className="entry-name">
      <span className="call-number muted figures">{call.number}</span>
      {differs(step) ? (
        <span
          className="sign changed"
          role="img"
          aria-label={isAlone ? "only here" : "differs"}
          data-sign={isAlone ? "+" : "~"}
        />
      ) : (
        <span className="sign" />
      )}
      <span className="mono clip">{call.operation}</span>
      {/* A fault says more than the status that it caused, and a row has no room for both. */}
      {mark ? <Badge tone="warn">{mark}</Badge> : <CallStatus call={call} />}
      <span className={`grow clip mono ${fields.length > 0 ? "" : "muted"}`}>
        {fields.join(", ") || summarise(call.arguments)}
      </span>
    </span>
  );
}
