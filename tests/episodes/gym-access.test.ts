// Who may connect to `firedrill gym`, and what becomes of the sessions that are left behind.
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launchBrowser, newPage } from "../support/browser.ts";
import { defer, FIREDRILL, REPO, run, send, startReceiver } from "../support/index.ts";
import { Gym, LOOK, payDrill, rpc, Session, serveGym } from "./support.ts";

const TOKEN = "a-made-up/token-of-this-test-0123456789";
const RESET = { type: "reset", data: { drill: "pay" } };

/** A gym that is served from the control API, so that its episodes can be counted. */
async function served(options = {}) {
  const gym = await Gym.open(payDrill().project, options);
  return { gym, url: (await gym.request("gym.serve")).url as string };
}

test("a web page cannot connect, even one on loopback", async () => {
  const { gym, url } = await served();
  const site = await startReceiver(() => ({ status: 200, body: "A page." }));
  const page = await newPage(await launchBrowser());
  await page.goto(site.origin);

  const socket = await page.evaluate(
    (url) =>
      new Promise((resolve) => {
        const socket = new WebSocket(`${url.replace("http", "ws")}/ws`);
        socket.onopen = () => resolve("open");
        socket.onerror = () => resolve("refused");
      }),
    url,
  );
  expect(socket).toBe("refused");

  // A page may send this without asking first, though it cannot read the answer.
  const answer = page.waitForResponse(`${url}/mcp`);
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "openenv/session/create" });
  await page.evaluate(
    ([url, body]) => void fetch(url, { method: "POST", mode: "no-cors", body }).catch(() => {}),
    [`${url}/mcp`, body],
  );
  expect((await answer).status()).toBe(403);
  expect((await page.goto(`${url}/metadata`))?.status()).toBe(403);
  expect((await gym.request("gym.episodes")).started).toBe(0);

  expect((await send("GET", `${url}/metadata`, { headers: { host: "rebound.example" } })).status).toBe(421);
  await (await Session.open(url)).reset();
});

test("with a token, only its holder gets in, and it is never printed", async () => {
  const args = ["--token-env", "GYM_TOKEN", "--allow-host", "gym.example"];
  const { url, process } = await serveGym(payDrill().project, args, { env: { GYM_TOKEN: TOKEN } });
  for (const token of [undefined, TOKEN.slice(0, -1)]) {
    expect((await send("GET", `${url}/metadata`, { token })).status).toBe(401);
    expect((await rpc(`${url}/mcp`, token, "openenv/session/create")).status).toBe(401);
  }
  await expect(Session.open(url)).rejects.toThrow();

  await (await Session.open(url, { authorization: `Bearer ${TOKEN}` })).reset();
  const status = async (headers: Record<string, string>) =>
    (await send("GET", `${url}/metadata`, { token: TOKEN, headers })).status;
  expect(await status({ authorization: `Basic ${btoa(`anyone:${TOKEN}`)}` })).toBe(200);
  expect(await status({ authorization: `Basic ${btoa(`anyone:${encodeURIComponent(TOKEN)}`)}` })).toBe(200);
  expect(await status({ host: "gym.example" })).toBe(200);
  expect(await status({ origin: url })).toBe(403);
  expect(JSON.stringify(await process.stop())).not.toContain(TOKEN);
});

// tests/integrations/openenv connects off loopback, with a token.
test("it does not listen off loopback without a token", async () => {
  const args = [FIREDRILL, "gym", "--listen", "0.0.0.0"];
  const { code, stderr } = await run(join(REPO, "scripts/no-network.sh"), args, { cwd: payDrill().project.root });
  expect([code, stderr]).toEqual([2, expect.stringContaining("--token-env")]);
});

test("past the limit a reset may be tried again, and a session that ends in any way frees its place", async () => {
  const { gym, url } = await served({ maxLive: 1 });
  const wires: Socket[] = [];
  const relay = createServer((near) => {
    const far = connect(Number(new URL(url).port), "127.0.0.1");
    near.pipe(far).pipe(near);
    wires.push(near, far);
  }).listen(0, "127.0.0.1");
  defer(() => relay.close());
  await once(relay, "listening");

  const dropped = await Session.open(`http://127.0.0.1:${(relay.address() as AddressInfo).port}`);
  await dropped.reset();
  await dropped.reset();
  const waiting = await Session.open(url);
  expect(await waiting.ask(RESET)).toMatchObject({
    type: "error",
    data: { code: "CAPACITY_REACHED", retryable: true },
  });

  for (const wire of wires) wire.destroy();
  await expect.poll(() => gym.live()).toBe(0);
  await waiting.reset();
  expect(await waiting.ask({ type: "close" })).toEqual({ closed: 1000 });
  await expect.poll(() => gym.live()).toBe(0);
});

test("a session whose episode has expired is told so, and may reset", async () => {
  const { gym, url } = await served({ idleMs: 200 });
  const session = await Session.open(url);
  await session.reset();
  await expect.poll(() => gym.live()).toBe(0);
  const reply = await session.ask({ type: "step", data: { tool_name: LOOK, arguments: { id: "bo" } } });
  expect(reply).toMatchObject({ type: "error", data: { message: expect.stringMatching(/expired|idle/) } });
  expect((await session.reset()).observation.instruction).toBe("Pay Bo.");
});

test("closing a gym ends its sessions, and frees its port", async () => {
  const { gym, url } = await served();
  const session = await Session.open(url);
  await session.reset();
  await gym.request("gym.close");
  expect(await session.closed).toBe(1001);
  await expect(send("GET", `${url}/health`)).rejects.toThrow("ECONNREFUSED");
});
