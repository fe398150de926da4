import type { JsonValue } from "../host/api";
import { field, isObject, type JsonObject } from "./json";

export type SchemaField = { name: string; required: boolean; schema: SchemaView };

const MAX_DEPTH = 8;
const MOST_SKELETON_FIELDS = 300;
const MOST_CHOICES_NAMED = 20;

/** A JSON Schema read for display: local references followed, and the branches of allOf, anyOf and oneOf merged. */
export class SchemaView {
  /** The schema and its branches. `certain` is false inside an alternative. */
  private readonly parts: { schema: JsonObject; certain: boolean }[] = [];

  constructor(
    private readonly root: JsonValue,
    node: JsonValue = root,
  ) {
    this.collect(node, true);
  }

  private collect(node: JsonValue | undefined, certain: boolean): void {
    if (!isObject(node) || this.parts.some((part) => part.schema === node)) return;
    this.parts.push({ schema: node, certain });
    if (typeof node.$ref === "string" && node.$ref.startsWith("#")) {
      const steps = node.$ref.split("/").slice(1);
      const names = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
      this.collect(names.reduce<JsonValue | undefined>(field, this.root), certain);
    }
    for (const keyword of ["allOf", "anyOf", "oneOf"]) {
      const branches = node[keyword];
      if (!Array.isArray(branches)) continue;
      for (const branch of branches) this.collect(branch, certain && keyword === "allOf");
    }
  }

  private all(keyword: string): JsonValue[] {
    return this.parts.map(({ schema }) => schema[keyword]).filter((value) => value !== undefined);
  }

  get description(): string | undefined {
    return this.all("description").find((text) => typeof text === "string");
  }

  get choices(): JsonValue[] {
    return [...this.all("enum").flatMap((values) => (Array.isArray(values) ? values : [])), ...this.all("const")];
  }

  get types(): string[] {
    const stated = this.all("type").flatMap((type) => (Array.isArray(type) ? type.map(String) : String(type)));
    return stated.length === 0 && this.all("properties").length > 0 ? ["object"] : [...new Set(stated)];
  }

  get items(): SchemaView {
    return new SchemaView(this.root, this.all("items").find(isObject) ?? {});
  }

  /** Required fields first, in the author's order. */
  get fields(): SchemaField[] {
    const required = this.parts.flatMap(({ schema, certain }) =>
      certain && Array.isArray(schema.required) ? schema.required.map(String) : [],
    );
    const declared = new Map(
      this.all("properties")
        .filter(isObject)
        .flatMap(Object.entries<JsonValue>),
    );
    const allowed = [...new Set([...required, ...declared.keys()])].filter((name) => declared.get(name) !== false);
    return allowed.map((name) => ({
      name,
      required: required.includes(name),
      schema: new SchemaView(this.root, declared.get(name) ?? {}),
    }));
  }

  /** The schema of the value at `path`; a number steps into a list. */
  at(path: (string | number)[]): SchemaView | undefined {
    return path.reduce<SchemaView | undefined>(
      (view, step) => (typeof step === "number" ? view?.items : view?.fields.find(({ name }) => name === step)?.schema),
      this,
    );
  }

  /** "string (email)", "integer[]", or the allowed values. */
  label(depth = 0): string {
    const choices = [...new Set(this.choices.map((choice) => JSON.stringify(choice)))];
    if (choices.length > MOST_CHOICES_NAMED) return `${choices.slice(0, MOST_CHOICES_NAMED).join(" | ")} | …`;
    if (choices.length > 0) return choices.join(" | ");
    const [format] = this.all("format");
    const names = this.types.map((type) => {
      if (type !== "array" || depth >= MAX_DEPTH) return type;
      const item = this.items.label(depth + 1);
      return item.includes(" ") ? `(${item})[]` : `${item}[]`;
    });
    return (names.join(" | ") || "any") + (format ? ` (${format})` : "");
  }

  /** A value to start editing from, with every required field present. */
  skeleton(): JsonValue {
    return this.fill([], { fields: MOST_SKELETON_FIELDS });
  }

  /** Schemas that require each other would never end, so an object inside its own kind is left empty. */
  private fill(around: JsonValue[][], budget: { fields: number }): JsonValue {
    const [given] = [...this.all("default"), ...this.choices];
    if (given !== undefined) return given;
    switch (this.types.find((type) => type !== "null")) {
      case "object": {
        const kind = this.all("properties");
        const repeats = around.some(
          (outer) => outer.length === kind.length && outer.every((part) => kind.includes(part)),
        );
        if (repeats || around.length >= MAX_DEPTH || budget.fields <= 0) return {};
        const needed = this.fields.filter(({ required }) => required);
        budget.fields -= needed.length;
        return Object.fromEntries(needed.map(({ name, schema }) => [name, schema.fill([...around, kind], budget)]));
      }
      case "array":
        return [];
      case "boolean":
        return false;
      case "integer":
      case "number":
        return this.all("minimum")[0] ?? 0;
      default:
        return around.length === 0 ? {} : "";
    }
  }
}
