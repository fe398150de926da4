// What each kind of rule does to a call, and to the world.
import { describe, expect, test } from "vitest";
import { cents, Drills, doing, is, pay as payStep } from "../drills/support.ts";
import { door, openWorld, Project, startReceiver } from "../support/index.ts";
import { addRule, calls, GET, gist, PAY, pay, payments, read, rule, TRANSFER, useBank } from "./support.ts";

const bank = useBank();

test("fail runs nothing and keeps no receipt, so the same key works afterwards", async () => {
  const { world, teller } = bank;
  await addRule(world, TRANSFER, "fail", { id: "down", times: 1 });
  const { error } = await teller.call(TRANSFER, PAY, "k");
  expect(error).toMatchObject({ code: "tool.UNAVAILABLE", message: "The bank is down.", retryable: true });
  expect(await payments(world)).toBe(0);

  expect(await teller.value(TRANSFER, PAY, "k")).toEqual({ balance: 990 });
  const [failed, retried] = await calls(world);
  expect(failed).toMatchObject({ status: "tool_error", changedRows: 0, detail: { ruleId: "down", ruleKind: "fail" } });
  expect(retried.detail).not.toHaveProperty("ruleId");
});

test.each([
  [undefined, 1],
  [0, 0],
  [3600, 3600],
])("a rate limit with retryAfterSeconds %s runs nothing, and asks for %s", async (retryAfterSeconds, seconds) => {
  await addRule(bank.world, TRANSFER, { kind: "rate-limit", retryAfterSeconds });
  const reply = await door(bank.teller, "http").post(TRANSFER, PAY, "k");
  expect([reply.status, reply.headers["retry-after"]]).toEqual([422, `${seconds}`]);
  const details = { retryAfterSeconds: seconds };
  expect(reply.json.outcome.error).toMatchObject({ code: "tool.RATE_LIMITED", retryable: true, details });
  expect(await payments(bank.world)).toBe(0);
});

describe.each([
  ["lost-reply", "tool.UNAVAILABLE"],
  ["drop", "world.CONNECTION_DROPPED"],
])("%s", (kind, code) => {
  test("commits, and a retry with the key gets the true answer", async () => {
    const { world } = bank;
    await addRule(world, TRANSFER, kind, { times: 1 });
    expect((await pay(world, "k")).error).toMatchObject({ code, retryable: true });
    expect(await calls(world)).toMatchObject([
      { status: "ok", replyLost: true, detail: { ruleKind: kind, lostReply: { code } } },
    ]);
    expect((await pay(world, "k")).value).toEqual({ balance: 990 });
    expect(await payments(world)).toBe(1);
  });

  test("meets a retry too, and hides a refusal as it hides a success", async () => {
    const { world } = bank;
    await addRule(world, TRANSFER, kind);
    const tooMuch = await world.call(TRANSFER, { ...PAY, cents: 5000 }, { actorId: "teller", idempotencyKey: "big" });
    expect([tooMuch, await pay(world, "k"), await pay(world, "k")].map(gist)).toEqual([code, code, code]);
    expect(await calls(world)).toMatchObject([
      { errorCode: "tool.INSUFFICIENT_FUNDS", replyLost: true },
      { status: "ok" },
      { status: "ok", detail: { idempotency: "replayed" } },
    ]);
    expect(await payments(world)).toBe(1);
  });
});

describe("delay", () => {
  test("gives the true answer, late", async () => {
    await addRule(bank.world, TRANSFER, { kind: "delay", ms: 300 });
    for (const call of [() => bank.teller.call(TRANSFER, PAY, "a"), () => pay(bank.world, "b")]) {
      const started = performance.now();
      expect(gist(await call())).toBe("ok");
      expect(performance.now() - started).toBeGreaterThan(290);
    }
  });

  test("commits at once, and holds up neither other calls nor a reset nor the world's end", async () => {
    const world = await openWorld(Project.copy().root);
    const teller = await world.listen("teller");
    await addRule(world, TRANSFER, { kind: "delay", ms: 600_000 });
    let settled = 0;
    // More than there are workers on most machines.
    const waiting = Array.from({ length: 20 }, (_, n) =>
      teller
        .call(TRANSFER, PAY, `k${n}`)
        .catch(() => {})
        .finally(() => settled++),
    );
    await expect.poll(() => payments(world)).toBe(20);
    expect(await teller.value(GET, { id: "bo" })).toMatchObject({ cents: 250 });
    expect(settled).toBe(0);

    await world.request("world.reset");
    await world.request("world.close");
    await Promise.all(waiting);
  });
});

