import { useState } from "react";
import { Failure } from "../../components/Diagnostics";
import { FormDialog } from "../../components/Dialog";
import { Grid } from "../../components/Grid";
import { Select } from "../../components/inputs";
import { useReveal } from "../../components/useReveal";
import type { Point } from "../../host/api";
import { useControl } from "../../host/useControl";
import { usePart, useStore } from "../../lib/store";
import { nameOf } from "../../world/Branches";
import type { OpenWorld } from "../../world/OpenWorld";
import { entryColumns } from "../activity/columns";
import { useStretch } from "../state/reading";
import { changesOf, originOf, pointName } from "./describe";

type Props = { world: OpenWorld; title: string; point: Point; onChoose(point: Point): void };

/** Chooses the start, the tip or any entry of any branch, without switching to it. */
export function PointDialog({ world, title, point, onChoose }: Props) {
  const branches = useStore(world.branches);
  const [branchId, setBranchId] = useState(point.branchId ?? world.status.value.branchId);
  const [seq, setSeq] = useState(point.seq);
  const chosen = { branchId, seq };
  const endChip = (text: string, end: 0 | undefined) => (
    <button type="button" className="chip" aria-pressed={seq === end} onClick={() => setSeq(end)}>
      {text}
    </button>
  );
  return (
    <FormDialog
      title={title}
      wide
      submit="Compare"
      extra={<strong className="clip">{pointName(chosen, branches, world.recorded)}</strong>}
      onSubmit={async () => onChoose(chosen)}
    >
      <div className="row point-ends">
        <Select
          aria-label="Branch"
          data-autofocus
          value={branchId}
          options={branches.map((branch) => [
            branch.id,
            `${nameOf(branch)} · ${branch.current ? "current" : originOf(branch, branches)} · ${changesOf(branch)}`,
          ])}
          onChange={(id) => {
            setBranchId(id);
            setSeq(undefined);
          }}
        />
        {endChip("Its start", 0)}
        {endChip("Its tip", undefined)}
        <span className="muted nowrap">or just after an entry:</span>
      </div>
      <BranchEntries key={branchId} world={world} branchId={branchId} seq={seq} onSelect={setSeq} />
    </FormDialog>
  );
}

type EntriesProps = { world: OpenWorld; branchId: string; seq?: number; onSelect(seq: number): void };

function BranchEntries({ world, branchId, seq, onSelect }: EntriesProps) {
  const [stretch, onRange] = useStretch();
  const generation = usePart(world.status, ({ revision }) => revision.generation);
  const { data, error, params } = useControl("activity.list", { ...world.id, branchId, ...stretch }, generation);
  const [firstSeq] = useState(seq);
  const reveal = useReveal(data && firstSeq ? String(firstSeq) : null, async () => {
    const { total } = await world.request("activity.list", { branchId, toSeq: firstSeq, limit: 1 });
    return total ? total - 1 : null;
  });
  const lastSeq = Math.max(world.branches.find(branchId)?.lastSeq ?? 0, world.status.value.revision.lastSeq);
  return (
    <div className="point-entries">
      {error && <Failure error={error} />}
      {data?.total === 0 && <p className="empty muted">This branch has no entries.</p>}
      {data && data.total !== 0 && (
        <Grid
          label="Entries of the branch"
          columns={entryColumns(String(lastSeq).length)}
          count={data.total ?? 0}
          rowAt={(index) => data.entries[index - (params?.offset ?? 0)]}
          keyOf={(entry) => entry.seq}
          selected={seq ?? null}
          onSelect={(entry) => entry && onSelect(entry.seq)}
          onRange={onRange}
          reveal={reveal}
        />
      )}
    </div>
  );
}
