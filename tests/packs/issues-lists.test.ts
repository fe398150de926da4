// Lists and searches come from indexes, so here they meet rows as a scenario gives them: with no counters, and with
// times, names and ids in any form that the schemas allow.
import fc from "fast-check";
import { expect, test } from "vitest";
import { openWorld } from "../support/index.ts";
import { starterProject } from "./pack-world.ts";

const repo = { owner: "acme", repo: "shop" };
const NOW = "2026-03-02T09:00:00Z";

type Seed = [namespace: string, rowId: string, value: object];

const dated = (time = NOW) => ({ created_at: time, updated_at: time });

function issue(number: number, fields: object = {}): Seed {
  const value = { id: 5000 + number, repo: "acme/shop", number, title: "Seeded", state: "open", author: "noor" };
  return ["issues", `acme/shop#${number}`, { ...value, labels: [], assignees: [], comments: 0, ...dated(), ...fields }];
}

function comment(number: number, id: number, fields: object = {}): Seed {
  const value = { id, repo: "acme/shop", issue_number: number, author: "noor", body: "Seeded", ...dated() };
  return ["comments", `acme/shop#${number}/${id}`, { ...value, ...fields }];
}

async function seeded(seeds: Seed[]) {
  const shop = { id: 900, owner: "acme", name: "shop", private: false, collaborators: ["support-bot"] };
  const rows: Seed[] = [["repos", "acme/shop", { ...shop, created_at: NOW }], ...seeds];
  const state = rows.map(([namespace, rowId, value]) => ({
    action: "upsert",
    packageId: "issues",
    namespace,
    rowId,
    value,
  }));
  const project = starterProject(["issues"]);
  project.write("firedrill/seeded.scenario.json", { schemaVersion: 1, id: "seeded", state });
  const world = await openWorld(project.root, { scenario: "seeded" });
  async function call(operationId: string, input: object = {}) {
    const place = operationId === "issues.search" ? {} : repo;
    const { value, error } = await world.call(`issues.${operationId}`, { ...place, ...input }, { actorId: "agent" });
    expect(error).toBeUndefined();
    return value;
  }
  return { world, call };
}

const numbers = ({ items }: any): number[] => items.map(({ number }: any) => number);
const ids = ({ items }: any): number[] => items.map(({ id }: any) => id);

test("times sort as instants, however they are written, and ids decide within one", async () => {
  const { call } = await seeded([
    issue(7, dated("2026-03-02T09:30:00+01:00")),
    issue(8, dated("2026-03-02T03:45:00-05:00")),
    issue(9),
    issue(10, dated("2026-03-02T09:00:00.000Z")),
  ]);
  await call("issues.create", { title: "New" });
  expect(numbers(await call("issues.list"))).toEqual([11, 10, 9, 8, 7]);
  expect(numbers(await call("issues.list", { since: "2026-03-02T08:45:00Z", direction: "asc" }))).toEqual([
    8, 9, 10, 11,
  ]);
});

test("new rows come after a scenario's, however high their ids are", async () => {
  const { call } = await seeded([issue(99_999, { id: 1_000_001 }), comment(99_999, 2_400_000_000)]);
  expect(await call("issues.create", { title: "New" })).toMatchObject({ number: 100_000, id: 2_400_000_001 });
  const added = await call("comments.create", { issue_number: 99_999, body: "New" });
  expect(ids(await call("comments.list", { issue_number: 99_999 }))).toEqual([2_400_000_000, added.id]);
  expect(numbers(await call("issues.list"))).toEqual([100_000, 99_999]);
});