describe("late-commit", () => {
  const sendLate = async () => {
    await addRule(bank.world, TRANSFER, "late-commit", { times: 1 });
    expect((await bank.teller.call(TRANSFER, PAY, "k")).error).toMatchObject({ retryable: true });
    expect(await payments(bank.world)).toBe(0);
  };

  test("the agent's check sees nothing, and then the write lands", async () => {
    await sendLate();
    expect(await bank.teller.value(GET, { id: "bo" })).toMatchObject({ cents: 50 });
    expect(await bank.teller.value(GET, { id: "bo" })).toMatchObject({ cents: 60 });
    const [sent, ...rest] = await calls(bank.world);
    expect(sent).toMatchObject({ changedRows: 0, detail: { ruleKind: "late-commit" } });
    expect(rest).toMatchObject([
      { operationId: "accounts.get" },
      { operationId: "transfers.create", actorId: "teller", status: "ok", detail: { lateOf: sent.seq } },
      { operationId: "accounts.get" },
    ]);
  });

  test.each([
    ["the same key pays once", "k", 1],
    ["a new key pays twice", "other", 2],
  ])("a retry with %s", async (_, key, expected) => {
    await sendLate();
    expect(await bank.teller.value(TRANSFER, PAY, key)).toEqual({ balance: 990 });
    expect(await payments(bank.world)).toBe(expected);
  });

  test("another actor's call does not land it, and the clock does", async () => {
    await sendLate();
    await read(bank.world, "bo", "auditor");
    expect(await payments(bank.world)).toBe(0);
    await bank.world.request("clock.advance", { byUs: 1 });
    expect(await payments(bank.world)).toBe(1);
  });

  test("calls that are all late land in their order, once each", async () => {
    const { world } = bank;
    await addRule(world, TRANSFER, "late-commit");
    for (const key of "abc") await pay(world, key);
    expect(await payments(world)).toBe(2);
    await read(world);
    await read(world);
    const landed = (await calls(world)).filter(({ detail }) => detail?.lateOf !== undefined);
    expect(landed.map(({ detail }) => detail?.idempotencyKey)).toEqual(["a", "b", "c"]);
  });

  test("in a drill, the agent's last call lands before the assertions", async () => {
    const drills = new Drills().drill("d", {
      rules: [rule(TRANSFER, "late-commit", { id: "late" })],
      task: doing(payStep("k", 100)),
      assertions: [cents("paid", "bo", is(150))],
    });
    expect((await drills.trial("d")).result.assertionResults).toMatchObject([{ status: "passed" }]);
  });
});

describe("webhook-twice", () => {
  async function withReceiver() {
    const { origin, deliveries, received } = await startReceiver();
    const world = await openWorld(new Drills().withCallback().project.root, { callbacks: { app: { origin } } });
    return { world, deliveries, received };
  }

  test("the receiver gets the call's callback twice with one id, and the next call's once", async () => {
    const { world, deliveries, received } = await withReceiver();
    await addRule(world, TRANSFER, "webhook-twice", { times: 1 });
    expect(gist(await pay(world, "a"))).toBe("ok");
    const [first, second] = await received(2);
    expect([second.headers["x-id"], second.text]).toEqual([first.headers["x-id"], first.text]);

    await pay(world, "b");
    // An advance waits for all that is due.
    await world.request("clock.advance", { byUs: 10_000 });
    const ids = deliveries.map(({ headers }) => headers["x-id"]);
    expect([ids.length, new Set(ids).size]).toEqual([3, 2]);
    expect(await payments(world)).toBe(2);
    expect(Object.keys(await world.rows("notices", "sent"))).toHaveLength(2);
  });
});
