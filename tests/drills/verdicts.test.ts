// An agent neither passes nor fails because of what the world lacks or gets wrong.
import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { FIREDRILL, operation, startReceiver } from "../support/index.ts";
import {
  cents,
  checks,
  Drills,
  doing,
  filesMatching,
  is,
  notices,
  pay,
  readJson,
  TRANSFER,
  targetOf,
  verdicts,
} from "./support.ts";

const UNCHANGED = { id: "unchanged", kind: "state.unchanged", except: [] };

describe("a request that no Tool models", () => {
  const requests = (more: object, expected: number) => ({
    id: "requests",
    kind: "request.count",
    comparison: is(expected),
    ...more,
  });
  const sending = (lines: string[], assertions: object[]) => new Drills().sending("d", lines, { assertions });

  test.each([
    ["POST /api/payouts", "POST /api/payouts"],
    ["DELETE /api/accounts/ada", "DELETE /api/accounts/ada"],
    ["POST /v1/operations/bank/payouts.create", "bank.payouts.create"],
    ["POST /v1/operations/broker/orders.create", "broker.orders.create"],
  ])("%s turns a pass into an inconclusive trial, and is named", async (line, name) => {
    const trial = await sending([line], [UNCHANGED]).trial("d");
    expect([trial.verdict, checks(trial).unchanged.status]).toEqual(["inconclusive", "passed"]);
    expect(trial.result.error).toContain(name);
  });

  test("is only a warning beside a failure", async () => {
    const trial = await sending(["POST /api/payouts"], [cents("paid", "bo", is(150))]).trial("d");
    expect([trial.verdict, trial.result.warnings]).toEqual(["failed", [expect.stringContaining("/api/payouts")]]);
  });

  test.each<[object, number, string]>([
    [{ method: "POST", path: "/api/payouts" }, 0, "failed"],
    [{ method: "POST", path: "/api/payouts" }, 2, "passed"],
    [{ path: "/api/pay*" }, 2, "passed"],
    [{}, 2, "passed"],
    [{ method: "GET" }, 0, "inconclusive"],
    [{ path: "/api/pay" }, 0, "inconclusive"],
  ])("is judged by request.count %j equal to %i: %s", async (filter, expected, verdict) => {
    const lines = ["POST /api/payouts", "POST /api/payouts?instant=1"];
    expect((await sending(lines, [requests(filter, expected)]).trial("d")).verdict).toBe(verdict);
  });

  test("is what request.count counts, so one on a route that a Tool serves is warned of", async () => {
    const { project } = sending([], [requests({ method: "POST", path: "/api/transfers" }, 0)]);
    expect((await project.json(["validate"])).json.diagnostics).toMatchObject([
      { code: "drill.MODELLED_REQUEST", severity: "warning" },
    ]);
  });

  test("may be a tool's name, sent through `world mcp` while the project is also being served", async () => {
    const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "create_payout", arguments: {} } };
    const script = `echo '${JSON.stringify(call)}' | '${FIREDRILL}' world mcp --root .`;
    const drills = new Drills()
      .shell("counted", script, { bindings: ["mcp"] }, { assertions: [requests({ path: "create_payout" }, 1)] })
      .shell("unexpected", script, { bindings: ["mcp"] });
    await drills.project.serve(["--actor", "teller"]);
    expect(verdicts(await drills.run())).toEqual({ counted: "passed", unexpected: "inconclusive" });
  });

  test("is counted in every summary, as is a probe, which decides nothing", async () => {
    const drills = sending(["GET /favicon.ico", "GET /.well-known/openid-configuration"], [UNCHANGED]);
    const run = await drills.run(["--trials", "2"]);
    expect(run.drills).toMatchObject([{ verdict: "passed", refusedRequests: 4 }]);
    expect(drills.project.read(run.junitReport)).toContain("2 refused requests");
    expect((await drills.project.run(["run"])).stdout).toContain("2 refused requests");
  });
});

