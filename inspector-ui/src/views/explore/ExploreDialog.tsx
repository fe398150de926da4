import { useState } from "react";
import { Failure } from "../../components/Diagnostics";
import { Field, FormDialog, TextField } from "../../components/Dialog";
import { openDialog } from "../../components/dialogState";
import { Choice, Select } from "../../components/inputs";
import { Facts } from "../../components/layout";
import type { Search } from "../../host/api";
import { useControl } from "../../host/useControl";
import { parseWhole, plural } from "../../lib/format";
import { usePart } from "../../lib/store";
import type { DrillSession } from "../drills/DrillSession";
import { SEARCH_ORDER, SEARCHES } from "./outcomes";

type Props = { drills: DrillSession; drillId?: string; targetId?: string };

const ONLY: [Search | "", string][] = [
  ["", "All three"],
  ...SEARCH_ORDER.map((search): [Search, string] => [search, `Only ${search}`]),
];

export function openExplore(drills: DrillSession, drillId?: string, targetId?: string): void {
  openDialog(<ExploreDialog drills={drills} drillId={drillId} targetId={targetId} />);
}

function ExploreDialog({ drills, drillId, targetId }: Props) {
  const { data: catalog, error } = useControl("drills.list", { root: drills.root });
  const busy = usePart(drills.running, Boolean);
  const [chosen, setChosen] = useState({ drillId, targetId });
  const [only, setOnly] = useState(drills.explorer.options.value.only);
  const [pairs, setPairs] = useState(drills.explorer.options.value.pairs);
  const [budgetText, setBudgetText] = useState(String(drills.explorer.options.value.budget));
  const [recordModel, setRecordModel] = useState(drills.settings.value.recordModel);

  const targets = catalog?.targets.filter(({ kind }) => kind !== "external") ?? [];
  const drill = catalog?.drills.find(({ id }) => id === chosen.drillId) ?? catalog?.drills[0];
  const target = targets.find(({ id }) => id === (chosen.targetId ?? drill?.targetId)) ?? targets[0];
  const budget = parseWhole(budgetText, 1);
  const searches = SEARCH_ORDER.filter((search) => !only || search === only);

  async function start() {
    if (!drill || !target || budget === null) return;
    drills.explorer.options.set({ only, budget, pairs });
    drills.settings.patch({ recordModel });
    void drills.explorer.explore(drill.id, target.id);
  }

  let notice = <Cost isScript={target?.kind === "script"} only={only} budget={budget} />;
  if (busy) notice = <p className="note warn">A run is in progress. Wait for it to end, or stop it.</p>;
  if (catalog && !target) notice = <p className="note warn">No target runs from here. Explore from your tests.</p>;
  if (catalog && !drill) notice = <p className="note warn">There is no drill yet. Save one from Activity first.</p>;
  if (error) notice = <Failure error={error} />;
  return (
    <FormDialog
      title="Explore a drill"
      submit="Explore"
      disabled={!drill || !target || budget === null || busy}
      notice={notice}
      onSubmit={start}
    >
      <p className="muted">Runs the drill clean, then tries what nobody wrote a drill for.</p>
      <div className="field-row">
        <Field label="Drill">
          {(control) => (
            <Select
              {...control}
              data-autofocus
              value={drill?.id ?? ""}
              options={catalog?.drills.map(({ id }): [string, string] => [id, id]) ?? []}
              onChange={(id) => setChosen({ drillId: id, targetId: undefined })}
            />
          )}
        </Field>
        <Field label="Target">
          {(control) => (
            <Select
              {...control}
              value={target?.id ?? ""}
              options={targets.map(({ id }): [string, string] => [id, id])}
              onChange={(id) => setChosen({ ...chosen, targetId: id })}
            />
          )}
        </Field>
      </div>
      <div className="field-row">
        <Field label="Searches">
          {(control) => (
            <Select {...control} value={only ?? ""} options={ONLY} onChange={(next) => setOnly(next || undefined)} />
          )}
        </Field>
        <TextField label="Budget, in runs of the agent" value={budgetText} onChange={setBudgetText} />
      </div>
      <Facts facts={searches.map((search) => [SEARCHES[search].title, SEARCHES[search].question])} />
      <div className="choices">
        {searches.includes("faults") && (
          <Choice type="checkbox" title="Pairs of faults" checked={pairs} onChange={() => setPairs(!pairs)}>
            Also two faults in one attempt, as far as the budget goes.
          </Choice>
        )}
        <Choice
          type="checkbox"
          title="Record the model"
          checked={recordModel}
          onChange={() => setRecordModel(!recordModel)}
        >
          Attempts replay it up to the fault, so you pay only for the rest. The report then holds your prompts.
        </Choice>
      </div>
    </FormDialog>
  );
}

function Cost({ isScript, only, budget }: { isScript: boolean; only?: Search; budget: number | null }) {
  if (budget === null) return <p className="note bad">The budget is a whole number, 1 or more.</p>;
  if (isScript) return <p className="note">This target is a script. It calls no model, so attempts cost nothing.</p>;
  if (only === "assertions") {
    return (
      <p className="note warn">
        The clean run runs your agent, which costs money if it calls a model. The search itself is free.
      </p>
    );
  }
  return (
    <p className="note warn">
      <strong>Each attempt runs your agent, which costs money if it calls a model.</strong> It runs once clean, then at
      most {plural(budget, "more time")}.
    </p>
  );
}
