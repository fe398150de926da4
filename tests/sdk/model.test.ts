// Agents in the test's own process, on the official client, with a scripted model on loopback.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import OpenAI from "openai";
import { afterEach, expect, test, vi } from "vitest";
import { type Agent, compareRuns, type RunResult, runDrills } from "../../sdk/typescript/src/index.ts";
import { cents, Drills, doing, is, pay, readJson, TRANSFER } from "../drills/support.ts";
import { type Env, type Project, REPO, run } from "../support/index.ts";
import { gate, type Script, startModel } from "../support/model.ts";
import { external, openLocal } from "./support.ts";

afterEach(() => {
  vi.unstubAllEnvs();
});

const TRIALS = [1, 2, 3, 4];
const user = (content: string) => ({ role: "user" as const, content });

async function modelInEnvironment(script: Script) {
  const model = await startModel(script);
  for (const [name, value] of Object.entries(model.env)) vi.stubEnv(name, value);
  return model;
}

/** Asked about a number, it has that many cents paid. No trial is answered before all have asked. */
function payingByTrial(): Script {
  const allAsked = gate();
  return ({ body }, count) => {
    if (count === TRIALS.length) allAsked.open();
    const amount = Number(body.messages[0].content);
    if (body.messages.length > 1) return { text: `Paid ${amount}.` };
    return { text: `Paying ${amount}.`, toolCalls: [{ name: "pay", ...pay("", amount) }], until: allAsked.opened };
  };
}

/** Each trial's journal, in short. */
function stories({ drills }: RunResult): string[][] {
  return drills[0].trials.map(({ jsonReport }) =>
    readJson(jsonReport)
      .entries.filter(({ kind }: any) => kind === "model" || kind === "operation")
      .map(({ detail }: any) => detail.model?.reply.text ?? detail.arguments.cents),
  );
}
const OWN_STORIES = TRIALS.map((trial) => [`Paying ${trial}.`, trial, `Paid ${trial}.`]);
const stateHashes = ({ drills }: RunResult) => drills[0].trials.map(({ result }) => result.stateHash);

const teller =
  (client: () => OpenAI): Agent =>
  async ({ trial, binding }) => {
    const request = { model: "scripted", messages: [user(`${trial}`)] };
    const { tool_calls }: any = (await client().chat.completions.create(request)).choices[0].message;
    await binding.world.invoke(TRANSFER, JSON.parse(tool_calls[0].function.arguments), { idempotencyKey: "k" });
    request.messages.push(user("Done?"));
    return client().chat.completions.stream(request).finalContent();
  };

test.each(["127.0.0.1", "localhost"])(
  "trials that share a client of %s are recorded apart, and replay with no model and no key",
  async (host) => {
    const model = await modelInEnvironment(payingByTrial());
    const baseURL = model.env.OPENAI_BASE_URL.replace("127.0.0.1", host);
    const shared = new OpenAI({ baseURL, maxRetries: 0 });
    // It leaves a connection in the pool.
    await shared.models.list();
    const options = { root: external().project.root, trials: TRIALS.length, concurrency: TRIALS.length };

    const recorded = await runDrills({ ...options, recordModel: true, agent: teller(() => shared) });
    expect(stories(recorded)).toEqual(OWN_STORIES);
    expect(recorded.drills[0].trials[0].result.usage).toMatchObject({ calls: 1, modelCalls: 2 });
    expect(process.env.OPENAI_BASE_URL).toBe(model.env.OPENAI_BASE_URL);
    await shared.models.list();

    model.stop();
    vi.stubEnv("OPENAI_API_KEY", undefined);
    const agent = teller(() => new OpenAI({ maxRetries: 0 }));
    const replayed = await runDrills({ ...options, replay: recorded.reportDirectory, agent });
    expect(replayed).toMatchObject({ verdict: "passed", replayOf: recorded.runId });
    expect(stories(replayed)).toEqual(OWN_STORIES);
    expect(stateHashes(replayed)).toEqual(stateHashes(recorded));
  },
);

test("a replay that differs stops, or goes on with the live model", async () => {
  const model = await modelInEnvironment([{ text: "Recorded." }, { text: "Live." }]);
  const asking = (question: string) => async () =>
    (await new OpenAI().responses.create({ model: "scripted", input: question })).output_text;
  const { root } = external().project;
  const { runId: replayRunId } = await runDrills({ root, recordModel: true, agent: asking("Old words") });

  const [stopped] = (await runDrills({ root, replayRunId, agent: asking("New words") })).drills[0].trials;
  expect([stopped.verdict, model.requests.length]).toEqual(["inconclusive", 1]);
  expect(stopped.result.error).toMatch(/Old words.*New words|New words.*Old words/s);
  const [live] = (await runDrills({ root, replayRunId, thenLive: true, agent: asking("New words") })).drills[0].trials;
  expect(live.result.interactions[0].targetResult.output).toBe("Live.");
});

