import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { door, type Listeners, send, VIAS, type World } from "../support/index.ts";
import { ADA, BANK_NAMES, hello, MODERN_META, message, names, postMcp, publish } from "./support.ts";

const READ = message("tools/call", { name: "bank.accounts.get", arguments: { id: "ada" } });

let world: World;
let listeners: Listeners;

beforeAll(async () => {
  ({ world, listeners } = await publish());
});
beforeEach(async () => {
  await world.request("world.reset");
});

describe("one endpoint for every revision", () => {
  test.each(["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])("%s, with no session", async (version) => {
    const greeted = await postMcp(listeners.env, hello(version));
    expect(greeted.json.result).toMatchObject({ protocolVersion: version, capabilities: { tools: {} } });
    expect(greeted.headers["mcp-session-id"]).toBeUndefined();
    const headers = { "mcp-protocol-version": version };
    const initialized = { jsonrpc: "2.0", method: "notifications/initialized" };
    expect((await postMcp(listeners.env, initialized, "", headers)).status).toBe(202);
    expect((await postMcp(listeners.env, READ, "", headers)).json.result.structuredContent).toEqual(ADA);
  });

  test("server/discover may be the first message", async () => {
    const modern = (method: string) =>
      postMcp(listeners.env, message(method, { _meta: MODERN_META }), "", {
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": method,
      });
    expect((await modern("server/discover")).json.result.supportedVersions).toContain("2026-07-28");
    expect(names((await modern("tools/list")).json.result.tools)).toEqual(BANK_NAMES);
  });

  test("a handshake for an unknown revision is offered a known one", async () => {
    expect((await postMcp(listeners.env, hello("2023-01-01"))).json.result.protocolVersion).toBe("2025-11-25");
  });

  test.each(["GET", "DELETE"])("%s gets 405, as there is no stream or session", async (method) => {
    const { FIREDRILL_MCP_URL: url, FIREDRILL_MCP_TOKEN: token } = listeners.env;
    expect((await send(method, url, { token, headers: { accept: "text/event-stream" } })).status).toBe(405);
  });

  test("an unknown method is a JSON-RPC error with the request's id", async () => {
    const { json } = await postMcp(listeners.env, message("tools/lsit", {}, "mine"));
    expect(json).toMatchObject({ id: "mine", error: { code: -32601 } });
  });
});

describe("what clients ask besides tools", () => {
  test.each([
    ["prompts/list", "prompts"],
    ["resources/list", "resources"],
    ["resources/templates/list", "resourceTemplates"],
  ])("%s is empty, and no refusal", async (method, field) => {
    expect((await postMcp(listeners.env, message(method))).json.result[field]).toEqual([]);
    expect(await world.activity({ kinds: ["refused"] })).toEqual([]);
  });

  test("the handshake has instructions that name the Tools in view", async () => {
    const { instructions } = (await postMcp(listeners.env, hello("2025-06-18"), "?tool=notices")).json.result;
    expect(instructions).toContain("notices");
    expect(instructions).not.toContain("bank");
  });

  test.each(["http", "cli", "mcp"] as const)("HEAD /health, over %s", async (via) => {
    expect(await send("HEAD", `${door(listeners, via).origin}/health`)).toMatchObject({ status: 200, text: "" });
  });

  test("a preflight is answered for a loopback page, and on MCP only", async () => {
    const preflight = (via: "mcp" | "http", origin: string) =>
      send("OPTIONS", door(listeners, via).url(), {
        headers: { origin, "access-control-request-method": "POST", "access-control-request-headers": "authorization" },
      });
    const origin = "http://localhost:6274";
    const allowed = { "access-control-allow-origin": origin };
    expect(await preflight("mcp", origin)).toMatchObject({
      status: 204,
      headers: { ...allowed, "access-control-allow-headers": "authorization" },
    });
    expect((await postMcp(listeners.env, READ, "", { origin })).headers).toMatchObject(allowed);
    for (const refused of [await preflight("mcp", "https://page.invalid"), await preflight("http", origin)]) {
      expect(refused.headers["access-control-allow-origin"]).toBeUndefined();
    }
  });
});

