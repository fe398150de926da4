import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { cents, Drills, doing, is, isRunning, pay } from "../drills/support.ts";
import { Control, doors, openWorld, Project, send, type World } from "../support/index.ts";
import { addProbe, SLOW_BUILT_IN, START, TELLER } from "./support.ts";

const TIMEOUT = "world.TOOL_HANDLER_TIMEOUT";
const CRASH = "world.TOOL_HANDLER_CRASH";
const SPIN = "for (;;);";
const BACKTRACK = '/^(a+)+$/.test("a".repeat(60) + "!");';

/** A project where `bank.probe {what: "runaway"}` writes a row and then runs `body`. */
function runaway(body: string): Project {
  const project = Project.copy();
  addProbe(project, "runaway", `(c) => { c.state.put("accounts", "stray", stray); ${body} return {}; }`);
  return project;
}

/** The five seconds of each case pass together. */
const together = <T>(cases: Record<string, T>, check: (one: T, name: string) => Promise<void>) =>
  Promise.all(Object.entries(cases).map(([name, one]) => check(one, name)));

async function expectStopped(body: string, name: string, codes: string[]) {
  const world = await openWorld(runaway(body).root);
  const listeners = await world.listen("teller");
  expect(codes, name).toContain((await listeners.call("bank.probe", { what: "runaway" })).error?.code);
  expect(await listeners.value("bank.transfers.create", { from: "ada", to: "bo", cents: 1 }, "k"), name).toEqual({
    balance: 999,
  });
  expect(Object.keys(await world.rows("bank", "accounts")), name).toEqual(Object.keys(START));
  expect(await world.activity({ kinds: ["operation"] }), name).toMatchObject([
    { status: "tool_error" },
    { status: "ok" },
  ]);
  expect((await world.control.process.stop()).signal, name).not.toBe("SIGKILL");
}

describe("the call fails, its write is undone, and the world goes on", () => {
  test("when behavior never ends", async () => {
    const endless = {
      "a loop": SPIN,
      "a loop that catches being stopped": `for (;;) try { ${SPIN} } catch {}`,
      "a loop of reads": 'for (;;) c.state.scan("accounts");',
      "a regular expression that backtracks": BACKTRACK,
      "a slow built-in": SLOW_BUILT_IN,
    };
    await together(endless, (body, name) => expectStopped(body, name, [TIMEOUT]));
  });

  test.each([
    ["recursion", "const down = (): unknown => [down()]; down();"],
    ["recursion through a built-in", "const down = (): unknown => [1].map(down); down();"],
    ["a value that holds itself", "const loop: any = {}; loop.loop = loop; return loop;"],
    ["a very deep value", "let deep = {}; for (let n = 0; n < 200_000; n++) deep = { deep }; return deep;"],
    ["very deep JSON", 'JSON.parse("[".repeat(1_000_000));'],
  ])("when it overflows the stack: %s", (name, body) =>
    expectStopped(body, name, [CRASH, "world.INVALID_TOOL_OUTPUT"]),
  );

  test.each([
    ["in the call", "const kept = []; for (;;) kept.push(new Uint8Array(2 ** 24));"],
    ["past the call", "for (;;) (globalThis.kept ??= []).push(new Uint8Array(2 ** 20));"],
    ["in one piece", "new ArrayBuffer(2 ** 30);"],
  ])("when it hoards memory %s", (name, body) => expectStopped(body, name, [CRASH, TIMEOUT]));
});

test("a loop outside a handler is stopped too", async () => {
  async function inSubscriber() {
    const project = Project.copy();
    project.edit("firedrill/tools/notices/behavior.mjs", 'throw new Error("unlucky");', SPIN);
    const served = await project.serve(TELLER);
    const outcome = await served.call("bank.transfers.create", { from: "ada", to: "bo", cents: 13 }, "k");
    expect(outcome.status).toBe("tool_error");
    expect(await served.value("bank.accounts.get", { id: "ada" })).toEqual(START.ada);
  }
  async function inCodec() {
    const project = Project.copy();
    project.edit("firedrill/tools/bank/routes.ts", "id: request.path.id", `id: (() => { ${SPIN} })()`);
    const served = await project.serve(TELLER);
    const { json } = await send("GET", `${served.url}/api/accounts/ada`, { token: served.token });
    expect(json.code).toBe("framework.HTTP_REQUEST_MAPPING_FAILED");
    expect(await served.value("bank.accounts.get", { id: "ada" })).toEqual(START.ada);
  }
  async function whileLoading(body: string) {
    const project = Project.copy();
    project.edit("firedrill/tools/bank/behavior.ts", "function load(", `${body}\nfunction load(`);
    const { code, stdout } = await project.json(["serve", "--no-open", ...TELLER]);
    expect([code, stdout]).toEqual([1, expect.stringContaining("bank")]);
  }
  await Promise.all([inSubscriber(), inCodec(), whileLoading(SPIN), whileLoading(SLOW_BUILT_IN)]);
});

