// `state.query` as a Tool's author meets it.
import { beforeAll, describe, expect, test } from "vitest";
import { openWorld, type World } from "../support/index.ts";
import { gist, projectOf, row, type ToolSpec } from "./tools.ts";

const BOOKS = {
  a: { title: "Emma", year: 1815, shelf: "Novels", tags: ["old", "funny"] },
  b: { title: "The Time Machine", year: 1895, shelf: "novels", tags: ["old"] },
  c: { title: "A Brief History of Time", year: 1988, shelf: "science", tags: [] },
  d: { title: "Persuasion", year: 1815 },
};
const INDEXED = { indexes: [["year"], ["lower(shelf)", "year"], ["tags[]", "year"]] };

function library(declared: object, manifest: object = {}): ToolSpec {
  const namespace = { namespace: "rows", schema: { type: "object" }, search: ["title"], ...declared };
  return {
    id: "books",
    operations: {
      find: (query, { state }) => state.query("rows", query),
      replace: (_, { state }) => {
        state.delete("rows", "a");
        state.put("rows", "e", { title: "Mansfield Park", year: 1814 });
        return state.query("rows", { where: { year: { lt: 1850 } }, orderBy: "year" });
      },
      "from-year": ({ year }, { state }) => state.query("rows", { where: { year: { gte: Number(year) } } }),
      guarded: ({ after }, { state }) => {
        try {
          return state.query("rows", { after });
        } catch (error: any) {
          return error.code;
        }
      },
    },
    manifest: { state: [namespace], ...manifest },
  };
}

const state = Object.entries(BOOKS).map(([id, book]) => row("books", id, book));
const open = (declared: object) => openWorld(projectOf([library(declared)], { state }).root);
const call = (world: World, name: string, input: object = {}) =>
  world.call(`books.${name}`, input, { actorId: "agent" });
const ids = ({ value }: any) => value.rows.map(({ rowId }: any) => rowId).join("");

describe.each([
  ["with indexes", INDEXED],
  ["without", {}],
])("%s", (_, declared) => {
  let world: World;
  beforeAll(async () => {
    world = await open(declared);
  });

  test.each([
    [{}, "abcd"],
    [{ where: { year: 1815 } }, "ad"],
    [{ where: { shelf: null } }, "d"],
    [{ where: { "lower(shelf)": "novels" }, orderBy: "year", reverse: true }, "ba"],
    [{ where: { year: { gt: 1815, lte: 1988 } } }, "bc"],
    [{ where: { year: { gte: "1815" } } }, ""],
    [{ where: { shelf: { in: ["science", null] } } }, "cd"],
    [{ where: { "tags[]": { all: ["old"], notIn: ["funny"] } } }, "b"],
    [{ search: "TIME" }, "bc"],
    [{ search: "tim" }, ""],
    [{ search: ["time", { prefix: "mach" }] }, "b"],
    [{ orderBy: "year", afterRowId: "d" }, "bc"],
    [{ orderBy: "year", offset: 1, limit: 2 }, "db"],
  ])("%j finds the rows '%s'", async (query, expected) => {
    expect(ids(await call(world, "find", query))).toBe(expected);
  });

  test("a cursor leads to the next page, and the count is of all pages", async () => {
    const query = { orderBy: "year", limit: 3, count: true };
    const first = await call(world, "find", query);
    expect([ids(first), first.value.count]).toEqual(["adb", 4]);
    const second = await call(world, "find", { ...query, after: first.value.next });
    expect(second.value).toEqual({ rows: [{ rowId: "c", value: BOOKS.c }], next: null, count: 4 });
  });

  test("a query sees its own call's writes, and a reset takes them back", async () => {
    expect(ids(await call(world, "replace"))).toBe("ed");
    await world.request("world.reset");
    expect(ids(await call(world, "find", { where: { year: { lt: 1850 } }, orderBy: "year" }))).toBe("ad");
  });
});

describe("a mistake", () => {
  let world: World;
  beforeAll(async () => {
    world = await open(INDEXED);
  });

  test.each([
    [{ order: "year" }, "order"],
    [{ where: { year: { above: 1 } } }, "above"],
    [{ where: { "tags[0]": "old" } }, "tags[0]"],
    [{ where: { year: { in: 1815 } } }, "in"],
    [{ orderBy: "tags[]" }, "tags[]"],
    [{ orderBy: "year", afterRowId: "gone" }, "gone"],
    [{ limit: 10_001 }, "limit"],
    [{ after: "not a cursor" }, "after"],
    [{ orderBy: "-year" }, "reverse"],
    [{ orderBy: "year DESC" }, "reverse"],
    [{ distinct: "year" }, "count"],
  ])("in %j fails the call, and is named", async (query, named) => {
    const { error } = await call(world, "find", query);
    expect(error).toMatchObject({ code: "world.INVALID_STATE_QUERY", message: expect.stringContaining(named) });
  });

  test("in a caller's cursor can be caught", async () => {
    expect(gist(await call(world, "guarded", { after: "%%%" }))).toBe("world.INVALID_STATE_QUERY");
  });

  test("is a cursor of another order", async () => {
    const { next } = (await call(world, "find", { orderBy: "year", limit: 1 })).value;
    expect((await call(world, "find", { orderBy: "year", after: next })).status).toBe("ok");
    expect(gist(await call(world, "guarded", { after: next }))).toBe("world.INVALID_STATE_QUERY");
  });

  test("that is no JSON has the same code", async () => {
    expect((await call(world, "from-year", { year: "soon" })).error.code).toBe("world.INVALID_STATE_QUERY");
  });

  test("in an index is found by the compiler", async () => {
    const { code, stdout, stderr } = await projectOf([library({ indexes: [["upper(shelf)"]] })]).run(["validate"]);
    expect(code).not.toBe(0);
    expect(stdout + stderr).toContain("upper(shelf)");
  });

  test("in the promise to keep no module state is found by the compiler", async () => {
    const project = projectOf([library({}, { keepsModuleState: false })]);
    expect((await project.run(["validate"])).code).toBe(0);
    project.edit("firedrill/books/behavior.mjs", "export default", "let calls = 0;\nexport default");
    const { code, stdout, stderr } = await project.run(["validate"]);
    expect(code).not.toBe(0);
    expect(stdout + stderr).toContain("keepsModuleState");
  });
});
