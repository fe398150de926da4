import { beforeEach, expect, test } from "vitest";
import { Control, openWorld, type Project, startReceiver, World } from "../support/index.ts";
import { unpackReleased } from "./support.ts";

const BUILD = "sha256:2f5cd456d3b6ce087341fac86861d8c2b3d1a07786346f29eb362703ef7b2549";
const WORLD = "world_5f9db71f8bb1de8faddae739874cd9f4";
const REPORT = ".firedrill/reports/run_01a2c4b463776eb9ac614d9e4b625d41";
const REFUND = "re_0Qx7ieprytrp35";
const CUSTOMER = "cus_0Qx7iepp14slsu";

let project: Project;

beforeEach(async () => {
  project = await unpackReleased("format-1");
});

const refundAgain = (world: World, idempotencyKey: string) =>
  world.call("payments.refunds.create", { charge: "ch_maya_2", amount: 1200 }, { actorId: "agent", idempotencyKey });

/** The world was stopped after a refund with the key "kept", and a new customer. */
async function expectWork(world: World) {
  expect((await world.rows("payments", "refunds"))[REFUND]).toMatchObject({ amount: 1200 });
  expect((await world.rows("payments", "charges")).ch_maya_2.amount_refunded).toBe(1200);
  expect((await world.rows("payments", "customers"))[CUSTOMER].name).toBe("Kept");
  expect((await world.rows("mail", "messages"))["19cadc69a8000001"].body).toContain("refunded $12.00");
  expect((await refundAgain(world, "kept")).value.id).toBe(REFUND);
}

test("the world outlasts another, and resumes with its rows, journal, keys and callbacks", async () => {
  await (await project.serve(["--actor", "agent"])).stop();
  const receiver = await startReceiver();
  const callbacks = { payments: { origin: receiver.origin, secret: "made-up" } };
  const world = await openWorld(project.root, { resume: true, callbacks });
  expect(world.info).toMatchObject({ worldInstanceId: WORLD, buildHash: BUILD });
  expect(await world.activity({ kinds: ["operation"] })).toMatchObject([
    { operationId: "refunds.create", status: "ok", detail: { idempotencyKey: "kept", exchange: { status: 200 } } },
    { operationId: "customers.create", status: "ok" },
  ]);
  await expectWork(world);
  const sent = (await receiver.received(3)).map(({ text }) => JSON.parse(text).type);
  expect(sent).toEqual(["refund.created", "charge.refunded", "customer.created"]);

  await world.request("world.rewind", { seq: 1 });
  expect(await world.rows("payments", "customers")).not.toHaveProperty(CUSTOMER);
  expect(await world.rows("payments", "refunds")).toHaveProperty(REFUND);
});

test("its work fits today's packs, comes back after a reset, and goes on", async () => {
  const world = await openWorld(project.root, { resume: true });
  await world.request("world.reset");
  expect(await world.request("world.reload")).toMatchObject({ reloaded: true, misfits: [] });
  expect((await world.request("world.describe")).buildHash).not.toBe(BUILD);
  expect(await world.rows("payments", "refunds")).not.toHaveProperty(REFUND);
  await world.request("world.undoReset");
  await expectWork(world);

  expect((await refundAgain(world, "new")).value.id).not.toBe(REFUND);
  expect((await world.rows("payments", "charges")).ch_maya_2.amount_refunded).toBe(2400);
  const receipt = await world.call("mail.messages.get", { id: "19cadc69a8000001" }, { actorId: "agent" });
  expect(receipt.status).toBe("ok");
});

test("a reload keeps its work, which can be saved as a scenario", async () => {
  const world = await openWorld(project.root, { resume: true });
  expect(await world.request("world.reload")).toMatchObject({ reloaded: true, misfits: [] });
  await expectWork(world);
  await world.request("scenario.save", { id: "kept" });
  expect(await (await openWorld(project.root, { scenario: "kept" })).rows("payments", "refunds")).toHaveProperty(
    REFUND,
  );
});

test("the report is listed, its attempt opens, and it still verifies", async () => {
  const [control, root] = [new Control(), project.root];
  const { runs } = await control.request("runs.list", { root });
  expect(runs).toMatchObject([
    { status: "completed", verdict: "passed", skipped: [], drills: [{ drillId: "double-charge", refusedRequests: 0 }] },
  ]);
  const { drills } = await control.request("runs.get", { reportDirectory: runs[0].reportDirectory });
  const [{ reportDirectory, unfinished, result }] = drills[0].trials;
  expect([unfinished, result.warnings]).toEqual([false, []]);

  const attempt = new World(control, await control.request("runs.openAttempt", { root, reportDirectory }));
  expect((await attempt.rows("payments", "charges")).ch_maya_2.amount_refunded).toBe(4800);
  expect(await attempt.activity({ operationIds: ["refunds.create"] })).toMatchObject([{ status: "ok" }]);
  expect((await project.run(["report", "verify", REPORT])).code).toBe(0);
});

test("its trial is reproduced from the stored build, to the same state", async () => {
  const [stored] = JSON.parse(project.read(`${REPORT}/run.json`)).drills[0].trials;
  expect(stored.reproduce).toContain(`--build-hash ${BUILD}`);
  const { json } = await project.json(stored.reproduce.split(" ").slice(1));
  expect(json).toMatchObject({ verdict: "passed", buildHash: BUILD });
  expect(json.drills[0].trials[0].result.stateHash).toBe(stored.result.stateHash);
});

test("its source gives the same verdicts with today's packs", async () => {
  const { json } = await project.json(["run"]);
  expect(
    json.drills?.map(({ drillId, verdict }: any) => `${drillId} ${verdict}`),
    JSON.stringify(json.diagnostics),
  ).toEqual(["careful-agent passed", "double-charge passed", "naive-agent failed", "viewer-cannot-refund passed"]);
});

test("its report is compared with a run of today", async () => {
  const compare = async (...args: string[]) => {
    const { runId } = (await project.json(["run", "double-charge", ...args])).json;
    return (await project.json(["compare", REPORT, runId])).json;
  };
  expect(await compare("--build-hash", BUILD)).toMatchObject({
    a: { labels: {}, gitCommit: null },
    drills: [{ change: "unchanged", a: { mean: { calls: 9 } }, firstDifference: null, rows: [] }],
  });
  const [drill] = (await compare("--target", "claims-only")).drills;
  expect(drill).toMatchObject({ change: "regressed", firstDifference: { a: { operation: expect.any(String) } } });
  expect(drill.rows).toContainEqual(expect.objectContaining({ namespace: "refunds", b: null }));
});
