// `firedrill gym`, by OpenEnv's protocol. tests/integrations plays it with OpenEnv's own clients.
import { readdirSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { asking, cents, Drills, is, notices } from "../drills/support.ts";
import { type Project, send } from "../support/index.ts";
import { filesOf, LOOK, PAY, payDrill, payment, rpc, SECRETS, Session, serveGym } from "./support.ts";

let drills: Drills;
let url: string;
let ready: any;

beforeAll(async () => {
  const interactions = [asking("a", { actorId: "auditor" }), asking("b", { task: { instruction: "Pay.", input: 7 } })];
  drills = payDrill()
    .drill("audit", { actorId: "auditor", assertions: [notices("hidden-quiet", is(0))] })
    .drill("shifts", { timeline: { interactions }, assertions: [cents("hidden-paid", "bo", is(150))] });
  ({ url, ready } = await serveGym(drills.project));
});

const stepsIn = (project: Project) =>
  project
    .read("steps.jsonl")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test("it says where it is, and describes itself without its assertions", async () => {
  expect(ready).toMatchObject({ schemaVersion: 1, command: "gym", drills: ["audit", "pay", "shifts"] });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  for (const path of ["/health", "/metadata", "/schema", "/openapi.json", "/drills"]) {
    const { status, text } = await send("GET", url + path);
    expect([status, text]).toEqual([200, expect.not.stringContaining("hidden-")]);
  }
  expect((await send("GET", `${url}/drills`)).text).toContain("shifts");
  const stateless = await send("POST", `${url}/reset`, { body: {} });
  expect([stateless.status, stateless.text]).toEqual([404, expect.stringContaining("/ws")]);
});

test("the reward comes with `finish`, is in no observation or state, and nothing is written", async () => {
  const before = filesOf(drills.project);
  const session = await Session.open(url);
  const start = await session.reset({ drill: "pay", seed: 3, episode_id: "mine" });
  const paid = await session.call(PAY, payment(100));
  const end = await session.call("finish");
  const state = await session.data("state");

  expect(start).toMatchObject({ observation: { instruction: "Pay Bo." }, reward: null, done: false });
  const observation = { tool_name: PAY, result: { data: { balance: 900 } }, error: null };
  expect(paid).toMatchObject({ observation, reward: null, done: false });
  expect(end).toMatchObject({ reward: 1, done: true, metadata: { verdict: "passed", score: 1 } });
  expect(state).toMatchObject({ episode_id: "mine", step_count: 2, drill: "pay", done: true });
  expect(JSON.stringify([start.observation, paid.observation, end.observation, state])).not.toMatch(SECRETS);
  expect(filesOf(drills.project)).toEqual(before);

  // A trainer adds up the steps' rewards, so a second `finish` must not pay again.
  const again = await session.ask({ type: "step", data: { tool_name: "finish", arguments: {} } });
  expect(again).toMatchObject({ type: "error", data: { message: expect.stringContaining("Reset") } });
});

test("before a reset it lists every drill's tools, and then the turn's", async () => {
  const session = await Session.open(url);
  expect(await session.toolNames()).toEqual(expect.arrayContaining([PAY, LOOK, "finish", "reply_to_user"]));
  await session.reset({ drill: "audit" });
  expect(await session.toolNames()).toEqual([LOOK, "finish"]);
});

test("`reply_to_user` gives the next turn, and after the last one the reward", async () => {
  const session = await Session.open(url);
  await session.reset({ drill: "shifts" });
  expect(await session.toolNames()).not.toContain(PAY);
  expect((await session.call("reply_to_user")).observation.error.error_type).toBe("invalid_args");
  const next = await session.call("reply_to_user", { message: "Seen." });
  expect(next).toMatchObject({ done: false, observation: { result: { data: { instruction: "Pay.", input: 7 } } } });
  await session.call(PAY, payment(100));
  expect(await session.call("reply_to_user", { message: "Paid." })).toMatchObject({ done: true, reward: 1 });
});

test("with no drill named, a seed picks one, and otherwise they take turns", async () => {
  const session = await Session.open(url);
  async function picked(...resets: object[]) {
    const ids = [];
    for (const options of resets) {
      await session.reset(options);
      ids.push((await session.data("state")).drill);
    }
    return ids;
  }
  expect((await picked({}, {}, { seed: null })).sort()).toEqual(ready.drills);
  const seeds = Array.from({ length: 12 }, (_, seed) => ({ seed }));
  const bySeed = await picked(...seeds);
  expect(await picked(...seeds)).toEqual(bySeed);
  expect(new Set(bySeed).size).toBe(3);
});

test("messages that are sent without waiting are answered in order", async () => {
  const session = await Session.open(url);
  const step = { type: "step", data: { tool_name: PAY, arguments: payment(1) } };
  for (const message of [{ type: "reset", data: { drill: "pay" } }, ...Array(20).fill(step)]) {
    session.socket.send(JSON.stringify(message));
  }
  await session.next();
  for (let paid = 1; paid <= 20; paid++) {
    expect((await session.next()).data.observation.result.data.balance).toBe(1000 - paid);
  }
});

test("a session of POST /mcp shares its episode with the socket that names it, until it is closed", async () => {
  const ask = async (method: string, params = {}) => (await rpc(`${url}/mcp`, undefined, method, params)).json;
  const { session_id } = (await ask("openenv/session/create")).result;
  const session = await Session.open(url, {}, `?session_id=${session_id}`);
  await session.reset();
  const paying = { session_id, name: PAY, arguments: payment(100) };
  expect((await ask("tools/call", paying)).result.data).toEqual({ balance: 900 });
  expect((await session.call("finish")).reward).toBe(1);
  await ask("openenv/session/close", { session_id });
  expect((await ask("tools/call", paying)).error.message).toContain("session");
});

describe("a bad message leaves the episode as it was", () => {
  async function replyTo(message: unknown) {
    const session = await Session.open(url);
    await session.reset();
    await session.call(PAY, payment(100));
    const reply = await session.ask(message);
    expect((await session.call("finish")).reward).toBe(1);
    return reply;
  }

  test.each([
    ["{", "INVALID_JSON", /JSON/],
    ["[".repeat(1000), "INVALID_JSON", /JSON/],
    [new Uint8Array([0, 159, 255]), "INVALID_JSON", /text|JSON/],
    ["[]", /VALIDATION_ERROR|UNKNOWN_TYPE/, /type|object/],
    [{ type: "grade" }, "UNKNOWN_TYPE", /grade/],
    [{ type: "reset", data: { dril: "pay" } }, "VALIDATION_ERROR", /dril/],
    [{ type: "reset", data: { drill: "pya" } }, "VALIDATION_ERROR", /pya/],
    [{ type: "reset", data: { drill: "pay", scenario: "outrage" } }, "VALIDATION_ERROR", /outrage/],
    [{ type: "reset", data: { seed: -1 } }, "VALIDATION_ERROR", /seed/],
  ])("the trainer's is an error: %#", async (message, code, why) => {
    const data = { code: expect.stringMatching(code), message: expect.stringMatching(why) };
    expect(await replyTo(message)).toMatchObject({ type: "error", data });
  });

  test("an integer too large to hold is the model's mistake", async () => {
    const step = `{"type":"step","data":{"tool_name":"${PAY}","arguments":{"cents":${"9".repeat(30)}}}}`;
    const observation = { error: { error_type: "invalid_args" } };
    expect(await replyTo(step)).toMatchObject({ type: "observation", data: { observation } });
  });

  // OpenEnv's client raises on an error, which would end the whole rollout.
  test.each([
    [{ tool_name: "I will now pay Bo." }, "tool_not_found"],
    [{ tool_name: PAY, arguments: { cents: "many" } }, "invalid_args"],
    [{ tool_name: PAY, arguments: [] }, "invalid_args"],
    [{ name: PAY, arguments: {} }, "invalid_args"],
    [{ tool_name: "finish", arguments: { anwser: "Paid." } }, "invalid_args"],
    [{ tool_name: PAY, arguments: payment(5000), metadata: {} }, "execution_error"],
  ])("the model's is an observation: %j", async (data, error_type) => {
    const reply = await replyTo({ type: "step", data });
    expect(reply).toMatchObject({ type: "observation", data: { done: false, observation: { error: { error_type } } } });
  });
});

test("a call before a reset says to reset", async () => {
  const reply = await (await Session.open(url)).ask({
    type: "step",
    data: { tool_name: LOOK, arguments: { id: "bo" } },
  });
  expect(reply).toMatchObject({ type: "error", data: { message: expect.stringContaining("Reset") } });
});

test("a message that is too large ends only its own session", async () => {
  const [large, other] = [await Session.open(url), await Session.open(url)];
  await other.reset();
  const text = JSON.stringify({ type: "state", data: "x".repeat(17 * 2 ** 20) });
  expect(await large.ask(text)).toHaveProperty("closed");
  expect((await send("POST", `${url}/mcp`, { headers: { "content-length": `${text.length}` } })).status).toBe(413);
  expect((await other.call(LOOK, { id: "bo" })).observation.error).toBeNull();
});

test("a project's own `finish` is listed under its Tool's name", async () => {
  const { project } = payDrill();
  project.edit("firedrill/tools/bank/bank.tool.yaml", `name: ${LOOK}`, "name: finish");
  const session = await Session.open((await serveGym(project)).url);
  await session.reset();
  const names = await session.toolNames();
  expect(names.filter((name) => ["finish", "bank_finish"].includes(name))).toHaveLength(2);
  expect((await session.call("bank_finish", { id: "bo" })).observation.result.data.cents).toBe(50);
  expect((await session.call("finish")).done).toBe(true);
});

test("the call that passes the drill's budget ends the episode, unrewarded", async () => {
  const settle = { maxVirtualAdvanceUs: 1, maxEvents: 1, maxToolCalls: 1 };
  const session = await Session.open((await serveGym(new Drills().drill("pay", { settle }).project)).url);
  await session.reset();
  expect((await session.call(LOOK, { id: "bo" })).done).toBe(false);
  expect(await session.call(LOOK, { id: "bo" })).toMatchObject({ done: true, reward: 0 });
});

test("a grader that breaks is named to the operator, and not to the agent", async () => {
  const assertions = [{ id: "judge", kind: "grader.command", executable: "no-such-judge" }];
  const { url, process } = await serveGym(new Drills().drill("pay", { assertions }).project);
  const session = await Session.open(url);
  await session.reset();
  const end = await session.call("finish");
  expect(end).toMatchObject({ reward: 0, metadata: { verdict: "inconclusive" } });
  expect(JSON.stringify(end)).not.toContain("judge");
  expect((await process.stop()).stderr).toContain("no-such-judge");
});

test("an episode that is left unfinished has a trajectory too, under the client's id", async () => {
  const { project } = payDrill();
  const session = await Session.open((await serveGym(project, ["--trajectories", "steps.jsonl"])).url);
  await session.reset({ drill: "pay", episode_id: "mine" });
  await session.call(PAY, payment(1));
  await session.reset();
  await expect
    .poll(() => stepsIn(project))
    .toMatchObject([{ clientId: "mine" }, { type: "instruction" }, { name: PAY }, { type: "grade", done: false }]);
});

test("it keeps the failed episodes and every trajectory if asked, and stops cleanly with a session open", async () => {
  const { project } = payDrill();
  const { url, process } = await serveGym(project, ["--keep", "failed", "--trajectories", "steps.jsonl"]);
  const session = await Session.open(url);
  for (const cents of [100, 99]) {
    await session.reset();
    await session.call(PAY, payment(cents));
    await session.call("finish");
  }
  expect((await process.stop("SIGTERM")).code).toBe(0);
  expect(await session.closed).toBe(1001);

  expect(
    stepsIn(project)
      .filter(({ type }) => type === "grade")
      .map(({ reward }) => reward),
  ).toEqual([1, 0]);
  const kept = readdirSync(project.path(".firedrill/reports"));
  expect(kept).toHaveLength(1);
  const { code } = await project.run(["report", "verify", `.firedrill/reports/${kept[0]}`]);
  expect([code, JSON.parse(project.read(`.firedrill/reports/${kept[0]}/run.json`)).verdict]).toEqual([0, "failed"]);
});

test.each([
  [["--filter", "no-such"], /no-such|no drill/i],
  [["--max-live", "0"], /limit on live/],
  [["--trajectories", "firedrill"], /firedrill/],
  [["--token-env", "NOT_SET"], /NOT_SET/],
  [["--allow-host", "gym.example"], /--token-env/],
])("it does not start with %j", async (args, why) => {
  const process = drills.project.start(["gym", "--json", ...args]);
  expect(JSON.parse(await process.line())).toMatchObject({
    status: "failed",
    error: { message: expect.stringMatching(why) },
  });
  expect((await process.finished).code).not.toBe(0);
});
