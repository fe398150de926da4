import { Coverage } from "../../components/Coverage";
import { Badge } from "../../components/layout";
import type { ImportedTool } from "../../host/api";
import { count, percent, plural } from "../../lib/format";
import { Hosts } from "../tools/Hosts";

export function describeCoverage({ kind, operations, stateful, handled }: ImportedTool): string {
  if (kind === "mcp")
    return `${plural(operations, "MCP tool")}, ${count(operations - handled)} with a handler still to write`;
  const share = `${count(stateful)} of ${plural(operations, "operation")} stateful (${percent(stateful / (operations || 1))})`;
  return handled > 0 ? `${share}, ${count(handled)} with a handler` : share;
}

export function ImportSummary({ tool }: { tool: ImportedTool }) {
  const { kind, title, toolId, isReimport, hosts, basePath, stateful, operations } = tool;
  return (
    <div className="stack tight">
      <div className="row">
        <strong className="clip">{title}</strong>
        {isReimport && <Badge tone="info">updates {toolId}</Badge>}
        <span className="grow" />
        <span className="nowrap" role="status" aria-label="Coverage">
          {kind === "mcp" ? (
            describeCoverage(tool)
          ) : (
            <Coverage covered={stateful} of={operations}>
              {describeCoverage(tool)}
            </Coverage>
          )}
        </span>
      </div>
      {(hosts.length > 0 || basePath !== "") && (
        <div className="row top stands-in-for">
          {hosts.length > 0 && <span className="muted nowrap">Stands in for</span>}
          {hosts.length > 0 && <Hosts hosts={hosts} />}
          {basePath !== "" && (
            <span className="nowrap">
              <span className="muted">Base path</span> <code>{basePath}</code>
            </span>
          )}
        </div>
      )}
    </div>
  );
}
