import { Plus, X } from "lucide-react";
import { useState } from "react";
import { FormDialog, TextField } from "../../components/Dialog";
import { openDialog } from "../../components/dialogState";
import { Switch } from "../../components/inputs";
import { useStore } from "../../lib/store";
import type { DrillSession } from "./DrillSession";

/** Whether the next runs record the model, and their labels. */
export function RunSettings({ drills }: { drills: DrillSession }) {
  const { recordModel, labels } = useStore(drills.settings);
  function remove(key: string) {
    drills.settings.patch({ labels: Object.fromEntries(Object.entries(labels).filter(([other]) => other !== key)) });
  }
  return (
    <div className="toolbar filters">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the switch is its control */}
      <label
        className="row record"
        title="Keep each call to the model, prompts included, in the report. Keys are never kept."
      >
        <Switch
          label="Record the model"
          on={recordModel}
          onChange={(on) => drills.settings.patch({ recordModel: on })}
        />
        Record the model
      </label>
      {Object.entries(labels).map(([key, value]) => (
        <button
          key={key}
          type="button"
          className="chip"
          data-active
          aria-label={`Remove the label ${key}=${value}`}
          onClick={() => remove(key)}
        >
          <span className="clip">
            {key}={value}
          </span>
          <X size={12} />
        </button>
      ))}
      <button type="button" className="chip" onClick={() => openDialog(<LabelDialog drills={drills} />)}>
        <Plus size={12} />
        Label
      </button>
    </div>
  );
}

function LabelDialog({ drills }: { drills: DrillSession }) {
  const [key, setKey] = useState("");
  const [value, setValue] = useState("");
  async function add() {
    drills.settings.patch({ labels: { ...drills.settings.value.labels, [key.trim()]: value.trim() } });
  }
  return (
    <FormDialog
      title="Label the next runs"
      submit="Add"
      disabled={key.trim() === "" || value.trim() === ""}
      edited={key !== "" || value !== ""}
      onSubmit={add}
    >
      <p className="muted">Note what you are trying, such as the prompt or the model, to tell the runs apart later.</p>
      <div className="field-row">
        <TextField label="Key" placeholder="prompt" focused value={key} onChange={setKey} />
        <TextField label="Value" placeholder="v2" value={value} onChange={setValue} />
      </div>
    </FormDialog>
  );
}
