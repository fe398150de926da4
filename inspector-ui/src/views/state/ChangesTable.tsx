import { GitCompare } from "lucide-react";
import { Failure } from "../../components/Diagnostics";
import { Diff, MarkBadge, markOf } from "../../components/Diff";
import { type Column, Grid } from "../../components/Grid";
import { Empty, Section } from "../../components/layout";
import { ToolMark } from "../../components/ToolMark";
import { useReveal } from "../../components/useReveal";
import type { RowChange } from "../../host/api";
import { useControl } from "../../host/useControl";
import { plural } from "../../lib/format";
import { diffFields, summarise } from "../../lib/json";
import { usePart } from "../../lib/store";
import { useInfo, useWorld } from "../../world/context";
import type { RowRef } from "../../world/Navigation";
import { RowPane } from "./RowPane";
import { useMoment, useStretch } from "./reading";

const keyOf = ({ packageId, namespace, rowId }: RowRef) => `${packageId}.${namespace}/${rowId}`;

function describe({ before, after }: RowChange): string {
  if (before === null || after === null) return summarise(after ?? before);
  const side = (value: Parameters<typeof summarise>[0]) => summarise(value, 40, true) || "nothing";
  const fields = diffFields(before, after).slice(0, 8);
  return fields.map((change) => `${change.path}: ${side(change.before)} → ${side(change.after)}`).join(", ");
}

const COLUMNS: Column<RowChange>[] = [
  { id: "mark", title: "Change", width: 84, cell: (change) => <MarkBadge mark={markOf(change)} /> },
  {
    id: "table",
    title: "Table",
    width: 176,
    grow: 1,
    cell: ({ packageId, namespace }) => (
      <span className="entry-name">
        <ToolMark packageId={packageId} />
        <span className="clip mono">
          <span className="muted">{packageId}.</span>
          {namespace}
        </span>
      </span>
    ),
  },
  { id: "row", title: "Row", width: 124, grow: 1, cell: ({ rowId }) => <span className="mono">{rowId}</span> },
  {
    id: "what",
    title: "What",
    width: 160,
    grow: 2.5,
    needs: 560,
    cell: (change) => <span className="mono muted">{describe(change)}</span>,
  },
];

export function ChangesTable() {
  const world = useWorld();
  const row = usePart(world.nav.state, (place) => place.row);
  const [stretch, onRange] = useStretch();
  const moment = useMoment();
  const internal = usePart(world.nav.state, (place) => place.internal);
  const query = { ...moment.params, ...stretch, internal };
  const { data, error, params } = useControl("state.changes", query, moment.version);
  const reveal = useReveal(row && params ? `${keyOf(row)} ${params.internal}` : null, async () => {
    const near = data?.changes.findIndex((other) => row && keyOf(other) === keyOf(row)) ?? -1;
    if (near >= 0) return near + (params?.offset ?? 0);
    return (await world.request("state.changes", { ...query, locate: row ?? undefined, limit: 1 })).position;
  });
  const hasInternal = useInfo().tools.some(({ manifest }) => manifest.state.some((state) => state.internal));
  const change = row && data?.changes.find((other) => keyOf(other) === keyOf(row));
  const select = (chosen: RowChange | null) =>
    world.nav.state.patch({
      row: chosen && { packageId: chosen.packageId, namespace: chosen.namespace, rowId: chosen.rowId },
    });
  return (
    <>
      <div className="list">
        <div className="toolbar">
          <h2>Changed since the baseline</h2>
          <span className="total muted">{data && plural(data.total, "row")}</span>
          <span className="grow" />
          {hasInternal && (
            <button
              type="button"
              className="chip"
              title="Also list the tables in which Tools keep their own bookkeeping"
              aria-pressed={internal}
              onClick={() => world.nav.state.patch({ internal: !internal })}
            >
              Internal tables
            </button>
          )}
        </div>
        {error && (
          <div className="padded">
            <Failure error={error} />
          </div>
        )}
        {data?.total === 0 && (
          <Empty icon={GitCompare} title="Nothing has changed">
            Every row that is added, changed or deleted, in any Tool, is listed here.
          </Empty>
        )}
        {data && data.total > 0 && (
          <Grid
            label="Changes"
            columns={COLUMNS}
            count={data.total}
            rowAt={(index) => data.changes[index - (params?.offset ?? 0)]}
            keyOf={keyOf}
            selected={row && keyOf(row)}
            onSelect={select}
            onRange={onRange}
            reveal={reveal}
          />
        )}
      </div>
      {row && (
        <RowPane row={row}>
          {change && markOf(change) === "changed" && (
            <Section title="Since the baseline">
              <Diff before={change.before} after={change.after} />
            </Section>
          )}
        </RowPane>
      )}
    </>
  );
}
