import { useState } from "react";
import { FormDialog, TextField } from "../../components/Dialog";
import { JsonEditor } from "../../components/editor/JsonEditor";
import type { Row } from "../../host/api";
import { diffFields, isObject, parseExact, pretty } from "../../lib/json";
import { SchemaView } from "../../lib/schema";
import type { Table } from "../../world/Navigation";
import type { OpenWorld } from "../../world/OpenWorld";
import { justBefore } from "./reading";

/** Edits `row`, or adds one. It never writes over a value that the user has not seen. */
export function EditRowDialog({ world, table, row }: { world: OpenWorld; table: Table; row?: Row }) {
  const states = world.tool(table.packageId)?.manifest.state;
  const schema = states?.find(({ namespace }) => namespace === table.namespace)?.schema ?? {};
  const [initial] = useState(() => pretty(row?.value ?? new SchemaView(schema).skeleton()));
  const [text, setText] = useState(initial);
  const [typedId, setTypedId] = useState("");
  const rowId = row?.rowId ?? typedId.trim();
  const [seen, setSeen] = useState(row?.mark === "deleted" ? undefined : row?.value);

  async function save() {
    if (rowId === "") throw new Error("Give the row an id that is more than spaces.");
    const value = parseExact(text);
    if (!isObject(value)) throw new Error("A row is a JSON object.");
    const { rows } = await world.request("state.list", {
      ...table,
      afterRowId: justBefore(rowId) || undefined,
      limit: 1,
    });
    const stored = rows.find((other) => other.rowId === rowId)?.value;
    if (!row && stored !== undefined) throw new Error(`There is already a row ${rowId}.`);
    const meanwhile = diffFields(seen, stored).map(({ path }) => path || "the whole row");
    if (meanwhile.length > 0) {
      setSeen(stored);
      throw new Error(
        `A call changed this row while you were editing (${meanwhile.join(", ")}). Save again to write over it.`,
      );
    }
    await world.request("state.put", { ...table, rowId, value });
    world.nav.state.patch({ row: { ...table, rowId } });
  }

  return (
    <FormDialog
      title={row ? `Edit ${table.namespace}/${row.rowId}` : `Add a row to ${table.namespace}`}
      wide
      submit="Save"
      edited={text !== initial || typedId !== ""}
      extra={<small>Journalled as the operator's edit. No behavior runs.</small>}
      onSubmit={save}
    >
      {!row && <TextField label="Row id" required focused value={typedId} onChange={setTypedId} />}
      <JsonEditor label="Value" schema={schema} initial={initial} focused={row !== undefined} onChange={setText} />
    </FormDialog>
  );
}
