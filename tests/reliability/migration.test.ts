// The bank fixture as the first release left it. It opened 3,000 accounts, paid 1 cent, reloaded with Zoë renamed, reset
// one Tool and then all. After that it paid 10, paid 100 with a later notice, moved the clock and switched on a fault.
import { readdirSync, statSync } from "node:fs";
import { setImmediate as yieldNow } from "node:timers/promises";
import { expect, test } from "vitest";
import { Control, openWorld, run, type World } from "../support/index.ts";
import { START, unpackReleased } from "./support.ts";

async function releasedProject() {
  const project = await unpackReleased("format-1-history");
  const [id] = readdirSync(project.path(".firedrill/worlds"));
  return { root: project.root, file: project.path(`.firedrill/worlds/${id}/world.sqlite`) };
}

async function formatOf(file: string): Promise<number> {
  const source = "import sqlite3, sys; print(*sqlite3.connect(sys.argv[1]).execute('PRAGMA user_version').fetchone())";
  return Number((await run("python3", ["-c", source, file])).stdout);
}

const payAgain = async (world: World, idempotencyKey: string, cents: number) =>
  (await world.call("bank.transfers.create", { from: "ada", to: "bo", cents }, { actorId: "teller", idempotencyKey }))
    .value;

async function expectWhole(world: World) {
  expect((await world.activity()).map(({ kind }) => kind)).toEqual(["operation", "operation", "clock", "fault"]);
  expect(await world.rows("bank", "accounts")).toMatchObject({ bo: { cents: 160 }, zoë: { owner: "Zoe" } });
  expect(await world.request("world.status")).toMatchObject({
    virtualTimeUs: 1767225600001000,
    activeFaults: [{ faultId: "outage" }],
    canUndoReset: true,
  });
  expect((await world.request("clock.pending")).events).toMatchObject([{ payload: { cents: 100 } }]);
  expect(await payAgain(world, "after-reset", 10)).toEqual({ balance: 990 });

  const { branches } = await world.request("history.list");
  expect(branches).toMatchObject([{ current: false }, { current: true }]);
  await world.request("history.switch", { branchId: branches[0].id });
  expect(await payAgain(world, "before-reload", 1)).toEqual({ balance: 999 });
  const accounts = await world.rows("bank", "accounts");
  expect([Object.keys(accounts).length, accounts.bo.cents]).toEqual([3003, 51]);
  expect(await world.rows("notices", "sent")).toEqual({});
  const atStart = await world.request("state.list", { packageId: "bank", namespace: "accounts", asOf: 0 });
  expect(atStart.rows.map(({ value }) => value)).toEqual(Object.values(START));
}

test("what a reset had hidden becomes a branch, and both lines keep their past and their receipts", async () => {
  await expectWhole(await openWorld((await releasedProject()).root, { resume: true }));
});

test("kill -9 at several points of the migration loses nothing", async () => {
  const { root, file } = await releasedProject();
  const logBytes = () => statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0;
  const formats = [];
  // The migration writes several megabytes to the log before it commits.
  for (const bytes of [1, 500_000, 1_500_000]) {
    const control = new Control();
    let hasEnded = false;
    const opening = control.open(root, { resume: true }).finally(() => {
      hasEnded = true;
    });
    opening.catch(() => {});
    while (logBytes() < bytes && !hasEnded) await yieldNow();
    await control.process.stop("SIGKILL");
    formats.push(await formatOf(file));
  }
  expect(formats, "no kill came before the commit").toContain(1);
  await expectWhole(await openWorld(root, { resume: true }));
});
