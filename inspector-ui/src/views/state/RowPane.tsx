import { Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, LinkButton } from "../../components/Button";
import { DetailPane } from "../../components/DetailPane";
import { Failure } from "../../components/Diagnostics";
import { Diff, MarkBadge, markOf } from "../../components/Diff";
import { openDialog } from "../../components/dialogState";
import { JsonSection, Some } from "../../components/JsonTree";
import { Scroll, Section } from "../../components/layout";
import { reportFailure } from "../../components/Toasts";
import type { Row } from "../../host/api";
import { useControl } from "../../host/useControl";
import { usePart } from "../../lib/store";
import { useWorld } from "../../world/context";
import type { RowRef } from "../../world/Navigation";
import { EntryName, VIAS } from "../activity/labels";
import { EditRowDialog } from "./EditRowDialog";
import { justBefore, useMoment } from "./reading";
import { deleteRow } from "./writing";

export function RowPane({ row, children }: { row: RowRef; children?: ReactNode }) {
  const world = useWorld();
  const { rowId, ...table } = row;
  const search = usePart(world.nav.state, (place) => place.search);
  const { params, version } = useMoment();
  const query = { ...params, ...table, afterRowId: justBefore(rowId) || undefined, limit: 1, marks: true };
  const reading = useControl("state.list", query, version);
  const answered = reading.params?.afterRowId === query.afterRowId && reading.params?.namespace === table.namespace;
  const found = answered ? reading.data?.rows.find((other) => other.rowId === rowId) : undefined;
  // The pane shows a deleted row until it has read again, and a double click must not act on it twice.
  const [deleted, setDeleted] = useState<Row>();
  function remove(shown: Row) {
    setDeleted(shown);
    deleteRow(world, row, shown.value).catch((thrown) => {
      setDeleted(undefined);
      reportFailure(thrown);
    });
  }
  const exists = found && found.mark !== "deleted";
  const actions = !world.recorded && params.asOf === undefined && (
    <>
      <Button
        icon={Pencil}
        disabled={!found}
        onClick={() => openDialog(<EditRowDialog world={world} table={table} row={found} />)}
      >
        {found && !exists ? "Restore" : "Edit"}
      </Button>
      <Button icon={Trash2} disabled={!exists || found === deleted} onClick={() => found && remove(found)}>
        Delete
      </Button>
    </>
  );
  const title = (
    <>
      <span className="clip mono">
        <span className="muted">{table.namespace}/</span>
        {rowId}
      </span>
      {found?.mark && <MarkBadge mark={found.mark} />}
    </>
  );
  return (
    <DetailPane
      label="Row"
      title={title}
      actions={actions}
      search={search}
      onClose={() => world.nav.state.patch({ row: null })}
    >
      <Scroll key={rowId} label="Details of the row">
        {reading.error && (
          <div className="padded">
            <Failure error={reading.error} />
          </div>
        )}
        {children}
        {found && <JsonSection title={exists ? "Value" : "Last value"} value={found.value} />}
        {answered && reading.data && !found && <p className="section muted">There is no such row at this moment.</p>}
        <RowHistory row={row} />
      </Scroll>
    </DetailPane>
  );
}

function RowHistory({ row }: { row: RowRef }) {
  const world = useWorld();
  const { params, version } = useMoment();
  const history = useControl("state.history", { ...world.id, ...row }, version).data?.history;
  if (!history) return null;
  return (
    <Section title="History">
      {history.length === 0 && <p className="muted">No call has touched this row.</p>}
      <Some items={history} step={10}>
        {({ entry, before, after }) => (
          <div key={entry.seq} className="change">
            <div className="row">
              <LinkButton
                className="row clip"
                title={`By ${entry.actorId ?? VIAS[entry.via]}. Show it in Activity.`}
                onClick={() => world.nav.showEntry(entry.seq)}
              >
                #{entry.seq} <EntryName entry={entry} />
              </LinkButton>
              <span className="grow muted">{entry.seq > (params.asOf ?? entry.seq) && "later"}</span>
              <MarkBadge mark={markOf({ before, after })} />
            </div>
            {before !== null && after !== null && <Diff before={before} after={after} />}
          </div>
        )}
      </Some>
    </Section>
  );
}
