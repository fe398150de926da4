import { Database, GitCompare } from "lucide-react";
import { Fragment } from "react";
import { Empty, SideItem, SideList } from "../../components/layout";
import { ToolMark } from "../../components/ToolMark";
import type { NamespaceSummary } from "../../host/api";
import { useControl } from "../../host/useControl";
import { count } from "../../lib/format";
import { useStore } from "../../lib/store";
import { useInfo, useWorld } from "../../world/context";
import type { Table } from "../../world/Navigation";
import { ChangesTable } from "./ChangesTable";
import { RowsTable } from "./RowsTable";
import { useMoment } from "./reading";
import { TimeTravel } from "./TimeTravel";

const REST_MS = 100;

const differing = ({ added, changed, deleted }: NamespaceSummary) => added + changed + deleted;
const same = (a: Table, b: Table) => a.packageId === b.packageId && a.namespace === b.namespace;

export function StateView() {
  const world = useWorld();
  const { tools, buildHash } = useInfo();
  const place = useStore(world.nav.state);
  const { params, version } = useMoment();
  const summaries = useControl("state.namespaces", params, version, REST_MS).data?.namespaces ?? [];
  const tables = tools.flatMap(({ packageId, manifest }) => manifest.state.map((state) => ({ packageId, ...state })));
  const chosen = place.table;
  const table = chosen === "changes" ? undefined : (tables.find((other) => chosen && same(other, chosen)) ?? tables[0]);
  const listed = summaries.filter(({ internal }) => place.internal || !internal);
  const changed = listed.reduce((sum, summary) => sum + differing(summary), 0);
  if (tables.length === 0) {
    return (
      <Empty icon={Database} title="No Tool keeps state">
        A Tool's tables appear here once its manifest declares them under state.
      </Empty>
    );
  }
  return (
    <div className="view">
      <div className="split">
        <SideList label="Tables" className="tables">
          <SideItem current={!table} onClick={() => world.nav.showChanges(place.asOf)}>
            <GitCompare size={14} />
            <span className="grow clip">All changes</span>
            {changed > 0 && <span className="pill">{count(changed)}</span>}
          </SideItem>
          {tables.map((other, index) => {
            const summary = summaries.find((candidate) => same(candidate, other));
            return (
              <Fragment key={`${other.packageId}.${other.namespace}`}>
                {tables[index - 1]?.packageId !== other.packageId && (
                  <div className="side-group">
                    <ToolMark packageId={other.packageId} />
                    <span className="clip">{world.tool(other.packageId)?.title}</span>
                  </div>
                )}
                <SideItem
                  current={other === table}
                  title={`${other.packageId}.${other.namespace}${other.internal ? " (internal)" : ""}`}
                  onClick={() => world.nav.showTable(other)}
                >
                  <span className={other.internal ? "grow clip muted" : "grow clip"}>{other.namespace}</span>
                  {summary && listed.includes(summary) && differing(summary) > 0 && (
                    <span className="dot info" role="img" aria-label="changed" />
                  )}
                  <span className="muted">{summary && count(summary.rows)}</span>
                </SideItem>
              </Fragment>
            );
          })}
        </SideList>
        {table ? <RowsTable key={`${buildHash}.${table.packageId}.${table.namespace}`} {...table} /> : <ChangesTable />}
      </div>
      <TimeTravel />
    </div>
  );
}
