import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync, gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { type Door, defer, door, doors, Project, type Served, send, VIAS } from "../support/index.ts";
import { START, TELLER } from "./support.ts";

const LIMIT = 16 * 2 ** 20;

let served: Served;

beforeAll(async () => {
  served = await Project.copy().serve(TELLER);
});

/** A bare connection. `closed` resolves to all that the server sent. */
async function open(way: Door) {
  const socket = connect(way.port, "127.0.0.1");
  defer(() => socket.destroy());
  await once(socket, "connect");
  let received = "";
  // A server that has had enough may hang up while we are still writing.
  socket.on("error", () => {});
  socket.on("data", (bytes) => {
    received += bytes;
  });
  const closed = new Promise<string>((resolve) => socket.on("close", () => resolve(received)));
  return { socket, closed, received: () => received };
}

function head(way: Door, more: string[], name = "bank.probe"): string {
  const { host, pathname } = new URL(way.url(name));
  const fixed = [`Host: ${host}`, `Authorization: Bearer ${way.token}`, "Content-Type: application/json"];
  return [`POST ${pathname} HTTP/1.1`, ...fixed, ...more, "", ""].join("\r\n");
}

const expectServing = async (way: Door) =>
  expect((await way.call("bank.accounts.get", { id: "ada" })).value).toEqual(START.ada);

/** A call of `bank.probe {what: "clock"}`, padded with spaces to `length` bytes. */
const padded = (way: Door, length = 0) => JSON.stringify(way.body("bank.probe", { what: "clock" })).padEnd(length);

describe.each(VIAS)("the %s listener", (via) => {
  let way: Door;
  const post = (body: string | Buffer, headers = {}) => send("POST", way.url(), { token: way.token, body, headers });

  beforeAll(() => {
    way = door(served, via);
  });

  test("takes a body of exactly 16 MiB", async () => {
    expect(way.outcome(await post(padded(way, LIMIT))).status).toBe("ok");
  });

  test("refuses a longer one as soon as it is announced", async () => {
    const { socket, received } = await open(way);
    socket.write(head(way, [`Content-Length: ${LIMIT + 1}`]));
    await expect.poll(received).toMatch(/^HTTP\/1.1 413.*16 MiB/s);
  });

  test("refuses a longer one that comes in chunks", async () => {
    const { socket, received } = await open(way);
    socket.write(
      `${head(way, ["Transfer-Encoding: chunked"])}${(LIMIT + 1).toString(16)}\r\n${padded(way, LIMIT + 1)}`,
    );
    await expect.poll(received).toMatch(/^HTTP\/1.1 413/);
  });

  test.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
  ])("inflates %s, up to the same limit", async (encoding, compress) => {
    const headers = { "content-encoding": encoding };
    expect(way.outcome(await post(compress(padded(way)), headers)).status).toBe("ok");
    expect((await post(compress(padded(way, LIMIT + 1)), headers)).status).toBe(413);
    expect((await post(compress(padded(way)).subarray(0, 20), headers)).status).toBe(400);
  });

  test("refuses an encoding that it does not know", async () => {
    expect((await post(padded(way), { "content-encoding": "compress" })).status).toBe(415);
  });

  test("takes JSON nested 90 deep, and refuses 100,000", async () => {
    const nested = (depth: number) =>
      JSON.stringify(way.body("bank.probe", { what: "echo", deep: 0 })).replace(
        '"deep":0',
        `"deep":${"[".repeat(depth)}${"]".repeat(depth)}`,
      );
    expect(way.outcome(await post(nested(90))).status).toBe("ok");
    const refused = await post(nested(100_000));
    expect([refused.status, refused.text]).toEqual([400, expect.stringContaining("128")]);
  });

  test("refuses a body of more than a million values", async () => {
    const refused = await post(JSON.stringify(way.body("bank.probe", { what: "clock", all: Array(1e6).fill(0) })));
    expect([refused.status, refused.text]).toEqual([413, expect.stringContaining("1,000,000")]);
  });

  test("refuses endless headers, and bytes that are not HTTP", async () => {
    for (const sent of [head(way, [`X-Padding: ${"x".repeat(2 ** 21)}`]), "\x16\x03\x01 a TLS greeting\r\n\r\n"]) {
      const { socket, closed } = await open(way);
      socket.write(sent);
      expect(await closed).toMatch(/^(HTTP\/1.1 4|$)/);
    }
    await expectServing(way);
  });

  test("does not run a call whose body was cut off", async () => {
    const body = JSON.stringify(way.body("bank.accounts.close", { id: "ada" }));
    const { socket, closed } = await open(way);
    socket.end(head(way, [`Content-Length: ${body.length + 1}`], "bank.accounts.close") + body);
    await closed;
    await expectServing(way);
  });
});

test("a vendor route has the same limits", async () => {
  const put = (body: string | Buffer, headers = {}) =>
    send("PUT", `${served.url}/api/mirror/x?key=${served.token}`, { body, headers });
  const gzip = { "content-encoding": "gzip" };
  expect((await put(gzipSync("{}"), gzip)).status).toBe(200);
  expect((await put(gzipSync("{}".padEnd(LIMIT + 1)), gzip)).status).toBe(413);
  expect((await put("[".repeat(100_000) + "]".repeat(100_000))).status).toBe(400);
});

