import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import {
  Api,
  boolean,
  crud,
  description,
  inPath,
  integer,
  json,
  listOf,
  names,
  object,
  op,
  readOnly,
  THING,
  text,
} from "./support.ts";

const withId = (id: object) => object({ id: readOnly(id), name: text }, "id", "name");
const UUID = { type: "string", format: "uuid" };
const PREFIXED = { type: "string", pattern: "^cus_[a-zA-Z0-9]{14}$", example: "cus_NffrFeUfNV2Hib" };
const LABEL = object({ slug: text, colour: text }, "slug");
const PREFERENCES = object({ theme: { type: "string", default: "light" }, digest: { type: "boolean", default: true } });
const wrapped = (name: string) => object({ [name]: THING }, name);
const CART = object({ id: readOnly(integer), name: text, lines: listOf(THING) }, "id", "name");

const PATHS = {
  ...crud("/serials", THING),
  ...crud("/devices", withId(UUID), { id: UUID }),
  ...crud("/customers", withId(PREFIXED), { id: PREFIXED }),
  "/labels": { post: op("createLabel", { body: LABEL, answer: LABEL, status: 201 }) },
  "/labels/{slug}": { parameters: inPath({ slug: text }), get: op("getLabel", { answer: LABEL }) },
  "/flags/{slug}": {
    parameters: inPath({ slug: text }),
    get: op("getFlag", { answer: LABEL }),
    put: op("putFlag", { body: object({ colour: text }), answer: LABEL, responses: { 201: json(LABEL) } }),
  },
  "/calls.json": { post: op("createCall", { body: THING, answer: THING, status: 201 }) },
  "/calls/{id}.json": { parameters: inPath({ id: integer }), get: op("getCall", { answer: THING }) },
  ...crud("/tickets", THING, {
    list: { answer: object({ tickets: listOf(THING) }, "tickets") },
    create: { body: wrapped("ticket"), answer: wrapped("ticket") },
    read: { answer: wrapped("ticket") },
    update: { body: wrapped("ticket"), answer: wrapped("ticket") },
    replace: { body: wrapped("ticket"), answer: wrapped("ticket") },
    delete: { answer: object({ id: integer, deleted: boolean }, "id", "deleted") },
  }),
  ...crud("/projects", THING),
  ...crud("/projects/{project_id}/notes", THING, { above: { project_id: integer } }),
  ...crud("/projects/{project_id}/notes/{note_id}/replies", THING, {
    above: { project_id: integer, note_id: integer },
  }),
  "/projects/{project_id}/settings": {
    parameters: inPath({ project_id: integer }),
    get: op("getSettings", { answer: PREFERENCES }),
    patch: op("updateSettings", { body: PREFERENCES, answer: PREFERENCES }),
  },
  "/preferences": {
    get: op("getPreferences", { answer: PREFERENCES }),
    put: op("putPreferences", { body: PREFERENCES, answer: PREFERENCES }),
  },
  "/accounts/{id}": { parameters: inPath({ id: integer }), get: op("getAccount", { answer: THING }) },
  ...crud("/accounts/{account_id}/invoices", THING, { above: { account_id: integer } }),
  ...crud("/payments", object({ id: readOnly(integer), customer_id: text }, "id")),
  ...crud("/carts", CART),
  ...crud("/carts/{cart_id}/lines", THING, { above: { cart_id: integer } }),
  ...crud("/pets", THING, { create: { body: object({ called: text }, "called") } }),
};

let api: Api;
beforeAll(async () => {
  api = await Api.of(description(PATHS), {
    "resources.pets.create": "createPets",
    "resources.pets.fields": { called: "name" },
  });
});
beforeEach(() => api.reset());

const add = (path: string, name = "a") => api.ok(`POST ${path}`, { name });

