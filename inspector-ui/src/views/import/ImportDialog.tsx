import { useState } from "react";
import { Failure } from "../../components/Diagnostics";
import { FormDialog, TextField } from "../../components/Dialog";
import { dialogState, openDialog } from "../../components/dialogState";
import { Prose } from "../../components/Markdown";
import { notify, reportFailure } from "../../components/Toasts";
import type { ControlError, ImportToolParams } from "../../host/api";
import { control, toControlError } from "../../host/control";
import { host } from "../../host/host";
import { reloadThen } from "../../world/moves";
import type { OpenWorld } from "../../world/OpenWorld";
import { Findings } from "./Findings";
import { ImportSummary } from "./ImportSummary";
import { Include } from "./Include";
import { SourcePicker } from "./SourcePicker";
import type { Source } from "./source";
import { type Choices, importParams, usePreview } from "./usePreview";

export function openImport(world: OpenWorld): void {
  openDialog(<ImportDialog world={world} />);
}

function ImportDialog({ world }: { world: OpenWorld }) {
  const [choices, setChoices] = useState<Choices | null>(null);
  const [sample, setSample] = useState("");
  const [isWriting, setWriting] = useState(false);
  const [unreadable, setUnreadable] = useState<ControlError>();
  const { tool, whole, error, isCurrent } = usePreview(world.root, choices);
  const problem = unreadable ?? (isCurrent ? error : undefined);
  const isApi = tool?.kind !== "mcp";

  function chooseSource(source: Source) {
    setUnreadable(undefined);
    setChoices({ ...choices, source });
  }
  function choose(part: Partial<Choices>) {
    setUnreadable(undefined);
    if (choices) setChoices({ ...choices, ...part });
  }
  async function write() {
    if (!choices) return;
    const rows = isApi ? sample.trim() : "";
    if (!/^\d{0,9}$/.test(rows)) throw new Error("Sample rows takes a whole number, such as 5, or nothing.");
    setWriting(true);
    const params = { ...importParams(world.root, choices), sample: Number(rows) || undefined };
    await importAndReload(world, params).finally(() => setWriting(false));
  }

  // A choice that failed keeps its list, even with no findings beside it, so that it can be taken back.
  const include = choices?.include ?? tool?.include ?? [];
  const activity = isWriting ? "Importing…" : choices && !isCurrent && "Reading the description…";
  return (
    <FormDialog
      title="Import API"
      className={choices ? "import" : "wide"}
      submit={tool?.isReimport ? "Import again" : "Import"}
      disabled={!isCurrent || problem !== undefined}
      edited={choices?.id !== undefined || choices?.include !== undefined || sample !== ""}
      notice={problem && <Failure error={problem} />}
      extra={activity ? <Busy text={activity} /> : <small>Nothing is written until you import.</small>}
      onSubmit={write}
    >
      {!choices && <Introduction />}
      <div className="field-row">
        <div className="grow">
          <SourcePicker
            source={choices?.source ?? null}
            onChoose={chooseSource}
            onFail={(thrown) => setUnreadable(toControlError(thrown))}
          />
        </div>
        {choices && (
          <TextField
            label="Tool id"
            placeholder={tool?.toolId}
            value={choices.id ?? tool?.toolId ?? ""}
            onChange={(id) => choose({ id })}
          />
        )}
        {choices && isApi && <TextField label="Sample rows" placeholder="None" value={sample} onChange={setSample} />}
      </div>
      {tool && !error && <ImportSummary tool={tool} />}
      {(tool || include.length > 0) && (
        <div className="import-panes" aria-busy={!isCurrent}>
          <Include whole={whole} chosen={include} onChange={(chosen) => choose({ include: chosen })} />
          {tool && !error && <Findings tool={tool} />}
        </div>
      )}
    </FormDialog>
  );
}

async function importAndReload(world: OpenWorld, params: ImportToolParams): Promise<void> {
  const { key } = dialogState.value;
  const imported = await control("tools.import", params);
  const { toolId, mapping } = imported;
  // The choices are on disk now, so a question from the reload may take the dialog's place.
  if (dialogState.value.key === key) dialogState.patch({ edited: false });
  // Whatever stops the reload must not look like a failed import.
  const isLoaded = await reloadThen(world, () => world.nav.showImported(imported)).catch(reportFailure);
  if (!isLoaded) notify({ text: `Wrote \`${mapping}\`. The world has ${toolId} once it is reloaded.`, warning: true });
}

function Introduction() {
  const severalFiles = host.pickDescription
    ? "If it is in several files, choose the main one."
    : "If it is in several files, choose them all, or their folder.";
  return (
    <>
      <p>
        An OpenAPI or Swagger description, in JSON or YAML, becomes a Tool that keeps what is written to it.{" "}
        {severalFiles}
      </p>
      <p className="muted">
        <Prose text="An MCP server's saved `tools/list` answer becomes a Tool with the same names and schemas, and handlers for you to write." />
      </p>
    </>
  );
}

function Busy({ text }: { text: string }) {
  return (
    <span className="row muted" role="status">
      <span className="spinner" />
      {text}
    </span>
  );
}