test("a form of more than a million fields is refused", async () => {
  const headers = {
    authorization: `Basic ${btoa(`${served.token}:`)}`,
    "content-type": "application/x-www-form-urlencoded",
  };
  const { status, text } = await send("POST", `${served.url}/api/transfers`, { headers, body: "a&".repeat(1_000_001) });
  expect([status, text]).toEqual([413, expect.stringContaining("1,000,000")]);
});

test("a body may be nested exactly 128 deep", async () => {
  const put = (depth: number) =>
    send("POST", `${served.url}/v1/operations/bank/probe`, {
      token: served.token,
      body: `{"arguments": {"what": "clock", "deep": ${"[".repeat(depth - 2)}${"]".repeat(depth - 2)}}}`,
    });
  expect([(await put(128)).json.outcome.status, (await put(129)).status]).toEqual(["ok", 400]);
});

test("every listener hangs up on idle and slow clients, and serves others meanwhile", async () => {
  async function stall(way: Door, start: string, drip = "") {
    const { socket, closed } = await open(way);
    socket.write(start);
    const dripping = setInterval(() => socket.write(drip), 1000);
    return (await closed.finally(() => clearInterval(dripping))).slice(0, 12);
  }
  const stalled = doors(served).map(async (way) => {
    const whole = padded(way);
    const [silent, slowHeaders, slowBody, idleAfterUse] = await Promise.all([
      stall(way, ""),
      stall(way, head(way, ["X-Slow: "]).trimEnd(), "x"),
      stall(way, head(way, ["Content-Length: 10000"]), " "),
      stall(way, head(way, [`Content-Length: ${whole.length}`]) + whole),
    ]);
    for (const answer of [silent, slowHeaders]) expect(["", "HTTP/1.1 408"], way.via).toContain(answer);
    expect([slowBody, idleAfterUse], way.via).toEqual(["HTTP/1.1 408", "HTTP/1.1 200"]);
  });
  await Promise.all([...stalled, ...doors(served).map(expectServing)]);
});

test("a listener holds 512 connections; one more is told to retry, and other listeners are not held up", async () => {
  const crowded = await Project.copy().serve(TELLER);
  const way = door(crowded, "http");
  const held = [];
  for (let n = 0; n < 512; n++) held.push(await open(way));
  expect(await (await open(way)).closed).toMatch(/^HTTP\/1.1 503.*retry-after/is);
  const eager = await way.post("bank.probe", { what: "clock", padding: "x".repeat(100_000) });
  expect([eager.status, eager.headers["retry-after"]]).toEqual([503, "1"]);
  await expectServing(door(crowded, "mcp"));
  held[0].socket.destroy();
  await vi.waitFor(() => expectServing(way), { timeout: 20_000 });
});

test("unfinished bodies share one budget of memory, which returns when they go", async () => {
  const way = door(await Project.copy().serve(TELLER), "http");
  const almostWhole = Buffer.alloc(LIMIT - 1, " ");
  const senders = await Promise.all(Array.from({ length: 17 }, () => open(way)));
  for (const { socket } of senders) {
    socket.write(head(way, [`Content-Length: ${LIMIT}`]));
    socket.write(almostWhole);
  }
  await expect.poll(() => senders.map(({ received }) => received()).join("")).toMatch(/^HTTP\/1.1 503.*retry-after/is);
  for (const { socket } of senders) socket.destroy();
  await vi.waitFor(() => expectServing(way), { timeout: 20_000 });
});

test("a full queue answers with a retryable error, and runs none of what it turned away", async () => {
  const busy = await Project.copy().serve(TELLER);
  const ways = doors(busy);
  // Connected beforehand, so that every request is sent within the five seconds that the world is stuck.
  const callers = [];
  for (let n = 0; n < 1200; n++) callers.push({ id: `n${n}`, way: ways[n % 4], ...(await open(ways[n % 4])) });
  const stuck = busy.call("bank.probe", { what: "spin" });
  await sleep(300);
  for (const { id, way, socket } of callers) {
    const body = JSON.stringify(way.body("bank.accounts.open", { id, owner: "New" }));
    socket.write(head(way, ["Connection: close", `Content-Length: ${body.length}`], "bank.accounts.open") + body);
  }
  await stuck;

  const accepted = [];
  const turnedAway = new Set();
  for (const { id, way, closed } of callers) {
    const [headers, text] = (await closed).split("\r\n\r\n");
    const { status, error } = way.outcome({ text, json: JSON.parse(text) } as any);
    if (status === "ok") accepted.push(id);
    else {
      expect(error).toMatchObject({ code: "world.BUSY", retryable: true });
      if (way.via !== "mcp") expect(headers).toMatch(/^HTTP\/1.1 503/);
      turnedAway.add(way.via);
    }
  }
  expect(turnedAway.size).toBeGreaterThan(0);
  expect(accepted.length).toBeGreaterThanOrEqual(1000);
  const { rows } = await busy.value("bank.accounts.list", { limit: 10_000 });
  expect(rows.map((row: any) => row.rowId).sort()).toEqual([...accepted, ...Object.keys(START)].sort());
});