describe("ids", () => {
  test("integers count up, and are not used again", async () => {
    expect([(await add("/serials")).id, (await add("/serials")).id]).toEqual([1, 2]);
    await api.ok("DELETE /serials/2");
    expect((await add("/serials")).id).toBe(3);
  });

  test.each([
    ["/devices", /^[\da-f]{8}-[\da-f]{4}-[1-8][\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/],
    ["/customers", new RegExp(PREFIXED.pattern)],
  ])("those of %s have their form, and the list is oldest first", async (path, form) => {
    for (const name of "abcdefghijkl") expect((await add(path, name)).id).toMatch(form);
    expect(names(await api.ok(`GET ${path}`))).toBe("abcdefghijkl");
  });

  test.each(["/serials/abc", "/serials/1.5", "/devices/abc", "/customers/abc"])("%s is a 404", async (path) => {
    expect(await api.status(`GET ${path}`)).toBe(404);
  });

  test("the client chooses a natural one, once", async () => {
    const label = { slug: "good first/é", colour: "green" };
    expect(await api.ok("POST /labels", label)).toEqual(label);
    expect(await api.status("POST /labels", { ...label, colour: "red" })).toBe(409);
    expect(await api.ok(`GET /labels/${encodeURIComponent(label.slug)}`)).toEqual(label);
  });

  test("a PUT that can answer 201 makes the item", async () => {
    expect(await api.send("PUT /flags/beta", { colour: "red" })).toMatchObject({ status: 201, json: { slug: "beta" } });
    expect(await api.status("PUT /flags/beta", { colour: "blue" })).toBe(200);
    expect(await api.ok("GET /flags/beta")).toEqual({ slug: "beta", colour: "blue" });
  });

  test("one may have text after it in a path", async () => {
    await add("/calls.json");
    expect(await api.ok("GET /calls/1.json")).toEqual({ id: 1, name: "a" });
  });

  test("one in a body is not looked up", async () => {
    expect(await api.ok("POST /payments", { customer_id: "nobody" })).toEqual({ id: 1, customer_id: "nobody" });
  });
});

test("envelopes are in requests and answers, and not in rows", async () => {
  expect(await api.ok("POST /tickets", { ticket: { name: "a" } })).toEqual({ ticket: { id: 1, name: "a" } });
  const ticket = { id: 1, name: "b" };
  expect(await api.ok("PATCH /tickets/1", { ticket: { name: "b" } })).toEqual({ ticket });
  expect(await api.ok("GET /tickets/1")).toEqual({ ticket });
  expect(await api.ok("GET /tickets")).toEqual({ tickets: [ticket] });
  expect(await api.rows("tickets")).toEqual({ 1: ticket });
  expect(await api.status("POST /tickets", { name: "bare" })).toBe(400);
  expect(await api.ok("DELETE /tickets/1")).toEqual({ id: 1, deleted: true });
});

test("the mapping adds a create that inference doubts, with `fields` for its other spelling", async () => {
  expect(await api.ok("POST /pets", { called: "Rex" })).toEqual({ id: 1, name: "Rex" });
});

describe("nested resources", () => {
  beforeEach(async () => {
    await add("/projects");
    await add("/projects");
  });

  test("are found only under their own parent", async () => {
    const note = await add("/projects/1/notes", "a");
    await add("/projects/2/notes", "b");
    expect(await api.ok("GET /projects/1/notes")).toEqual([{ id: note.id, name: "a" }]);
    for (const method of ["GET", "DELETE"])
      expect(await api.status(`${method} /projects/2/notes/${note.id}`)).toBe(404);
    expect(await api.status(`POST /projects/2/notes/${note.id}/replies`, { name: "x" })).toBe(404);
    expect(Object.values(await api.rows("notes")).map((row) => row.project_id)).toEqual([1, 2]);
  });

  test("are a 404 below a missing parent", async () => {
    expect(await api.status("GET /projects/3/notes")).toBe(404);
    expect(await api.status("POST /projects/3/notes", { name: "a" })).toBe(404);
    expect(await api.status("GET /projects/3/settings")).toBe(404);
  });

  test("are deleted with their parent, at any depth", async () => {
    for (const [project, name] of ["a", "b"].entries()) {
      const { id } = await add(`/projects/${project + 1}/notes`, name);
      await add(`/projects/${project + 1}/notes/${id}/replies`, name);
    }
    await api.ok("PATCH /projects/1/settings", { theme: "dark" });
    await api.ok("DELETE /projects/1");
    for (const namespace of ["notes", "replies"]) expect(names(Object.values(await api.rows(namespace)))).toBe("b");
    expect(await api.rows("settings")).toEqual({});
  });

  test("take any parent that the API cannot create, until the world has one", async () => {
    await add("/accounts/77/invoices");
    expect(await api.ok("GET /accounts/78/invoices")).toEqual([]);
    const account = { packageId: "shop", namespace: "accounts", rowId: "77", value: { id: 77, name: "Ours" } };
    await api.world.request("state.put", account);
    expect(await api.ok("GET /accounts/77/invoices")).toHaveLength(1);
    expect(await api.status("GET /accounts/78/invoices")).toBe(404);
  });

  test("stay in step with the parent's field that shows them", async () => {
    const cart = await api.ok("POST /carts", { name: "mine", lines: [{ name: "a" }] });
    expect(await api.ok("GET /carts/1/lines")).toEqual(cart.lines);
    const { id } = await add("/carts/1/lines", "b");
    await api.ok(`PATCH /carts/1/lines/${id}`, { name: "c" });
    expect(names((await api.ok("GET /carts/1")).lines)).toBe("ac");
    await api.ok(`DELETE /carts/1/lines/${cart.lines[0].id}`);
    expect((await api.ok("GET /carts"))[0].lines).toEqual([{ id, name: "c" }]);
    await api.ok("PATCH /carts/1", { lines: [{ name: "z" }] });
    expect(names(await api.ok("GET /carts/1/lines"))).toBe("z");
  });

  test("a singleton is one for each parent", async () => {
    await api.ok("PATCH /projects/1/settings", { theme: "dark" });
    await api.ok("PATCH /projects/1/settings", { digest: false });
    expect(await api.ok("GET /projects/1/settings")).toEqual({ theme: "dark", digest: false });
    expect(await api.ok("GET /projects/2/settings")).toEqual({ theme: "light", digest: true });
  });
});

test("a singleton has its defaults until it is written", async () => {
  expect(await api.ok("GET /preferences")).toEqual({ theme: "light", digest: true });
  await api.ok("PUT /preferences", { theme: "dark" });
  expect(await api.ok("GET /preferences")).toEqual({ theme: "dark", digest: true });
});
