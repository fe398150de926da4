// No move in a kept world's history loses what it departs from.
import { expect, test } from "vitest";
import { Control, doors, openWorld, Project, type World } from "../support/index.ts";
import { addProbe, START } from "./support.ts";

const PAYMENT = { from: "ada", to: "bo", cents: 100, noticeAfterUs: 5_000 };

const pay = (world: World, idempotencyKey: string) =>
  world.call("bank.transfers.create", PAYMENT, { actorId: "teller", idempotencyKey });

/** All that a switch must bring back. */
async function everything(world: World) {
  const { virtualTimeUs, activeFaults } = await world.request("world.status");
  const { buildHash, scenario } = await world.request("world.describe");
  return {
    source: { buildHash, scenario },
    virtualTimeUs,
    activeFaults,
    accounts: await world.rows("bank", "accounts"),
    pending: await world.request("clock.pending"),
    journal: await world.activity(),
  };
}

async function worldWithWork(project: Project): Promise<World> {
  const world = await openWorld(project.root, { keep: true });
  await pay(world, "first");
  await world.request("world.reset");
  await pay(world, "second");
  await world.request("clock.advance", { byUs: 1_000 });
  await pay(world, "third");
  await world.request("fault.set", { packageId: "bank", faultId: "lost-reply", active: true });
  return world;
}

const MOVES: Record<string, (world: World, project: Project) => Promise<unknown>> = {
  reset: (world) => world.request("world.reset"),
  toolReset: (world) => world.request("world.reset", { packages: ["bank"] }),
  undo: (world) => world.request("world.undoReset"),
  rewind: async (world) => world.request("world.rewind", { seq: (await world.activity())[0].seq }),
  scenario: (world) => world.request("world.switchScenario", { scenario: "canned" }),
  reload: (world, project) => {
    project.edit("firedrill/world.yaml", "owner: Zoë", "owner: Zoe");
    return world.request("world.reload");
  },
};

test.each(Object.keys(MOVES))("the line that %s leaves comes back whole, also after a kill", async (move) => {
  const project = Project.copy();
  const world = await worldWithWork(project);
  const { branchId } = await world.request("world.status");
  const before = await everything(world);

  await MOVES[move](world, project);
  await world.call("bank.accounts.open", { id: "cy", owner: "Cy" }, { actorId: "teller", idempotencyKey: "cy" });
  const after = await everything(world);
  const moved = (await world.request("world.status")).branchId;
  expect(moved).not.toBe(branchId);
  await world.control.process.stop("SIGKILL");

  const resumed = await openWorld(project.root, { resumeId: world.id, keep: true });
  await resumed.request("history.switch", { branchId });
  expect(await everything(resumed)).toEqual(before);
  // Its receipts came back with it, so this pays nothing.
  await pay(resumed, "third");
  expect(await resumed.rows("bank", "accounts")).toEqual(before.accounts);

  await resumed.request("history.switch", { branchId: moved });
  expect(await everything(resumed)).toEqual(after);
});

test("an entry from before a reset is refused, and never taken for the baseline", async () => {
  const world = await openWorld(Project.copy().root, { keep: true });
  await pay(world, "a");
  await world.request("world.reset");
  await pay(world, "b");
  for (const ask of [
    () => world.request("world.fork", { seq: 1 }),
    () => world.request("world.rewind", { seq: 1 }),
    () => world.request("state.changes", { asOf: 1 }),
  ]) {
    await expect(ask()).rejects.toThrow("not on this branch");
  }
  expect((await world.request("history.diff", { from: { seq: 0 }, to: { branchId: "b1", seq: 1 } })).total).toBe(2);
});

test("every listener and the app keep working over a switch, and see its rows", async () => {
  const world = await openWorld(Project.copy().root, { keep: true });
  const ways = doors(await world.listen("teller"));
  const balances = () =>
    Promise.all(ways.map(async (way) => (await way.call("bank.accounts.get", { id: "bo" })).value.cents));
  await pay(world, "a");
  const { branchId } = await world.request("world.status");
  await world.request("world.reset");
  expect(await balances()).toEqual([50, 50, 50, 50]);
  await world.request("history.switch", { branchId });
  expect(await balances()).toEqual([150, 150, 150, 150]);
});

test("a branch of an earlier build runs that build's behavior, however many builds came since", async () => {
  const project = Project.copy();
  addProbe(project, "edition", "() => ({ edition: 0 })");
  const world = await openWorld(project.root, { keep: true });
  await pay(world, "a");
  const { branchId } = await world.request("world.status");
  for (let edition = 1; edition <= 8; edition++) {
    project.edit("firedrill/tools/bank/probes.ts", `edition: ${edition - 1}`, `edition: ${edition}`);
    await world.request("world.reload");
  }
  await world.control.process.stop();

  const resumed = await openWorld(project.root, { resume: true, keep: true });
  const edition = async () => (await resumed.call("bank.probe", { what: "edition" }, { actorId: "teller" })).value;
  expect(await edition()).toEqual({ edition: 8 });
  await resumed.request("history.switch", { branchId });
  expect(await edition()).toEqual({ edition: 0 });
});

test("a name outlasts a resume, and deleting a branch leaves what another shares with it", async () => {
  const project = Project.copy();
  const world = await openWorld(project.root, { keep: true });
  await pay(world, "a");
  await pay(world, "b");
  await world.request("world.rewind", { seq: 1 });
  await world.request("history.rename", { branchId: "b2", name: "Paid once" });
  await expect(world.request("history.delete", { branchId: "b2" })).rejects.toThrow(/Switch to another/);
  await world.request("history.delete", { branchId: "b1" });
  await world.control.process.stop();

  const resumed = await new Control().open(project.root, { resume: true });
  expect((await resumed.request("history.list")).branches).toMatchObject([{ id: "b2", name: "Paid once" }]);
  expect((await resumed.rows("bank", "accounts")).bo.cents).toBe(START.bo.cents + 100);
  expect(await resumed.activity()).toMatchObject([{ detail: { idempotencyKey: "a" } }]);
  await expect(resumed.request("history.switch", { branchId: "b1" })).rejects.toThrow(/b1/);
});
