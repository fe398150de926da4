import { useState } from "react";
import { Button } from "../components/Button";
import { Failure } from "../components/Diagnostics";
import { Dialog, FormDialog, TextField } from "../components/Dialog";
import { closeDialog } from "../components/dialogState";
import { Choice } from "../components/inputs";
import { Some } from "../components/JsonTree";
import { Facts, Scroll } from "../components/layout";
import { Prose } from "../components/Markdown";
import { notify } from "../components/Toasts";
import type { ControlError, Misfit, Titled } from "../host/api";
import type { OpenWorld } from "./OpenWorld";

export const ID_HINT = "Lower-case letters and digits, with words joined by - or _.";

export function ProblemsDialog({ title, error }: { title: string; error: ControlError }) {
  return (
    <Dialog title={title} wide>
      <Scroll label="What is wrong" className="dialog-body">
        <Failure error={error} />
      </Scroll>
      <div className="dialog-actions">
        <span className="grow muted">The running world was left alone.</span>
        <Button data-autofocus onClick={closeDialog}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

type MisfitsProps = { misfits: Misfit[]; onChoose(choice: "drop" | "reset"): Promise<unknown> };

export function MisfitsDialog({ misfits, onChoose }: MisfitsProps) {
  const [choice, setChoice] = useState<"drop" | "reset">("drop");
  return (
    <FormDialog title="Some rows no longer fit their schemas" wide submit="Reload" onSubmit={() => onChoose(choice)}>
      <ul className="stack tight" aria-label="Rows that do not fit">
        <Some items={misfits} step={8}>
          {({ packageId, namespace, rowId, problem }) => (
            <li key={`${packageId}.${namespace}/${rowId}`}>
              <code>{`${packageId}.${namespace}/${rowId}`}</code>
              <p className="muted">
                <Prose text={problem} />
              </p>
            </li>
          )}
        </Some>
      </ul>
      <p className="muted">Either way, the present line is kept as a branch, with these rows and its own build.</p>
      <div className="choices" role="radiogroup" aria-label="What to do with them">
        <Choice
          type="radio"
          name="misfits"
          title="Drop these rows"
          checked={choice === "drop"}
          onChange={() => setChoice("drop")}
        >
          Each goes back to its starting value, if it has one. Every other row is kept.
        </Choice>
        <Choice
          type="radio"
          name="misfits"
          title="Start from the new baseline"
          checked={choice === "reset"}
          onChange={() => setChoice("reset")}
        >
          All rows go back to what the source says.
        </Choice>
      </div>
    </FormDialog>
  );
}

type ScenarioGoneProps = {
  gone: string | null;
  scenarios: Titled[];
  onChoose(scenario: string | null): Promise<unknown>;
};

export function ScenarioGoneDialog({ gone, scenarios, onChoose }: ScenarioGoneProps) {
  const [chosen, setChosen] = useState<string | null>();
  return (
    <FormDialog
      title="Choose a scenario"
      submit="Reload"
      disabled={chosen === undefined}
      onSubmit={() => onChoose(chosen ?? null)}
    >
      <p className="muted">
        The source no longer has the scenario {gone}. Choose the one to take as the baseline; rows that have changed are
        kept.
      </p>
      <div className="choices" role="radiogroup" aria-label="Scenarios">
        {[...scenarios, { id: null, title: "No scenario" }].map(({ id, title }) => (
          <Choice
            key={id}
            type="radio"
            name="scenario"
            title={id ?? "The plain world"}
            checked={id === chosen}
            onChange={() => setChosen(id)}
          >
            {title}
          </Choice>
        ))}
      </div>
    </FormDialog>
  );
}

export function placeName(seq: number): string {
  return seq === 0 ? "the baseline" : `#${seq}`;
}

export function SaveScenarioDialog({ world, asOf }: { world: OpenWorld; asOf?: number }) {
  const [id, setId] = useState("");
  const [title, setTitle] = useState("");
  async function save() {
    const { path } = await world.request("scenario.save", { id: id.trim(), title: title.trim() || undefined, asOf });
    notify({ text: `Saved ${path}` });
  }
  return (
    <FormDialog title="Save as scenario" submit="Save" edited={id !== "" || title !== ""} onSubmit={save}>
      <p className="muted">
        Writes the state {asOf === undefined ? "as it is now" : `as of ${placeName(asOf)}`} to a new file in the
        project. A world or a drill can then start from it.
      </p>
      <Facts
        facts={[
          ["Saved", "Rows, the clock, the random stream, faults, pending events and what is left of rules."],
          [
            "Not saved",
            "Activity, undelivered callbacks or idempotency keys. A call that is repeated with an old key runs again.",
          ],
        ]}
      />
      <TextField label="Id" hint={ID_HINT} placeholder="after-refund" required focused value={id} onChange={setId} />
      <TextField label="Title (optional)" value={title} onChange={setTitle} />
    </FormDialog>
  );
}
