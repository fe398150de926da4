import { Activity, SearchX, Send } from "lucide-react";
import { useMemo, useState } from "react";
import { Button } from "../../components/Button";
import { DetailPane } from "../../components/DetailPane";
import { openDialog } from "../../components/dialogState";
import { type Column, Grid } from "../../components/Grid";
import { SearchBox } from "../../components/inputs";
import { Badge, Empty, Facts, Scroll, Section } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import type { Operation, ToolInfo } from "../../host/api";
import { plural } from "../../lib/format";
import { usePart } from "../../lib/store";
import { mayCall } from "../../world/actors";
import { CallDialog } from "../../world/CallDialog";
import { useInfo, useWorld } from "../../world/context";
import { SchemaSection } from "./SchemaSection";

const FIDELITY = {
  contract: "Contract: the shapes are right",
  stateful: "Stateful: it works on the world's rows",
  behavioral: "Behavioral: it follows the service's rules",
  validated: "Validated: checked against the service",
};

const COLUMNS: Column<Operation>[] = [
  { id: "id", title: "Operation", width: 180, grow: 1, cell: ({ id }) => <span className="mono">{id}</span> },
  {
    id: "text",
    title: "Description",
    width: 200,
    grow: 3,
    needs: 400,
    cell: ({ description }) => (
      <span className="muted">
        <Prose text={description} />
      </span>
    ),
  },
  { id: "fidelity", title: "Fidelity", width: 96, needs: 620, cell: ({ fidelity }) => <Badge>{fidelity}</Badge> },
];

export function Operations({ tool }: { tool: ToolInfo }) {
  const { nav } = useWorld();
  const selected = usePart(nav.tools, (place) => place.operationId);
  const [search, setSearch] = useState("");
  const { operations, http } = tool.manifest;
  const shown = operations.filter(({ id, description, mcp }) => {
    const paths = http.filter(({ operationId }) => operationId === id).map(({ path }) => path);
    return [id, description, mcp?.name, ...paths].join("\n").toLowerCase().includes(search.toLowerCase());
  });
  const operation = operations.find(({ id }) => id === selected);
  const index = shown.findIndex(({ id }) => id === selected);
  const reveal = useMemo(() => (index < 0 ? null : { index }), [index]);
  return (
    <div className="split">
      <div className="list">
        <div className="toolbar">
          <SearchBox label="Search operations" value={search} onChange={setSearch} />
          <span className="total muted">{plural(shown.length, "operation")}</span>
        </div>
        {shown.length === 0 ? (
          <Empty icon={SearchX} title="No operation matches" />
        ) : (
          <Grid
            label="Operations"
            columns={COLUMNS}
            count={shown.length}
            rowAt={(index) => shown[index]}
            keyOf={({ id }) => id}
            selected={selected}
            onSelect={(chosen) => nav.tools.patch({ operationId: chosen?.id ?? null })}
            reveal={reveal}
          />
        )}
      </div>
      {operation && <OperationPane tool={tool} operation={operation} />}
    </div>
  );
}

function OperationPane({ tool, operation }: { tool: ToolInfo; operation: Operation }) {
  const world = useWorld();
  const { packageId, manifest, aliasesDisabled } = tool;
  const { id, mcp } = operation;
  const granted = useInfo().actors.filter((actor) => mayCall(actor, { packageId, operationId: id }));
  const routes = manifest.http.filter(({ operationId }) => operationId === id);
  const actions = (
    <>
      <Button
        icon={Send}
        variant="primary"
        onClick={() => openDialog(<CallDialog world={world} packageId={packageId} operation={operation} />)}
      >
        Try it
      </Button>
      <Button icon={Activity} onClick={() => world.nav.showActivity({ packageIds: [packageId], operationIds: [id] })}>
        Show calls
      </Button>
    </>
  );
  const title = (
    <span className="clip mono">
      <span className="muted">{packageId}.</span>
      {id}
    </span>
  );
  return (
    <DetailPane
      label="Operation"
      title={title}
      actions={actions}
      onClose={() => world.nav.tools.patch({ operationId: null })}
    >
      <Scroll key={id} label="Details of the operation">
        <div className="section">
          {operation.description && (
            <p>
              <Prose text={operation.description} />
            </p>
          )}
          <Facts
            facts={[
              [
                "MCP alias",
                mcp && (
                  <>
                    <code>{mcp.name}</code>
                    {aliasesDisabled && " (turned off)"}
                  </>
                ),
              ],
              ["Access", operation.readOnly && "It only reads"],
              ["Fidelity", FIDELITY[operation.fidelity]],
              [
                "Idempotency",
                { none: "No key", optional: "A key is optional", required: "A key is required" }[operation.idempotency],
              ],
              ["Granted to", granted.map((actor) => actor.id).join(", ") || "No actor"],
            ]}
          />
        </div>
        {routes.length > 0 && (
          <Section title="Routes">
            {routes.map((route) => (
              <div key={route.id}>
                <p className="mono">
                  <strong>{route.method}</strong> {route.path}
                </p>
                <small>
                  Auth:{" "}
                  {[route.auth]
                    .flat()
                    .map(({ kind }) => kind)
                    .join(" or ")}
                  . Body: {[route.requestBody].flat().join(" or ")}. Answers {route.response.successStatus}.
                </small>
              </div>
            ))}
          </Section>
        )}
        <SchemaSection title="Input" schema={operation.inputSchema} />
        <SchemaSection title="Output" schema={operation.outputSchema} />
        {operation.declaredErrors.length > 0 && (
          <Section title="Declared errors">
            <div className="row wrap">
              {operation.declaredErrors.map((code) => (
                <code key={code}>{code}</code>
              ))}
            </div>
          </Section>
        )}
      </Scroll>
    </DetailPane>
  );
}
