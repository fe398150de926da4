// The ways in which common server frameworks describe an API.
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import {
  Api,
  boolean,
  crud,
  description,
  inPath,
  integer,
  listOf,
  names,
  object,
  op,
  readOnly,
  ref,
  THING,
  text,
} from "./support.ts";

const DECIMAL = { type: "string", format: "decimal" };
const STATUS = { type: "string", enum: ["cancelled", "paid", "pending"] };
const LINE = object({ id: readOnly(integer), sku: text, count: { type: "integer", default: 1 } }, "id", "sku");
const SCHEMAS = {
  Author: THING,
  Review: object(
    { id: readOnly(integer), name: text, author: readOnly(ref("Author")), author_id: { ...integer, writeOnly: true } },
    "id",
    "author",
  ),
  Team: object({ ...THING.properties, heroes: readOnly(listOf(ref("Hero"))) }, "id", "name"),
  Hero: object({ ...THING.properties, team_id: integer }, "id", "name"),
  Book: object({ ...THING.properties, price: DECIMAL, shelf: text, in_print: boolean }, "id", "name"),
  Order: object({ id: readOnly(integer), status: readOnly(STATUS), lines: listOf(LINE) }, "id", "status"),
  Label: object({ slug: text, name: text }, "slug"),
};
const PATHS = {
  ...crud("/authors", ref("Author")),
  ...crud("/reviews", ref("Review"), { list: { query: { author: integer } } }),
  ...crud("/links", object({ ...THING.properties, url: readOnly({ ...text, format: "uri" }) }, "id", "url")),
  ...crud("/teams", ref("Team")),
  ...crud("/heroes", ref("Hero")),
  ...crud("/books", ref("Book"), {
    list: { query: { price: DECIMAL, price__gte: DECIMAL, ordering: text, shelf: text } },
    update: { query: { updateMask: text }, body: object({ name: { type: ["string", "null"] }, shelf: text }) },
  }),
  ...crud("/orders", ref("Order"), { list: { query: { status: { ...listOf(STATUS), default: [] } } } }),
  ...crud("/forms", object({ id: readOnly(integer), agreed: boolean }, "id"), {
    all: { mediaType: "application/x-www-form-urlencoded" },
  }),
  "/labels": {
    get: op("listLabels", { answer: listOf(ref("Label")) }),
    post: op("createLabel", { body: ref("Label"), answer: ref("Label") }),
  },
  "/labels/{slug}": { parameters: inPath({ slug: text }), get: op("getLabel", { answer: ref("Label") }) },
};

let api: Api;
beforeAll(async () => {
  api = await Api.of(description(PATHS, SCHEMAS), { "resources.books.defaults": { shelf: "new", in_print: true } });
});
beforeEach(() => api.reset());

describe("a field that shows another resource is looked up when it is read", () => {
  test("one item, by the id that was written", async () => {
    for (const name of ["Austen", "Eliot"]) await api.ok("POST /authors", { name });
    const review = await api.ok("POST /reviews", { name: "a", author_id: 2 });
    expect(review).toEqual({ id: 1, name: "a", author: { id: 2, name: "Eliot" } });
    await api.ok("PATCH /authors/2", { name: "Evans" });
    expect((await api.ok("GET /reviews/1")).author.name).toBe("Evans");
    await api.ok("PATCH /reviews/1", { author_id: 1 });
    expect(await api.ok("GET /reviews?author=1")).toMatchObject([{ author: { id: 1, name: "Austen" } }]);
    expect(await api.ok("GET /reviews?author=2")).toEqual([]);
  });

  test("the items that point at it", async () => {
    for (const name of "xy") await api.ok("POST /teams", { name });
    for (const [name, team_id] of Object.entries({ a: 1, b: 2, c: 1 })) await api.ok("POST /heroes", { name, team_id });
    expect(names((await api.ok("GET /teams/1")).heroes)).toBe("ac");
    await api.ok("DELETE /heroes/1");
    await api.ok("PATCH /heroes/3", { name: "c", team_id: 2 });
    expect((await api.ok("GET /teams")).map((team: any) => names(team.heroes))).toEqual(["", "bc"]);
  });
});

test("decimals in text are filtered and sorted as numbers", async () => {
  for (const [name, price] of Object.entries({ a: "9.50", b: "100.00", c: "20.00" }))
    await api.ok("POST /books", { name, price });
  expect(names(await api.ok("GET /books?price__gte=20"))).toBe("bc");
  expect(names(await api.ok("GET /books?price=9.5"))).toBe("a");
  expect(names(await api.ok("GET /books?ordering=price"))).toBe("acb");
});

test("the mapping's `defaults` fill what a request leaves out", async () => {
  await api.ok("POST /books", { name: "a", shelf: "old", in_print: false });
  await api.ok("POST /books", { name: "b" });
  expect(await api.ok("GET /books?shelf=new")).toEqual([{ id: 2, name: "b", shelf: "new", in_print: true }]);
  expect(await api.ok("GET /books/1")).toMatchObject({ shelf: "old", in_print: false });
});

test("an update changes only what its mask names, and no field to a null that it cannot hold", async () => {
  await api.ok("POST /books", { name: "a" });
  expect(await api.ok("PATCH /books/1?updateMask=name", { name: "b", shelf: "x" })).toMatchObject({
    name: "b",
    shelf: "new",
  });
  expect(await api.status("PATCH /books/1?updateMask=nmae", { name: "c" })).toBe(400);
  expect(await api.ok("PATCH /books/1", { name: null, shelf: "y" })).toMatchObject({ name: "b", shelf: "y" });
});

test("a new item starts in a starting state, and the items inside it get ids and defaults", async () => {
  const order = await api.ok("POST /orders", { lines: [{ sku: "a" }, { sku: "b", count: 2 }] });
  expect(order).toMatchObject({ status: "pending", lines: [{ count: 1 }, { count: 2 }] });
  expect(order.lines[0].id).not.toBe(order.lines[1].id);
});

test("an empty list filters nothing, whether it is the default or is sent", async () => {
  const order = await api.ok("POST /orders", {});
  expect(await api.ok("GET /orders")).toEqual([order]);
  expect(await api.agent.value("shop.list-orders", { status: [] })).toEqual([order]);
});

test("items with ids of the client's choice are listed as they were made", async () => {
  for (const slug of ["m", "z", "a"]) await api.ok("POST /labels", { slug, name: slug });
  expect(names(await api.ok("GET /labels"))).toBe("mza");
});

test("of a form's repeated field, the last counts", async () => {
  const form = { "content-type": "application/x-www-form-urlencoded" };
  expect(await api.ok("POST /forms", "agreed=0&agreed=1", form)).toEqual({ id: 1, agreed: true });
});

test("an item's link to itself leads back the way that the request came", async () => {
  const item = await api.ok("POST /links", { name: "a" });
  expect(item.url).toBe(`${api.agent.url}/links/1`);
  expect(await api.ok(`GET ${item.url}`)).toEqual(item);
  expect(await api.ok("GET /links")).toEqual([item]);
});
