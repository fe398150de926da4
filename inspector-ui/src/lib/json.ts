import type { JsonValue } from "../host/api";

export type JsonObject = { [key in string]: JsonValue };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An own field, so that a name such as "constructor" finds nothing. */
export function field(value: JsonValue | undefined, name: string): JsonValue | undefined {
  return isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;
}

/** `value` with U+FFFD in place of each half of a surrogate pair. */
export function wellFormed<T>(value: T): T {
  if (typeof value === "string") return value.toWellFormed() as T;
  if (Array.isArray(value)) return value.map(wellFormed) as T;
  return isObject(value) ? (Object.fromEntries(Object.entries(value).map(wellFormed)) as T) : value;
}

export function pretty(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

/** JSON.parse, but it throws on a number that may have been rounded, or would be. */
export function parseExact(text: string): JsonValue {
  const value: JsonValue = JSON.parse(text);
  for (const [token] of text.matchAll(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g)) {
    if (token.startsWith('"')) continue;
    const number = Number(token);
    if (!Number.isFinite(number) || (/^-?\d+$/.test(token) && !Number.isSafeInteger(number))) {
      throw new SyntaxError(`${token} is too large to send exactly. Write it as a string.`);
    }
  }
  return value;
}

/** Undefined for text that is no JSON, or that would not be shown as it was written. */
export function parseIfExact(text: string): JsonValue | undefined {
  try {
    return parseExact(text);
  } catch {
    return undefined;
  }
}

/** One readable line for a table cell or a folded node, at most about `room` characters. */
export function summarise(value: JsonValue | undefined, room = 160, nested = false): string {
  if (value === undefined) return "";
  if (typeof value === "string") return value.slice(0, room).replace(/\s+/g, " ") || '""';
  if (typeof value !== "object" || value === null) return String(value);
  const list = Array.isArray(value);
  let text = "";
  for (const [key, item] of Object.entries(value)) {
    if (text) text += ", ";
    if (text.length >= room) {
      text += "…";
      break;
    }
    text += (list ? "" : `${key}: `) + summarise(item, room - text.length, true);
  }
  if (text && !nested) return text;
  return list ? `[${text}]` : `{${text}}`;
}

export type FieldChange = { path: string; before?: JsonValue; after?: JsonValue };

/** The leaves that differ. A list of plain values counts as one leaf, which reads better than shifted indexes. */
export function diffFields(before: JsonValue | undefined, after: JsonValue | undefined, path = ""): FieldChange[] {
  if (isObject(before) && isObject(after)) {
    return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) =>
      diffFields(field(before, key), field(after, key), path ? `${path}.${key}` : key),
    );
  }
  if (Array.isArray(before) && Array.isArray(after) && (before.some(isObject) || after.some(isObject))) {
    return Array.from({ length: Math.max(before.length, after.length) }, (_, index) =>
      diffFields(before[index], after[index], `${path}[${index}]`),
    ).flat();
  }
  return JSON.stringify(before) === JSON.stringify(after) ? [] : [{ path, before, after }];
}

/** A key with its colon, a string (which the preview may have cut short), or a comma. */
const JSON_TOKEN = /"((?:[^"\\]|\\.)*)"?(:?)|,/g;

/** The start of an object's JSON, without JSON's noise. */
export function previewText(preview: string): string {
  return preview
    .replace(/^\{|\}$/g, "")
    .replace(JSON_TOKEN, (_, inner: string | undefined, colon) =>
      inner === undefined
        ? ", "
        : colon
          ? `${inner}: `
          : inner.replace(/(?:\\[nrt])+|\\(["\\])/g, (_, kept) => kept ?? " ") || '""',
    );
}