test("console output without end is cut off", async () => {
  const world = await openWorld(runaway('for (let n = 0; n < 20_000; n++) console.log("x".repeat(1000));').root);
  await world.call("bank.probe", { what: "runaway" }, { actorId: "teller" });
  const [{ detail }] = await world.activity({ kinds: ["operation"] });
  expect(detail?.console?.[0].text).toContain("xxx");
  expect(JSON.stringify(detail).length).toBeLessThan(2 ** 21);
});

test("while behavior is stuck, the operator's views and the listeners still answer", async () => {
  const world = await openWorld(runaway(SLOW_BUILT_IN).root);
  const listeners = await world.listen("teller");
  let answered = false;
  const stuck = listeners.call("bank.probe", { what: "runaway" }).finally(() => (answered = true));
  await sleep(300);
  const [rows, activity, status, health, page] = await Promise.all([
    world.rows("bank", "accounts"),
    world.activity(),
    world.request("world.status"),
    send("GET", `${listeners.url}/health`),
    send("GET", listeners.app("bank").origin),
    world.request("state.namespaces"),
    world.request("clock.pending"),
    world.request("world.bindings"),
  ]);
  expect(answered).toBe(false);
  expect([rows, activity, status.activeFaults, health.status, page.status]).toEqual([START, [], [], 200, 200]);
  expect((await stuck).error.code).toBe(TIMEOUT);
});

test("Ctrl+C ends a process whose behavior is stuck, with calls waiting on every listener", async () => {
  await together({ SPIN, SLOW_BUILT_IN }, async (body, name) => {
    const project = runaway(body);
    const served = await project.serve(TELLER);
    const calls = Promise.allSettled(
      [...doors(served), ...doors(served)].map((way) => way.call("bank.probe", { what: "runaway" })),
    );
    await sleep(300);
    expect((await served.stop("SIGINT")).code, name).toBe(0);
    expect(project.exists(".firedrill/running.json")).toBe(false);
    await calls;
  });
});

test("a second signal ends a run at once, and its agent with it", async () => {
  // This agent makes the orderly end wait, and says when that has begun.
  const script = "trap 'touch asked' TERM; echo $$ > pid.tmp; mv pid.tmp pid; while :; do sleep 0.02; done";
  const { project } = new Drills().shell("d", script);
  const running = project.start(["run"]);
  await expect.poll(() => project.exists("pid")).toBe(true);
  running.child.kill("SIGINT");
  await expect.poll(() => project.exists("asked")).toBe(true);
  expect((await running.stop("SIGTERM")).code).toBe(143);
  await expect.poll(() => isRunning(project.read("pid"))).toBe(false);
});

test("a stuck handler or subscriber makes its trial inconclusive, and the run goes on", async () => {
  const spin = { packageId: "bank", operationId: "probe", arguments: { what: "spin" } };
  const settle = { maxVirtualAdvanceUs: 5, maxEvents: 1 };
  const drills = new Drills()
    .drill("handler", { task: doing(spin), assertions: [cents("paid", "bo", is(51))] })
    .drill("subscriber", { task: doing(pay("a", 13, { noticeAfterUs: 5 })), settle })
    .drill("the-rest");
  drills.project.edit("firedrill/tools/notices/behavior.mjs", 'throw new Error("unlucky");', SLOW_BUILT_IN);
  const run = await drills.run(["--concurrency", "2"]);
  const stopped = ["inconclusive", expect.stringContaining(TIMEOUT)];
  expect(run.drills.map(({ verdict, trials }) => [verdict, trials[0].result.error])).toEqual([
    stopped,
    stopped,
    ["passed", null],
  ]);
});

test("once four threads are stuck, a process starts no more behavior", async () => {
  const [control, { root }] = [new Control(), runaway(SLOW_BUILT_IN)];
  const worlds = await Promise.all([1, 2, 3, 4].map(() => control.open(root)));
  const probe = async (world: World, what: string) =>
    (await world.call("bank.probe", { what }, { actorId: "teller" })).error?.code;
  expect(await Promise.all(worlds.map((world) => probe(world, "runaway")))).toEqual(Array(4).fill(TIMEOUT));
  expect(await probe(worlds[0], "clock")).toBe("world.HANDLERS_STUCK");
  expect(await worlds[0].rows("bank", "accounts")).toEqual(START);
  await control.process.stop("SIGKILL");
});
