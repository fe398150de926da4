// A rule meets a call whichever way it comes in. The proxy is in tests/intercept/rules.test.ts.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, test } from "vitest";
import { rejection } from "../packs/pack-world.ts";
import { defer, door, FIREDRILL, hostEnv, VIAS } from "../support/index.ts";
import { connectMcp, resultJson } from "../support/mcp.ts";
import { addRule, calls, GET, gist, PAY, payments, TRANSFER, useBank } from "./support.ts";

const bank = useBank();

/** Each kind that answers with an error: its code, and how often the call has been carried out by then. */
const ERRORS = [
  ["fail", "tool.UNAVAILABLE", 0],
  ["rate-limit", "tool.RATE_LIMITED", 0],
  ["lost-reply", "tool.UNAVAILABLE", 1],
  ["late-commit", "tool.UNAVAILABLE", 0],
] as const;

describe.each(VIAS)("via %s", (via) => {
  test.each(ERRORS)("%s gives %s", async (kind, code, paid) => {
    await addRule(bank.world, TRANSFER, kind);
    expect(gist(await door(bank.teller, via).call(TRANSFER, PAY, "k"))).toBe(code);
    expect(await payments(bank.world)).toBe(paid);
    expect(await calls(bank.world)).toMatchObject([{ via, detail: { ruleKind: kind } }]);
  });

  test("drop loses the answer but not the write, and the listener goes on", async () => {
    await addRule(bank.world, TRANSFER, "drop", { times: 1 });
    const way = door(bank.teller, via);
    if (via === "cli") expect(gist(await way.call(TRANSFER, PAY, "k"))).toBe("world.CONNECTION_DROPPED");
    else expect(await rejection(way.post(TRANSFER, PAY, "k"))).toMatchObject({ message: "socket hang up" });
    expect(await payments(bank.world)).toBe(1);
    expect((await way.call(TRANSFER, PAY, "k")).value).toEqual({ balance: 990 });
  });

  test("delay makes the caller wait", async () => {
    await addRule(bank.world, GET, { kind: "delay", ms: 150 });
    const started = performance.now();
    expect(gist(await door(bank.teller, via).call(GET, { id: "ada" }))).toBe("ok");
    expect(performance.now() - started).toBeGreaterThan(140);
  });
});

describe("the official MCP client", () => {
  async function overStdio(): Promise<Client> {
    const client = new Client({ name: "test-agent", version: "1.0.0" });
    const server = { command: FIREDRILL, args: ["world", "mcp"], cwd: bank.project.root, env: hostEnv() };
    await client.connect(new StdioClientTransport(server));
    defer(() => client.close());
    return client;
  }
  const transfer = (client: Client, key: string) =>
    client.callTool({ name: TRANSFER, arguments: PAY, _meta: { "dev.firedrill/idempotency-key": key } });

  test("over HTTP, gets a rate limit as a result, and a drop as an exception", async () => {
    const client = await connectMcp(bank.teller.env);
    await addRule(bank.world, TRANSFER, { kind: "rate-limit", retryAfterSeconds: 9 }, { times: 1 });
    expect(resultJson(await transfer(client, "k")).error.details).toEqual({ retryAfterSeconds: 9 });
    await addRule(bank.world, TRANSFER, "drop", { times: 1 });
    await expect(transfer(client, "k")).rejects.toThrow("fetch failed");
    expect((await transfer(client, "k")).structuredContent).toEqual({ balance: 990 });
  });

  test("through the bridge, is told that a dropped call may have run, and the bridge does not repeat it", async () => {
    const client = await overStdio();
    await addRule(bank.world, TRANSFER, "fail", { times: 1 });
    expect(gist(resultJson(await transfer(client, "k")))).toBe("tool.UNAVAILABLE");
    await addRule(bank.world, TRANSFER, "drop", { times: 1 });
    expect(gist(resultJson(await transfer(client, "k")))).toBe("world.CONNECTION_DROPPED");
    expect([(await calls(bank.world)).length, await payments(bank.world)]).toEqual([2, 1]);
    expect((await transfer(client, "k")).structuredContent).toEqual({ balance: 990 });
  });

  test("through the bridge, a delayed call holds up no other", async () => {
    const client = await overStdio();
    await addRule(bank.world, TRANSFER, { kind: "delay", ms: 600_000 });
    transfer(client, "k").catch(() => {});
    await expect.poll(() => payments(bank.world)).toBe(1);
    const account = await client.callTool({ name: GET, arguments: { id: "bo" } });
    expect(account.structuredContent).toMatchObject({ cents: 60 });
  });
});

describe("firedrill world call", () => {
  const args = ["world", "call", "bank", "transfers.create", "--input", JSON.stringify(PAY), "--idempotency-key", "k"];

  test("prints a rule's error", async () => {
    await addRule(bank.world, TRANSFER, "lost-reply");
    const { code, json } = await bank.project.json(args);
    expect([code, gist(json.outcome), await payments(bank.world)]).toEqual([1, "tool.UNAVAILABLE", 1]);
  });

  test("fails on a drop, with no second try and no word of a stopped world", async () => {
    await addRule(bank.world, TRANSFER, "drop");
    for (const env of [{}, bank.teller.env]) {
      const { code, stdout, stderr } = await bank.project.run(args, { env });
      expect(code).toBe(1);
      expect(stdout + stderr).toMatch(/connection/i);
      expect(stdout + stderr).not.toContain("firedrill serve");
    }
    expect(await calls(bank.world)).toHaveLength(2);
  });
});
