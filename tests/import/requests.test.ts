import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { send } from "../support/index.ts";
import { Api, boolean, crud, description, integer, json, listOf, object, readOnly, THING, text } from "./support.ts";

const FORM = "application/x-www-form-urlencoded";
const JSON_PATCH = "application/json-patch+json";
const PLAN = object(
  {
    id: readOnly(integer),
    name: text,
    seats: integer,
    active: boolean,
    tags: listOf(text),
    limits: object({ users: integer }),
  },
  ...["id", "name"],
);
const UPLOAD = object({ name: text, pages: integer, file: { type: "string", format: "binary" } }, "file");
const OVERLAPPING = { oneOf: [object({ email: text }), object({ phone: text })] };

const SCHEMES = {
  token: { type: "http", scheme: "bearer" },
  header: { type: "apiKey", in: "header", name: "X-Shop-Key" },
  query: { type: "apiKey", in: "query", name: "key" },
  cookie: { type: "apiKey", in: "cookie", name: "session" },
  basic: { type: "http", scheme: "basic" },
  oauth: { type: "oauth2", flows: { clientCredentials: { tokenUrl: "/oauth/token", scopes: {} } } },
};
const secured = (path: string, ...schemes: string[]) =>
  crud(path, THING, { all: { security: schemes.map((scheme) => ({ [scheme]: [] })) } });

let api: Api;
beforeAll(async () => {
  const conditional = { headers: { "If-Match": text }, responses: { 412: json(object({ message: text })) } };
  const paths = {
    ...crud("/plans", PLAN, { all: { mediaType: FORM } }),
    ...crud("/scans", object({ id: integer, name: text, pages: integer }, "id"), {
      create: { body: UPLOAD, mediaType: "multipart/form-data" },
    }),
    ...crud("/contacts", object({ id: readOnly(integer), reach: OVERLAPPING }, "id")),
    ...crud("/drafts", PLAN, {
      update: { mediaType: JSON_PATCH, body: listOf(object({ op: text, path: text, value: {} }, "op", "path")) },
    }),
    ...crud("/documents", THING, {
      create: { answerHeaders: ["ETag"] },
      read: {
        headers: { "If-None-Match": text },
        answerHeaders: ["ETag"],
        responses: { 304: { description: "Same" } },
      },
      update: { ...conditional, answerHeaders: ["ETag"] },
      delete: conditional,
    }),
    ...crud("/versions", THING, {
      list: { parameters: [{ name: "Shop-Version", in: "header", required: true, schema: text }] },
    }),
    ...secured("/hats", "header"),
    ...secured("/quilts", "query"),
    ...secured("/cakes", "cookie"),
    ...secured("/bats", "basic"),
    ...secured("/oars", "oauth"),
    ...secured("/eggs", "header", "token"),
    ...secured("/nuts"),
  };
  api = await Api.of(description(paths, {}, { components: { securitySchemes: SCHEMES } }));
});
beforeEach(() => api.reset());

