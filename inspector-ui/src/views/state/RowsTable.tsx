import { Database, Plus, SearchX } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { Failure } from "../../components/Diagnostics";
import { openDialog } from "../../components/dialogState";
import { type Column, Grid, type Sort } from "../../components/Grid";
import { SearchBox } from "../../components/inputs";
import { Empty } from "../../components/layout";
import { useReveal } from "../../components/useReveal";
import type { Row } from "../../host/api";
import { useControl } from "../../host/useControl";
import { count, plural } from "../../lib/format";
import { useStore } from "../../lib/store";
import { useWorld } from "../../world/context";
import type { Table } from "../../world/Navigation";
import { columnsFor, fieldsIn, MOST_COLUMNS, ROW_ID } from "./columns";
import { EditRowDialog } from "./EditRowDialog";
import { RowPane } from "./RowPane";
import { useMoment, useStretch } from "./reading";

export function RowsTable({ packageId, namespace, description }: Table & { description?: string }) {
  const world = useWorld();
  const table = { packageId, namespace };
  const { row, search, asOf } = useStore(world.nav.state);
  const [sort, setSort] = useState<Sort>({ id: ROW_ID, descending: false });
  const [stretch, onRange] = useStretch();
  const moment = useMoment();
  const order = { sortBy: sort.id === ROW_ID ? undefined : sort.id.slice(1), descending: sort.descending };
  const query = { ...moment.params, ...table, ...order, ...stretch, search: search || undefined, marks: true };
  const { data, error, params } = useControl("state.list", query, moment.version);
  // Columns hold still while the table scrolls: they are laid out again only for a field that no row had before.
  const [layout, setLayout] = useState<{ seen: string[]; columns: Column<Row>[] }>();
  const seen = [...new Set([...(layout?.seen ?? []), ...fieldsIn(data?.rows ?? [])])].slice(0, MOST_COLUMNS);
  if (data?.rows.length && seen.length !== layout?.seen.length) {
    setLayout({ seen, columns: columnsFor(world.schemaOf(table), seen, data.rows) });
  }
  const selection = row && params && JSON.stringify([row.rowId, params.search, params.sortBy, params.descending]);
  const reveal = useReveal(selection ?? null, async () => {
    const near = data?.rows.findIndex(({ rowId }) => rowId === row?.rowId) ?? -1;
    if (near >= 0) return near + (params?.offset ?? 0);
    return (await world.request("state.list", { ...query, locate: row?.rowId, limit: 1 })).position;
  });
  return (
    <>
      <div className="list">
        <div className="toolbar">
          <SearchBox
            label={`Search ${namespace}`}
            value={search}
            onChange={(text) => world.nav.state.patch({ search: text })}
          />
          <span className="total muted">
            {data && plural(data.total - data.deleted, "row")}
            {data && data.deleted > 0 && `, ${count(data.deleted)} deleted`}
          </span>
          <span className="grow clip muted" title={description}>
            {!row && description}
          </span>
          {!world.recorded && asOf === null && (
            <Button
              icon={Plus}
              variant="quiet"
              onClick={() => openDialog(<EditRowDialog world={world} table={table} />)}
            >
              Add row
            </Button>
          )}
        </div>
        {error && (
          <div className="padded">
            <Failure error={error} />
          </div>
        )}
        {data?.total === 0 &&
          (params?.search ? (
            <Empty icon={SearchX} title="No row matches" />
          ) : (
            <Empty icon={Database} title="No rows">
              Rows appear here as soon as a call writes them.
            </Empty>
          ))}
        {data && data.total > 0 && layout && (
          <Grid
            key={params?.search}
            label={`${packageId}.${namespace}`}
            columns={layout.columns}
            count={data.total}
            rowAt={(index) => data.rows[index - (params?.offset ?? 0)]}
            keyOf={({ rowId }) => rowId}
            classOf={({ mark }) => mark}
            selected={row?.rowId ?? null}
            onSelect={(chosen) => world.nav.state.patch({ row: chosen && { ...table, rowId: chosen.rowId } })}
            onRange={onRange}
            reveal={reveal}
            sort={sort}
            onSort={setSort}
          />
        )}
      </div>
      {row && <RowPane row={row} />}
    </>
  );
}
