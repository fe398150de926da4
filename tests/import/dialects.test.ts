import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { Project, send } from "../support/index.ts";
import {
  Api,
  crud,
  description,
  importInto,
  inPath,
  integer,
  MAPPING,
  object,
  op,
  readOnly,
  ref,
  succeed,
  THING,
  text,
} from "./support.ts";

const SWAGGER = `
swagger: 2.0
info: { title: Shop, version: 1.0 }
host: api.shop.example
basePath: /v2
consumes: [application/json]
securityDefinitions: { key: { type: apiKey, in: header, name: X-Key } }
security: [{ key: [] }]
parameters:
  id: { name: id, in: path, required: true, type: integer }
paths:
  /things:
    get:
      parameters: [{ name: name, in: query, type: array, items: { type: string }, collectionFormat: pipes }]
      responses: { 200: { description: All, schema: { type: array, items: { $ref: "#/definitions/Thing" } } } }
    post:
      parameters: [{ name: body, in: body, schema: { $ref: "#/definitions/Thing" } }]
      responses: { 201: { description: Made, schema: { $ref: "#/definitions/Thing" } } }
  /things/{id}:
    parameters: [{ $ref: "#/parameters/id" }]
    get:
      responses: { 200: { description: One, schema: { $ref: "#/definitions/Thing" } } }
    patch:
      consumes: [application/x-www-form-urlencoded]
      parameters: [{ name: size, in: formData, type: integer }]
      responses: { 200: { description: One, schema: { $ref: "#/definitions/Thing" } } }
definitions:
  Thing:
    required: [name]
    properties:
      id: { type: integer, readOnly: true }
      name: { type: string }
      size: { type: integer, x-nullable: true }
`;

const things = (item: object = THING) => description(crud("/things", ref("Thing")), { Thing: item });

async function expectToKeepThings(project: Project): Promise<Api> {
  const api = await Api.open(project);
  expect(await api.ok("POST /things", { name: "a" })).toMatchObject({ id: 1, name: "a" });
  expect(await api.ok("GET /things/1")).toMatchObject({ id: 1, name: "a" });
  return api;
}

describe("dialects", () => {
  test("Swagger 2.0, with body and form parameters", async () => {
    const project = new Project({ "shop.yml": SWAGGER });
    const report = await succeed(project, "tool", "import", "shop.yml");
    expect(report).toMatchObject({ operations: 4, stateful: 4, hosts: ["api.shop.example"], basePath: "/v2" });
    const { agent } = await Api.open(project);
    const call = async (method: string, path: string, body?: unknown, headers = {}) =>
      (await send(method, `${agent.url}/v2${path}`, { body, headers: { "x-key": agent.token, ...headers } })).json;

    for (const name of "abc") await call("POST", "/things", { name, size: null });
    await call("PATCH", "/things/1", "size=5", { "content-type": "application/x-www-form-urlencoded" });
    expect(await call("GET", "/things?name=a|c")).toEqual([
      { id: 1, name: "a", size: 5 },
      { id: 3, name: "c", size: null },
    ]);
  });

  test.each([
    ["3.0.3", { type: "integer", nullable: true, minimum: 0, exclusiveMinimum: true }],
    ["3.1.0", { type: ["integer", "null"], exclusiveMinimum: 0 }],
  ])("OpenAPI %s, with its own null and exclusive bound", async (openapi, size) => {
    const project = new Project();
    await importInto(project, { ...things({ allOf: [THING, object({ size })] }), openapi });
    const api = await expectToKeepThings(project);
    const statuses = [];
    for (const size of [null, 1, 0]) statuses.push(await api.status("POST /things", { name: "a", size }));
    expect(statuses).toEqual([201, 201, 400]);
  });

  test("JSON and YAML, with a byte order mark and CRLF, give the same files", async () => {
    const saved = { "shop.json": JSON.stringify(things(), null, "\t"), "shop.yaml": stringify(things()) };
    const written = new Set();
    for (const [name, clean] of Object.entries(saved)) {
      for (const content of [clean, `\ufeff${clean.replaceAll("\n", "\r\n")}`]) {
        const project = new Project({ [name]: content });
        await succeed(project, "tool", "import", name);
        written.add(project.read(MAPPING) + project.read("firedrill/tools/shop/openapi.json"));
      }
    }
    expect(written.size).toBe(1);
  });

  test("several files, each $ref from its own, which the Tool then does without", async () => {
    const paths = crud("/things", { $ref: "../schemas/all%20types.yaml#/Thing" });
    const source = new Project({
      "shop.json": description({ "/things": { $ref: "paths/all.json" }, "/things/{id}": { $ref: "./paths/one.json" } }),
      "paths/all.json": paths["/things"],
      "paths/one.json": paths["/things/{id}"],
      "schemas/all types.yaml": stringify({
        Thing: object({ id: { $ref: "#/Id" }, name: { $ref: "name.json" } }, "id", "name"),
        Id: readOnly(integer),
      }),
      "schemas/name.json": { type: "string", maxLength: 3 },
    });
    const project = new Project();
    const report = await succeed(project, "tool", "import", source.path("shop.json"));
    expect(report).toMatchObject({ stateful: 6, warnings: [] });
    source.write("schemas/name.json", "gone");
    expect(await (await expectToKeepThings(project)).status("POST /things", { name: "long" })).toBe(400);
  });

  test("servers give hosts, with any value of a variable, and never this machine", async () => {
    const servers = [
      {
        url: "https://{tenant}.shop.example/{version}/",
        variables: { tenant: { default: "eu" }, version: { default: "v3" } },
      },
      { url: "https://sandbox.shop.example:8443/v3" },
      { url: "http://localhost:3000/v3" },
    ];
    const { hosts, basePath } = await importInto(new Project(), { ...things(), servers });
    expect([hosts.sort(), basePath]).toEqual([["*.shop.example", "eu.shop.example", "sandbox.shop.example"], "/v3"]);
  });
});

