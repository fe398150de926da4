// What a mapping can say that inference does not.
import { beforeAll, beforeEach, expect, test } from "vitest";
import { send } from "../support/index.ts";
import {
  Api,
  boolean,
  crud,
  description,
  imported,
  inPath,
  integer,
  listOf,
  names,
  object,
  op,
  setIn,
  THING,
  text,
} from "./support.ts";

const FACTS = {
  nextPage: 3,
  previousPage: 1,
  nextOffset: 4,
  hasMore: true,
  isLast: false,
  total: 5,
  totalPages: 3,
  count: 2,
  page: 2,
  size: 2,
  offset: 2,
  lastIndex: 3,
  firstId: 3,
  lastId: 4,
};
const LINKS = ["url", "nextUrl", "previousUrl", "firstUrl", "uri", "nextUri", "previousUri", "firstUri", "nextPath"];
const ALL = [...Object.keys(FACTS), ...LINKS];
const schemaOf = (fact: string) => (LINKS.includes(fact) ? text : /^(has|is)/.test(fact) ? boolean : integer);
const PAGE = {
  query: { sheet: integer, take: integer },
  answer: object({
    found: listOf(THING),
    about: object(Object.fromEntries(ALL.map((fact) => [fact, schemaOf(fact)]))),
  }),
};
const SECRET = object({ key: text, value: text }, "key");

let api: Api;
beforeAll(async () => {
  const paths = {
    ...crud("/things", THING, { list: PAGE }),
    "/everything": { get: op("listAll", PAGE) },
    "/things.info": { get: op("thingInfo", { query: { id: integer }, answer: THING }) },
    "/things.remove": { post: op("removeThing", { body: object({ thing: integer }, "thing") }) },
    "/secrets/{key}": {
      parameters: inPath({ key: text }),
      get: op("getSecret", { answer: SECRET }),
      put: op("setSecret", { body: object({ value: text }), answer: SECRET }),
    },
  };
  const project = await imported(description(paths, {}, { servers: [{ url: "https://api.shop.example/v1" }] }));
  project.write("firedrill/tools/shop/app/index.html", "<!doctype html><title>Our shop</title>");
  setIn(project, {
    ui: { root: "app" },
    "resources.things.list": ["listThings", "listAll"],
    "resources.things.read": ["readThings", "thingInfo"],
    "resources.things.delete": ["deleteThings", "removeThing"],
    "resources.things.envelope": { list: "found" },
    "resources.things.paging": {
      page: "sheet",
      size: "take",
      defaultSize: 3,
      answer: Object.fromEntries(ALL.map((fact) => [`about.${fact}`, fact])),
      headers: { "X-Sheets": "totalPages" },
    },
  });
  api = await Api.open(project);
});
beforeEach(async () => {
  await api.reset();
  for (const name of "abcde") await api.ok("POST /things", { name });
});

test("a page tells each fact, in its fields and headers", async () => {
  const { json, headers } = await api.send("GET /v1/things?take=2&sheet=2");
  expect([names(json.found), json.about, headers["x-sheets"]]).toMatchObject(["cd", FACTS, "3"]);
  const pages = { url: "cd", nextUrl: "e", previousUrl: "ab", firstUrl: "ab" };
  for (const [link, expected] of Object.entries(pages)) {
    expect(names((await api.ok(`GET ${json.about[link]}`)).found), link).toBe(expected);
    expect(api.agent.url + json.about[link.replace(/l$/, "i")]).toBe(json.about[link]);
  }
  expect(`/v1${json.about.nextPath}`).toBe(json.about.nextUri);
});

test("a second list that is described as the first is paged as it is", async () => {
  expect(names((await api.ok("GET /everything?sheet=2")).found)).toBe("de");
});

test("where a path has no id, an argument named as the id or as the item has it", async () => {
  expect(await api.ok("GET /things.info?id=2")).toEqual({ id: 2, name: "b" });
  await api.ok("POST /things.remove", { thing: 2 });
  expect(names(Object.values(await api.rows("things")))).toBe("acde");
});

test("a PUT makes a missing item if it is the only way to make one", async () => {
  expect(await api.status("GET /secrets/door")).toBe(404);
  await api.ok("PUT /secrets/door", { value: "1234" });
  expect(await api.ok("GET /secrets/door")).toEqual({ key: "door", value: "1234" });
});

test("an imported Tool may have an app", async () => {
  expect((await send("GET", api.agent.app("shop").origin)).text).toContain("Our shop");
});
