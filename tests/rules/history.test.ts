// Rules, their counts and a call that is still on its way move with the world.
import { expect, test } from "vitest";
import { openWorld, Project, World } from "../support/index.ts";
import { addRule, bankWith, calls, GET, pay, payments, read, reads, rule, TRANSFER, useBank, uses } from "./support.ts";

const bank = useBank();

/** A rule that fails the next read and no other, since two have gone by. */
async function halfUsed(world: World) {
  await addRule(world, GET, "fail", { id: "flaky", nth: 2, times: 2 });
  expect(await reads(world, 2)).toBe(".x");
}

const fork = async (world: World) => new World(world.control, await world.request("world.fork"));

test("a reset takes an added rule away, and undo brings it back with its counts", async () => {
  const { world } = bank;
  await halfUsed(world);
  expect((await world.request("world.reset")).rules).toEqual([]);
  await world.request("world.undoReset");
  expect(await reads(world, 2)).toBe("x.");
});

test("a reset of one Tool takes only that Tool's rules", async () => {
  const { world } = bank;
  await addRule(world, GET, "fail", { id: "bank" });
  await addRule(world, "notices.list", "fail", { id: "notices" });
  await world.request("world.reset", { packages: ["bank"] });
  expect(await uses(world)).toEqual({ notices: 0 });
});

test("a rewind gives the uses back, and one to the start takes the rule", async () => {
  const { world } = bank;
  await halfUsed(world);
  await world.request("world.rewind", { seq: (await calls(world))[0].seq });
  expect(await reads(world, 3)).toBe("xx.");
  expect((await world.request("world.rewind", { seq: 0 })).rules).toEqual([]);
});

test("a fork has the counts, and goes its own way", async () => {
  const { world } = bank;
  await halfUsed(world);
  const other = await fork(world);
  expect(await reads(other, 2)).toBe("x.");
  await addRule(other, GET, "drop");
  expect(await reads(world, 2)).toBe("x.");
});

test("a late call lands in a fork too, and never after a reset", async () => {
  const { world } = bank;
  await addRule(world, TRANSFER, "late-commit");
  await pay(world, "k");
  const other = await fork(world);
  await world.request("world.reset");
  for (const each of [world, other]) await read(each);
  expect([await payments(world), await payments(other)]).toEqual([0, 1]);
});

test("a kept world resumes with its rules and its late call, even after a crash", async () => {
  const { root } = Project.copy();
  const world = await openWorld(root, { keep: true });
  await halfUsed(world);
  await addRule(world, TRANSFER, "late-commit", { times: 1 });
  await pay(world, "k");
  await world.control.process.stop("SIGKILL");

  const resumed = await openWorld(root, { resume: true });
  expect(await payments(resumed)).toBe(0);
  expect(await reads(resumed, 2)).toBe("x.");
  expect(await payments(resumed)).toBe(1);
});

test("Save as scenario keeps what is left of the rules, and not one that was removed", async () => {
  const { root } = bankWith(rule(TRANSFER, "fail", { id: "removed" }), rule(TRANSFER, "drop", { id: "kept" }));
  const world = await openWorld(root, { scenario: "flaky" });
  await world.request("rule.remove", { id: "removed" });
  await addRule(world, GET, "fail", { id: "later", nth: 5 });
  await halfUsed(world);
  await world.request("scenario.save", { id: "saved" });

  const saved = await world.control.open(root, { scenario: "saved" });
  expect(Object.keys(await uses(saved))).toEqual(["kept", "later", "flaky"]);
  expect([await reads(saved, 4), await reads(world, 4)]).toEqual(["x.x.", "x.x."]);
});
