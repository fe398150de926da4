// The inspector's plain functions, without a browser.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { curl, entryAsCurl } from "../../inspector-ui/src/lib/curl.ts";
import { parseSpan } from "../../inspector-ui/src/lib/format.ts";
import { parseExact, wellFormed } from "../../inspector-ui/src/lib/json.ts";
import { appLinkFrom } from "../../inspector-ui/src/lib/links.ts";
import { describeRun, describeTrials, lastResult } from "../../inspector-ui/src/views/drills/summaries.ts";
import { layOut } from "../../inspector-ui/src/views/history/tree.ts";
import { describeRemoval, removalOf } from "../../inspector-ui/src/views/storage/picks.ts";
import { defer, run, scratchDir } from "../support/index.ts";

describe("a duration", () => {
  test.each([
    "90m",
    "1h 30m",
    "1h, 30m",
    "1h,30m",
    "1H30M",
    "1 hour and 30 minutes",
    "1.5h",
    "+1h +30m",
    " 1h, and 30 min ",
    "1h\u00a030m",
  ])("%j is an hour and a half", (typed) => expect(parseSpan(typed)).toBe(5_400e6));

  test.each([
    "",
    "90",
    "0s",
    "-1h",
    "1h -30m",
    "1,5h",
    "1,000s",
    "1h 30",
    "1 month",
    "1h or 2h",
    "1.2.3s",
    "99999999999w",
  ])("%j is refused", (typed) => expect(parseSpan(typed)).toBeNull());
});

test("an integer that may have been rounded is not sent", () => {
  expect(parseExact('[9007199254740991, "9007199254740993", 1e21]')).toEqual([2 ** 53 - 1, "9007199254740993", 1e21]);
  for (const digits of ["9007199254740992", "-9007199254740993", "1e999"]) {
    expect(() => parseExact(`{"n": ${digits}}`)).toThrow(`${digits} is too large`);
  }
});

test("half an emoji becomes one U+FFFD, in keys and values", () => {
  expect(wellFormed({ "a\ud83d": ["\ude00b", "😀", 1, null] })).toEqual({ "a\ufffd": ["\ufffdb", "😀", 1, null] });
});

describe("a curl command sends its request as it was", () => {
  async function sent(method: string, body?: string) {
    const received: object[] = [];
    const server = createServer(async (request, response) => {
      received.push({ method: request.method, body: await text(request) });
      response.writeHead(200, { "content-length": 2 }).end("ok");
    }).listen(0, "127.0.0.1");
    // Otherwise a curl that waits for the body of a HEAD would be let go.
    server.keepAliveTimeout = 0;
    defer(() => void server.close());
    await once(server, "listening");
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const script = join(scratchDir(), "pasted.sh");
    writeFileSync(script, curl({ method, url, headers: [], body }));
    const { code, stderr } = await run("sh", [script], { env: { no_proxy: "*" } });
    expect(code, stderr).toBe(0);
    return received;
  }

  test.each([
    ["HEAD", "HEAD", ""],
    ["GET with a body", "GET", "q=1"],
    ["a body that looks like a file's name", "POST", "@notes.txt"],
    ["a body of 260 kB", "POST", "it's 100%s \\n é\n".repeat(15_000)],
  ])("%s", async (_, method, body) => {
    expect(await sent(method, body)).toEqual([{ method, body }]);
  });
});

test("a drill's last result is the newest with the same target", () => {
  const runs: any[] = [
    { runId: "new", drills: [{ drillId: "refund", targetId: "careful", verdict: "passed" }] },
    { runId: "old", drills: [{ drillId: "refund", targetId: "naive", verdict: "failed" }] },
  ];
  expect(lastResult(runs, "refund", "naive")).toMatchObject({ run: { runId: "old" }, drill: { verdict: "failed" } });
  expect(lastResult(runs, "refund", "careful")?.run.runId).toBe("new");
  expect(lastResult(runs, "refund", "browser")).toBeNull();
});

test("trials that did not finish are in no rate", () => {
  const statistics = { passRate: 0.5, interval: [0.09, 0.91], passPowK: [0.5, 0] };
  const told = (passed: number, failed: number, unfinished: number) =>
    describeTrials({ passed, failed, inconclusive: 0, unfinished, statistics } as any);
  expect(told(1, 0, 0)).toBeNull();
  expect(told(0, 0, 1)).toBe("1 trial did not finish.");
  expect(told(1, 0, 1)).toBe("1 of 1 trial passed. 1 trial did not finish.");
  expect(told(1, 1, 3)).toBe(
    "1 of 2 trials passed: 50% (95% interval 9% to 91%). pass^2 is 0%. 3 trials did not finish.",
  );
});

