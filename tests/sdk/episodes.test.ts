import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { Gym, type GymOptions, runDrills } from "../../sdk/typescript/src/index.ts";
import { cents, Drills, is, says } from "../drills/support.ts";
import { defer, REPO, run, send } from "../support/index.ts";
import { startModel } from "../support/model.ts";
import "./support.ts";

const TRANSFER = "bank_transfers_create";
const PAY = { from: "ada", to: "bo", cents: 100 };

/** The drills `pay`, and `talk`, which has a second turn. */
function bank() {
  const task = { instruction: "Pay Bo.", input: { cents: 100 } };
  const fields = { task, assertions: [cents("paid", "bo", is(150)), says("told", is("Paid", "contains"))] };
  const conversation = { replies: [{ say: "Yes, now." }] };
  return new Drills().shell("pay", "true", {}, fields).shell("talk", "true", {}, { ...fields, conversation }).project;
}

async function open(options: GymOptions = {}) {
  const project = bank();
  const gym = await Gym.open({ root: project.root, ...options });
  defer(() => gym.close());
  return { gym, project };
}

test("an episode is played and graded, and nothing is written", async () => {
  const { gym, project } = await open();
  expect(gym.drills.map(({ id }) => id)).toEqual(["pay", "talk"]);
  const episode = await gym.start({ drill: "pay", seed: 7 });
  expect(episode).toMatchObject({ instruction: "Pay Bo.", input: { cents: 100 }, actorId: "teller", seed: "7" });
  expect((await episode.grade({ answer: "Paid.", weights: { paid: 3 } })).score).toBe(0.25);

  expect(await episode.call(TRANSFER, PAY)).toMatchObject({ isError: false, value: { balance: 900 } });
  const tooDeep = JSON.parse(`${"[".repeat(200)}${"]".repeat(200)}`);
  expect(await episode.call(TRANSFER, { from: tooDeep })).toMatchObject({ isError: true, value: null });
  expect((await episode.finish("Paid.")).reward).toBe(1);
  expect(episode).toMatchObject({ done: true, instruction: null });
  expect((await episode.finish()).reward).toBe(1);
  await expect(episode.finish("Again.")).rejects.toMatchObject({ code: "episode.DONE" });
  await episode.close();
  expect(await gym.episodes()).toMatchObject({ live: 0, rewarded: 1 });
  expect(existsSync(project.path(".firedrill"))).toBe(false);
});

test("a fork goes on from its parent's turn, is played through its URL, and is kept", async () => {
  const { gym, project } = await open();
  const parent = await gym.start({ drill: "talk" });
  await parent.answer("Now?");
  const fork = await parent.fork();
  expect(fork).toMatchObject({ forkOf: parent.id, turn: 2, instruction: "Yes, now." });

  const { url, token, binding } = await fork.listen();
  const body = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: TRANSFER, arguments: PAY } };
  await send("POST", url, { token, body });
  expect(binding.actorId).toBe("teller");
  expect([(await parent.finish("Paid.")).reward, (await fork.finish("Paid.")).reward]).toEqual([0, 1]);

  expect(await fork.keep({ labels: { model: "none" } })).toMatchObject({
    verdict: "passed",
    labels: { model: "none" },
  });
  const steps = await fork.trajectory({ path: project.path("steps.jsonl") });
  expect(steps.at(-1)).toMatchObject({ type: "grade", reward: 1 });
  expect(project.read("steps.jsonl").trim().split("\n")).toHaveLength(steps.length);
});

test("only the limit is retryable", async () => {
  const { gym } = await open({ maxLive: 1 });
  await expect(gym.start({ drill: "none" })).rejects.toMatchObject({ code: "request.NOT_FOUND", retryable: false });
  const episode = await gym.start({ drill: "pay" });
  await expect(episode.fork()).rejects.toMatchObject({ code: "episode.LIMIT_REACHED", retryable: true });
});

test("closing an episode that is gone is no error", async () => {
  const { gym } = await open({ idleMs: 100 });
  const expired = await gym.start({ drill: "pay" });
  await vi.waitUntil(async () => (await gym.episodes()).live === 0, { timeout: 60_000 });
  await expired.close();
  const leftOpen = await gym.start({ drill: "pay" });
  await gym.close();
  await expect(leftOpen.tools()).rejects.toMatchObject({ code: "episode.CLOSED" });
  await leftOpen.close();
});

test("shards by trial share one drill", async () => {
  const { drills } = await runDrills({ root: bank().root, drill: "pay", trials: 3, shard: "1/2", shardBy: "trial" });
  expect(drills[0].trials.map(({ trial }) => trial)).toEqual([1, 3]);
});

test("the official clients take the tools, and give calls, as they are: by type and on the wire", async () => {
  const project = bank();
  const { env, requests } = await startModel(() => ({ toolCalls: [{ name: TRANSFER, arguments: PAY }] }));
  symlinkSync(join(REPO, "node_modules"), project.path("node_modules"));
  symlinkSync(join(REPO, "sdk/typescript/src"), project.path("sdk"));
  project.write("package.json", { type: "module" });
  project.write(
    "main.ts",
    `import Anthropic from "@anthropic-ai/sdk";
    import OpenAI from "openai";
    import { Gym } from "./sdk/index.ts";

    await using gym = await Gym.open();
    await using chat = await gym.start({ drill: "pay" });
    await using responses = await chat.fork();
    await using claude = await chat.fork();
    const model = "made-up";
    const messages = [{ role: "user" as const, content: "Pay Bo." }];

    const { choices } = await new OpenAI().chat.completions.create({ model, messages, tools: await chat.tools() });
    for (const call of choices[0].message.tool_calls ?? []) {
      if (call.type === "function") await chat.call(call.function.name, call.function.arguments);
    }
    const tools = await responses.tools("openai-responses");
    for (const item of (await new OpenAI().responses.create({ model, input: messages, tools })).output) {
      if (item.type === "function_call") await responses.call(item.name, item.arguments);
    }
    const request = { model, messages, max_tokens: 100, tools: await claude.tools("anthropic") };
    for (const block of (await new Anthropic().messages.create(request)).content) {
      if (block.type === "tool_use") await claude.call(block.name, block.input);
    }
    // @ts-expect-error The formats must be told apart.
    tools satisfies Anthropic.Tool[];
    for (const episode of [chat, responses, claude]) console.log((await episode.finish("Paid.")).reward);`,
  );
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2022",
    lib: ["esnext", "dom"],
    types: ["node"],
    skipLibCheck: true,
    rewriteRelativeImportExtensions: true,
    outDir: "out",
  };
  project.write("tsconfig.json", { compilerOptions, files: ["main.ts"] });
  const cwd = project.root;
  expect(await run(join(REPO, "node_modules/.bin/tsc"), [], { cwd })).toMatchObject({ code: 0, stdout: "" });
  expect(await run("node", ["out/main.js"], { cwd, env })).toMatchObject({ code: 0, stdout: "1\n1\n1\n" });

  const schema = expect.objectContaining({ type: "object", required: ["from", "to", "cents"] });
  const tool = { name: TRANSFER, description: expect.any(String) };
  const [chat, responses, claude] = requests.map(({ body }) => body.tools);
  expect(chat).toContainEqual({ type: "function", function: { ...tool, parameters: schema } });
  expect(responses).toContainEqual({ type: "function", ...tool, parameters: schema, strict: false });
  expect(claude).toContainEqual({ ...tool, input_schema: schema });
});
