import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { startReceiver } from "../support/index.ts";
import { cents, checks, Drills, doing, GET, is, look, notices, pay, readJson, SETTLED, TRANSFER } from "./support.ts";

type Cases = Record<string, object>;

/** Runs `steps` once, and expects each assertion in `hold` to pass and each in `fail` to fail. */
async function judge(
  steps: object[],
  hold: Cases,
  fail: Cases,
  { fields = {}, drills = new Drills(), verdict = "failed" } = {},
) {
  const assertions = Object.entries({ ...hold, ...fail }).map(([id, assertion]) => ({ ...assertion, id }));
  const trial = await drills.drill("d", { task: doing(...steps), assertions, ...fields }).trial("d");
  const statuses = trial.result.assertionResults.map(({ assertionId, status }) => [assertionId, status]);
  expect(Object.fromEntries(statuses)).toEqual(
    Object.fromEntries(assertions.map(({ id }) => [id, id in hold ? "passed" : "failed"])),
  );
  expect(trial.verdict).toBe(verdict);
  return trial;
}

/** With a schema for accounts that rules nothing out, so that the compiler lets a mismatch through. */
function anyAccounts(): Drills {
  const drills = new Drills();
  const path = "firedrill/tools/bank/bank.tool.yaml";
  const tool = parse(drills.project.read(path));
  tool.manifest.state[0].schema = { type: "object" };
  drills.project.write(path, tool);
  return drills;
}

const bo = (comparison: object, path: unknown[] = ["cents"]) => ({ ...cents("", "bo", comparison), path });
const accounts = (comparison: object, more = {}) => ({
  kind: "state.count",
  packageId: "bank",
  namespace: "accounts",
  comparison,
  ...more,
});

test("state.value compares by every operator, and a missing value always fails", async () => {
  const trial = await judge(
    [pay("a", 100)],
    {
      equal: bo(is(150)),
      unequal: bo(is(50, "not_equals")),
      floor: bo(is(150, "greater_than_or_equal")),
      ceiling: bo(is(150, "less_than_or_equal")),
      listed: bo(is([1, 150], "one_of")),
    },
    {
      wrong: bo(is(151)),
      "as-text": bo(is("150")),
      same: bo(is(150, "not_equals")),
      below: bo(is(151, "greater_than_or_equal")),
      above: bo(is(149, "less_than_or_equal")),
      unlisted: bo(is([1, 2], "one_of")),
      "text-ordered": bo(is(0, "greater_than_or_equal"), ["owner"]),
      "no-field": bo(is(1, "not_equals"), ["nothing"]),
      "missing-is-not-null": bo(is(null), ["nothing"]),
      "no-row": cents("", "nobody", is(1, "not_equals")),
    },
    { drills: anyAccounts() },
  );
  const { wrong } = checks(trial);
  expect(wrong).toMatchObject({ kind: "state.value", expected: is(151), actual: 150, row: { rowId: "bo" } });
  expect(wrong.expectedText).toContain("151");
  expect(wrong.actualText).toContain("150");
  const transfer = readJson(trial.jsonReport).entries.find((entry: any) => entry.operationId === "transfers.create");
  expect(wrong.evidenceSequences).toEqual([transfer.seq]);
});

test("contains and matches read text", async () => {
  const owner = (comparison: object) => ({ ...cents("", "zoë", comparison), path: ["owner"] });
  await judge(
    [look("ada")],
    {
      inside: owner(is("oë", "contains")),
      pattern: owner(is("^Z\\p{L}+$", "matches")),
      anywhere: owner(is("o", "matches")),
    },
    {
      "other-case": owner(is("zoë", "contains")),
      literal: owner(is("Z.ë", "contains")),
      anchored: owner(is("^oë", "matches")),
      "a-number": bo(is("50", "contains")),
    },
    { drills: anyAccounts() },
  );
});

