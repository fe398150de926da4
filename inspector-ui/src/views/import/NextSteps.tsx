import { Cable, CircleCheck, Database, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { Button, CopyButton } from "../../components/Button";
import { dialogState } from "../../components/dialogState";
import { Prose } from "../../components/Markdown";
import type { ImportedTool, ToolInfo } from "../../host/api";
import { usePart } from "../../lib/store";
import { useWorld } from "../../world/context";
import { describeCoverage } from "./ImportSummary";

/** Above a Tool that has just been imported, until it is dismissed. */
export function NextSteps({ tool, imported }: { tool: ToolInfo; imported: ImportedTool }) {
  const { nav, root } = useWorld();
  const { packageId, manifest } = tool;
  const { kind, isReimport, mapping, notes } = imported;
  const table = manifest.state.find(({ internal }) => !internal);

  // The button that opened the dialog may be gone, and the keyboard's place with it.
  const steps = useRef<HTMLDivElement>(null);
  const behindDialog = usePart(dialogState, ({ node }) => node !== null);
  useEffect(() => {
    if (!behindDialog && document.activeElement === document.body) steps.current?.querySelector("button")?.focus();
  }, [behindDialog]);

  return (
    <section className="notice next-steps" aria-label="Next steps">
      <CircleCheck size={15} className="good" />
      <div className="stack tight grow">
        <strong>
          {isReimport ? "Imported again" : "Imported"}: {describeCoverage(imported)}.
        </strong>
        <p>
          {kind === "mcp" ? "It is declared in" : "To correct what was inferred, edit"} <code>{mapping}</code>
          {kind === "mcp" ? ". Write its handlers, then reload." : " and reload."}
        </p>
        {notes.map((note) => (
          <small key={note}>
            <Prose text={note} />
          </small>
        ))}
        <div ref={steps} className="row wrap">
          {table && (
            <Button icon={Database} onClick={() => nav.showTable({ packageId, namespace: table.namespace })}>
              Show its rows
            </Button>
          )}
          <Button icon={Cable} onClick={() => nav.view.set("connect")}>
            Connect an agent
          </Button>
          <CopyButton text={`${root}/${mapping}`}>Copy the file's path</CopyButton>
        </div>
      </div>
      <Button icon={X} variant="quiet" label="Hide the next steps" onClick={() => nav.imported.set(null)} />
    </section>
  );
}
