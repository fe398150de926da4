import { FileCode } from "lucide-react";
import { useState } from "react";
import { Button, CopyButton } from "../../components/Button";
import { UnmodelledLabel } from "../../components/Coverage";
import { Failure } from "../../components/Diagnostics";
import { Prose } from "../../components/Markdown";
import type { ControlError, InstalledTool, Operation } from "../../host/api";
import { control, toControlError } from "../../host/control";
import { useWorld } from "../../world/context";

type Props = { packageId: string; operation: Operation };

/** Why an operation is only refused, and the way to add it. */
export function Unmodelled({ packageId, operation: { id: operationId, unmodelled: reason, fidelity } }: Props) {
  // Any other fidelity means that it has a skeleton already, which the reason names.
  const lacksHandler = fidelity === "contract";
  const { root } = useWorld();
  const [busy, setBusy] = useState(false);
  const [written, setWritten] = useState<InstalledTool>();
  const [error, setError] = useState<ControlError>();

  async function addHandler() {
    if (busy) return;
    setBusy(true);
    setError(undefined);
    try {
      setWritten(await control("tools.addHandler", { root, id: packageId, operation: operationId }));
    } catch (thrown) {
      setError(toControlError(thrown));
    }
    setBusy(false);
  }

  return (
    <section className="section" aria-label="Not modelled">
      <div className="note warn stack tight">
        <strong>
          <UnmodelledLabel />
        </strong>
        <p>
          <Prose text={reason} />
        </p>
      </div>
      {lacksHandler && !written && (
        <div className="row">
          <Button icon={FileCode} aria-busy={busy} onClick={addHandler}>
            Write a handler
          </Button>
          <small>Adds a typed skeleton to the project.</small>
        </div>
      )}
      {error && <Failure error={error} />}
      <div aria-live="polite">{written && <Written root={root} written={written} />}</div>
    </section>
  );
}

function Written({ root, written: { files, notes } }: { root: string; written: InstalledTool }) {
  return (
    <div className="note stack tight">
      <strong>Written. Fill in the handler, then reload.</strong>
      {files.map((path, index) => (
        <div key={path} className="row">
          <span className="grow mono">{path}</span>
          {/* It takes the focus from the button that it replaces. */}
          <CopyButton
            variant="quiet"
            label={`Copy the path of ${path}`}
            autoFocus={index === 0}
            text={`${root}/${path}`}
          />
        </div>
      ))}
      {notes.map((note) => (
        <p key={note}>
          <Prose text={note} />
        </p>
      ))}
    </div>
  );
}