describe("a batch", () => {
  const under = (version: string, batch: unknown[]) =>
    postMcp(listeners.env, batch, "", { "mcp-protocol-version": version });
  const initialized = { jsonrpc: "2.0", method: "notifications/initialized" };

  test("gets one answer for each request, a wrong one too", async () => {
    const { json } = await under("2025-03-26", [READ, initialized, message("tools/lsit", {}, 2), 5]);
    expect(json).toMatchObject([
      { id: 1, result: { structuredContent: ADA } },
      { id: 2, error: { code: -32601 } },
      { id: null, error: { code: -32600 } },
    ]);
    expect((await under("2025-03-26", [initialized])).status).toBe(202);
  });

  test.each([
    ["2025-06-18", 1],
    ["2025-03-26", 0],
    ["2025-03-26", 101],
  ])("under %s with %i messages is refused, and none runs", async (version, length) => {
    expect((await under(version, Array(length).fill(READ))).json.error.code).toBe(-32600);
    expect(await world.activity({ kinds: ["operation"] })).toEqual([]);
  });
});

describe("half an emoji becomes one U+FFFD", () => {
  const sent = { what: "echo", "k\udc00": ["a\ud83d", "\ude00\ud83d\ude00", "\\ud83d"] };
  const kept = { what: "echo", "k\ufffd": ["a\ufffd", "\ufffd😀", "\\ud83d"] };

  test.each(VIAS)("over %s", async (via) => {
    expect((await door(listeners, via).call("bank.probe", sent)).value.input).toEqual(kept);
  });

  test("in a vendor route, and from the operator", async () => {
    const { json } = await send("PUT", `${listeners.url}/api/mirror/x?key=${listeners.token}`, { body: sent });
    expect(json.input.body.value).toEqual(kept);
    expect((await world.call("bank.probe", sent, { actorId: "teller" })).value.input).toEqual(kept);
  });
});

describe("what is sloppy but clear is accepted", () => {
  const text = JSON.stringify(READ);
  const withParams = (params: object) => JSON.stringify({ ...READ, params: { ...READ.params, ...params } });

  test.each<[string, { path?: string; scheme?: string; headers?: object; body?: string }]>([
    ["no handshake, Accept or Content-Type", {}],
    ["Accept: */*", { headers: { accept: "*/*" } }],
    ["only JSON accepted", { headers: { accept: "application/json" } }],
    ["a charset", { headers: { "content-type": "Application/JSON; charset=UTF-8" } }],
    ["a trailing slash", { path: "/mcp/" }],
    ["the bare origin", { path: "/" }],
    ["bearer in lower case", { scheme: "bearer" }],
    ["a session id from another server", { headers: { "mcp-session-id": "left-over" } }],
    ["a byte order mark", { body: `\ufeff${text}` }],
    ["arguments as JSON text", { body: withParams({ arguments: '{"id": "ada"}' }) }],
  ])("%s", async (_, { path = "/mcp", scheme = "Bearer", headers, body = text }) => {
    const { origin, token } = door(listeners, "mcp");
    const reply = await fetch(origin + path, {
      method: "POST",
      headers: { authorization: `${scheme} ${token}`, ...headers },
      // Bytes, so that fetch adds no Content-Type.
      body: Buffer.from(body),
    });
    expect(await reply.json()).toMatchObject({ id: 1, result: { structuredContent: ADA } });
  });

  test.each([undefined, null])("arguments that are %s", async (absent) => {
    const { json } = await postMcp(listeners.env, message("tools/call", { name: "notices.list", arguments: absent }));
    expect(json.result.structuredContent).toEqual({ result: [] });
  });

  test("localhost for 127.0.0.1", async () => {
    const host = `localhost:${door(listeners, "mcp").port}`;
    const reply = await postMcp(listeners.env, READ, "", { host, origin: "http://localhost:6274" });
    expect(reply.json.result.structuredContent).toEqual(ADA);
  });
});

describe.each(VIAS)("integers over %s", (via) => {
  function echo(literal: string) {
    const way = door(listeners, via);
    const body = JSON.stringify(way.body("bank.probe", { what: "echo", order: { serial: "HERE" } }));
    return send("POST", way.url(), { token: way.token, body: body.replace('"HERE"', literal) });
  }

  test.each(["9007199254740993", "-9007199254740993", "123456789012345678901234567890"])(
    "%s is refused by its field's name, not rounded",
    async (literal) => {
      expect((await echo(literal)).text).toMatch(/serial.*round/);
      expect(await world.activity({ statuses: ["ok"], kinds: ["operation"] })).toEqual([]);
    },
  );

  test("the largest exact one arrives unchanged", async () => {
    const { value } = door(listeners, via).outcome(await echo("9007199254740991"));
    expect(value.input.order.serial).toBe(Number.MAX_SAFE_INTEGER);
  });
});
