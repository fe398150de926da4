import type { Resource } from "./resources.ts";

const DEEPEST_FIELD = 32;

/** The fields to keep, by name. A field with no selection of its own is kept whole. */
export type Selection = Map<string, Selection | undefined>;

/** Parses Google's `fields` parameter, such as `nextPageToken,messages(id,payload/headers)`. */
export function parseFields(text: string): Selection {
  // Last first, so that taking one is cheap.
  const tokens: string[] = text.match(/\w+|\S/g)?.reverse() ?? [];
  const fail = (): never => {
    throw new Error(`Invalid field selection ${text}`);
  };
  const take = (token: string) => tokens.at(-1) === token && tokens.pop() !== undefined;

  function list(into: Selection, depth: number): void {
    do path(into, depth);
    while (take(","));
  }

  function path(into: Selection, depth: number): void {
    const name = tokens.pop() ?? "";
    if (!/^(\w+|\*)$/.test(name) || depth > DEEPEST_FIELD) fail();
    const keptWhole = into.has(name) && !into.get(name);
    const inner: Selection = into.get(name) ?? new Map();
    if (take("/")) path(inner, depth + 1);
    else if (take("(")) {
      list(inner, depth + 1);
      if (!take(")")) fail();
    } else inner.clear();
    into.set(name, keptWhole || inner.size === 0 ? undefined : inner);
  }

  const selection: Selection = new Map();
  list(selection, 0);
  return tokens.length === 0 ? selection : fail();
}

/** Google refuses to select a field that the resource does not have. */
export function checkFields(selection: Selection, resource: Resource): void {
  for (const [name, inner] of selection) {
    if (name === "*") continue;
    const field = Object.hasOwn(resource, name) ? resource[name] : undefined;
    if (!field) throw new Error(`Invalid field selection ${name}`);
    if (inner) checkFields(inner, field);
  }
}

export function select(value: unknown, selection: Selection | undefined): unknown {
  if (!selection || typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => select(item, selection));
  const kept = Object.entries(value).filter(([name]) => selection.has(name) || selection.has("*"));
  return Object.fromEntries(
    kept.map(([name, inner]) => [name, select(inner, selection.get(name) ?? selection.get("*"))]),
  );
}
