import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import {
  Api,
  boolean,
  crud,
  description,
  HOUR_US,
  integer,
  listOf,
  names,
  object,
  readOnly,
  THING,
  text,
  time,
} from "./support.ts";

const nullable = (type: string) => ({ type: [type, "null"] });
const things = listOf(THING);
const paged = (path: string, query: Record<string, object>, answer: object, answerHeaders?: string[]) =>
  crud(path, THING, { list: { query, answer, answerHeaders } });

const TASK = object(
  {
    id: readOnly(integer),
    name: text,
    status: { type: "string", enum: ["open", "done", "dropped"] },
    points: integer,
    urgent: boolean,
    tags: listOf(text),
    owner: object({ id: integer }),
    created_at: readOnly(time),
  },
  ...["id", "name", "created_at"],
);
const TASK_QUERY = {
  status: listOf({ type: "string", enum: ["open", "done", "dropped"] }),
  name: text,
  urgent: boolean,
  owner_id: integer,
  tag: text,
  min_points: integer,
  created_after: time,
  sort: text,
  order: { type: "string", enum: ["asc", "desc"] },
  ...Object.fromEntries(["unlike", "having", "locale"].map((name) => [name, text])),
  ...Object.fromEntries(["over", "under", "upto"].map((name) => [name, integer])),
};

let api: Api;
beforeAll(async () => {
  const paths = {
    ...paged("/cursors", { limit: integer, cursor: text }, object({ data: things, next_cursor: nullable("string") })),
    ...paged("/tokens", { pageSize: integer, pageToken: text }, object({ tokens: things, nextPageToken: text })),
    ...paged(
      "/anchors",
      { limit: integer, starting_after: integer, ending_before: integer },
      object({ data: things, has_more: boolean }, "data", "has_more"),
    ),
    ...paged(
      "/sheets",
      { page: integer, per_page: { type: "integer", default: 2, maximum: 50 } },
      object({ items: things, meta: object({ page: integer, total: integer, total_pages: integer }) }),
    ),
    ...paged("/zeros", { page: { type: "integer", minimum: 0, default: 0 }, size: integer }, things),
    ...paged(
      "/offsets",
      { limit: integer, offset: integer },
      object({ count: integer, next: nullable("string"), previous: nullable("string"), results: things }),
    ),
    ...paged("/chains", { page: integer, per_page: integer, name: text }, things, ["Link", "X-Total-Count"]),
    ...crud("/tasks", TASK, {
      list: { query: TASK_QUERY, parameters: [{ name: "ids", in: "query", explode: false, schema: listOf(integer) }] },
    }),
    ...crud("/posts", THING),
  };
  api = await Api.of(description(paths), {
    "resources.tasks.filters.unlike": "name !=",
    "resources.tasks.filters.having": "name contains",
    "resources.tasks.filters.over": "points >",
    "resources.tasks.filters.under": "points <",
    "resources.tasks.filters.upto": "points <=",
    "resources.posts.sort": { default: "-name" },
    ignore: ["locale"],
  });
});

async function fill(path: string, letters = "abcde"): Promise<void> {
  for (const name of letters) await api.ok(`POST ${path}`, { name });
}