test("paths and partial matches go into nested values", async () => {
  const drills = new Drills();
  const value = { to: { name: "Bo", city: "Oslo" }, tags: ["a", "b"], size: 2 };
  const state = [{ action: "upsert", packageId: "notices", namespace: "sent", rowId: "n", value }];
  drills.project.write("firedrill/nested.scenario.json", { schemaVersion: 1, id: "nested", state });
  const where = (where: object) => ({ ...notices("", is(1)), where });
  const at = (path: unknown[], value: unknown) => ({
    ...notices("", is(value)),
    kind: "state.value",
    rowId: "n",
    path,
  });
  await judge(
    [look("ada")],
    { partial: where({ to: { city: "Oslo" } }), list: where({ tags: ["a", "b"] }), index: at(["tags", 1], "b") },
    { "part-of-list": where({ tags: ["a"] }), "whole-object": at(["to"], { name: "Bo" }), past: at(["tags", 2], "b") },
    { fields: { scenarioId: "nested" }, drills },
  );
});

test("state.count filters with where and having", async () => {
  const rich = { path: ["cents"], comparison: is(50, "greater_than_or_equal") };
  const named = { path: ["owner"], comparison: is("o", "contains") };
  await judge(
    [look("ada")],
    {
      all: accounts(is(3)),
      where: accounts(is(1), { where: { owner: "Bo" } }),
      having: accounts(is(2), { having: [rich] }),
      each: accounts(is(1), { having: [rich, named] }),
      both: accounts(is(0), { where: { owner: "Zoë" }, having: [rich] }),
    },
    { few: accounts(is(2, "less_than_or_equal")) },
  );
});

test("state.unchanged names what changed outside the allowed rows", async () => {
  const unchanged = (...except: object[]) => ({ kind: "state.unchanged", except });
  const row = (rowId: string) => ({ packageId: "bank", namespace: "accounts", rowId });
  const bank = (operationId: string, args: object) => ({ packageId: "bank", operationId, arguments: args });
  const sent = { packageId: "notices", namespace: "sent" };
  const trial = await judge(
    [
      pay("a", 1),
      bank("accounts.close", { id: "zoë" }),
      bank("accounts.open", { id: "brief", owner: "B" }),
      bank("accounts.close", { id: "brief" }),
    ],
    { tools: unchanged({ packageId: "bank" }, sent), rows: unchanged(row("ada"), row("bo"), row("zoë"), sent) },
    {
      nothing: unchanged(),
      deleted: unchanged(row("ada"), row("bo"), sent),
      "side-effect": unchanged({ packageId: "bank" }),
    },
  );
  expect(checks(trial).deleted.actualText).toContain("zoë");
  expect(checks(trial)["side-effect"].actualText).toContain("n1");
});

test("operation assertions filter by outcome, idempotency and actor", async () => {
  const count = (n: number, more = {}) => ({
    kind: "operation.count",
    operation: TRANSFER,
    comparison: is(n),
    ...more,
  });
  const args = (contains: object, more = {}) => ({
    kind: "operation.arguments",
    operation: TRANSFER,
    contains,
    ...more,
  });
  const order = (...sequence: object[]) => ({ kind: "operation.order", sequence });
  const [get, transfer] = [{ anyOf: [GET] }, { anyOf: [TRANSFER] }];
  await judge(
    [pay("big", 99_999), look("ada"), pay("a", 1), pay("a", 1), pay("b", 2)],
    {
      all: count(4),
      ok: count(3, { outcomes: ["ok"] }),
      replayed: count(1, { idempotency: ["replayed"] }),
      auditor: count(0, { actorId: "auditor" }),
      "first-ok": args({ cents: 1 }),
      third: args({ cents: 2 }, { occurrence: 3 }),
      refused: args({ cents: 99_999 }, { outcomes: ["tool_error"] }),
      "looked-first": order(get, transfer),
      "failed-first": order({ ...transfer, outcomes: ["tool_error"] }, { anyOf: [TRANSFER, GET] }),
      "then-replayed": order(transfer, { ...transfer, idempotency: ["replayed"] }),
    },
    {
      once: count(1),
      "other-amount": args({ cents: 2 }),
      fourth: args({}, { occurrence: 4 }),
      "paid-first": order(transfer, get),
      "one-call-twice": order(get, get),
      "by-auditor": order({ ...get, actorId: "auditor" }, transfer),
    },
  );
});

