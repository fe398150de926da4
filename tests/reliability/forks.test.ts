import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { door, openWorld, Project, send, World } from "../support/index.ts";
import { connectMcp, resultJson } from "../support/mcp.ts";
import { addProbe } from "./support.ts";

const TELLER = { actorId: "teller" };

const fork = async (world: World, seq?: number) => new World(world.control, await world.request("world.fork", { seq }));

const pay = (world: World, idempotencyKey: string, cents = 100) =>
  world.call(
    "bank.transfers.create",
    { from: "ada", to: "bo", cents, noticeAfterUs: 5_000 },
    { ...TELLER, idempotencyKey },
  );

test("a fork has everything, goes on as its parent does, and outlives it and its file", async () => {
  const project = Project.copy();
  addProbe(project, "count", "((calls) => () => ({ calls: ++calls, random: Math.random() }))(0)");
  const parent = await openWorld(project.root, { keep: true, scenario: "canned" });
  await pay(parent, "a");
  await parent.call("bank.probe", { what: "random" }, TELLER);
  await parent.call("bank.probe", { what: "count" }, TELLER);
  await parent.call("bank.accounts.get", { id: "ada" }, TELLER);
  await parent.request("clock.advance", { byUs: 1_000 });
  await parent.request("fault.set", { packageId: "bank", faultId: "lost-reply", active: true });
  const child = await fork(parent);
  expect(await child.activity()).toEqual(await parent.activity());

  const goOn = async (world: World) => ({
    outcomes: [
      await pay(world, "a"),
      await pay(world, "b"),
      await world.call("bank.probe", { what: "random" }, TELLER),
      await world.call("bank.probe", { what: "count" }, TELLER),
      await world.call("bank.accounts.get", { id: "ada" }, TELLER),
    ],
    timeUs: (await world.request("clock.advance", { byUs: 10_000 })).virtualTimeUs,
    accounts: await world.rows("bank", "accounts"),
    notices: await world.rows("notices", "sent"),
  });
  const inParent = await goOn(parent);
  expect(inParent.outcomes.map(({ status }) => status)).toEqual(["ok", "tool_error", "ok", "ok", "ok"]);
  expect([inParent.accounts.bo.cents, Object.keys(inParent.notices).length]).toEqual([250, 2]);
  await parent.request("world.close");
  await parent.control.request("storage.remove", { root: project.root, worlds: [parent.id] });

  expect(await goOn(child)).toEqual(inParent);
  await child.request("world.rewind", { seq: 1 });
  expect((await child.rows("bank", "accounts")).bo.cents).toBe(150);
});

test("on the shared port a token picks the world, over HTTP, a vendor's route and MCP", async () => {
  const parent = await openWorld(Project.copy().root);
  const worlds = [await fork(parent), await fork(parent)];
  const listeners = await Promise.all(worlds.map((world) => world.listen("teller", { shared: true })));
  expect(listeners[0].url).toBe(listeners[1].url);
  expect(listeners[0].binding.apps).toEqual([]);
  await pay(worlds[1], "a");

  for (const [at, cents] of [50, 150].entries()) {
    const { url, token, env } = listeners[at];
    const mcp = await connectMcp(env);
    expect([
      (await listeners[at].value("bank.accounts.get", { id: "bo" })).cents,
      (await door(listeners[at], "cli").call("bank.accounts.get", { id: "bo" })).value.cents,
      resultJson(await mcp.callTool({ name: "bank.accounts.get", arguments: { id: "bo" } })).cents,
    ]).toEqual([cents, cents, cents]);
    expect((await send("GET", `${url}/api/accounts/bo`, { token })).text).toContain(`${cents}`);
    expect((await send("PUT", `${url}/api/mirror/x?key=${token}`, { body: {} })).status).toBe(200);
    expect((await send("GET", `${url}/api/statement.bin`, { headers: { "x-api-key": token } })).status).toBe(200);
  }
  expect(await parent.activity()).toEqual([]);

  await worlds[0].request("world.close");
  const statusWith = async (token?: string) =>
    (await send("GET", `${listeners[0].url}/api/accounts/bo`, { token })).status;
  expect([await statusWith(listeners[0].token), await statusWith(), await statusWith(listeners[1].token)]).toEqual([
    401, 401, 200,
  ]);
  expect(await worlds[1].activity({ kinds: ["refused"] })).toEqual([]);
});

test.runIf(process.platform === "linux")("200 more worlds on the shared port add no thread or descriptor", async () => {
  const parent = await openWorld((await Project.init("--template", "support-desk")).root);
  const count = (what: string) => readdirSync(`/proc/${parent.control.process.child.pid}/${what}`).length;
  async function addWorlds(worlds: number) {
    for (let added = 0; added < worlds; added++) {
      const listeners = await (await fork(parent)).listen("agent", { shared: true });
      const refund = await listeners.value("payments.refunds.create", { charge: "ch_maya_2" }, "a");
      expect(refund.amount).toBe(4800);
    }
  }
  await addWorlds(5);
  const before = { threads: count("task"), descriptors: count("fd") };
  await addWorlds(200);
  // A connection may still be closing, and the journal's temporary file may have been made.
  expect(count("task")).toBeLessThan(before.threads + 5);
  expect(count("fd")).toBeLessThan(before.descriptors + 5);
});
