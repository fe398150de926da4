import { useState } from "react";
import { LinkButton } from "../../components/Button";
import { Failure } from "../../components/Diagnostics";
import { Field, FormDialog, TextField } from "../../components/Dialog";
import { Choice, Select } from "../../components/inputs";
import { Prose } from "../../components/Markdown";
import { notify } from "../../components/Toasts";
import { useControl } from "../../host/useControl";
import { plural } from "../../lib/format";
import { field } from "../../lib/json";
import { ID_HINT } from "../../world/dialogs";
import type { OpenWorld } from "../../world/OpenWorld";

const GROUPS: [legend: string, holds: (kind: string) => boolean][] = [
  ["What the agent must call", (kind) => !kind.startsWith("state.")],
  ["What the tables must hold", (kind) => kind.startsWith("state.") && kind !== "state.value"],
  ["What single fields must be", (kind) => kind === "state.value"],
];

export function SaveDrillDialog({ world }: { world: OpenWorld }) {
  const { actors } = world.info.value;
  const { data, error } = useControl("drills.propose", world.id);
  const catalog = useControl("drills.list", { root: world.root });
  const targets = catalog.data?.targets ?? [];
  const calls = useControl("activity.list", {
    ...world.id,
    kinds: ["operation"],
    newest: true,
    limit: 1,
    count: false,
  }).data?.entries;
  const [id, setId] = useState("");
  const [instruction, setInstruction] = useState("");
  const [chosenActor, setActor] = useState<string>();
  const [chosenTarget, setTarget] = useState<string>();
  const [ticks, setTicks] = useState<Record<number, boolean>>({});
  const actorId = chosenActor ?? calls?.[0]?.actorId ?? actors[0]?.id ?? "";
  const scripted = calls?.[0]?.via === "script";
  const likeliest = targets.find(({ id, kind }) => (scripted ? kind === "script" : id === "agent")) ?? targets[0];
  const targetId = chosenTarget ?? likeliest?.id ?? "";
  const proposals = (data?.proposals ?? []).map((proposal, at) => ({
    ...proposal,
    at,
    ticked: ticks[at] ?? proposal.suggested,
  }));
  const assertions = proposals.filter(({ ticked }) => ticked).map(({ assertion }) => assertion);
  const targetOptions = targets.map((target): [string, string] => [target.id, `${target.id} (${target.kind})`]);
  if (catalog.data && !targets.some((target) => target.id === "agent"))
    targetOptions.push(["", "New, for your own tests"]);

  async function save() {
    const drill = { id: id.trim(), instruction, actorId, targetId: targetId || undefined, assertions };
    const { path } = await world.request("drills.save", drill);
    world.edits.set(world.edits.value + 1);
    notify({ text: `Saved ${path}`, action: { label: "Show drills", run: () => world.nav.view.set("drills") } });
  }

  return (
    <FormDialog
      title="Save as drill"
      wide
      submit="Save"
      edited={id !== "" || instruction !== ""}
      disabled={!catalog.data || assertions.length === 0}
      extra={<small>{plural(assertions.length, "assertion")} ticked</small>}
      onSubmit={save}
    >
      <div className="field-row top">
        <TextField label="Id" hint={ID_HINT} placeholder="refunds-once" required focused value={id} onChange={setId} />
        <Field label="Actor">
          {(control) => (
            <Select
              {...control}
              value={actorId}
              options={actors.map((actor) => [actor.id, actor.id])}
              onChange={setActor}
            />
          )}
        </Field>
        <Field label="Target">
          {(control) => <Select {...control} value={targetId} options={targetOptions} onChange={setTarget} />}
        </Field>
      </div>
      <TextField
        label="Instruction"
        placeholder="What the agent is asked to do"
        required
        value={instruction}
        onChange={setInstruction}
      />
      {error && <Failure error={error} />}
      {catalog.error && <Failure error={catalog.error} />}
      {calls?.length === 0 && (
        <p className="note">
          No call has been made in this world yet, so there is little to assert. Let an agent do its task first.
        </p>
      )}
      {GROUPS.map(([legend, holds]) => {
        const group = proposals.filter(({ assertion }) => holds(String(field(assertion, "kind"))));
        const tickAll = (on: boolean) => setTicks({ ...ticks, ...Object.fromEntries(group.map(({ at }) => [at, on])) });
        return (
          group.length > 0 && (
            <fieldset key={legend} className="choices">
              <legend className="row">
                <span className="grow">{legend}</span>
                <LinkButton onClick={() => tickAll(true)}>All</LinkButton>
                <LinkButton onClick={() => tickAll(false)}>None</LinkButton>
              </legend>
              {group
                .toSorted((a, b) => Number(b.suggested) - Number(a.suggested))
                .map(({ at, label, ticked }) => (
                  <Choice
                    key={at}
                    type="checkbox"
                    title={<Prose text={label} />}
                    checked={ticked}
                    onChange={() => setTicks({ ...ticks, [at]: !ticked })}
                  />
                ))}
            </fieldset>
          )
        );
      })}
    </FormDialog>
  );
}
