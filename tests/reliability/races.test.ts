import { expect, test, vi } from "vitest";
import { doors, type Listeners, openWorld, Project, seeded, send, type World } from "../support/index.ts";
import { expectConsistent, START, transfers } from "./support.ts";

/** Runs `disturb` over and over while every listener, and a vendor route, is being called. */
async function race(world: World, listeners: Listeners, disturb: (round: number) => Promise<unknown>) {
  const next = transfers(1);
  const answers = new Map<string, number>();
  let sent = 0;
  let finished = false;

  async function viaRoute(key: string): Promise<string> {
    const headers = {
      authorization: `Basic ${btoa(`${listeners.token}:`)}`,
      "content-type": "application/x-www-form-urlencoded",
      "idempotency-key": key,
    };
    const body = new URLSearchParams(Object.entries(next()).map(([name, value]) => [name, String(value)])).toString();
    const { status, json } = await send("POST", `${listeners.url}/api/transfers`, { headers, body });
    return status === 201 ? "ok" : (json.error ?? status);
  }
  const callers = doors(listeners).map((way) => async (key: string) => {
    const outcome = await way.call("bank.transfers.create", next(), key);
    return outcome.error?.code ?? "ok";
  });
  const load = [...callers, viaRoute].map(async (call) => {
    while (!finished) {
      const answer = await call(`key-${sent++}`);
      answers.set(answer, (answers.get(answer) ?? 0) + 1);
    }
  });
  async function operate() {
    for (let round = 0; round < 15; round++) {
      const enough = sent + 15;
      await vi.waitUntil(() => sent >= enough, { timeout: 30_000, interval: 1 });
      await disturb(round);
    }
  }
  await Promise.all([operate().finally(() => (finished = true)), ...load]);

  expect([...answers.keys()].filter((answer) => answer !== "tool.INSUFFICIENT_FUNDS")).toEqual(["ok"]);
  return { succeeded: answers.get("ok"), kept: (await expectConsistent(world)).length };
}

async function start() {
  const project = Project.copy();
  project.edit("firedrill/tools/bank/routes.ts", "cents: Number(", "noticeAfterUs: 1000000, cents: Number(");
  const world = await openWorld(project.root, { keep: true });
  return { project, world, listeners: await world.listen("teller") };
}

test("reset and its undo race with calls", async () => {
  const { world, listeners } = await start();
  await race(world, listeners, async (round) => {
    await world.request("world.reset");
    if (round % 2 === 0) await world.request("world.undoReset");
  });
  await world.request("world.reset");
  expect(await world.rows("bank", "accounts")).toEqual(START);
});

test("rewind races with calls", async () => {
  const { world, listeners } = await start();
  const { pick } = seeded(2);
  const { succeeded, kept } = await race(world, listeners, async () => {
    const { entries } = await world.request("activity.list", { kinds: ["operation"], newest: true, limit: 10 });
    await world.request("world.rewind", { seq: pick(entries).seq });
  });
  expect(kept).toBeLessThan(succeeded!);
});

test("reload races with calls, and loses none of them", async () => {
  const { project, world, listeners } = await start();
  const { succeeded, kept } = await race(world, listeners, async (round) => {
    project.edit("firedrill/tools/bank/behavior.ts", "return { balance", `return { balance, edit${round}: true`);
    expect(await world.request("world.reload")).toEqual({ reloaded: true, misfits: [], scenarios: null });
  });
  expect(kept).toBe(succeeded);
  await world.request("world.reset");
  const paid = await listeners.value("bank.transfers.create", { from: "ada", to: "bo", cents: 1 }, "last");
  expect(paid.edit14).toBe(true);
});

test("a switch of scenario races with calls", async () => {
  const { world, listeners } = await start();
  await race(world, listeners, (round) =>
    world.request("world.switchScenario", round % 2 ? {} : { scenario: "baseline" }),
  );
});

test("the operator never reads half a transfer", async () => {
  const { world, listeners } = await start();
  await race(world, listeners, async (round) => {
    const reads = Array.from({ length: 10 }, () => world.rows("bank", "accounts"));
    if (round % 3 === 0) await world.request("world.reset");
    for (const rows of await Promise.all(reads)) expect(rows.ada.cents + rows.bo.cents + rows.zoë.cents).toBe(1050);
  });
});

test("one key sent on every listener at once pays once", async () => {
  const { world, listeners } = await start();
  const pay = { from: "ada", to: "bo", cents: 10, noticeAfterUs: 1 };
  const ways = Array.from({ length: 5 }, () => doors(listeners)).flat();
  const outcomes = await Promise.all(ways.map((way) => way.call("bank.transfers.create", pay, "once")));
  expect(outcomes).toEqual(Array(20).fill({ status: "ok", value: { balance: 990 } }));
  expect(await expectConsistent(world)).toHaveLength(1);
});
