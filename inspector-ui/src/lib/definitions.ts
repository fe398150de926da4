import type { JsonValue, Manifest } from "../host/api";
import { field, isObject } from "./json";

const REFERENCE = /^#\/definitions\/([^/]+)/;

/**
 * One of a Tool's schemas, with the shared definitions that it reaches added to its own, so that it can be read and
 * checked by itself. A large API has thousands, of which one schema reaches few.
 */
export function withDefinitions(schema: JsonValue, { definitions }: Pick<Manifest, "definitions">): JsonValue {
  if (!definitions || !isObject(schema)) return schema;
  const own = isObject(schema.definitions) ? schema.definitions : {};
  const reached = new Map<string, JsonValue>();
  const unread: JsonValue[] = [schema];
  // The loop also visits what is added to the list while it runs.
  for (const node of unread) {
    if (typeof node !== "object" || node === null) continue;
    for (const child of Object.values(node)) unread.push(child);
    const name = referencedName(node);
    if (name === undefined || reached.has(name) || Object.hasOwn(own, name)) continue;
    const definition = field(definitions, name);
    if (definition === undefined) continue;
    reached.set(name, definition);
    unread.push(definition);
  }
  return reached.size === 0 ? schema : { ...schema, definitions: { ...own, ...Object.fromEntries(reached) } };
}

function referencedName(node: JsonValue): string | undefined {
  const reference = field(node, "$ref");
  return typeof reference === "string" ? reference.match(REFERENCE)?.[1] : undefined;
}
