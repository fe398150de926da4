import { useMemo, useState } from "react";
import { Failure } from "../../components/Diagnostics";
import { Field, FormDialog } from "../../components/Dialog";
import { type Column, Grid } from "../../components/Grid";
import { Select } from "../../components/inputs";
import type { Verdict } from "../../host/api";
import { useControl } from "../../host/useControl";
import { count } from "../../lib/format";
import { type AttemptRef, attemptKey, attemptsOf, describeAttempt, type ListedAttempt } from "../drills/attempts";
import { MOST_RUNS } from "../drills/summaries";
import { VerdictIcon } from "../drills/Verdict";
import { RunSelect } from "./RunSelect";

const COLUMNS: Column<ListedAttempt>[] = [
  {
    id: "name",
    title: "Attempt",
    width: 180,
    cell: ({ name, attempt }) => (
      <span className="entry-name">
        <VerdictIcon verdict={attempt.verdict} size={13} />
        {name}
      </span>
    ),
  },
  { id: "result", title: "Result", width: 200, grow: 1, cell: ({ attempt }) => describeAttempt(attempt) },
  { id: "seed", title: "Seed", width: 120, cell: ({ trial }) => <span className="mono muted">{trial.seed}</span> },
  {
    id: "calls",
    title: "Calls",
    width: 70,
    numeric: true,
    cell: ({ attempt }) => attempt.result.usage && count(attempt.result.usage.calls),
  },
];

const VERDICTS: [Verdict | "", string][] = [
  ["", "Any"],
  ["passed", "Passed"],
  ["failed", "Failed"],
  ["inconclusive", "Inconclusive"],
];

type Props = {
  root: string;
  title: string;
  /** Its run and drill are listed first. */
  near: AttemptRef;
  /** It is also selected at first. */
  isChosen?: boolean;
  onChoose(attempt: AttemptRef): void;
};

/** Chooses any attempt of any drill of any run. */
export function AttemptDialog({ root, title, near, isChosen, onChoose }: Props) {
  const [runId, setRunId] = useState(near.runId);
  const [drillId, setDrillId] = useState(near.drillId);
  const [verdict, setVerdict] = useState<Verdict | "">("");
  const [selectedKey, setSelectedKey] = useState<string>();
  const runs = useControl("runs.list", { root, limit: MOST_RUNS }).data?.runs ?? [];
  const reading = useControl("runs.get", { root, runId });
  const { data: run, error }: typeof reading = reading.params?.runId === runId ? reading : {};
  const drill = run?.drills.find((each) => each.drillId === drillId) ?? run?.drills[0];
  const attempts = useMemo(
    () => (drill ? attemptsOf(runId, drill) : []).filter(({ attempt }) => !verdict || attempt.verdict === verdict),
    [runId, drill, verdict],
  );
  const keyOf = ({ id }: ListedAttempt) => attemptKey(id);
  const nearKey = attemptKey(near);
  const wantedKey = selectedKey ?? (isChosen ? nearKey : undefined);
  const selected =
    attempts.find((each) => keyOf(each) === wantedKey) ??
    attempts.find((each) => keyOf(each) !== nearKey) ??
    attempts[0];
  const reveal = useMemo(() => (selected ? { index: attempts.indexOf(selected) } : null), [attempts, selected]);
  return (
    <FormDialog
      title={title}
      wide
      submit="Compare"
      disabled={!selected}
      extra={selected && <strong className="clip">{`${selected.id.drillId} · ${selected.name}`}</strong>}
      onSubmit={async () => selected && onChoose(selected.id)}
    >
      <div className="attempt-fields">
        <Field label="Run">
          {(control) => <RunSelect {...control} data-autofocus runs={runs} value={runId} onChange={setRunId} />}
        </Field>
        <Field label="Drill">
          {(control) => (
            <Select
              {...control}
              value={drill?.drillId ?? ""}
              options={run?.drills.map((each): [string, string] => [each.drillId, each.drillId]) ?? []}
              onChange={setDrillId}
            />
          )}
        </Field>
        <Field label="Verdict">
          {(control) => <Select {...control} value={verdict} options={VERDICTS} onChange={setVerdict} />}
        </Field>
      </div>
      <div className="point-entries">
        {error && <Failure error={error} />}
        {run && attempts.length === 0 && <p className="empty muted">There is no such attempt here.</p>}
        {selected && (
          <Grid
            label="Attempts"
            columns={COLUMNS}
            count={attempts.length}
            rowAt={(index) => attempts[index]}
            keyOf={keyOf}
            selected={keyOf(selected)}
            onSelect={(row) => row && setSelectedKey(keyOf(row))}
            reveal={reveal}
          />
        )}
      </div>
    </FormDialog>
  );
}
