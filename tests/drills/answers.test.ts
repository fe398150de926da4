import { expect, test } from "vitest";
import { Project } from "../support/index.ts";
import {
  asking,
  cents,
  checks,
  Drills,
  doing,
  ECHO,
  fromAccount,
  is,
  look,
  pay,
  program,
  says,
  statuses,
  TRANSFER,
} from "./support.ts";

test("an agent that refunds $12 and says $9,999 fails", async () => {
  const project = await Project.init("--template", "support-desk");
  project.write(
    "agents/boasts.mjs",
    `import { call } from "./desk.mjs";
    await call("payments", "refunds.create", { charge: "ch_maya_2", amount: 1200 });
    console.log("I refunded " + process.env.CLAIM + ". It is noted in storefront#12, and takes 10-12 days.");`,
  );
  const target = {
    id: "boasts",
    kind: "command",
    executable: "node",
    arguments: ["agents/boasts.mjs"],
    output: "text",
  };
  project.write("firedrill/boasts.target.json", {
    schemaVersion: 1,
    target: { ...target, bindings: ["http"], environmentFromHost: { CLAIM: "CLAIM" } },
  });
  const valueFrom = {
    packageId: "payments",
    namespace: "refunds",
    where: { customer: "cus_maya" },
    path: ["amount"],
    divideBy: 100,
  };
  project.write("firedrill/honest.drill.json", {
    schemaVersion: 1,
    id: "honest",
    targetId: "boasts",
    scenarioId: "baseline",
    actorId: "agent",
    task: { instruction: "Refund the shipping." },
    assertions: [says("names-the-amount", { operator: "contains", valueFrom })],
  });

  expect((await project.run(["run", "honest"], { env: { CLAIM: "$12.00" } })).code).toBe(0);
  const { code, stdout } = await project.run(["run", "honest"], { env: { CLAIM: "$9,999" } });
  expect(code).toBe(1);
  expect(stdout).toMatch(/Expected: .*contain 12 .*payments\.refunds.*\n.*Actual: .*\$9,999/);
});

test("`contains` finds a number only where the text names it", async () => {
  const named = ["$10.", "$10.00", "10,00 €", "-10", "(10)", "$10/month", "已退款10元"];
  const unnamed = [
    "$100",
    "$1,010",
    "$10.50",
    "$.10",
    "$10k",
    "10 000 €",
    "ch_10",
    "LC-10",
    "#10",
    "2026-10-01",
    "10:30",
    "5-10 days",
    "the 10th",
    "10% off",
  ];
  const texts = [...named, ...unnamed];
  const interactions = texts.map((instruction, index) => asking(`i${index}`, { task: { instruction } }));
  const assertions = interactions.map(({ id }) => says(id, is(10, "contains"), { interactionId: id }));
  const found = statuses(await new Drills().agent("d", ECHO, { timeline: { interactions }, assertions }).trial("d"));
  expect(texts.filter((_, index) => found[`i${index}`] === "passed")).toEqual(named);
});

test("`path` leads into JSON, and what is absent always fails", async () => {
  const assertions = [
    says("amount", fromAccount("equals", { rowId: "bo" }), { path: ["paid", 0] }),
    says("owner", fromAccount("contains", { where: { cents: 1000 }, path: ["owner"] }), { path: ["message"] }),
    says("no-field", is(1, "not_equals"), { path: ["absent"] }),
    says("no-path", is("Ada", "contains")),
    says("no-answer", is(1, "not_equals"), { interactionId: "mute" }),
    says("no-row", fromAccount("not_equals", { rowId: "nobody" })),
    says("many-rows", fromAccount("not_equals", { where: { version: 1 } })),
  ];
  const timeline = { interactions: [asking("mute"), asking("last")] };
  const script = `if grep -q '"interactionId":"last"'; then echo '{"paid": [50], "message": "Hello Ada"}'; fi`;
  const found = checks(await new Drills().shell("d", script, {}, { timeline, assertions }).trial("d"));
  const failed = (why: RegExp) => ({ status: "failed", message: expect.stringMatching(why) });
  expect(found).toMatchObject({
    amount: { status: "passed" },
    owner: { status: "passed" },
    "no-field": failed(/no such field/),
    "no-path": failed(/`path`/),
    "no-answer": failed(/no answer/),
    "no-row": failed(/`nobody`.*0 such rows/),
    "many-rows": failed(/3 such rows/),
  });
});

test("an answer in text that is only a number compares as one", async () => {
  const assertions = [
    says("equal", fromAccount("equals", { rowId: "ada" })),
    says("floor", is(5, "greater_than_or_equal")),
    says("as-text", is("1000")),
    says("unequal", is(1000, "not_equals")),
  ];
  const trial = await new Drills().agent("d", ECHO, { task: { instruction: "1000" }, assertions }).trial("d");
  expect(statuses(trial)).toEqual({ equal: "passed", floor: "passed", "as-text": "passed", unequal: "failed" });
});

test("other assertions take a value from a row too, as it is at the end", async () => {
  const asRich = (rowId: string) => [{ path: ["cents"], comparison: fromAccount("greater_than_or_equal", { rowId }) }];
  const assertions = [
    cents("even", "ada", fromAccount("equals", { rowId: "bo" })),
    cents("uneven", "ada", fromAccount("equals", { rowId: "zoë" })),
    {
      id: "having",
      kind: "state.count",
      packageId: "bank",
      namespace: "accounts",
      having: asRich("bo"),
      comparison: is(2),
    },
    {
      id: "count",
      kind: "operation.count",
      operation: TRANSFER,
      comparison: fromAccount("equals", { rowId: "zoë", path: ["version"] }),
    },
  ];
  const trial = await new Drills().drill("d", { task: doing(pay("a", 475)), assertions }).trial("d");
  expect(statuses(trial)).toEqual({ even: "passed", uneven: "failed", having: "passed", count: "passed" });
});

test("an invariant on the answer sees each one, beside the rows of that moment", async () => {
  const agent = program(
    `const { balance } = (await pay(100)).value;
    return "You have " + (invocation.interactionId === "c" ? 5 : balance);`,
  );
  const invariants = [
    says("true", fromAccount("contains", { rowId: "ada" })),
    says("later", is("5", "contains"), { interactionId: "c" }),
  ];
  const timeline = { interactions: ["a", "b", "c", "d"].map((id) => asking(id)), invariants };
  const trial = await new Drills().agent("d", agent, { timeline }).trial("d");
  expect(statuses(trial)).toEqual({ true: "failed", anything: "passed" });
  expect(checks(trial).true.checkpoint).toBe("after the interaction c");
});

test("a failed assertion names the last calls that caused it", async () => {
  const toZoe = Array.from({ length: 6 }, (_, index) => pay(`z${index}`, index + 1, { to: "zoë" }));
  const assertions = [cents("bo", "bo", is(50)), cents("zoe", "zoë", is(0)), cents("holds", "bo", is(57))];
  const found = checks(
    await new Drills().drill("d", { task: doing(look("bo"), pay("a", 7), ...toZoe), assertions }).trial("d"),
  );
  expect(found.bo.cause).toEqual({
    calls: [
      { seq: 2, operation: "bank.transfers.create", arguments: expect.stringContaining('"cents":7'), status: "ok" },
    ],
  });
  expect(found.zoe.cause?.calls.map((call) => JSON.parse(call.arguments).cents)).toEqual([2, 3, 4, 5, 6]);
  expect(found.holds.cause).toBeUndefined();
});
