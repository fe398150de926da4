import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { createLocalWorld, ToolCallError, type WorldOptions } from "../../sdk/typescript/src/index.ts";
import { GET, isListening, pay, START_US, TOKEN, TRANSFER } from "../drills/support.ts";
import { defer, Process, Project, REPO, send } from "../support/index.ts";
import "./support.ts";

const ACCOUNTS = { packageId: "bank", namespace: "accounts" };

async function open(options: WorldOptions = {}, project = Project.copy()) {
  const world = await createLocalWorld({ root: project.root, ...options });
  defer(() => world.close());
  const balances = async () => (await world.state(ACCOUNTS)).map(({ value }: any) => value.cents);
  const call = async (step: any) => (await world.call({ actorId: "teller", ...step })).outcome;
  return { world, project, balances, call };
}

test("calls, faults, the clock, evidence and reset all reach one world", async () => {
  const { world, balances, call } = await open();
  expect(await call(pay("a", 100, { noticeAfterUs: 10 }))).toEqual({ status: "ok", value: { balance: 900 } });
  await world.setFault({ packageId: "bank", faultId: "outage", active: true });
  expect((await call(pay("b", 1))).error?.code).toBe("tool.UNAVAILABLE");
  expect(await balances()).toEqual([900, 150, 0]);
  expect(await world.evidence({ statuses: ["tool_error"] })).toMatchObject([{ detail: { faultId: "outage" } }]);

  expect((await world.advanceTime()).virtualTimeUs).toBe(START_US + 10);
  await world.reset({ packages: ["bank"] });
  expect(await balances()).toEqual([1000, 50, 0]);
  expect(await world.state({ packageId: "notices", namespace: "sent" })).toHaveLength(1);
  expect((await world.reset()).virtualTimeUs).toBe(START_US);
});

test("describe has recipes without credentials; listen resolves them, until it is closed", async () => {
  const { world } = await open({ seed: 7 });
  const binding = await world.listen({ actorId: "teller" });
  const described = await world.describe();
  expect(described.seed).toBe("7");
  expect(described.tools[0].connections[0].environment.BANK_URL).toBe("FIREDRILL_HTTP_URL");
  expect(JSON.stringify(described)).not.toMatch(TOKEN);

  expect(binding.apps.map(({ packageId }) => packageId)).toEqual(["bank", "notices"]);
  const { BANK_URL, API_TOKEN } = binding.connections[0].environment;
  expect(binding.http).toEqual({ url: BANK_URL, token: API_TOKEN });
  expect((await send("GET", `${BANK_URL}/api/accounts/bo`, { token: API_TOKEN })).status).toBe(200);
  await expect(binding.world.invoke(GET)).rejects.toThrow('Add "direct"');

  await binding.close();
  await binding.close();
  expect([await isListening(BANK_URL), await isListening(binding.apps[0].url)]).toEqual([false, false]);
});

test("a direct function stands in for the agent's own, with the actor's grants", async () => {
  const { world, balances } = await open();
  const direct = async (actorId: string) => (await world.listen({ actorId, protocols: ["direct"] })).world;
  const options = {
    input: (to: string, cents: number) => ({ from: "ada", to, cents }),
    idempotencyKey: (to: string, cents: number) => `${to}-${cents}`,
  };
  const teller = await direct("teller");
  const payTo = teller.toolFunction(TRANSFER, options);
  expect([await payTo("bo", 5), await payTo("bo", 5)]).toEqual([{ balance: 995 }, { balance: 995 }]);
  expect(await teller.toolFunction(GET)({ id: "zoë" })).toMatchObject({ owner: "Zoë" });
  await expect(payTo("bo", 9999)).rejects.toBeInstanceOf(ToolCallError);
  const audit = (await direct("auditor")).toolFunction(TRANSFER, options);
  await expect(audit("bo", 1)).rejects.toMatchObject({ code: "world.OPERATION_DENIED", retryable: false });
  expect(await balances()).toEqual([995, 55, 0]);

  await world.close();
  await expect(payTo("bo", 1)).rejects.toMatchObject({ code: "world.CLOSED" });
  await expect(world.describe()).rejects.toMatchObject({ code: "world.CLOSED" });
});

test("a saved scenario opens with the same rows", async () => {
  const { world, project, call } = await open();
  await call(pay("a", 100));
  expect(project.exists((await world.saveScenario({ id: "paid" })).path)).toBe(true);
  expect(await (await open({ scenario: "paid" }, project)).balances()).toEqual([900, 150, 0]);
});

