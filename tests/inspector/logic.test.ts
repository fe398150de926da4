// The inspector's plain functions, without a browser.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { curl } from "../../inspector-ui/src/lib/curl.ts";
import { parseSpan } from "../../inspector-ui/src/lib/format.ts";
import { parseExact } from "../../inspector-ui/src/lib/json.ts";
import { lastResult } from "../../inspector-ui/src/views/drills/summaries.ts";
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