test("a run's summary says how it ended, what it skipped and what was refused", () => {
  const drills = [
    { verdict: "passed", passed: 1, failed: 0, inconclusive: 0, refusedRequests: 1 },
    { verdict: "failed", passed: 0, failed: 1, inconclusive: 0, refusedRequests: 2 },
    { verdict: "inconclusive", passed: 0, failed: 0, inconclusive: 0, refusedRequests: 0 },
  ];
  expect(describeRun({ status: "interrupted", drills, skipped: [{}] } as any)).toBe(
    "Cut short. 1 of 2 drills passed, 1 did not finish, 1 skipped, 3 refused requests",
  );
  expect(describeRun({ status: "completed", drills: [], skipped: [{}] } as any)).toBe("No drill finished, 1 skipped");
  const halfway = { verdict: "inconclusive", passed: 1, failed: 0, inconclusive: 0, unfinished: 2, refusedRequests: 0 };
  expect(describeRun({ status: "cancelled", drills: [halfway], skipped: [] } as any)).toBe(
    "Cancelled. No drill finished",
  );
});

describe("the tree of branches", () => {
  /** Branch n + 1 leaves the one numbered `parents[n]`. */
  const rowsOf = (parents: (number | null)[]) =>
    layOut(parents.map((parent, n) => ({ id: `b${n + 1}`, parentId: parent && `b${parent}` }) as any));

  test("side branches are indented, and the largest carries on in its parent's lane", () => {
    const rows = rowsOf([null, 1, 1, null, 2, 1]);
    expect(rows.map(({ branch, lane, depth, joins }) => [branch.id, lane, depth, joins])).toEqual([
      ["b1", 0, 0, null],
      ["b3", 1, 1, "left"],
      ["b6", 1, 1, "left"],
      ["b2", 0, 1, "above"],
      ["b5", 0, 2, "above"],
      ["b4", 0, 0, null],
    ]);
  });

  test.each([
    ["a chain", 50_000, (n: number) => n, 1],
    ["a fan", 500, () => 1, 2],
    ["a full binary tree", 511, (n: number) => (n + 1) >> 1, 9],
  ])("%s of %i stays narrow", (_, length, parentOf, lanes) => {
    const rows = rowsOf(Array.from({ length }, (_, n) => (n === 0 ? null : parentOf(n))));
    expect([rows.length, new Set(rows.map(({ lane }) => lane)).size]).toEqual([length, lanes]);
  });
});

test("a removal does not name the branches of a world that goes whole", () => {
  const removal = removalOf([
    { kind: "branch", id: "b1", worldInstanceId: "one" },
    { kind: "branch", id: "b1", worldInstanceId: "two" },
    { kind: "world", id: "one" },
    { kind: "report", id: "r1" },
    { kind: "report", id: "r2" },
  ]);
  expect(removal.branches).toEqual([{ worldInstanceId: "two", branchId: "b1" }]);
  expect(describeRemoval(removal)).toBe("1 world, 1 branch and 2 reports");
});

test.each([
  ["http://127.0.0.1:9000/", "http://app-4100.localhost:9000/home.html#token=t"],
  ["http://localhost/", "http://app-4100.localhost/home.html#token=t"],
  ["http://[::1]:9000/", "http://app-4100.localhost:9000/home.html#token=t"],
  ["http://world.test:9000/", "http://world.test:4100/home.html#token=t"],
  ["http://127.0.0.1.test:9000/", "http://127.0.0.1.test:4100/home.html#token=t"],
])("an inspector at %s finds an app at %s", (page, link) => {
  expect(appLinkFrom(page, "http://127.0.0.1:4100/home.html#token=t")).toBe(link);
});

test("a call to a route that takes its token in a cookie is copied with that cookie", () => {
  const exchange = {
    method: "GET",
    url: "/orders",
    routeId: "list",
    request: { headers: [["cookie", "gone"]], body: "" },
  };
  const entry: any = { packageId: "shop", detail: { exchange } };
  const tool: any = { manifest: { http: [{ id: "list", auth: { kind: "cookie", name: "session" } }] } };
  const binding: any = { endpoints: { http: { url: "http://127.0.0.1:1", token: "made-up" } }, routeEndpoints: {} };
  expect(entryAsCurl(entry, tool, binding)).toBe(
    "curl -sS http://127.0.0.1:1/orders \\\n  -H 'Cookie: session=made-up'",
  );
});
