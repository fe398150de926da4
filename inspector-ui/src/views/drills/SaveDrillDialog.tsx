import { useState } from "react";
import { Failure } from "../../components/Diagnostics";
import { Field, FormDialog, TextField } from "../../components/Dialog";
import { Select } from "../../components/inputs";
import { Prose } from "../../components/Markdown";
import { notify } from "../../components/Toasts";
import type { TargetInfo } from "../../host/api";
import { useControl, useSnapshot } from "../../host/useControl";
import { plural } from "../../lib/format";
import { ID_HINT } from "../../world/dialogs";
import type { OpenWorld } from "../../world/OpenWorld";
import { isTicked, Proposals, type Ticks } from "./Proposals";

/** No target's id can be this. Saving without a target writes an `external` one named `agent`. */
const NEW_TARGET = "+";

function targetOptions(targets: TargetInfo[]): [string, string][] {
  const options = targets.map(({ id, kind }): [string, string] => [id, `${id} (${kind})`]);
  if (!targets.some(({ id }) => id === "agent")) options.push([NEW_TARGET, "New, for your own tests"]);
  return [["", "Choose what runs the agent"], ...options];
}

export function SaveDrillDialog({ world }: { world: OpenWorld }) {
  const [id, setId] = useState("");
  const [instruction, setInstruction] = useState("");
  const [chosenActor, setActor] = useState<string>();
  const [chosenTarget, setTarget] = useState<string>();
  const [ticks, setTicks] = useState<Ticks>({});
  /** What the last replay found wrong, and with which actor and assertions. */
  const [replay, setReplay] = useState<{ of: string; problems: string[] }>();

  const proposed = useSnapshot("drills.propose", { ...world.id, actorId: chosenActor });
  const catalog = useControl("drills.list", { root: world.root });
  const data = proposed.params?.actorId === chosenActor ? proposed.data : undefined;
  const failure = proposed.error ?? catalog.error;
  const actorId = chosenActor ?? data?.actorId ?? "";
  const targetId = chosenTarget ?? data?.targetId ?? "";
  const assertions = data?.proposals.filter((each) => isTicked(each, ticks)).map(({ assertion }) => assertion) ?? [];
  const claim = JSON.stringify([actorId, assertions]);
  const problems = replay?.of === claim ? replay.problems : [];

  async function save() {
    if (problems.length === 0) {
      const checked = await world.request("drills.check", { actorId, assertions });
      setReplay({ of: claim, problems: checked.problems });
      if (checked.problems.length > 0) return false;
    }
    const drill = { id: id.trim(), instruction, actorId, assertions };
    const saved = await world.request("drills.save", {
      ...drill,
      targetId: targetId === NEW_TARGET ? undefined : targetId,
    });
    world.edits.set(world.edits.value + 1);
    const found = saved.problems.join(" ") || "Replayed, it passes with these calls and fails with none.";
    notify({
      text: `Saved ${saved.path}. ${found}`,
      warning: saved.problems.length > 0,
      action: { label: "Show drills", run: () => world.nav.view.set("drills") },
    });
  }

  return (
    <FormDialog
      title="Save as drill"
      wide
      submit={problems.length > 0 ? "Save anyway" : "Save"}
      disabled={!catalog.data || assertions.length === 0}
      edited={id !== "" || instruction !== "" || Object.keys(ticks).length > 0}
      extra={
        <small>{plural(assertions.length, "assertion")} ticked. They are checked by a replay before saving.</small>
      }
      notice={failure ? <Failure error={failure} /> : problems.length > 0 && <ReplayProblems problems={problems} />}
      onSubmit={save}
    >
      <div className="field-row top">
        <TextField label="Id" hint={ID_HINT} placeholder="refunds-once" required focused value={id} onChange={setId} />
        <Field label="Actor">
          {(control) => (
            <Select
              {...control}
              value={actorId}
              options={world.info.value.actors.map((actor) => [actor.id, actor.id])}
              onChange={setActor}
            />
          )}
        </Field>
        <Field label="Target">
          {(control) => (
            <Select
              {...control}
              required
              value={targetId}
              options={targetOptions(catalog.data?.targets ?? [])}
              onChange={setTarget}
            />
          )}
        </Field>
      </div>
      <TextField
        label="Instruction"
        placeholder="What the agent is asked to do"
        required
        value={instruction}
        onChange={setInstruction}
      />
      {!data && !proposed.error && (
        <p className="row muted" role="status">
          <span className="spinner" /> Replaying the calls…
        </p>
      )}
      {data?.notes.map((note) => (
        <p key={note} className="note">
          <Prose text={note} />
        </p>
      ))}
      <Proposals proposals={data?.proposals ?? []} ticks={ticks} onChange={setTicks} />
    </FormDialog>
  );
}

function ReplayProblems({ problems }: { problems: string[] }) {
  return (
    <div className="note warn stack tight" role="alert">
      <strong>Not saved yet. A replay of the calls found this:</strong>
      {problems.map((problem) => (
        <p key={problem}>
          <Prose text={problem} />
        </p>
      ))}
    </div>
  );
}