test("a block records its own model calls if it is asked to, and no others", async () => {
  await modelInEnvironment(({ body }) => ({ text: `About ${body.input}.` }));
  const client = new OpenAI({ maxRetries: 0 });
  const ask = (input: string) => client.responses.create({ model: "scripted", input });
  const world = await openLocal();
  const askedOutside = gate();
  const entered = gate();
  const block = world.intercept(
    async () => {
      await ask("first");
      entered.open();
      await askedOutside.opened;
      await ask("second");
    },
    { actorId: "teller", recordModel: true },
  );
  await entered.opened;
  await ask("outside");
  await world.intercept(() => ask("unrecorded"), { actorId: "teller" });
  askedOutside.open();
  await block;
  const calls = await world.evidence({ kinds: ["model"] });
  expect(calls.map(({ detail }) => detail?.model?.reply.text)).toEqual(["About first.", "About second."]);
});

test("an agent gets its attempt's session, its turn and the earlier turns", async () => {
  const { root } = external({ conversation: { replies: [{ say: "Bo." }] } }).project;
  const seen: any[] = [];
  const agent: Agent = ({ sessionId, turn, history, task }) => {
    seen.push({ sessionId, turn, history, said: task.instruction });
    return "Whom?";
  };
  await runDrills({ root, agent, trials: 2 });
  const history = [user("Do the job."), { role: "assistant", content: "Whom?" }];
  expect(seen.slice(0, 2)).toEqual([
    { sessionId: seen[0].sessionId, turn: 1, history: [], said: "Do the job." },
    { sessionId: seen[0].sessionId, turn: 2, history, said: "Bo." },
  ]);
  expect(seen[2].sessionId).not.toBe(seen[0].sessionId);
});

test("runs are compared by their results, folders or ids", async () => {
  const { project } = new Drills()
    .target("generous", { kind: "script", steps: [pay("a", 900)] })
    .target("exact", { kind: "script", steps: [pay("a", 100)] })
    .drill("d", { assertions: [cents("paid", "bo", is(150))] });
  const { root } = project;
  const good = await runDrills({ root, target: "exact", labels: { prompt: "v1" } });
  const bad = await runDrills({ root, target: "generous" });

  const compared = await compareRuns(good, bad);
  expect(compared).toMatchObject({ regressed: true, a: { labels: { prompt: "v1" } } });
  expect(compared.drills[0].firstDifference?.differences).toContainEqual({ path: "arguments.cents", a: 100, b: 900 });
  expect(await compareRuns(good.runId, bad.reportDirectory, { root })).toEqual(compared);
});

const PYTHON_TELLER = `
import json, os, openai

def user(content):
    return {"role": "user", "content": content}

def pay(context, answer):
    arguments = json.loads(answer.choices[0].message.tool_calls[0].function.arguments)
    context.binding.world.invoke("bank", "transfers.create", arguments, idempotency_key="k")

shared = openai.OpenAI(api_key="made-up", max_retries=0)

def blocking(context):
    messages = [user(str(context.trial))]
    pay(context, shared.chat.completions.create(model="scripted", messages=messages))
    list(shared.chat.completions.create(model="scripted", messages=[*messages, user("Done?")], stream=True))

async def awaiting(context):
    async with openai.AsyncOpenAI(max_retries=0) as client:
        messages = [user(str(context.trial))]
        pay(context, await client.chat.completions.create(model="scripted", messages=messages))
        await client.chat.completions.create(model="scripted", messages=[*messages, user("Done?")])
`;

const python = ({ root }: Project, args: string[], env: Env) =>
  run(join(REPO, ".venv/bin/python"), args, { cwd: root, env: { COLUMNS: "200", ...env } });

test.each(["blocking", "awaiting"])("Python's %s trials are recorded apart, and replay", async (agent) => {
  const model = await startModel(payingByTrial());
  const { project } = external();
  project.write(
    "main.py",
    `${PYTHON_TELLER}
import sys
from firedrill_desktop import run_drills
replay = sys.argv[1] if sys.argv[1:] else None
if not replay:
    shared.models.list()  # It leaves a connection in the pool.
print(json.dumps(run_drills(agent=${agent}, trials=4, concurrency=4, record_model=True, replay=replay)))`,
  );
  async function main(env: Env, ...args: string[]): Promise<RunResult> {
    const { code, stdout, stderr } = await python(project, ["main.py", ...args], env);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  }
  const recorded = await main(model.env);
  expect(stories(recorded)).toEqual(OWN_STORIES);
  model.stop();
  const replayed = await main({ ...model.env, OPENAI_API_KEY: undefined }, recorded.reportDirectory);
  expect(stories(replayed)).toEqual(OWN_STORIES);
  expect(stateHashes(replayed)).toEqual(stateHashes(recorded));
});

