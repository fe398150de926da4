import { FormDialog } from "../../components/Dialog";
import { Diff } from "../../components/Diff";
import { openDialog } from "../../components/dialogState";
import { notify, reportFailure } from "../../components/Toasts";
import type { JsonValue } from "../../host/api";
import { toControlError } from "../../host/control";
import { diffFields } from "../../lib/json";
import type { RowRef } from "../../world/Navigation";
import type { OpenWorld } from "../../world/OpenWorld";
import { justBefore } from "./reading";

/** What a row holds in place of the value that the user last saw. Null is no row. */
type Conflict = { stored: JsonValue };

/** Every write from the inspector goes through here, so none lands on a value that the user has not seen. */
export async function putRow(
  world: OpenWorld,
  row: RowRef,
  value: JsonValue,
  seen: JsonValue,
): Promise<Conflict | null> {
  try {
    await world.request("state.put", { ...row, value, expected: seen });
    return null;
  } catch (thrown) {
    if (toControlError(thrown).code !== "world.ROW_CHANGED") throw thrown;
  }
  const { rowId, ...table } = row;
  const { rows } = await world.request("state.list", {
    ...table,
    afterRowId: justBefore(rowId) || undefined,
    limit: 1,
  });
  return { stored: rows.find((other) => other.rowId === rowId)?.value ?? null };
}

export async function deleteRow(world: OpenWorld, row: RowRef, seen: JsonValue): Promise<void> {
  const { generation } = world.status.value.revision;
  if (await putRow(world, row, null, seen)) throw new Error(`${row.rowId} changed just now, so it was not deleted.`);
  notify({
    text: `Deleted ${row.rowId}.`,
    action: { label: "Undo", run: () => putBack(world, row, seen, null).catch(reportFailure) },
    // After a reset or a rewind, the deletion is no longer on the world's line.
    onlyWhile: { store: world.status, holds: () => world.status.value.revision.generation === generation },
  });
}

async function putBack(world: OpenWorld, row: RowRef, value: JsonValue, seen: JsonValue): Promise<void> {
  const conflict = await putRow(world, row, value, seen);
  if (!conflict || diffFields(conflict.stored, value).length === 0) return;
  openDialog(
    <FormDialog
      title={`Write over ${row.namespace}/${row.rowId}?`}
      danger
      submit="Write over it"
      onSubmit={() => putBack(world, row, value, conflict.stored)}
    >
      <p>The row has been written since you deleted it. Undo would change it like this:</p>
      <Diff before={conflict.stored} after={value} />
    </FormDialog>,
  );
}