test("rows, the clock and a scenario can be taken from an earlier entry", async () => {
  const { world, project, call } = await open();
  await call(pay("a", 100));
  const [{ seq }] = await world.evidence();
  await call(pay("b", 1));
  await world.advanceTime({ byUs: 5 });

  const centsAt = async (asOf: number) =>
    (await world.state({ ...ACCOUNTS, asOf })).map(({ value }: any) => value.cents);
  expect([await centsAt(0), await centsAt(seq)]).toEqual([
    [1000, 50, 0],
    [900, 150, 0],
  ]);
  expect((await world.status()).virtualTimeUs).toBe(START_US + 5);
  expect((await world.status({ asOf: seq })).virtualTimeUs).toBe(START_US);
  await world.saveScenario({ id: "then", asOf: seq });
  expect(await (await open({ scenario: "then" }, project)).balances()).toEqual([900, 150, 0]);
});

test("a row is written only if it is as expected", async () => {
  const { world, balances, call } = await open();
  const [, { rowId, value: seen }] = await world.state(ACCOUNTS);
  await call(pay("a", 100));
  for (const expected of [seen, null]) {
    const stale = world.putRow({ ...ACCOUNTS, rowId, value: null, expected });
    await expect(stale).rejects.toMatchObject({ code: "world.ROW_CHANGED" });
  }
  expect(await balances()).toEqual([900, 150, 0]);

  await world.putRow({ ...ACCOUNTS, rowId, value: null });
  expect(await balances()).toEqual([900, 0]);
  await world.putRow({ ...ACCOUNTS, rowId, value: seen, expected: null });
  expect(await balances()).toEqual([900, 50, 0]);
});

test("state and evidence are whole beyond one page", async () => {
  const project = Project.copy();
  const row = (n: number) => ({ action: "upsert", packageId: "notices", namespace: "sent", rowId: `r${n}`, value: {} });
  const state = Array.from({ length: 5001 }, (_, n) => row(n));
  project.write("firedrill/big.scenario.json", { schemaVersion: 1, id: "big", state });
  const { world, call } = await open({ scenario: "big" }, project);
  for (let batch = 0; batch < 51; batch++) {
    await Promise.all(Array.from({ length: 100 }, () => call({ ...GET, arguments: { id: "bo" } })));
  }
  const rows = await world.state({ packageId: "notices", namespace: "sent" });
  expect(rows.map(({ rowId }) => rowId)).toEqual(state.map(({ rowId }) => rowId).sort());
  expect(new Set((await world.evidence()).map(({ seq }) => seq)).size).toBe(5100);
});

test("errors have a code and name their cause", async () => {
  const { world, project } = await open();
  await expect(world.listen()).rejects.toMatchObject({ code: "world.ACTOR_REQUIRED" });
  await expect(open({ executable: "no-such-firedrill" })).rejects.toMatchObject({
    code: "control.NOT_STARTED",
    message: expect.stringContaining("FIREDRILL_BIN"),
  });
  for (const executable of ["false", "echo"])
    await expect(open({ executable })).rejects.toMatchObject({ code: "control.ENDED" });

  project.edit("firedrill/world.yaml", "actors:", "actorz:");
  await expect(open({}, project)).rejects.toMatchObject({
    code: "project.INVALID",
    message: expect.stringContaining("firedrill/world.yaml:5"),
  });
});

test("a binding keeps its client running, and closes when that is killed", async () => {
  const source = `import { createLocalWorld } from "${pathToFileURL(`${REPO}/sdk/typescript/dist/index.js`)}";
    const { http } = await (await createLocalWorld()).listen({ actorId: "teller" });
    // This timer fires only if something else keeps Node running.
    setTimeout(() => console.log(http.url), 100).unref();`;
  const client = new Process("node", ["--input-type=module", "-e", source], { cwd: Project.copy().root });
  const url = await client.line();
  expect(await isListening(url)).toBe(true);
  client.child.kill("SIGKILL");
  await expect.poll(() => isListening(url)).toBe(false);
});

test("a rule is added, listed and removed, and meets a direct call", async () => {
  const { world } = await open();
  const read = (await world.listen({ actorId: "teller", protocols: ["direct"] })).world.toolFunction<[object], any>(
    GET,
  );
  const [{ id }] = (await world.addRule({ operation: GET, times: 2, outcome: { kind: "drop" } })).rules;
  await expect(read({ id: "bo" })).rejects.toMatchObject({ code: "world.CONNECTION_DROPPED", retryable: true });
  expect((await world.status()).rules).toMatchObject([{ id, used: 1 }]);
  expect((await world.removeRule({ id })).rules).toEqual([]);
  expect((await read({ id: "bo" })).cents).toBe(50);
});