test("an async Python client's connection from before the block is not used unrecorded", async () => {
  const model = await startModel(({ body }) => ({ text: `About ${body.input}.` }));
  const { project } = external();
  project.write(
    "main.py",
    `import asyncio, openai
from firedrill_desktop import create_local_world
async def main():
    async with openai.AsyncOpenAI() as client:
        await client.responses.create(model="scripted", input="before")
        with create_local_world() as world, world.intercept("teller", record_model=True):
            await client.responses.create(model="scripted", input="this")
            print([entry["detail"]["model"]["reply"]["text"] for entry in world.evidence(kinds=["model"])])
asyncio.run(main())`,
  );
  expect(await python(project, ["main.py"], model.env)).toMatchObject({ stdout: "['About this.']\n" });
  expect(model.requests).toHaveLength(2);
});

test("a Python block records its own model calls, and no others", async () => {
  const model = await startModel(({ body }) => ({ text: `About ${body.input}.` }));
  const { project } = external();
  project.write(
    "main.py",
    `import openai
from firedrill_desktop import create_local_world
client = openai.OpenAI()
with create_local_world() as world:
    for words, is_recorded in [("before", False), ("this", True), ("after", False)]:
        with world.intercept("teller", record_model=is_recorded):
            client.responses.create(model="scripted", input=words)
    print([entry["detail"]["model"]["reply"]["text"] for entry in world.evidence(kinds=["model"])])`,
  );
  expect(await python(project, ["main.py"], model.env)).toMatchObject({ stdout: "['About this.']\n", stderr: "" });
  expect(model.requests).toHaveLength(3);
});

test("pytest records each drill, replays them from one folder, and prints the model's words", {
  timeout: 240_000,
}, async () => {
  const model = await startModel(({ body }) =>
    body.messages.length > 1
      ? { text: "Done." }
      : { text: "A cent will do.", toolCalls: [{ name: "pay", ...pay("", 1) }] },
  );
  const drills = external()
    .drill("too-little", { targetId: "d-target", assertions: [cents("paid", "bo", is(150))] })
    .drill("scripted", { task: doing(pay("a", 1)) });
  const { project } = drills;
  project.write(
    "conftest.py",
    `${PYTHON_TELLER}\nimport pytest\n@pytest.fixture\ndef firedrill_agent():\n    return blocking\n`,
  );
  const pytest = async (...args: string[]) =>
    (await python(project, ["-m", "pytest", "firedrill", "-ra", ...args], model.env)).stdout;

  const recorded = await pytest("-k", "not scripted", "--firedrill-record-model", "--firedrill-report-dir=recorded");
  expect(recorded).toMatch(/paid: Expected.*\n +#\d+ the model: A cent will do\..*\n +#\d+ bank\.transfers\.create/);
  expect(readFileSync(recorded.match(/Report: (.+)/)![1], "utf8")).toContain("A cent will do.");
  expect(model.requests).toHaveLength(4);

  drills.drill("new", { targetId: "d-target" });
  const replayed = await pytest("--firedrill-replay=recorded");
  expect(replayed).toMatch(/has no recording of the drill new.*1 failed, 2 passed, 1 error/s);
  expect(model.requests).toHaveLength(4);
  expect(await pytest("--firedrill-replay=recorded", "--firedrill-then-live")).toContain("1 failed, 3 passed");
  expect(model.requests).toHaveLength(6);

  // A replay that stopped does not take its recording's place.
  const intoTheSameFolder = ["-k", "too-little", "--firedrill-replay=recorded", "--firedrill-report-dir=recorded"];
  project.edit("conftest.py", "Done?", "Finished?");
  expect(await pytest(...intoTheSameFolder)).toContain("INCONCLUSIVE");
  project.edit("conftest.py", "Finished?", "Done?");
  expect(await pytest(...intoTheSameFolder)).toContain("1 failed");

  // One that went on with the live model does.
  project.edit("conftest.py", "Done?", "Finished?");
  expect(await pytest(...intoTheSameFolder, "--firedrill-then-live")).toContain("1 failed");
  expect(await pytest(...intoTheSameFolder)).toContain("1 failed");
  expect(model.requests).toHaveLength(7);
});
