import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Control, Project, startReceiver } from "../support/index.ts";
import { Api, crud, description, importInto, listOf, object, ref, refused, THING } from "./support.ts";

const withField = (extra: object, schemas: object = {}, required: string[] = []) =>
  description(crud("/things", object({ ...THING.properties, extra }, "id", "name", ...required)), schemas);

describe("a $ref never leaves the description's folder", () => {
  const PRIVATE = { type: "string", description: "private-words" };

  test.each<[string, (project: Project) => string]>([
    ["upwards", () => "../private.json"],
    ["upwards, encoded", () => "%2e%2e/private.json"],
    ["down and up", () => "below/../../private.json"],
    ["to a folder whose name starts alike", () => "../api-private/private.json"],
    ["by an absolute path", (project) => project.path("private.json")],
    ["by a linked file", () => "linked.json"],
    ["by a linked folder", () => "linked/private.json"],
    ["from another file", () => "below/relay.json"],
  ])("%s", async (_, target) => {
    const project = new Project({
      "private.json": PRIVATE,
      "api-private/private.json": PRIVATE,
      "api/below/relay.json": { $ref: "../../private.json" },
    });
    symlinkSync("../private.json", project.path("api/linked.json"));
    symlinkSync("../api-private", project.path("api/linked"));
    project.write("api/shop.json", withField({ $ref: target(project) }));

    const said = await refused(project, "tool", "import", "api/shop.json");
    expect(said).toMatch(/(private|linked)\.json.*folder/s);
    expect(said).not.toContain("private-words");
    expect([project.exists("firedrill.json"), project.exists("firedrill")]).toEqual([false, false]);
  });

  test("uploads find each other, and no file on the disk", async () => {
    const project = new Project({ "private.json": PRIVATE });
    const uploads = [
      {
        path: "shop.json",
        text: JSON.stringify(withField(object({ a: { $ref: "a/a.yaml" }, b: { $ref: "private.json" } }))),
      },
      { path: "a/a.yaml", text: "{ type: string, description: uploaded-words }" },
    ];
    const report = await new Control({ cwd: project.root }).request("tools.import", { root: project.root, uploads });
    expect(report.warnings).toEqual([expect.stringContaining("private.json")]);
    expect(project.read("firedrill/tools/shop/openapi.json").match(/\w+-words/g)).toEqual(["uploaded-words"]);
  });
});

test("a $ref to a URL or to nothing allows anything, with a warning and no request", async () => {
  const server = await startReceiver();
  const project = new Project();
  const extra = object({ a: { $ref: `${server.origin}/a.json` }, b: ref("Missing"), c: { $ref: "absent.json" } });
  const warnings = (await importInto(project, withField(extra))).warnings.join("\n");
  for (const name of ["a.json", "Missing", "absent.json"]) expect(warnings).toContain(name);
  expect(server.deliveries).toEqual([]);
  const thing = { name: "a", extra: { a: 1, b: [true], c: "x" } };
  expect(await (await Api.open(project)).ok("POST /things", thing)).toEqual({ id: 1, ...thing });
});

describe("cycles and bombs", () => {
  test("a tree is checked at every depth", async () => {
    const Node = object({ label: { type: "string" }, children: listOf(ref("Node")) }, "label");
    const api = await Api.of(withField(ref("Node"), { Node }));
    const thing = (label: unknown) => ({
      name: "a",
      extra: { label: "1", children: [{ label: "2", children: [{ label }] }] },
    });
    expect(await api.ok("POST /things", thing("3"))).toEqual({ id: 1, ...thing("3") });
    expect(await api.status("POST /things", thing(3))).toBe(400);
  });

  /** Each of 40 levels names the next one twice. */
  const doubling = (level: (next: object) => object) =>
    Object.fromEntries(Array.from({ length: 41 }, (_, n) => [`S${n}`, n < 40 ? level(ref(`S${n + 1}`)) : object({})]));

  test.each([
    ["a $ref to itself", { S0: ref("S0") }],
    ["two that name each other", { S0: ref("S1"), S1: ref("S0") }],
    ["an allOf that holds itself", { S0: { allOf: [ref("S0"), object({})] } }],
    ["a parent that lists its heirs", { S0: { oneOf: [ref("S1")] }, S1: { allOf: [ref("S0"), object({})] } }],
    ["allOf that doubles", doubling((next) => ({ allOf: [next, next] }))],
    ["anyOf that doubles", doubling((next) => ({ anyOf: [next, next] }))],
    ["properties that double", doubling((next) => object({ left: next, right: next }))],
  ])("%s imports, with a sample, and works", async (_, schemas) => {
    const project = new Project();
    await importInto(project, withField(ref("S0"), schemas), "--sample", "1");
    const api = await Api.open(project);
    expect(await api.ok("POST /things", { name: "a", extra: {} })).toMatchObject({ id: 2, name: "a" });
    await api.send("POST /things", { name: "a", extra: 5 });
    expect(await api.status("GET /things/1")).toBe(200);
  });

  const aliases = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  const manyPaths = () => Object.fromEntries(Array.from({ length: 30_001 }, (_, n) => [`/p${n}`, { get: {} }]));

  test.each<[string, () => string | object, RegExp]>([
    ["YAML aliases", () => `openapi: 3.1.0\na0: &a0 [x]\n${aliases.join("\n")}\n`, /alias/i],
    ["deep nesting", () => `{"openapi": "3.1.0", "paths": ${"[".repeat(50_000)}${"]".repeat(50_000)}}`, /levels|deep/],
    ["a file over 64 MiB", () => `{"openapi": "3.1.0"}${" ".repeat(64 << 20)}`, /64 MiB/],
    ["over 30,000 operations", () => description(manyPaths()), /30,?000/],
  ])("%s: a refusal", async (_, content, cause) => {
    const project = new Project({ "shop.yaml": content() });
    expect(await refused(project, "tool", "import", "shop.yaml")).toMatch(cause);
    expect(project.exists("firedrill.json")).toBe(false);
  });
});
