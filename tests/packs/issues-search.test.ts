import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { usePackWorld } from "./pack-world.ts";

const pack = usePackWorld("issues");
const repo = { owner: "larkspur", repo: "storefront" };

const search = (q: string, advanced_search = false) =>
  pack.world.call("issues.issues.search", { q, advanced_search, per_page: 100 }, { actorId: "agent" });

async function found(q: string, advanced = false): Promise<number[]> {
  const { value, error } = await search(q, advanced);
  expect(error, q).toBeUndefined();
  return value.items.map(({ number }: { number: number }) => number);
}

describe("words", () => {
  test.each([
    ["The percolator leaks", ["percolators", "LEAK", '"percolator leaks"'], ["rcolat", "percol", '"leaks percolator"']],
    ["Boxes of batteries", ["box", "battery"], ["batter", "bo"]],
    ['The 12" grinder jams', ['12" grinder', 'label:"new" 12" grinder', 'grinder 12" label:"new"'], ['14" grinder']],
    ["Samovar (partial) - LC-7042", ["samovar (partial)", "samovar - partial", "lc-7042", "7042"], ["704"]],
    ["Cafe\u0301 in 京都市 ☕", ["café", "京都", "☕"], ["都京", "???"]],
  ])("of %s", async (title, hits, misses) => {
    const { number } = await pack.as("agent", "issues.create", { ...repo, title, labels: ["new"] });
    for (const q of hits) expect(await found(q), q).toContain(number);
    for (const q of misses) expect(await found(q), q).not.toContain(number);
  });

  test("a number finds its issue, unless the search is kept to some fields", async () => {
    expect(await found("#12")).toContain(12);
    expect(await found("12 in:title")).toEqual([]);
  });
});

describe("a plain search", () => {
  test("is widened by a second person or place, and narrowed by a second label", async () => {
    const either = new Set([...(await found("involves:ingrid")), ...(await found("involves:tomas"))]);
    expect(new Set(await found("involves:ingrid involves:tomas"))).toEqual(either);
    expect(await found("author:ingrid author:tomas is:open")).toEqual([12, 5, 4]);
    expect(await found("-author:ingrid -author:noor repo:larkspur/storefront")).toEqual([12, 4]);
    expect(await found("repo:larkspur/storefront repo:larkspur/brew-guides")).toHaveLength(14);
    expect(await found("label:bug label:accessibility")).toEqual([4]);
  });

  test("joins words with OR and NOT, under all of its qualifiers", async () => {
    expect(await found("keyboard OR cryptocurrency")).toEqual([4, 3]);
    expect(await found("is:open keyboard OR cryptocurrency")).toEqual([4]);
    expect(await found("charge NOT twice in:title")).toEqual([11]);
  });
});

test.each([
  ["label:accessibility OR author:ingrid is:open", [5, 4]],
  ["(label:accessibility OR author:ingrid) AND is:closed", [11, 2]],
  ["is:closed -(author:noor OR receipts)", [11]],
  ["repo:larkspur/brew-guides OR keyboard sort:created-asc", [4, 1]],
  ["repo:larkspur/storefront repo:larkspur/brew-guides", []],
  ["(((((keyboard)))))", [4]],
])("an advanced search for %s", async (q, expected) => {
  expect((await found(q, true)).sort((a, b) => b - a)).toEqual(expected);
});

test.each([
  ["label:bug OR label:shipping", false, "advanced_search=true"],
  ["NOT label:bug", false, "apply only to words"],
  ["(bag OR box) split", false, "Parentheses"],
  ["a OR b OR c OR d OR e OR f OR g", false, "at most 5"],
  ["word ".repeat(52), false, "256 characters"],
  ["bag OR", true, "after OR"],
  ["(bag", true, "not closed"],
  ["bag)", true, "not opened"],
  ["((((((bag))))))", true, "at most 5 deep"],
])("%s is refused", async (q, advanced, reason) => {
  const { error } = await search(q, advanced);
  expect(error).toMatchObject({ code: "tool.VALIDATION_FAILED", message: expect.stringContaining(reason) });
});

describe("properties", () => {
  const seeded = { seed: 12, numRuns: 150 };

  test("any search gives a result or a declared error", async () => {
    const syntax = ['"', "(", ")", "-", ":", ",", "..", "*", ">=", " ", " ", " OR ", " AND ", " NOT ", "#12", "@me"];
    const names = "label: is: in: repo: sort: created: comments: reason: constructor: open title 2026-02-30 bug";
    const piece = fc.oneof(
      fc.constantFrom(...syntax, ...names.split(" ")),
      fc.string({ unit: "binary", maxLength: 3 }),
    );
    const anySearch = fc.asyncProperty(fc.array(piece, { maxLength: 10 }), fc.boolean(), async (pieces, advanced) => {
      const { error } = await search(pieces.join(""), advanced);
      expect([undefined, "tool.VALIDATION_FAILED"]).toContain(error?.code);
    });
    await fc.assert(anySearch, { ...seeded, numRuns: 400 });
  });

  test("OR, AND and NOT are union, intersection and difference", async () => {
    const terms = ["label:bug", "is:open", "-author:noor", "charge", '"gift note"', "comments:>0", "no:assignee"];
    const alone = new Map<string, number[]>();
    for (const term of terms) alone.set(term, await found(`repo:larkspur/storefront ${term}`));
    const term = fc.constantFrom(...terms);
    const everyNumber = await found("repo:larkspur/storefront");
    const algebra = fc.asyncProperty(term, term, term, async (a, b, c) => {
      const has = (name: string, number: number) => alone.get(name)?.includes(number);
      const expected = everyNumber.filter((number) => has(a, number) || (has(b, number) && !has(c, number)));
      expect(await found(`repo:larkspur/storefront (${a} OR ${b} NOT ${c})`, true)).toEqual(expected);
    });
    await fc.assert(algebra, { ...seeded, numRuns: 40 });
  });
});