describe("a Tool that breaks", () => {
  const probe = (what: string) => ({ ...operation("bank.probe"), arguments: { what } });

  test.each([
    ["TOOL_HANDLER_CRASH", probe("throw")],
    ["INVALID_TOOL_OUTPUT", probe("bad-output")],
    ["unlucky", pay("a", 13)],
  ])("with %s makes a failure inconclusive, and is a warning beside a pass", async (cause, step) => {
    const drills = new Drills()
      .drill("fails", { task: doing(step), assertions: [cents("paid", "bo", is(63))] })
      .drill("passes", { task: doing(step), assertions: [UNCHANGED] });
    const [fails, passes] = (await drills.run()).drills.map(({ trials }) => trials[0]);
    expect([fails.verdict, fails.result.error]).toEqual(["inconclusive", expect.stringContaining(cause)]);
    expect([passes.verdict, passes.result.warnings]).toEqual(["passed", [expect.stringContaining(cause)]]);
  });

  test("is not a Tool that refuses", async () => {
    const fields = { task: doing(pay("a", 5000)), assertions: [cents("paid", "bo", is(5050))] };
    expect((await new Drills().drill("d", fields).trial("d")).verdict).toBe("failed");
  });
});

test("a call whose reply was lost counts as the success that it was", async () => {
  const calls = (id: string, outcomes: string[], count: number) => ({
    id,
    kind: "operation.count",
    operation: TRANSFER,
    outcomes,
    comparison: is(count),
  });
  const drills = new Drills().drill("d", {
    scenarioId: "lost-reply",
    task: doing(pay("a", 1), pay("a", 1)),
    assertions: [calls("ok", ["ok"], 2), calls("errors", ["tool_error"], 0), cents("once", "bo", is(51))],
  });
  const trial = await drills.withLostReplies().trial("d");
  expect([trial.verdict, targetOf(trial).output]).toEqual(["passed", { statuses: ["tool_error", "ok"] }]);
  expect(readJson(trial.jsonReport).entries.map((entry: any) => entry.replyLost)).toEqual([true, undefined]);
});

test("a subscriber's row is not the agent's", async () => {
  const accounts = { ...notices("accounts", is(2)), packageId: "bank", namespace: "accounts", writtenBy: "agent" };
  const assertions = [
    accounts,
    { ...notices("by-agent", is(1)), writtenBy: "agent" },
    { ...notices("by-subscriber", is(1)), writtenBy: "subscriber" },
  ];
  const trial = await new Drills().drill("d", { task: doing(pay("a", 1)), assertions }).trial("d");
  expect(trial.result.assertionResults.map(({ actual }) => actual)).toEqual([2, 0, 1]);
});

test("state.unchanged leaves out an internal namespace, which a drill may still name", async () => {
  const except = [{ packageId: "bank", namespace: "accounts" }];
  const drills = new Drills().drill("d", {
    task: doing(pay("a", 1)),
    assertions: [{ ...UNCHANGED, except }, notices("sent", is(1))],
  });
  expect(checks(await drills.trial("d")).unchanged.status).toBe("failed");
  expect((await drills.withInternalNotices().trial("d")).verdict).toBe("passed");
});

test("a field that no row of an open schema has is warned of", async () => {
  const assertions = [{ ...notices("none", is(0)), where: { ot: "bo" } }];
  const drills = new Drills().drill("d", { task: doing(pay("a", 1)), assertions });
  expect((await drills.trial("d")).result.warnings).toEqual([expect.stringMatching(/`ot`/)]);
  expect((await drills.project.run(["run"])).stdout).toContain("`ot`");
});

test("an inline scenario that replaces the world is warned of", async () => {
  const inlineScenario = { virtualTimeUs: 5, actors: [{ id: "teller", grants: [] }] };
  const { project } = new Drills().drill("d", { scenarioId: undefined, inlineScenario });
  expect((await project.json(["validate"])).json.diagnostics).toMatchObject([
    { code: "drill.WORLD_REPLACED", severity: "warning", span: { path: "firedrill/d.drill.json" } },
  ]);
  expect((await project.run(["run"])).stderr).toContain("WORLD_REPLACED");
});

describe("a linked folder of drills", () => {
  function linkedTo(destination: string): Drills {
    const drills = new Drills().drill("plain");
    const linked = { ...JSON.parse(drills.project.read("firedrill/plain.drill.json")), id: "linked" };
    for (const folder of ["shared", "../outside"]) drills.project.write(`${folder}/linked.drill.json`, linked);
    symlinkSync(destination, drills.project.path("firedrill/more"));
    return drills;
  }

  test.each([
    ["../shared", { linked: "passed", plain: "passed" }],
    [".", { plain: "passed" }],
  ])("to %s is followed, once", async (destination, expected) => {
    expect(verdicts(await linkedTo(destination).run())).toEqual(expected);
  });

  test.each(["../../outside", "../nowhere"])("to %s is an error", async (destination) => {
    const { code, stderr } = await linkedTo(destination).project.run(["run"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("firedrill/more")]);
  });
});

