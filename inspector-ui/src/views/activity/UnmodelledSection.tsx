import { LinkButton } from "../../components/Button";
import { Section } from "../../components/layout";
import { ErrorBody } from "../../components/Outcome";
import type { Entry, Manifest } from "../../host/api";
import { useWorld } from "../../world/context";

/** A refused request reached no operation, but its route names one. */
function operationOf({ kind, operationId, detail }: Entry, manifest: Manifest | undefined): string | undefined {
  if (kind === "operation") return manifest?.operations.find(({ id }) => id === operationId)?.id;
  return manifest?.http.find(({ id }) => id === detail?.exchange?.routeId)?.operationId;
}

export function UnmodelledSection({ entry }: { entry: Entry }) {
  const world = useWorld();
  const error = entry.detail?.outcome?.error;
  // An attempt's world has no Tools view.
  const operationId = world.recorded ? undefined : operationOf(entry, world.tool(entry.packageId)?.manifest);
  const link = operationId && (
    <LinkButton onClick={() => world.nav.showTool(entry.packageId, "operations", operationId)}>
      Show the operation
    </LinkButton>
  );
  return (
    <Section title="Not modelled" aside={link}>
      <p className="muted">This is a gap in the Tool: the real service might have carried the request out.</p>
      {error && <ErrorBody error={error} />}
    </Section>
  );
}
