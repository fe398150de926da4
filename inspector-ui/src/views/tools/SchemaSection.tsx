import { ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import { LinkButton } from "../../components/Button";
import { JsonTree, Some } from "../../components/JsonTree";
import { Section } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import type { JsonValue, Manifest } from "../../host/api";
import { withDefinitions } from "../../lib/definitions";
import { type SchemaField, SchemaView } from "../../lib/schema";

type Props = { title: string; schema: JsonValue; manifest: Manifest };

/** A schema as a list of fields, or on request as it was written. */
export function SchemaSection({ title, schema: declared, manifest }: Props) {
  const schema = useMemo(() => withDefinitions(declared, manifest), [declared, manifest]);
  const [raw, setRaw] = useState(false);
  const view = new SchemaView(schema);
  const fields = fieldsOf(view);
  const toggle = <LinkButton onClick={() => setRaw(!raw)}>{raw ? "Fields" : "JSON Schema"}</LinkButton>;
  return (
    <Section title={title} aside={toggle}>
      {raw && <JsonTree value={schema} unfold={2} />}
      {!raw && (fields.length === 0 || view.types.includes("array")) && <p className="mono muted">{view.label()}</p>}
      {!raw && <Fields fields={fields} />}
    </Section>
  );
}

function fieldsOf(view: SchemaView): SchemaField[] {
  return view.types.includes("array") ? view.items.fields : view.fields;
}

function Fields({ fields }: { fields: SchemaField[] }) {
  return (
    <Some items={fields} step={40}>
      {(each) => <FieldLine key={each.name} {...each} />}
    </Some>
  );
}

function FieldLine({ name, required, schema }: SchemaField) {
  const [open, setOpen] = useState(false);
  const inner = fieldsOf(schema);
  const line = (
    <span className="mono">
      {name}
      <span className="muted">{required ? ": " : "?: "}</span>
      <span className="json-boolean">{schema.label()}</span>
    </span>
  );
  return (
    <div className="schema-field">
      {inner.length > 0 ? (
        <button type="button" className="json-fold" aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight size={12} />
          {line}
        </button>
      ) : (
        <div className="json-line">{line}</div>
      )}
      {schema.description && (
        <small>
          <Prose text={schema.description} />
        </small>
      )}
      {open && (
        <div className="json-children">
          <Fields fields={inner} />
        </div>
      )}
    </div>
  );
}