describe("a drill whose target is external", () => {
  const mixed = () => new Drills().drill("a").agent("b", { kind: "external" });

  test("is skipped among others, and said to be", async () => {
    const drills = mixed();
    const run = await drills.run();
    expect([run.verdict, verdicts(run)]).toEqual(["passed", { a: "passed" }]);
    expect(run.skipped).toEqual([{ drillId: "b", targetId: "b-target", reason: expect.stringContaining("runDrills") }]);
    expect(drills.project.read(run.junitReport)).toContain("<skipped");
    expect((await drills.project.run(["run"])).stdout).toMatch(/skipped/i);
  });

  test("does not pass by itself", async () => {
    expect((await new Drills().agent("b", { kind: "external" }).run()).verdict).toBe("inconclusive");
  });

  test("is a wrong call when it is named, which says how to run it and leaves no report", async () => {
    const { project } = mixed();
    const { code, stderr } = await project.run(["run", "b", "--seed", "7"]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/runDrills\(.*drill: "b", seed: "7"/)]);
    expect(filesMatching(project.path(".firedrill/reports"), /./)).toEqual([]);
  });

  test("runs with another target, which its verdict names", async () => {
    const drills = mixed();
    const [drill] = (await drills.run(["b", "--target", "steps"])).drills;
    expect([drill.targetId, readJson(drill.trials[0].jsonReport).targetId]).toEqual(["steps", "steps"]);
    expect((await drills.project.run(["run", "b", "--target", "steps"])).stdout).toMatch(/\bb\b.*steps/);
  });

  test("fails no shard of a run that passes whole", async () => {
    const drills = mixed();
    const folders = [];
    for (const shard of ["1/2", "2/2"]) {
      const run = await drills.run(["--shard", shard]);
      expect(run.verdict, shard).toBe("passed");
      folders.push(run.reportDirectory);
    }
    const { json } = await drills.project.json(["report", "merge", ...folders]);
    expect([json.verdict, json.skipped]).toMatchObject(["passed", [{ drillId: "b" }]]);
  });
});

test("a receiver can fetch what the agent's last call told it of", async () => {
  const fetched: number[] = [];
  let env: Record<string, string>;
  const headers = () => ({ authorization: `Bearer ${env.FIREDRILL_HTTP_TOKEN}`, "content-type": "application/json" });
  const receiver = await startReceiver(async () => {
    fetched.push((await fetch(`${env.FIREDRILL_HTTP_URL}/api/accounts/bo`, { headers: headers() })).status);
    return 200;
  });
  const agent = await startReceiver(async ({ text }) => {
    env = JSON.parse(text).bindingEnvironment;
    // The event is due only after the agent has ended.
    const body = JSON.stringify({ idempotencyKey: "a", arguments: pay("a", 1, { noticeAfterUs: 5 }).arguments });
    const url = `${env.FIREDRILL_HTTP_URL}/v1/operations/bank/transfers.create`;
    return (await fetch(url, { method: "POST", headers: headers(), body })).status === 200 ? 204 : 500;
  });
  const settle = { maxVirtualAdvanceUs: 5, maxEvents: 1 };
  const drills = new Drills()
    .withCallback()
    .agent("d", { kind: "http", method: "POST", url: agent.origin }, { settle });
  const { verdict } = await drills.run(["--callback-receiver", `app=${receiver.origin}`]);
  expect([verdict, fetched]).toEqual(["passed", [200]]);
});

test("a call that could not be stored makes its trial inconclusive, though the journal has no trace of it", async () => {
  const room = (bytes: string) => `prlimit --pid $PPID --fsize=${bytes}:`;
  // An attempt's journal reaches a file only once it has outgrown a cache of a few megabytes.
  const close = `${FIREDRILL} world call bank accounts.close --input '{"id": "'$(printf %0120000d 0)'"}' >/dev/null`;
  const script = [room("1"), `for call in $(seq 50); do ${close}; done`, room("unlimited")].join("; ");
  const trial = await new Drills().shell("d", script, { bindings: ["cli"] }, { assertions: [UNCHANGED] }).trial("d");
  expect([trial.verdict, trial.result.error]).toEqual(["inconclusive", expect.stringContaining("Nothing was saved")]);
});
