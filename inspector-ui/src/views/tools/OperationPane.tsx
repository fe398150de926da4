import { Activity, Send } from "lucide-react";
import { Button } from "../../components/Button";
import { DetailPane } from "../../components/DetailPane";
import { openDialog } from "../../components/dialogState";
import { Facts, Scroll, Section } from "../../components/layout";
import { Markdown, Prose } from "../../components/Markdown";
import type { Operation, ToolInfo } from "../../host/api";
import { splitDescription } from "../../lib/format";
import { mayCall } from "../../world/actors";
import { CallDialog } from "../../world/CallDialog";
import { useInfo, useWorld } from "../../world/context";
import { NextTime } from "../rules/NextTime";
import { SchemaSection } from "./SchemaSection";
import { Unmodelled } from "./Unmodelled";

const FIDELITY = {
  contract: "Contract: the shapes are right",
  stateful: "Stateful: it works on the world's rows",
  behavioral: "Behavioral: it follows the service's rules",
  validated: "Validated: checked against the service",
};

export function OperationPane({ tool, operation }: { tool: ToolInfo; operation: Operation }) {
  const world = useWorld();
  const { packageId, manifest, aliasesDisabled } = tool;
  const { id, mcp, tags, unmodelled } = operation;
  const { summary, rest } = splitDescription(operation.description);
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
      <NextTime tool={tool} operation={operation} />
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
        {unmodelled !== undefined && <Unmodelled packageId={packageId} operation={operation} />}
        <div className="section">
          {summary && (
            <p>
              <Prose text={summary} />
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
              ["Tags", tags?.join(", ")],
              ["Fidelity", unmodelled === undefined && FIDELITY[operation.fidelity]],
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
        <SchemaSection title="Input" schema={operation.inputSchema} manifest={manifest} />
        <SchemaSection title="Output" schema={operation.outputSchema} manifest={manifest} />
        {operation.declaredErrors.length > 0 && (
          <Section title="Declared errors">
            <div className="row wrap">
              {operation.declaredErrors.map((code) => (
                <code key={code}>{code}</code>
              ))}
            </div>
          </Section>
        )}
        {rest && (
          <Section title="Description">
            <Markdown source={rest} />
          </Section>
        )}
      </Scroll>
    </DetailPane>
  );
}
