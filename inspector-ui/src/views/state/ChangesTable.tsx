import { GitCompare } from "lucide-react";
import { Failure } from "../../components/Diagnostics";
import { Diff, markOf } from "../../components/Diff";
import { Grid } from "../../components/Grid";
import { Empty, Section } from "../../components/layout";
import { useReveal } from "../../components/useReveal";
import type { RowChange } from "../../host/api";
import { useControl } from "../../host/useControl";
import { plural } from "../../lib/format";
import { usePart } from "../../lib/store";
import { useWorld } from "../../world/context";
import { CHANGE_COLUMNS, InternalTablesChip, rowKey } from "./changes";
import { RowPane } from "./RowPane";
import { useMoment, useStretch } from "./reading";

export function ChangesTable() {
  const world = useWorld();
  const row = usePart(world.nav.state, (place) => place.row);
  const [stretch, onRange] = useStretch();
  const moment = useMoment();
  const internal = usePart(world.nav.state, (place) => place.internal);
  const query = { ...moment.params, ...stretch, internal };
  const { data, error, params } = useControl("state.changes", query, moment.version);
  const reveal = useReveal(row && params ? `${rowKey(row)} ${params.internal}` : null, async () => {
    const near = data?.changes.findIndex((other) => row && rowKey(other) === rowKey(row)) ?? -1;
    if (near >= 0) return near + (params?.offset ?? 0);
    return (await world.request("state.changes", { ...query, locate: row ?? undefined, limit: 1 })).position;
  });
  const change = row && data?.changes.find((other) => rowKey(other) === rowKey(row));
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
          <InternalTablesChip />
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
            columns={CHANGE_COLUMNS}
            count={data.total}
            rowAt={(index) => data.changes[index - (params?.offset ?? 0)]}
            keyOf={rowKey}
            selected={row && rowKey(row)}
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