test.each([
  ["https://{region}.cloud.example", ["eu.cloud.example"]],
  ["https://{tenant}.co.uk", ["eu.co.uk"]],
])("%s stands in for no one else's host", async (url, hosts) => {
  const servers = [{ url, variables: { region: { default: "eu" }, tenant: { default: "eu" } } }];
  expect(await importInto(new Project(), { ...things(), servers }, "--dry-run")).toMatchObject({ hosts });
});

describe("everyday mistakes", () => {
  const withField = (schema: unknown) => things(object({ ...THING.properties, extra: schema }, "id", "name"));
  const changed = (change: (one: any, all: any, whole: any) => unknown) => {
    const whole = structuredClone(things());
    change(whole.paths["/things/{id}"], whole.paths["/things"], whole);
    return whole;
  };

  test.each([
    [
      "types that JSON Schema lacks",
      withField(object({ a: { type: "int" }, b: { type: "String" }, c: { type: "file" } })),
    ],
    ["a pattern that JavaScript refuses", withField({ type: "string", pattern: "(?i)\\A[[:alpha:]]++(" })],
    ["a default of the wrong type", withField({ type: "integer", default: "none", example: "five" })],
    ["a bound in quotes", withField({ type: "integer", minimum: "1" })],
    ["an empty enum, and a list with no items", withField(object({ a: { enum: [] }, b: { type: "array" } }))],
    ["a property that is null", withField(null)],
    ["a field that is required twice", things({ ...THING, required: ["id", "name", "name"] })],
    ["a path parameter that is not declared", changed((one) => delete one.parameters)],
    [
      "one that is declared under another name",
      changed((one) => Object.assign(one.parameters[0], { name: "thingId" })),
    ],
    ["one that is declared twice", changed((one) => one.get.parameters.push(...one.parameters, ...one.parameters))],
    ["a repeated operationId", changed((one, all) => Object.assign(one.get, { operationId: all.get.operationId }))],
    ["an operationId that is a sentence", changed((one) => Object.assign(one.get, { operationId: "Get a thing (β)" }))],
    ["an operation with no responses", changed((one) => delete one.delete.responses)],
    ["a scheme that is not defined", changed((_, __, whole) => delete whole.components.securitySchemes)],
    ["no info", changed((_, __, whole) => delete whole.info)],
    [
      "a server that is a placeholder",
      changed((_, __, whole) => Object.assign(whole, { servers: [{ url: "<your host>" }] })),
    ],
  ])("%s", async (_, api) => {
    const project = new Project();
    expect(await importInto(project, api)).toMatchObject({ operations: 6, stateful: 6 });
    await expectToKeepThings(project);
  });

  test("`required: true` on a property is taken as meant", async () => {
    const api = await Api.of(withField({ type: "string", required: true }));
    expect(await api.status("POST /things", { name: "a" })).toBe(400);
    expect(await api.status("POST /things", { name: "a", extra: "b" })).toBe(201);
  });

  test("a repeated key in YAML", async () => {
    const yaml = stringify(things()).replace("  title: Shop\n", "  title: Shop\n  title: Shop\n");
    expect(await succeed(new Project({ "shop.yaml": yaml }), "tool", "import", "shop.yaml")).toMatchObject({
      stateful: 6,
    });
  });

  test("two paths that differ only in a parameter's name", async () => {
    const api = things();
    delete api.paths["/things/{id}"].delete;
    api.paths["/things/{thingId}/"] = { parameters: inPath({ thingId: integer }), delete: op("removeThing") };
    const project = new Project();
    await importInto(project, api);
    const served = await expectToKeepThings(project);
    await served.ok("DELETE /things/1");
    expect(await served.rows("things")).toEqual({});
  });

  test("an example that misses its schema is not answered", async () => {
    const code = readOnly({ ...text, minLength: 4, example: 12 });
    const api = await Api.of(things(object({ ...THING.properties, code }, "id", "code")));
    expect((await api.ok("POST /things", { name: "a" })).code).toMatch(/^.{4,}$/);
  });
});
