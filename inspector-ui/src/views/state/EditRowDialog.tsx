import { useState } from "react";
import { FormDialog, TextField } from "../../components/Dialog";
import { JsonEditor } from "../../components/editor/JsonEditor";
import type { Row } from "../../host/api";
import { diffFields, isObject, parseExact, pretty } from "../../lib/json";
import { SchemaView } from "../../lib/schema";
import type { Table } from "../../world/Navigation";
import type { OpenWorld } from "../../world/OpenWorld";
import { putRow } from "./writing";

/** Edits `row`, or adds one. It never writes over a value that the user has not seen. */
export function EditRowDialog({ world, table, row }: { world: OpenWorld; table: Table; row?: Row }) {
  const [schema] = useState(() => world.schemaOf(table));
  const [initial] = useState(() => pretty(row?.value ?? new SchemaView(schema).skeleton()));
  const [text, setText] = useState(initial);
  const [typedId, setTypedId] = useState("");
  const rowId = row?.rowId ?? typedId.trim();
  const [seen, setSeen] = useState(row && row.mark !== "deleted" ? row.value : null);

  async function save() {
    if (rowId === "") throw new Error("Give the row an id that is more than spaces.");
    const value = parseExact(text);
    if (!isObject(value)) throw new Error("A row is a JSON object.");
    const conflict = await putRow(world, { ...table, rowId }, value, seen);
    if (conflict && !row) throw new Error(`There is already a row ${rowId}.`);
    if (conflict) {
      setSeen(conflict.stored);
      const fields = diffFields(seen, conflict.stored).map(({ path }) => path || "the whole row");
      throw new Error(`This row changed while you were editing (${fields.join(", ")}). Save again to write over it.`);
    }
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
