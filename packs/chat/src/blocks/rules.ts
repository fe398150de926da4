// The pieces from which Block Kit's shapes are described.
import type { JsonObject, JsonValue } from "@firedrill-run/tool-sdk";

/** What is wrong with a value, in the form of Slack's notes. `pointer` says where the value stands. */
export type Rule = (value: JsonValue | undefined, pointer: string) => string[];

export const isObject = (value: JsonValue | undefined): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const problem = (text: string, pointer: string): string[] => [`${text} [json-pointer:${pointer}]`];

export const anything: Rule = () => [];

export const refused =
  (reason: string): Rule =>
  (_value, pointer) =>
    problem(reason, pointer);

export const string =
  (maximum = Number.POSITIVE_INFINITY): Rule =>
  (value, pointer) => {
    if (typeof value !== "string") return problem("must provide a string", pointer);
    if (value === "") return problem("must be more than 0 characters", pointer);
    return [...value].length > maximum ? problem(`must be less than ${maximum + 1} characters`, pointer) : [];
  };

export const choice =
  (...allowed: string[]): Rule =>
  (value, pointer) =>
    allowed.some((one) => one === value) ? [] : problem(`must be one of ${allowed.join(", ")}`, pointer);

export const list =
  (item: Rule, maximum = Number.POSITIVE_INFINITY, minimum = 1): Rule =>
  (value, pointer) => {
    if (!Array.isArray(value)) return problem("must provide an array", pointer);
    if (value.length < minimum) return problem(`must provide at least ${minimum} items`, pointer);
    if (value.length > maximum) return problem(`no more than ${maximum} items allowed`, pointer);
    return value.flatMap((one, index) => item(one, `${pointer}/${index}`));
  };

/** An object with these fields, of which those that end in `?` may be left out. Other fields are let through. */
export const shape =
  (fields: Record<string, Rule>): Rule =>
  (value, pointer) => {
    if (!isObject(value)) return problem("must provide an object", pointer);
    return Object.entries(fields).flatMap(([declared, rule]) => {
      const name = declared.replace(/\?$/, "");
      if ((value[name] ?? null) !== null) return rule(value[name], `${pointer}/${name}`);
      return name === declared ? problem(`missing required field: ${name}`, pointer) : [];
    });
  };

/** An object whose `type` says which rule holds. */
export function byType(rules: Record<string, Rule>): Rule {
  const known = new Map<JsonValue | undefined, Rule>(Object.entries(rules));
  return (value, pointer) => {
    if (!isObject(value)) return problem("must provide an object", pointer);
    const rule = known.get(value.type);
    return rule ? rule(value, pointer) : problem(`unsupported type: ${JSON.stringify(value.type ?? null)}`, pointer);
  };
}

export const allOf =
  (...rules: Rule[]): Rule =>
  (value, pointer) =>
    rules.flatMap((rule) => rule(value, pointer));

export const needsOneOf =
  (...names: string[]): Rule =>
  (value, pointer) =>
    isObject(value) && names.every((name) => (value[name] ?? null) === null)
      ? problem(`must define either ${names.map((name) => `\`${name}\``).join(" or ")}`, pointer)
      : [];

/** No two items of a list have the same value in this field. */
export const distinct =
  (field: string): Rule =>
  (value, pointer) => {
    const ids = Array.isArray(value) ? value.map((item) => (isObject(item) ? item[field] : undefined)) : [];
    const seen = new Set<string>();
    for (const [index, id] of ids.entries()) {
      if (typeof id !== "string") continue;
      if (seen.has(id)) return problem(`\`${field}\` "${id}" already exists`, `${pointer}/${index}/${field}`);
      seen.add(id);
    }
    return [];
  };