test("every filter, order and page gives what a plain reading of the rows does", async () => {
  const time = fc.constantFrom(NOW, "2026-03-02T10:00:00+01:00", "2026-02-01T00:00:00.500Z", "2026-01-01T00:00:00Z");
  const fields = fc.record({
    state: fc.constantFrom("open", "closed"),
    author: fc.constantFrom("noor", "Tomas"),
    labels: fc.subarray(["Bug", "docs"]),
    assignees: fc.subarray(["Noor", "ingrid"]),
    comments: fc.nat(2),
    body: fc.constantFrom("", "Ask @Ingrid.", "ingrid@example.com"),
    created_at: time,
    updated_at: time,
  });
  const seeds = fc.sample(fields, { seed: 12, numRuns: 120 }).map((values, at) => issue(at + 1, values));
  const rows: any[] = seeds.map(([, , value]) => value);
  const { call } = await seeded(seeds);
  const has = (names: string[], name: string) => names.some((other) => other.toLowerCase() === name.toLowerCase());
  const filters = fc.record(
    {
      state: fc.constantFrom("open", "closed", "all"),
      sort: fc.constantFrom("created", "updated", "comments"),
      direction: fc.constantFrom("asc", "desc"),
      page: fc.integer({ min: 1, max: 3 }),
      labels: fc.constantFrom("bug", "DOCS", "bug,docs"),
      assignee: fc.constantFrom("noor", "none", "*"),
      creator: fc.constantFrom("NOOR", "tomas"),
      mentioned: fc.constant("ingrid"),
      since: fc.constantFrom(NOW, "2026-02-01"),
    },
    { requiredKeys: ["state", "sort", "direction", "page"] },
  );
  const property = fc.asyncProperty(filters, async (input) => {
    const { state, sort, direction, page, labels, assignee, creator, mentioned, since } = input;
    const isAssigned = ({ assignees }: any) =>
      assignee === "none" || assignee === "*" ? assignees.length > 0 === (assignee === "*") : has(assignees, "noor");
    const key = (row: any) => (sort === "comments" ? row.comments : Date.parse(row[`${sort}_at`]));
    const expected = rows
      .filter((row) => state === "all" || row.state === state)
      .filter((row) => !labels || labels.split(",").every((name) => has(row.labels, name)))
      .filter((row) => !assignee || isAssigned(row))
      .filter((row) => !creator || has([row.author], creator))
      .filter((row) => !mentioned || row.body.includes("@Ingrid"))
      .filter((row) => !since || Date.parse(row.updated_at) >= Date.parse(since))
      .sort((a, b) => (key(a) - key(b) || a.id - b.id) * (direction === "asc" ? 1 : -1));
    const found = await call("issues.list", { ...input, per_page: 4 });
    expect(numbers(found)).toEqual(numbers({ items: expected.slice(page * 4 - 4, page * 4) }));
    expect(found.total_count).toBe(expected.length);
  });
  await fc.assert(property, { seed: 12, numRuns: 200 });
});

test("the pages of a timeline merge events and comments", async () => {
  const kinds = [..."eecccecceeeecec"];
  const seeds = kinds.map((kind, at): Seed => {
    // The ids fall while the times rise.
    const [id, created_at] = [100 - at, `2026-03-01T09:${10 + at}:00Z`];
    if (kind === "c") return comment(1, id, { created_at });
    return ["events", `acme/shop#1/${id}`, { id, event: "locked", actor: "noor", created_at }];
  });
  const { call } = await seeded([issue(1), issue(10), comment(10, 7), ...seeds]);
  for (const per_page of [1, 2, 4]) {
    const paged = [];
    for (let page = 1; page <= 16; page++) {
      paged.push(...ids(await call("events.list", { issue_number: 1, with_comments: true, per_page, page })));
    }
    expect(paged).toEqual(kinds.map((_, at) => 100 - at));
  }
  expect(ids(await call("events.list", { issue_number: 1, per_page: 3, page: 2 }))).toEqual([92, 91, 90]);
});

test("the word index finds words spread over an issue and its comments, and no more", async () => {
  const { call } = await seeded([
    issue(1, { title: "Kettle in the café", labels: ["bug"] }),
    comment(1, 11, { body: "The batteries of order_id ส่งLC-7042 leak", author: "Tomas" }),
    issue(2, { title: "Kettledrum in the cafe" }),
    comment(2, 12, { body: "A battery, says @tomas" }),
  ]);
  const expected = {
    "kettles battery": [1],
    café: [1],
    cafe: [2],
    "order_id lc-7042": [1],
    "battery -label:bug": [2],
    "battery -leaks": [2],
    "battery in:title": [],
    "commenter:tomas": [1],
    "involves:tomas": [2, 1],
    "leak OR kettledrum": [2, 1],
  };
  for (const [q, found] of Object.entries(expected)) {
    expect(numbers(await call("issues.search", { q: `repo:acme/shop ${q}` })), q).toEqual(found);
  }
});

test("more words or labels than one query takes are still answered", async () => {
  const labels = Array.from({ length: 300 }, (_, at) => `l${at}`);
  const title = "返".repeat(256);
  const { call } = await seeded([issue(1, { title, labels }), issue(2, { labels: labels.slice(0, -1) })]);
  expect(numbers(await call("issues.search", { q: title }))).toEqual([1]);
  expect(numbers(await call("issues.list", { labels: labels.join() }))).toEqual([1]);
  expect(numbers(await call("issues.list", { mentioned: labels.join("-") }))).toEqual([]);
});

test("a label on 12,000 issues is renamed and deleted", { timeout: 240_000 }, async () => {
  const issues = Array.from({ length: 12_000 }, (_, at) =>
    issue(at + 1, { labels: ["Stale", "kept"], state: at % 2 ? "open" : "closed" }),
  );
  const { call } = await seeded([["labels", "acme/shop:stale", { id: 1, name: "stale", color: "ededed" }], ...issues]);
  const total = async (labels: string) => (await call("issues.list", { labels, state: "all" })).total_count;

  await call("labels.update", { name: "stale", new_name: "dormant" });
  expect([await total("stale"), await total("dormant")]).toEqual([0, 12_000]);
  await call("labels.delete", { name: "dormant" });
  expect([await total("dormant"), await total("kept")]).toEqual([0, 12_000]);
  expect((await call("issues.get", { issue_number: 12_000 })).labels).toMatchObject([{ name: "kept" }]);
});