describe("bodies", () => {
  const form = { "content-type": FORM };

  test("a form's fields get their schema's types", async () => {
    const body = "name=007+%26+co&seats=3&active=true&tags=a&tags=b&limits[users]=5";
    const plan = { id: 1, name: "007 & co", seats: 3, active: true, tags: ["a", "b"], limits: { users: 5 } };
    expect(await api.ok("POST /plans", body, form)).toEqual(plan);
    expect(await api.ok("PATCH /plans/1", "name=42&tags[]=c", form)).toEqual({ ...plan, name: "42", tags: ["c"] });
  });

  test("a form is checked", async () => {
    const reply = await api.send("POST /plans", "name=a&seats=many", form);
    expect([reply.status, reply.text]).toEqual([400, expect.stringContaining("seats")]);
    expect(await api.status("POST /plans", "a", { "content-type": "text/plain" })).toBe(415);
  });

  test("multipart keeps the file in the row", async () => {
    const body = new FormData();
    body.set("name", "Deed");
    body.set("pages", "2");
    body.set("file", new Blob([Uint8Array.of(0, 255, 10)], { type: "image/png" }), "deed.png");
    const headers = { authorization: `Bearer ${api.agent.token}` };
    const reply = await fetch(`${api.agent.url}/scans`, { method: "POST", headers, body });
    expect(await reply.json()).toEqual({ id: 1, name: "Deed", pages: 2 });
    const file = { filename: "deed.png", contentType: "image/png", size: 3, base64: "AP8K" };
    expect((await api.rows("scans"))[1].file).toEqual(file);
  });

  test("a value may fit two branches of a oneOf, but not none", async () => {
    expect(await api.ok("POST /contacts", { reach: { email: "a" } })).toEqual({ id: 1, reach: { email: "a" } });
    expect(await api.status("POST /contacts", { reach: 5 })).toBe(400);
  });

  test("a JSON Patch is applied whole or not at all", async () => {
    const patch = (...steps: object[]) => api.send("PATCH /drafts/1", steps, { "content-type": JSON_PATCH });
    await api.ok("POST /drafts", { name: "a", seats: 1, tags: ["x"] });
    const patched = await patch({ op: "add", path: "/tags/-", value: "y" }, { op: "remove", path: "/seats" });
    expect(patched.json).toEqual({ id: 1, name: "a", tags: ["x", "y"] });
    const rename = { op: "replace", path: "/name", value: "b" };
    for (const bad of [
      { op: "test", path: "/name", value: "z" },
      { op: "add", path: "/seats", value: "many" },
    ]) {
      expect([400, 409, 422], JSON.stringify(bad)).toContain((await patch(rename, bad)).status);
    }
    await patch({ op: "replace", path: "/id", value: 9 });
    expect(await api.ok("GET /drafts")).toEqual([patched.json]);
  });
});

describe("headers", () => {
  test("an ETag follows the item, and guards reads and writes", async () => {
    const first = (await api.send("POST /documents", { name: "a" })).headers.etag!;
    expect(first).toMatch(/^".+"$/);
    const unchanged = await api.send("GET /documents/1", undefined, { "if-none-match": first });
    expect([unchanged.status, unchanged.text, unchanged.headers.etag]).toEqual([304, "", first]);

    const second = (await api.send("PATCH /documents/1", { name: "b" }, { "if-match": first })).headers.etag!;
    expect(await api.status("PATCH /documents/1", { name: "c" }, { "if-match": first })).toBe(412);
    expect(await api.status("DELETE /documents/1", undefined, { "if-match": first })).toBe(412);
    const changed = await api.send("GET /documents/1", undefined, { "if-none-match": first });
    expect([changed.json.name, changed.headers.etag]).toEqual(["b", second]);
    expect(await api.status("PATCH /documents/1", { name: "b" }, { "if-match": "*" })).toBe(200);
    expect(await api.status("DELETE /documents/1", undefined, { "if-match": second })).toBe(204);
  });

  test("a required one is checked", async () => {
    const reply = await api.send("GET /versions");
    expect([reply.status, reply.text]).toEqual([400, expect.stringMatching(/Shop-Version/i)]);
    expect(await api.ok("GET /versions", undefined, { "shop-version": "2026-01" })).toEqual([]);
  });
});

describe("the token goes where the security scheme says", () => {
  const basic = (pair: string) => ({ authorization: `Basic ${btoa(pair)}` });
  const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
  const header = (token: string) => ({ "x-shop-key": token });

  test.each<[string, string, (token: string) => Record<string, string>]>([
    ["a bearer token", "/plans", bearer],
    ["a header", "/hats", header],
    ["the query", "/quilts?key=TOKEN", () => ({})],
    ["a cookie", "/cakes", (token) => ({ cookie: `theme=dark; session=${token}` })],
    ["Basic's user name", "/bats", (token) => basic(`${token}:`)],
    ["Basic's password", "/bats", (token) => basic(`ada:${token}`)],
    ["OAuth", "/oars", bearer],
    ["the first of two", "/eggs", header],
    ["the second of two", "/eggs", bearer],
  ])("%s", async (_, path, headersOf) => {
    const get = (token: string) =>
      send("GET", api.agent.url + path.replace("TOKEN", token), { headers: headersOf(token) });
    expect(await get(api.agent.token)).toMatchObject({ status: 200, json: [] });
    expect((await get("wrong")).status).toBe(401);
    expect(JSON.stringify(await api.world.activity())).not.toContain(api.agent.token);
  });

  test("and nowhere else", async () => {
    expect(await api.status("GET /hats")).toBe(401);
  });

  test("an operation that needs none takes none", async () => {
    expect((await send("GET", `${api.agent.url}/nuts`)).status).toBe(200);
  });
});
