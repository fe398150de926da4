// How the inspector reads a Tool's schemas, without a browser.
import { expect, test } from "vitest";
import { withDefinitions } from "../../inspector-ui/src/lib/definitions.ts";
import { SchemaView } from "../../inspector-ui/src/lib/schema.ts";

const ref = (name: string) => ({ $ref: `#/definitions/${name}` });
const needing = (properties: Record<string, any>) => ({
  type: "object",
  required: Object.keys(properties),
  properties,
});

test("a schema gets the definitions that it reaches, and its own come first", () => {
  const definitions = { A: needing({ b: ref("B"), a: ref("A") }), B: { type: "string" }, C: true, Unused: {} };
  const schema = { anyOf: [ref("A"), ref("C"), ref("constructor")], definitions: { B: { type: "integer" } } };
  expect(withDefinitions(schema, { definitions })).toEqual({
    ...schema,
    definitions: { A: definitions.A, B: { type: "integer" }, C: true },
  });
});

test("a skeleton stops where an object needs its own kind", () => {
  const definitions = {
    Node: needing({ name: { type: "string" }, left: ref("Node"), right: { allOf: [ref("Node")] } }),
  };
  const view = new SchemaView(withDefinitions(ref("Node"), { definitions }));
  expect(view.skeleton()).toEqual({ name: "", left: {}, right: {} });
  expect(view.at(["left", "right", "left", "name"])?.label()).toBe("string");
});

test("a skeleton stays small when each of many levels needs the next many times", () => {
  const level = (depth: number) =>
    needing(Object.fromEntries([..."abcdefghij"].map((name) => [name, ref(`L${depth + 1}`)])));
  const definitions = Object.fromEntries(Array.from({ length: 12 }, (_, depth) => [`L${depth}`, level(depth)]));
  const skeleton = new SchemaView(withDefinitions(ref("L0"), { definitions })).skeleton();
  expect(Object.keys(skeleton!)).toHaveLength(10);
  expect(JSON.stringify(skeleton).length).toBeLessThan(5_000);
});

test("definitions that are only each other, or lists of themselves, can be labelled", () => {
  const definitions = { A: ref("B"), B: { allOf: [ref("A")] }, List: { type: "array", items: ref("List") } };
  const label = (name: string) => new SchemaView(withDefinitions(ref(name), { definitions })).label();
  expect(label("A")).toBe("any");
  expect(label("List")).toMatch(/^array(\[\])+$/);
});
