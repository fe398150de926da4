import { expect, test } from "vitest";
import type { LocalWorld } from "../../sdk/typescript/src/index.ts";
import { GET, pay } from "../drills/support.ts";
import { defer, Project, send } from "../support/index.ts";
import { balances, openLocal } from "./support.ts";

async function transfer(world: LocalWorld, key: string, cents: number): Promise<number> {
  await world.call({ actorId: "teller", ...pay(key, cents) });
  return (await world.status()).revision.lastSeq;
}

async function fork(world: LocalWorld, seq?: number): Promise<LocalWorld> {
  const forked = await world.fork({ seq });
  defer(() => forked.close());
  return forked;
}

test("a fork goes on alone, from the tip or an earlier entry, and outlives its parent", async () => {
  const parent = await openLocal();
  const first = await transfer(parent, "a", 100);
  await transfer(parent, "b", 10);
  const [atTip, earlier, atStart] = [await fork(parent), await fork(parent, first), await fork(parent, 0)];
  expect((await atTip.describe()).tools).toEqual((await parent.describe()).tools);
  await expect(parent.fork({ seq: 99 })).rejects.toThrow("99");

  // Only the fork at the tip has this key's receipt.
  await transfer(atTip, "b", 10);
  await transfer(earlier, "b", 1);
  expect(await balances(parent)).toEqual([890, 160, 0]);
  await parent.close();
  await expect(parent.fork()).rejects.toMatchObject({ code: "world.CLOSED" });
  expect(await Promise.all([atTip, earlier, atStart].map(balances))).toEqual([
    [890, 160, 0],
    [899, 151, 0],
    [1000, 50, 0],
  ]);
});

test("a rewind leaves a branch to read, compare, name, switch to and delete", async () => {
  const world = await openLocal();
  const first = await transfer(world, "a", 100);
  await transfer(world, "b", 10);
  await world.rewind({ seq: first });
  await transfer(world, "c", 1);
  const [left, current] = await world.history.list();
  expect([left.current, current.current, current.reason]).toEqual([false, true, "rewind"]);

  const keys = (await world.evidence({ branchId: left.id })).map(({ detail }) => detail?.idempotencyKey);
  expect(keys).toEqual(["a", "b"]);
  expect(await world.history.diff({ from: { branchId: left.id } })).toMatchObject([
    { rowId: "ada", before: { cents: 890 }, after: { cents: 899 } },
    { rowId: "bo", before: { cents: 160 }, after: { cents: 151 } },
    { rowId: "n2", before: { cents: 10 }, after: { cents: 1 } },
  ]);
  expect((await world.history.rename({ branchId: left.id, name: "ten" }))[0].name).toBe("ten");
  expect((await world.history.rename({ branchId: left.id, name: null }))[0].name).toBeNull();

  expect((await world.history.switch({ branchId: left.id })).branchId).toBe(left.id);
  expect(await balances(world)).toEqual([890, 160, 0]);
  expect(await world.history.delete({ branchId: current.id })).toMatchObject([{ id: left.id }]);
});

test("a diff is whole beyond one page", async () => {
  const project = Project.copy();
  const fill = `fill: (c) => {
    for (let n = 0; n < 5001; n++) c.state.put("accounts", "n" + n, stray);
    return {};
  },`;
  project.edit("firedrill/tools/bank/probes.ts", "  echo:", `  ${fill}\n  echo:`);
  const world = await openLocal({ root: project.root });
  await world.call({ actorId: "teller", packageId: "bank", operationId: "probe", arguments: { what: "fill" } });
  const rowIds = (await world.history.diff({ from: { seq: 0 } })).map(({ rowId }) => rowId);
  expect(rowIds.sort()).toEqual(Array.from({ length: 5001 }, (_, n) => `n${n}`).sort());
});

test("worlds on the shared port are told apart by token", async () => {
  const parent = await openLocal();
  const forked = await fork(parent);
  await transfer(forked, "a", 100);
  const listen = (world: LocalWorld) =>
    world.listen({ actorId: "teller", protocols: ["http", "direct"], shared: true });
  const [one, two] = [await listen(parent), await listen(forked)];
  expect([two.http?.url, two.apps]).toEqual([one.http?.url, []]);
  const readBo = async ({ http }: typeof one) =>
    (await send("GET", `${http?.url}/api/accounts/bo`, { token: http?.token })).json;
  expect([await readBo(one), await readBo(two)]).toMatchObject([{ cents: 50 }, { cents: 150 }]);

  await parent.close();
  await expect(one.world.invoke(GET, { id: "bo" })).rejects.toMatchObject({ code: "world.CLOSED" });
  expect((await two.world.invoke(GET, { id: "bo" })).outcome.value).toMatchObject({ cents: 150 });
});
