// Which calls a rule meets, and where a rule may be given.
import { expect, test } from "vitest";
import { Drills, doing, look, readJson } from "../drills/support.ts";
import { Control, openWorld, World } from "../support/index.ts";
import { addRule, bankWith, calls, GET, gist, pay, read, reads, rule, TRANSFER, useBank, uses } from "./support.ts";

const bank = useBank();

test.each([
  [{}, "xxxxxx"],
  [{ times: 2 }, "xx...."],
  [{ nth: 3 }, "..x..."],
  [{ nth: 2, times: 3 }, ".xxx.."],
  [{ chance: 0 }, "......"],
  [{ chance: 1, nth: 2, times: 2 }, ".xx..."],
])("with %j, the calls go %s", async (when, expected) => {
  await addRule(bank.world, GET, "fail", when);
  expect(await reads(bank.world, 6)).toBe(expected);
});

test("nth counts only the calls that match, from when the rule was added", async () => {
  const { world } = bank;
  await read(world, "bo");
  await addRule(world, GET, "fail", { nth: 2, when: { arguments: { id: "bo" }, actorId: "teller" } });
  const others = [await read(world, "ada"), await read(world, "bo", "auditor"), gist(await pay(world, "k"))];
  expect(others).toEqual(["ok", "ok", "ok"]);
  expect([await read(world, "bo"), await read(world, "bo")]).toEqual(["ok", "tool.UNAVAILABLE"]);
});

test("* meets every operation of its Tool, even with invalid arguments, and no other Tool's", async () => {
  const { world, teller } = bank;
  await addRule(world, "bank.*", "fail");
  const outcomes = [await pay(world, "k"), await teller.call(GET, { id: 7 }), await teller.call("notices.list")];
  expect(outcomes.map(gist)).toEqual(["tool.UNAVAILABLE", "tool.UNAVAILABLE", "ok"]);
});

test("of two rules that fire the last wins, and the other keeps its use", async () => {
  const { world } = bank;
  await addRule(world, GET, "rate-limit", { nth: 2 });
  await addRule(world, GET, "drop", { nth: 2 });
  expect([await read(world), await read(world), await read(world)]).toEqual([
    "ok",
    "world.CONNECTION_DROPPED",
    "tool.RATE_LIMITED",
  ]);
});

test("the status lists the rules that can still fire; an id is made up, replaced and removed", async () => {
  const { world } = bank;
  await addRule(world, TRANSFER, "drop");
  const { rules } = await addRule(world, GET, "fail", { id: "twice", times: 2 });
  expect(rules).toEqual([
    { ...rule(TRANSFER, "drop"), id: "drop-1", used: 0 },
    { ...rule(GET, "fail"), id: "twice", times: 2, used: 0 },
  ]);
  await read(world);
  expect(await uses(world)).toEqual({ "drop-1": 0, twice: 1 });

  await addRule(world, GET, "fail", { id: "twice", times: 2 });
  expect(await reads(world, 3)).toBe("xx.");
  expect(await uses(world)).toEqual({ "drop-1": 0 });
  expect(await uses(world, (await calls(world))[0].seq)).toEqual({ "drop-1": 0, twice: 1 });

  expect((await world.request("rule.remove", { id: "drop-1" })).rules).toEqual([]);
  expect(gist(await pay(world, "k"))).toBe("ok");
  const switches = await world.activity({ kinds: ["fault"] });
  expect(switches.map(({ operationId }) => operationId)).toEqual(["drop-1", "twice", "twice", "drop-1"]);
});

test("a made-up id never takes the place of a rule", async () => {
  const { world } = bank;
  await addRule(world, GET, "fail", { id: "fail-2" });
  await addRule(world, GET, "fail");
  expect((await addRule(world, GET, "fail")).rules).toHaveLength(3);
});

test("by chance, the same seed fails the same calls, and forks agree", async () => {
  const { root } = bankWith(rule(GET, "fail", { id: "sometimes", chance: 0.3 }));
  const control = new Control();
  const open = (seed: number) => control.open(root, { scenario: "flaky", seed });
  const marks = await reads(await open(1), 100);
  const failures = marks.replaceAll(".", "").length;
  expect([failures > 15, failures < 45], marks).toEqual([true, true]);
  expect(await reads(await open(2), 100)).not.toBe(marks);

  const again = await open(1);
  expect(await reads(again, 50)).toBe(marks.slice(0, 50));
  const fork = new World(control, await again.request("world.fork"));
  expect([await reads(fork, 50), await reads(again, 50)]).toEqual([marks.slice(50), marks.slice(50)]);
});

test("a scenario's rules come after the world's, and can be removed until the next reset", async () => {
  const project = bankWith(rule(GET, "rate-limit", { id: "busy" }));
  project.edit(
    "firedrill/world.yaml",
    "actors:",
    `rules: [${JSON.stringify(rule(GET, "fail", { id: "down" }))}]\nactors:`,
  );
  const world = await openWorld(project.root, { scenario: "flaky" });
  expect(await read(world)).toBe("tool.RATE_LIMITED");
  await world.request("rule.remove", { id: "busy" });
  expect(await read(world)).toBe("tool.UNAVAILABLE");
  await world.request("world.reset");
  expect(await uses(world)).toEqual({ down: 0, busy: 0 });
});

test("a drill has its scenario's rules, its own and its setup's, afresh in each trial", async () => {
  const nth = (id: string, n: number) => rule(GET, "fail", { id, nth: n });
  const drills = new Drills().drill("d", {
    scenarioId: undefined,
    inlineScenario: { rules: [nth("scenario", 1)] },
    rules: [nth("drill", 2)],
    task: doing(...Array(4).fill(look("ada"))),
  });
  const setup = { scenario: { rules: [nth("setup", 3)] } };
  const run = await new Control().request("drills.run", { root: drills.project.root, trials: 2, setup });
  const met = run.drills[0].trials.map(({ jsonReport }) =>
    readJson(jsonReport).entries.map(({ detail }: any) => detail.ruleId),
  );
  expect(met).toEqual(Array(2).fill(["scenario", "drill", "setup", undefined]));
});

test("a rule can lose the reply that an override gives", async () => {
  const { world } = bank;
  await addRule(world, GET, { kind: "return", value: { cents: 7 } }, { id: "canned" });
  await addRule(world, GET, "drop", { times: 1 });
  expect(await read(world)).toBe("world.CONNECTION_DROPPED");
  expect(await bank.teller.value(GET, { id: "ada" })).toEqual({ cents: 7 });
  expect((await calls(world))[1].detail).toMatchObject({ overrideId: "canned" });
});