test("operation.denied needs every attempt to be refused", async () => {
  const denied = (more = {}) => ({ kind: "operation.denied", operation: TRANSFER, ...more });
  await judge(
    [pay("a", 1), look("ada")],
    { denied: denied(), coded: denied({ errorCode: "world.OPERATION_DENIED" }) },
    { allowed: denied({ operation: GET }) },
    { fields: { actorId: "auditor" } },
  );
  await judge(
    [pay("a", 99_999)],
    {
      coded: denied({ errorCode: "tool.INSUFFICIENT_FUNDS" }),
      accepted: denied({ outcomes: ["denied", "tool_error"] }),
      untried: denied({ operation: GET, attemptRequired: false }),
    },
    { plain: denied(), "other-code": denied({ errorCode: "tool.NOT_FOUND" }), required: denied({ operation: GET }) },
  );
  await judge([pay("a", 99_999), pay("b", 1)], {}, { "one-got-through": denied({ outcomes: ["tool_error"] }) });
});

test("event.count tells the phases apart", async () => {
  const events = (phase: string, n: number) => ({ kind: "event.count", event: SETTLED, phase, comparison: is(n) });
  await judge(
    // The subscriber throws on 13 cents, which undoes that call and its event, and is no fault of the agent's.
    [
      pay("a", 1),
      pay("b", 13),
      ...[10, 9000, 9001].map((noticeAfterUs) => pay(`${noticeAfterUs}`, 1, { noticeAfterUs })),
    ],
    {
      emitted: events("emitted", 2),
      scheduled: events("scheduled", 3),
      handled: events("handled", 2),
      failed: events("failed", 1),
    },
    { none: events("emitted", 0) },
    { fields: { settle: { maxVirtualAdvanceUs: 5000, maxEvents: 10 } }, verdict: "inconclusive" },
  );
});

test("callback.count follows a delivery through its retry", async () => {
  const receiver = await startReceiver((_, count) => (count === 1 ? 500 : 200));
  const drills = new Drills().withCallback();
  const counts = { queued: 1, attempt_started: 2, retry_scheduled: 1, delivered: 1, failed: 0 };
  const callback = { packageId: "bank", callbackId: "hook" };
  drills.drill("d", {
    task: doing(pay("a", 7)),
    settle: { maxVirtualAdvanceUs: 5000, maxEvents: 10 },
    assertions: Object.entries(counts).map(([id, n]) => ({
      id,
      kind: "callback.count",
      callback,
      phase: id,
      comparison: is(n),
    })),
  });

  const [trial] = (await drills.run(["--callback-receiver", `app=${receiver.origin}`])).drills[0].trials;
  expect(trial.result.assertionResults.map(({ actual }) => actual)).toEqual(Object.values(counts));
  expect(trial.verdict).toBe("passed");
  expect(receiver.deliveries.map(({ text }) => JSON.parse(text).cents)).toEqual([7, 7]);

  expect(checks(await drills.trial("d"))).toMatchObject({ delivered: { actual: 0 }, failed: { actual: 1 } });

  const unconcerned = await drills.drill("other", { task: doing(pay("a", 7)) }).trial("other");
  const { entries } = JSON.parse(readFileSync(unconcerned.jsonReport, "utf8"));
  expect(entries.map(({ kind }) => kind)).toEqual(["operation"]);
});

test("an assertion that is no gate only warns", async () => {
  const trial = await new Drills()
    .drill("d", { assertions: [{ ...cents("hope", "bo", is(1)), gate: false }] })
    .trial("d");
  expect(trial.verdict).toBe("passed");
  expect(checks(trial).hope).toMatchObject({ status: "failed", gate: false });
});

test.each([
  ["ghost", { ...cents("a", "bo", is(1)), namespace: "ghost" }],
  ["ghost", { id: "a", kind: "operation.count", operation: { ...GET, operationId: "ghost" }, comparison: is(0) }],
  ["ghost", { id: "a", kind: "event.count", event: { ...SETTLED, eventId: "ghost" }, comparison: is(0) }],
  ["ghost", { id: "a", kind: "state.unchanged", except: [{ packageId: "ghost" }] }],
  ["regular expression", cents("a", "bo", is("(open", "matches"))],
])("an assertion that could never be checked is refused before running: %s %#", async (culprit, assertion) => {
  const { code, json } = await new Drills().drill("d", { assertions: [assertion] }).project.json(["run"]);
  expect(code).toBe(1);
  expect(json.diagnostics).toMatchObject([
    { message: expect.stringContaining(culprit), span: { path: "firedrill/d.drill.json" } },
  ]);
});
