import { cpSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { asking, cents, Drills, is, isRunning, says } from "../drills/support.ts";
import { Control, Listeners, Project, send } from "../support/index.ts";
import { connectMcp, resultJson } from "../support/mcp.ts";
import { filesOf, Gym, LOOK, PAY, payDrill, payment, refusal, rpc, SECRETS } from "./support.ts";

let drills: Drills;
let gym: Gym;

beforeAll(async () => {
  const interactions = [asking("a"), asking("b", { actorId: "auditor", task: { instruction: "Check.", input: 7 } })];
  drills = payDrill()
    .drill("audit", { title: "An audit", tags: ["quick"], actorId: "auditor", seed: "7", trials: { count: 3 } })
    .drill("shifts", { timeline: { interactions }, assertions: [cents("paid", "bo", is(150))] })
    .drill("weighed", {
      assertions: [
        { ...cents("paid", "bo", is(150)), weight: 3 },
        says("polite", is("please", "contains"), { gate: false }),
      ],
    })
    .target("remembers", { kind: "command", executable: "cat", input: "text", output: "text", bindings: [] })
    .drill("unforkable", { conversation: { targetId: "remembers" } });
  gym = await Gym.open(drills.project);
});

describe("a gym", () => {
  test("lists its drills, and says why it skips one", async () => {
    expect(gym.info.drills).toMatchObject([
      { id: "audit", title: "An audit", tags: ["quick"], hasTurns: false, trials: 3, seed: "7" },
      { id: "pay", title: null, instruction: "Pay Bo.", seed: "42" },
      { id: "shifts", instruction: "Ask a.", hasTurns: true },
      { id: "weighed" },
    ]);
    expect(gym.info.skipped).toMatchObject([{ drillId: "unforkable", reason: expect.stringContaining("remembers") }]);
    expect((await refusal(gym.start("unforkable"))).message).toContain("remembers");
  });

  test("skips a drill that needs a callback's receiver, which it lacks", async () => {
    const callback = { packageId: "bank", callbackId: "hook" };
    const assertions = [{ id: "told", kind: "callback.count", callback, comparison: is(1) }];
    const { info } = await Gym.open(payDrill().withCallback().drill("hook", { assertions }).project, {}, gym.control);
    expect(info.skipped).toMatchObject([{ drillId: "hook", reason: expect.stringContaining("receiver") }]);
  });

  test("serves only its selection, and closes its episodes with it", async () => {
    const quick = await Gym.open(drills.project, { tags: ["quick"] }, gym.control);
    expect(await refusal(quick.start("pay"))).toMatchObject({ code: "request.NOT_FOUND" });
    const episode = await quick.start("audit");
    const open = async () => (await gym.control.request("gym.list", { root: drills.project.root })).gyms.length;
    expect(await open()).toBe(2);

    await quick.request("gym.close");
    expect(await open()).toBe(1);
    expect((await refusal(episode.centsOfBo())).code).toBe("episode.CLOSED");
    expect((await refusal(quick.start("audit"))).code).toBe("request.NOT_FOUND");
  });

  test.each([
    [{ filter: "no-such" }, /no-such|no drill/i],
    [{ suite: "nightly" }, /nightly/],
    [{ maxLive: 0 }, /limit on live/],
    [{ idleMs: 0 }, /idle time/],
  ])("is not opened with %j", async (options, message) => {
    expect((await refusal(Gym.open(drills.project, options, gym.control))).message).toMatch(message);
  });

  test("opens a stored build where there is no source", async () => {
    const { project } = payDrill();
    const { buildHash } = await gym.control.request("project.build", { root: project.root });
    const elsewhere = new Project();
    cpSync(project.path(".firedrill/builds"), elsewhere.path(".firedrill/builds"), { recursive: true });
    const episode = await (await Gym.open(elsewhere, { buildHash }, gym.control)).start("pay");
    await episode.pay(100);
    expect((await episode.request("episode.grade")).reward).toBe(1);
  });

  test("writes nothing, in the project or in the temporary folder", async () => {
    const { project } = payDrill();
    const temporary = new Project();
    const before = filesOf(project);
    const episode = await (await Gym.open(project, {}, new Control({ env: { TMPDIR: temporary.root } }))).start("pay");
    await episode.pay(100);
    await episode.request("episode.listen");
    await (await episode.fork()).request("episode.grade");
    await episode.request("episode.answer");
    await episode.request("episode.trajectory");
    expect([filesOf(project), filesOf(temporary)]).toEqual([before, []]);
  });
});

describe("an episode", () => {
  test.each([
    [{ drill: "pya" }, "request.NOT_FOUND", /pya/],
    [{ drill: "pay", scenario: "outrage" }, "request.NOT_FOUND", /outrage/],
    [{ drill: "pay", seed: "seven" }, "request.INVALID", /seed/],
  ])("does not start with %j", async (params, code, message) => {
    const failure = await refusal(gym.request("episode.start", params));
    expect(failure).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(failure.data).not.toHaveProperty("retryable");
  });

  test("takes another scenario and seed", async () => {
    const outage = await gym.start("pay", { scenario: "outage", seed: "9" });
    expect(outage.info).toMatchObject({ drillId: "pay", scenario: "outage", seed: "9", forkOf: null, done: false });
    expect((await outage.pay(100)).error.code).toBe("tool.UNAVAILABLE");

    const draw = async (seed: string) =>
      (await (await gym.start("pay", { seed })).call("bank_probe", { what: "random" })).value;
    expect(await draw("1")).toEqual(await draw("1"));
    expect(await draw("1")).not.toEqual(await draw("2"));
  });

  test("lists what its actor is granted, in each vendor's form", async () => {
    const episode = await gym.start("audit");
    const tools = async (format?: any) => (await episode.request("episode.tools", { format })).tools;
    const named = { name: LOOK, description: "Read an account by its id." };
    const schema = expect.objectContaining({ type: "object", required: ["id"] });
    expect(await tools()).toEqual([{ type: "function", function: { ...named, parameters: schema } }]);
    expect(await tools("openai-responses")).toEqual([
      { type: "function", ...named, parameters: schema, strict: false },
    ]);
    expect(await tools("anthropic")).toEqual([{ ...named, input_schema: schema }]);
    expect(await tools("mcp")).toMatchObject([{ ...named, inputSchema: schema }]);
    expect((await refusal(tools("gemini"))).message).toContain("anthropic");
  });

  test("takes arguments as JSON text, and makes each call without a key a new action", async () => {
    const episode = await gym.start("pay");
    const result = { isError: false, content: '{"balance":990}', value: { balance: 990 }, error: null };
    expect(await episode.call(PAY, JSON.stringify(payment(10)))).toEqual(result);
    expect((await episode.pay(10)).value).toEqual({ balance: 980 });
    expect((await episode.call("notices_list", "")).value).toHaveLength(2);
  });

  test.each([
    ["no_such_tool", {}, /no_such_tool/],
    [LOOK, { id: 5 }, /id/],
    [LOOK, '{"id": "bo"', /cannot be read/],
    [LOOK, "[]", /object/],
    [LOOK, { id: "cy" }, /No account cy/],
    [PAY, payment(1), /auditor/],
  ])("answers a model's mistake with a result: %s %j", async (name, args, why) => {
    const result = await (await gym.start("audit")).call(name, args);
    expect(result).toMatchObject({ isError: true, value: null, content: expect.stringMatching(why) });
    expect(result.error.message).not.toBe("");
  });

  test("goes turn by turn, and then only gives its grade", async () => {
    const episode = await gym.start("shifts");
    await episode.pay(100);
    const second = { done: false, actorId: "auditor", interactionId: "b", turn: 1, instruction: "Check.", input: 7 };
    expect(await episode.request("episode.answer")).toMatchObject(second);
    expect((await episode.request("episode.tools")).tools).toHaveLength(1);

    const over = { done: true, actorId: null, interactionId: null, turn: null, instruction: null, input: null };
    expect(await episode.request("episode.answer")).toMatchObject(over);
    expect((await refusal(episode.pay(1))).code).toBe("episode.DONE");
    expect((await refusal(episode.request("episode.answer"))).code).toBe("episode.DONE");
    expect((await refusal(episode.request("episode.listen"))).code).toBe("episode.DONE");
    expect((await refusal(episode.request("episode.grade", { answer: "Late." }))).message).toContain("answer");
    expect(await episode.request("episode.grade")).toMatchObject({ reward: 1, calls: 1, failures: [] });

    await episode.request("episode.close");
    await episode.request("episode.close");
    expect((await refusal(episode.request("episode.grade"))).code).toBe("episode.CLOSED");
  });

  test("ends early with `finish`, but earns nothing by leaving out a timeline's interactions", async () => {
    const episode = await gym.start("shifts");
    await episode.pay(100);
    expect((await episode.request("episode.answer", { finish: true })).done).toBe(true);
    expect(await episode.request("episode.grade")).toMatchObject({ reward: 0, score: 1, verdict: "failed" });
  });

  test("has a score by the weights, which leave the reward alone", async () => {
    const episode = await gym.start("weighed");
    const grade = (params = {}) => episode.request("episode.grade", params);
    expect(await grade({ answer: "please" })).toMatchObject({
      reward: 0,
      score: 0.25,
      weights: { paid: 3, polite: 1 },
    });
    await episode.pay(100);
    expect(await grade()).toMatchObject({ reward: 1, score: 0.75 });
    expect(await grade({ weights: { paid: 0 } })).toMatchObject({ reward: 1, score: 0 });
    expect((await refusal(grade({ weights: { piad: 1 } }))).message).toContain("piad");
    expect((await refusal(grade({ weights: { paid: -1 } }))).message).toContain("paid");
  });

  test("and its forks share a past and no future", async () => {
    const parent = await gym.start("pay");
    await parent.pay(60);
    const [left, right] = [await parent.fork(), await parent.fork()];
    expect(left.info).toMatchObject({ forkOf: parent.info.episodeId, instruction: "Pay Bo." });
    await Promise.all([parent.pay(1), left.pay(40), right.pay(2)]);
    expect(await Promise.all([parent, left, right].map((episode) => episode.centsOfBo()))).toEqual([111, 150, 112]);

    await parent.request("episode.close");
    expect(await left.request("episode.grade")).toMatchObject({ reward: 1, calls: 3 });
    expect(await right.request("episode.grade")).toMatchObject({ reward: 0, calls: 3 });
  });

  test("takes calls, grades and forks that are sent at once", async () => {
    const episode = await gym.start("pay");
    const round = () => [episode.pay(5), episode.request("episode.grade"), episode.fork()];
    await Promise.all(Array.from({ length: 20 }, round).flat());
    expect(await episode.request("episode.grade")).toMatchObject({ reward: 1, calls: 20 });
  });
});

describe("an episode's token", () => {
  test("lets an MCP client into that world alone", async () => {
    const mine = await gym.start("pay");
    const { url, token } = await mine.request("episode.listen");
    expect(await mine.request("episode.listen")).toMatchObject({ url, token });
    const fork = await mine.fork();
    expect((await fork.request("episode.listen")).token).not.toBe(token);

    const client = await connectMcp({ FIREDRILL_MCP_URL: url, FIREDRILL_MCP_TOKEN: token });
    expect(resultJson(await client.callTool({ name: PAY, arguments: payment(100) }))).toEqual({ balance: 900 });
    expect([await mine.centsOfBo(), await fork.centsOfBo()]).toEqual([150, 50]);
  });

  test("shows nothing of assertions or rewards", async () => {
    const episode = await gym.start("pay");
    const { url, token, binding } = await episode.request("episode.listen");
    const { episodeId } = episode.info;
    await episode.request("episode.grade");
    const listeners = new Listeners(binding);

    for (const method of ["tools/list", "resources/list", "prompts/list"]) {
      const reply = await rpc(url, token, method);
      expect(reply.json).toHaveProperty("result");
      expect(reply.text).not.toMatch(SECRETS);
    }
    for (const method of ["episode.grade", "episode.trajectory", "episode.fork"]) {
      expect((await rpc(url, token, method, { episodeId })).json.error.code).toBe(-32601);
    }
    for (const path of ["/", "/health", "/v1/tools", "/state", `/v1/episodes/${episodeId}`]) {
      expect((await send("GET", listeners.url + path, { token: listeners.token })).text).not.toMatch(SECRETS);
    }
    expect(JSON.stringify(binding)).not.toMatch(SECRETS);
  });

  test("follows the turn's actor, and ends with the episode", async () => {
    const episode = await gym.start("shifts");
    const { url, token, binding } = await episode.request("episode.listen");
    const transfer = async (key: string) =>
      (await new Listeners(binding).call("bank.transfers.create", payment(1), key)).status;
    expect(await transfer("a")).toBe("ok");
    await episode.request("episode.answer");
    expect(await transfer("b")).toBe("denied");
    expect((await rpc(url, token, "tools/list")).json.result.tools).toHaveLength(1);
    await episode.request("episode.answer");
    expect((await rpc(url, token, "tools/list")).status).toBe(401);

    const closed = await gym.start("pay");
    const other = await closed.request("episode.listen");
    await closed.request("episode.close");
    expect((await rpc(other.url, other.token, "tools/list")).status).toBe(401);
  });
});

describe("live episodes", () => {
  test("have a limit, past which a start or a fork may be tried again", async () => {
    const small = await Gym.open(drills.project, { maxLive: 3 }, gym.control);
    const starts = await Promise.allSettled(Array.from({ length: 10 }, () => small.start("pay")));
    const started = starts.filter((start) => start.status === "fulfilled").map(({ value }) => value);
    expect(started).toHaveLength(3);

    const full = { code: "episode.LIMIT_REACHED", data: { retryable: true }, message: expect.stringContaining("3") };
    expect(await refusal(small.start("pay"))).toMatchObject(full);
    expect(await refusal(started[0].fork())).toMatchObject(full);
    expect((await started[0].request("episode.grade")).reward).toBe(0);
    await started[1].request("episode.close");
    await refusal(small.start("pay", { scenario: "no-such" }));
    await started[0].fork();
    expect(await small.live()).toBe(3);
  });

  test("expire when they are left alone, but not while they are used, even if only over their URL", async () => {
    const brief = await Gym.open(drills.project, { idleMs: 2000 }, gym.control);
    const [byMethod, byUrl] = [await brief.start("pay"), await brief.start("pay")];
    const { url, token } = await byUrl.request("episode.listen");
    // It starts last, so the others would be gone before it.
    const abandoned = await brief.start("pay");

    async function useTwo() {
      await byMethod.request("episode.describe");
      await rpc(url, token, "tools/call", { name: LOOK, arguments: { id: "bo" } });
      return brief.live();
    }
    await expect.poll(useTwo, { interval: 100 }).toBe(2);
    expect(await byUrl.centsOfBo()).toBe(50);
    const expired = { code: "episode.CLOSED", message: expect.stringMatching(/expired|idle/) };
    expect(await refusal(abandoned.centsOfBo())).toMatchObject(expired);

    await expect.poll(() => brief.live()).toBe(0);
    expect((await rpc(url, token, "tools/list")).status).toBe(401);
  });
});

test.each(["episode.grade", "episode.answer"] as const)(
  "closing an episode ends the grader of its %s",
  async (method) => {
    const script = "echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 300";
    const assertions = [{ id: "slow", kind: "grader.command", executable: "sh", arguments: ["-c", script] }];
    const { project } = new Drills().drill("pay", { assertions });
    const episode = await (await Gym.open(project)).start("pay");
    const refused = refusal(episode.request(method));
    await expect.poll(() => project.exists("pid")).toBe(true);
    await episode.request("episode.close");
    expect(await refused).toMatchObject({ code: "episode.CLOSED" });
    await expect.poll(() => isRunning(project.read("pid"))).toBe(false);
  },
);