describe("paging", () => {
  beforeEach(() => api.reset());

  test("by a cursor, which outlives its row", async () => {
    await fill("/cursors");
    const first = await api.ok("GET /cursors?limit=2");
    await api.ok(`DELETE /cursors/${first.data[1].id}`);
    const second = await api.ok(`GET /cursors?limit=2&cursor=${first.next_cursor}`);
    const third = await api.ok(`GET /cursors?limit=2&cursor=${second.next_cursor}`);
    expect([first, second, third].map((page) => names(page.data))).toEqual(["ab", "cd", "e"]);
    expect(third.next_cursor).toBeNull();
    expect(await api.status("GET /cursors?cursor=made-up")).toBe(400);
  });

  test("by a token, which a full last page lacks", async () => {
    await fill("/tokens", "abcd");
    const first = await api.ok("GET /tokens?pageSize=2");
    const last = await api.ok(`GET /tokens?pageSize=2&pageToken=${first.nextPageToken}`);
    expect([names(last.tokens), last.nextPageToken]).toEqual(["cd", undefined]);
  });

  test("after and before an id", async () => {
    await fill("/anchors");
    const page = async (query: string) => {
      const { data, has_more } = await api.ok(`GET /anchors?limit=2&${query}`);
      return [names(data), has_more];
    };
    expect(await page("starting_after=1")).toEqual(["bc", true]);
    expect(await page("starting_after=3")).toEqual(["de", false]);
    expect(await page("ending_before=5")).toEqual(["cd", true]);
    expect(await page("ending_before=3")).toEqual(["ab", false]);
  });

  test("by number, with the described default and maximum", async () => {
    await fill("/sheets");
    expect(names((await api.ok("GET /sheets")).items)).toBe("ab");
    const last = await api.ok("GET /sheets?page=3");
    expect([names(last.items), last.meta]).toEqual(["e", { page: 3, total: 5, total_pages: 3 }]);
    expect((await api.ok("GET /sheets?page=4")).items).toEqual([]);
    expect(await api.status("GET /sheets?per_page=51")).toBe(400);
    expect(await api.status("GET /sheets?page=two")).toBe(400);
  });

  test("by a number that starts at 0", async () => {
    await fill("/zeros");
    expect(names(await api.ok("GET /zeros?size=2&page=0"))).toBe("ab");
    expect(names(await api.ok("GET /zeros?size=2&page=1"))).toBe("cd");
  });

  test("by offset, with links in the answer", async () => {
    await fill("/offsets");
    const middle = await api.ok("GET /offsets?limit=2&offset=2");
    expect([names(middle.results), middle.count]).toEqual(["cd", 5]);
    const [first, last] = [await api.ok(`GET ${middle.previous}`), await api.ok(`GET ${middle.next}`)];
    expect([names(first.results), first.previous, names(last.results), last.next]).toEqual(["ab", null, "e", null]);
  });

  test("by a Link header, which keeps the filter", async () => {
    await fill("/chains", "abaabaa");
    const ids = [];
    let next: string | undefined = "/chains?per_page=2&name=a";
    while (next) {
      const { json, headers } = await api.send(`GET ${next}`);
      expect(headers["x-total-count"]).toBe("5");
      ids.push(json.map((item: any) => item.id));
      next = /<([^>]+)>; rel="next"/.exec(String(headers.link))?.[1];
    }
    expect(ids).toEqual([[1, 3], [4, 6], [7]]);
  });

  test("a page has 100 items, oldest first, and a list with no paging has all", async () => {
    const ids = Array.from({ length: 101 }, (_, index) => index + 1);
    for (const path of ["/cursors", "/tasks"]) await fill(path, "x".repeat(101));
    expect((await api.ok("GET /cursors")).data.map((item: any) => item.id)).toEqual(ids.slice(0, 100));
    expect((await api.ok("GET /tasks")).map((item: any) => item.id)).toEqual(ids);
  });
});

describe("filters and sorts", () => {
  beforeAll(async () => {
    await api.reset();
    for (const task of [
      { name: "b", status: "open", points: 10, urgent: true, tags: ["x", "y"], owner: { id: 7 } },
      { name: "c", status: "done", points: 9, urgent: false, tags: ["y"], owner: { id: 8 } },
      { name: "a", status: "dropped", points: 2, urgent: false, tags: [], owner: { id: 7 } },
    ]) {
      await api.ok("POST /tasks", task);
      await api.world.request("clock.advance", { byUs: HOUR_US });
    }
  });

  test.each([
    ["status=done", "c"],
    ["status=open&status=dropped", "ba"],
    ["ids=1,3", "ba"],
    ["name=a", "a"],
    ["name=nobody", ""],
    ["urgent=false", "ca"],
    ["owner_id=7", "ba"],
    ["owner_id=7&urgent=true", "b"],
    ["tag=y", "bc"],
    ["min_points=9", "bc"],
    ["created_after=2026-01-05T09:30:00Z", "ca"],
    ["created_after=2026-01-05T12:30:00%2B02:00", "a"],
    ["sort=name", "abc"],
    ["sort=-name", "cba"],
    ["sort=points", "acb"],
    ["sort=points&order=desc", "bca"],
    ["order=desc", "acb"],
  ])("inferred: ?%s", async (query, expected) => {
    expect(names(await api.ok(`GET /tasks?${query}`))).toBe(expected);
  });

  test.each([
    ["unlike=c", "ba"],
    ["having=B", "b"],
    ["over=9", "b"],
    ["under=9", "a"],
    ["upto=9&over=2", "c"],
    ["locale=de", "bca"],
  ])("declared: ?%s", async (query, expected) => {
    expect(names(await api.ok(`GET /tasks?${query}`))).toBe(expected);
  });

  test.each([
    ["sort=relevance", "relevance"],
    ["status=lost", "status"],
    ["urgent=maybe", "urgent"],
  ])("refused: ?%s", async (query, cause) => {
    expect(await api.send(`GET /tasks?${query}`)).toMatchObject({ status: 400, text: expect.stringContaining(cause) });
  });

  test("a declared default order", async () => {
    await fill("/posts", "bca");
    expect(names(await api.ok("GET /posts"))).toBe("cba");
  });
});
