import { useState } from "react";
import { Field, FormDialog, TextField } from "../../components/Dialog";
import { openDialog } from "../../components/dialogState";
import { Select } from "../../components/inputs";
import type { OperationRef } from "../../host/api";
import { useStore } from "../../lib/store";
import type { OpenWorld } from "../../world/OpenWorld";
import { addRule } from "./actions";
import { describeTiming, EVERY_KIND, RULE_KINDS, type RuleKind, USUAL_DELAY_MS } from "./describe";
import { type RuleForm, readForm } from "./form";

const EVERY_OPERATION = "*";
const KINDS = EVERY_KIND.map((kind): [RuleKind, string] => [kind, RULE_KINDS[kind].title]);
const USUAL: RuleForm = { kind: "fail", nth: "", times: "1", percent: "", ms: String(USUAL_DELAY_MS), seconds: "1" };

export function openAddRule(world: OpenWorld, near: Partial<OperationRef> = {}): void {
  openDialog(<RuleDialog world={world} near={near} />);
}

function RuleDialog({ world, near }: { world: OpenWorld; near: Partial<OperationRef> }) {
  const { tools } = useStore(world.info);
  const [chosen, setChosen] = useState(near);
  const [form, setForm] = useState(USUAL);
  const tool = tools.find(({ packageId }) => packageId === chosen.packageId) ?? tools[0];
  const operationIds = tool?.manifest.operations.map(({ id }) => id) ?? [];
  const operationId = operationIds.find((id) => id === chosen.operationId) ?? EVERY_OPERATION;
  const read = readForm(form);
  const typed = (name: Exclude<keyof RuleForm, "kind">) => ({
    value: form[name],
    onChange: (text: string) => setForm({ ...form, [name]: text }),
  });
  async function add() {
    if (!tool || !("rule" in read)) return;
    await addRule(world, { ...read.rule, operation: { packageId: tool.packageId, operationId } });
  }
  const notice = (
    <p className={`note ${"rule" in read ? "" : "bad"}`} aria-live="polite">
      {"rule" in read ? `${describeTiming(read.rule)}. ${RULE_KINDS[form.kind].effect}` : read.problem}
    </p>
  );
  return (
    <FormDialog
      title="Add a rule"
      submit="Add"
      disabled={!tool || !("rule" in read)}
      edited={JSON.stringify({ ...form, kind: USUAL.kind }) !== JSON.stringify(USUAL)}
      notice={notice}
      onSubmit={add}
    >
      <div className="field-row">
        <Field label="Tool">
          {(control) => (
            <Select
              {...control}
              data-autofocus
              value={tool?.packageId ?? ""}
              options={tools.map(({ packageId, title }): [string, string] => [packageId, title])}
              onChange={(packageId) => setChosen({ packageId })}
            />
          )}
        </Field>
        <Field label="Operation">
          {(control) => (
            <Select
              {...control}
              value={operationId}
              options={[[EVERY_OPERATION, "Every operation"], ...operationIds.map((id): [string, string] => [id, id])]}
              onChange={(id) => setChosen({ ...chosen, operationId: id })}
            />
          )}
        </Field>
      </div>
      <div className="field-row">
        <Field label="What happens">
          {(control) => (
            <Select {...control} value={form.kind} options={KINDS} onChange={(kind) => setForm({ ...form, kind })} />
          )}
        </Field>
        {form.kind === "delay" && <TextField label="Delay, in ms" {...typed("ms")} />}
        {form.kind === "rate-limit" && <TextField label="Retry-After, in seconds" {...typed("seconds")} />}
      </div>
      <div className="field-row">
        <TextField label="Start at call" placeholder="The next" {...typed("nth")} />
        <TextField label="Times" placeholder={form.nth.trim() ? "1" : "No limit"} {...typed("times")} />
        <TextField label="Chance, in %" placeholder="100" {...typed("percent")} />
      </div>
    </FormDialog>
  );
}
