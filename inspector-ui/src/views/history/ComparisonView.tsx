import { ArrowLeft, ArrowLeftRight, ChevronDown, GitCompare } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { DetailPane } from "../../components/DetailPane";
import { Failure } from "../../components/Diagnostics";
import { Diff, MarkBadge, markOf } from "../../components/Diff";
import { openDialog } from "../../components/dialogState";
import { Grid } from "../../components/Grid";
import { JsonSection } from "../../components/JsonTree";
import { Empty, Scroll, Section } from "../../components/layout";
import type { Point, RowChange } from "../../host/api";
import { useControl } from "../../host/useControl";
import { plural } from "../../lib/format";
import { usePart, useStore } from "../../lib/store";
import { useWorld } from "../../world/context";
import type { Comparison } from "../../world/Navigation";
import { CHANGE_COLUMNS, InternalTablesChip, rowKey } from "../state/changes";
import { useStretch } from "../state/reading";
import { pointName } from "./describe";
import { PointDialog } from "./PointDialog";

const REST_MS = 100;

/** The rows that differ between two points of the history, in place of the list of entries. */
export function ComparisonView({ from, to }: Comparison) {
  const world = useWorld();
  const branches = useStore(world.branches);
  const internal = usePart(world.nav.state, (place) => place.internal);
  const [stretch, onRange] = useStretch();
  // Only a tip can move.
  const hasTip = from.seq === undefined || to.seq === undefined;
  const version = usePart(world.status, ({ revision }) => `${revision.generation}.${hasTip && revision.stateSeq}`);
  const query = { ...world.id, from, to, internal, ...stretch };
  const reading = useControl("history.diff", query, version, REST_MS);
  // An answer about other points is not shown under these points' names.
  const answered = JSON.stringify([reading.params?.from, reading.params?.to]) === JSON.stringify([from, to]);
  const { data, error, params }: typeof reading = answered ? reading : {};
  const offset = params?.offset ?? 0;

  // A row that was scrolled out of the stretch keeps its pane, but only while what it shows is known to hold.
  const subject = JSON.stringify([from, to, internal, version]);
  const [selection, setSelection] = useState<{ change: RowChange; subject: string } | null>(null);
  const chosenKey = selection && rowKey(selection.change);
  const listed = data?.changes.find((change) => rowKey(change) === chosenKey);
  const chosen = listed ?? (selection?.subject === subject ? selection.change : undefined);
  const close = () => world.nav.comparison.set(null);
  /** Escape closes the pane, and then the comparison. */
  function select(change: RowChange | null) {
    if (!change && !chosen) close();
    setSelection(change && { change, subject });
  }

  const [fromName, toName] = [pointName(from, branches, world.recorded), pointName(to, branches, world.recorded)];
  return (
    <>
      <div className="toolbar comparison">
        <Button icon={ArrowLeft} variant="quiet" label="Back to Activity" onClick={close} />
        <PointButton side="From" point={from} name={fromName} onChoose={(point) => world.nav.compare(point, to)} />
        <Button
          icon={ArrowLeftRight}
          variant="quiet"
          label="Swap the two"
          onClick={() => world.nav.compare(to, from)}
        />
        <PointButton side="To" point={to} name={toName} onChoose={(point) => world.nav.compare(from, point)} />
        <span className="total muted">{data && plural(data.total, "row differs", "rows differ")}</span>
        <span className="grow" />
        <InternalTablesChip />
      </div>
      <div className="split">
        <div className="list">
          {error && (
            <div className="padded">
              <Failure error={error} />
            </div>
          )}
          {data?.total === 0 && (
            <Empty icon={GitCompare} title="No row differs">
              Choose other points above: the start, the tip or any entry of any branch.
            </Empty>
          )}
          {data && data.total > 0 && (
            <Grid
              label="Differences"
              columns={CHANGE_COLUMNS}
              count={data.total}
              rowAt={(index) => data.changes[index - offset]}
              keyOf={rowKey}
              selected={chosenKey}
              onSelect={select}
              onRange={onRange}
            />
          )}
        </div>
        {chosen && (
          <DifferencePane change={chosen} fromName={fromName} toName={toName} onClose={() => setSelection(null)} />
        )}
      </div>
    </>
  );
}

type PointProps = { side: "From" | "To"; point: Point; name: string; onChoose(point: Point): void };

function PointButton({ side, point, name, onChoose }: PointProps) {
  const world = useWorld();
  const title = `Compare ${side.toLowerCase()}`;
  return (
    <button
      type="button"
      className="button point"
      onClick={() => openDialog(<PointDialog world={world} title={title} point={point} onChoose={onChoose} />)}
    >
      <span className="muted">{side}</span> <span className="clip">{name}</span>
      <ChevronDown size={12} />
    </button>
  );
}

type PaneProps = { change: RowChange; fromName: string; toName: string; onClose(): void };

function DifferencePane({ change, fromName, toName, onClose }: PaneProps) {
  const { namespace, rowId, before, after } = change;
  const title = (
    <>
      <span className="clip mono">
        <span className="muted">{namespace}/</span>
        {rowId}
      </span>
      <MarkBadge mark={markOf(change)} />
    </>
  );
  return (
    <DetailPane label="Difference" title={title} onClose={onClose}>
      <Scroll key={rowKey(change)} label="Details of the difference">
        {before !== null && after !== null && (
          <Section title="Changed fields">
            <Diff before={before} after={after} />
          </Section>
        )}
        {before !== null && <JsonSection title={`From: ${fromName}`} value={before} />}
        {after !== null && <JsonSection title={`To: ${toName}`} value={after} />}
      </Scroll>
    </DetailPane>
  );
}
