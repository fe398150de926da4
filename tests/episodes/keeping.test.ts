import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { cents, type Drills, filesMatching, is, TOKEN } from "../drills/support.ts";
import { World } from "../support/index.ts";
import { Gym, LOOK, PAY, payDrill, payment, refusal, rpc } from "./support.ts";

let drills: Drills;
let gym: Gym;

beforeAll(async () => {
  const conversation = { replies: [{ say: "100 cents." }] };
  drills = payDrill().drill("talk", { conversation, assertions: [cents("paid", "bo", is(150))] });
  gym = await Gym.open(drills.project);
});

const centsOfBo = async (world: World) => (await world.rows("bank", "accounts")).bo.cents;

test("a kept fork is a report that verifies, is listed, and opens with its parent's calls", async () => {
  const { root } = drills.project;
  const parent = await gym.start("pay");
  await parent.pay(60);
  const fork = await parent.fork();
  await parent.pay(1);
  await parent.request("episode.close");
  await fork.pay(40);
  await fork.request("episode.answer", { answer: "Paid." });

  const run = await fork.request("episode.keep", { labels: { model: "small" } });
  await fork.request("episode.close");
  expect(run).toMatchObject({ command: "episode", verdict: "passed", labels: { model: "small" } });
  expect(run.drills).toMatchObject([{ drillId: "pay", targetId: "episode", trials: [{ reproduce: "" }] }]);
  const { htmlReport, reportDirectory } = run.drills[0].trials[0];
  expect(readFileSync(htmlReport, "utf8")).toContain("hidden-paid");
  expect((await drills.project.run(["report", "verify", run.reportDirectory])).code).toBe(0);
  expect((await gym.control.request("runs.list", { root })).runs.map(({ runId }) => runId)).toContain(run.runId);

  const world = new World(gym.control, await gym.control.request("runs.openAttempt", { root, reportDirectory }));
  expect(await centsOfBo(world)).toBe(150);
  const transfers = (await world.activity()).filter(({ operationId }) => operationId === "transfers.create");
  expect(transfers).toHaveLength(2);
});

test("a report of another scenario opens in that scenario", async () => {
  const { root } = drills.project;
  const run = await (await gym.start("pay", { scenario: "canned" })).request("episode.keep");
  const { reportDirectory } = run.drills[0].trials[0];
  const world = new World(gym.control, await gym.control.request("runs.openAttempt", { root, reportDirectory }));
  expect(Object.keys(await world.rows("bank", "accounts"))).toEqual(["ada", "bo"]);
});

test("a live episode is kept as it is now, without its token, and goes on", async () => {
  const episode = await gym.start("pay");
  const { token } = await episode.request("episode.listen");
  await episode.call("bank_probe", { what: "echo", token });
  const early = await episode.request("episode.keep", { answer: token, reportDir: drills.project.path("out") });
  await episode.pay(100);
  const late = await episode.request("episode.keep");

  expect([early.verdict, late.verdict]).toEqual(["failed", "passed"]);
  expect(dirname(early.reportDirectory)).toBe(drills.project.path("out"));
  expect(filesMatching(early.reportDirectory, TOKEN)).toEqual([]);
  expect(JSON.stringify(await episode.request("episode.trajectory", { answer: token }))).not.toMatch(TOKEN);
});

test("an opened episode is a scratch copy", async () => {
  const episode = await gym.start("pay");
  await episode.pay(10);
  const world = new World(gym.control, await episode.request("episode.open"));
  await world.call("bank.transfers.create", payment(5), { actorId: "teller", idempotencyKey: "k" });
  await episode.pay(1);
  expect([await centsOfBo(world), await episode.centsOfBo()]).toEqual([65, 61]);
  await world.request("world.close");
  expect(await episode.centsOfBo()).toBe(61);
});

test("a trajectory has every step in order, and is appended to a file", async () => {
  const episode = await gym.start("talk", { seed: "5" });
  await episode.call(LOOK, { id: "cy" });
  await episode.call("no_such_tool", { a: 1 });
  await episode.request("episode.answer", { answer: "How much?\nTell me." });
  const { url, token } = await episode.request("episode.listen");
  await rpc(url, token, "tools/call", { name: PAY, arguments: payment(100) });
  await episode.request("episode.answer", { answer: "Paid." });

  const path = drills.project.path("steps.jsonl");
  const { steps } = await episode.request("episode.trajectory", { path });
  expect(steps).toMatchObject([
    { type: "start", drillId: "talk", seed: "5", buildHash: gym.info.buildHash, forkOf: null },
    { type: "instruction", actorId: "teller", turn: 1, content: "Do the job." },
    {
      type: "call",
      name: LOOK,
      arguments: { id: "cy" },
      isError: true,
      content: expect.stringContaining("No account"),
    },
    { type: "call", name: "no_such_tool", isError: true },
    { type: "answer", content: "How much?\nTell me." },
    { type: "instruction", turn: 2, content: "100 cents." },
    { type: "call", via: "mcp", name: PAY, arguments: payment(100), isError: false, content: '{"balance":900}' },
    { type: "answer", content: "Paid." },
    { type: "grade", done: true, reward: 1 },
  ]);
  expect(new Set(steps.map((step: any) => step.episodeId))).toEqual(new Set([episode.info.episodeId]));

  await episode.request("episode.trajectory", { path });
  const lines = drills.project.read(path).trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual([...steps, ...steps]);
  const folder = drills.project.path("firedrill");
  expect((await refusal(episode.request("episode.trajectory", { path: folder }))).message).toContain(folder);
});

test.each(["lost-reply", "late-commit", "drop"])("a trajectory has what the agent was shown: %s", async (kind) => {
  const rules = [{ id: "r", operation: { packageId: "bank", operationId: "*" }, nth: 1, outcome: { kind } }];
  const episode = await (await Gym.open(payDrill().drill("d", { rules }).project, {}, gym.control)).start("d");
  const shown = [await episode.pay(100), await episode.call(LOOK, { id: "bo" })];
  expect(shown.map(({ isError }) => isError)).toEqual([true, false]);
  const { steps } = await episode.request("episode.trajectory");
  expect(steps.filter((step: any) => step.type === "call")).toMatchObject(
    shown.map(({ isError, content }) => ({ isError, content })),
  );
});

test("a watched gym counts its episodes, and can still keep one that is closed", async () => {
  const watched = await Gym.open(drills.project, { watch: true }, gym.control);
  const [right, wrong, live] = [await watched.start("pay"), await watched.start("pay"), await watched.start("talk")];
  await right.pay(100);
  for (const episode of [right, wrong]) {
    await episode.request("episode.answer");
    await episode.request("episode.close");
  }
  const { runId } = await wrong.request("episode.keep");
  expect(await watched.request("gym.episodes")).toMatchObject({
    live: 1,
    started: 3,
    finished: 2,
    rewarded: 1,
    episodes: [
      { episodeId: live.info.episodeId, isLive: true, reward: null, verdict: null },
      { episodeId: wrong.info.episodeId, isLive: false, reward: 0, verdict: "failed", runId },
      { episodeId: right.info.episodeId, isLive: false, reward: 1, calls: 1, runId: null },
    ],
  });
  await expect.poll(() => gym.control.notifications.map(({ method }) => method)).toContain("gym.changed");
});
