// An agent in the test's own process, whose client was made before the trials and goes to the vendor's host.

import OpenAI from "openai";
import { afterEach, expect, test, vi } from "vitest";
import { type RunResult, runDrills } from "../../sdk/typescript/src/index.ts";
import { readJson } from "../drills/support.ts";
import { modelCalls, PYTHON } from "../models/support.ts";
import { external } from "../sdk/support.ts";
import { type Env, run } from "../support/index.ts";
import { gate, type Script } from "../support/model.ts";
import { NOTHING_SET, startVendor } from "./model-vendor.ts";

afterEach(() => {
  vi.unstubAllEnvs();
});

const TRIALS = [1, 2, 3, 4];
const EACH_ITS_OWN = TRIALS.map((trial) => [`api.openai.com: You are trial ${trial}.`]);

/** No trial is answered before all have asked. */
function echoing(): Script {
  const allAsked = gate();
  return ({ body }, count) => {
    if (count === TRIALS.length) allAsked.open();
    return { text: `You are trial ${body.input}.`, until: allAsked.opened };
  };
}

const recordedIn = ({ drills }: RunResult): string[][] =>
  drills[0]!.trials.map(({ jsonReport }) =>
    modelCalls(readJson(jsonReport).entries).map(({ detail: { model } }) => `${model.host}: ${model.reply.text}`),
  );

test("in Node, trials that share it are recorded apart, and replay with no key", async () => {
  const { model, env } = await startVendor(echoing());
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const options = { root: external().project.root, trials: TRIALS.length, concurrency: TRIALS.length };
  const ask = (client: OpenAI, trial: number) => client.responses.create({ model: "scripted", input: `${trial}` });
  const shared = new OpenAI({ maxRetries: 0 });
  const recorded = await runDrills({ ...options, recordModel: true, agent: ({ trial }) => ask(shared, trial) });
  expect(recordedIn(recorded)).toEqual(EACH_ITS_OWN);

  model.stop();
  vi.unstubAllEnvs();
  const replay = recorded.reportDirectory;
  const replayed = await runDrills({ ...options, replay, agent: ({ trial }) => ask(new OpenAI(), trial) });
  expect([replayed.verdict, recordedIn(replayed)]).toEqual(["passed", EACH_ITS_OWN]);
});

const AGENTS = `
import json, sys, openai
from firedrill_desktop import run_drills

shared = openai.OpenAI(api_key="made-up", max_retries=0)

def blocking(context):
    list(shared.responses.create(model="scripted", input=str(context.trial), stream=True))

async def awaiting(context):
    async with openai.AsyncOpenAI(max_retries=0) as client:
        await client.responses.create(model="scripted", input=str(context.trial))

agent, replay = globals()[sys.argv[1]], sys.argv[2] or None
print(json.dumps(run_drills(agent=agent, trials=4, concurrency=4, record_model=True, replay=replay)))
`;

test.each(["blocking", "awaiting"])("so are those of a %s agent in Python", async (agent) => {
  const { model, env } = await startVendor(echoing());
  const cwd = external().project.root;
  const play = async (replay: string, env: Env): Promise<RunResult> => {
    const { code, stdout, stderr } = await run(PYTHON, ["-c", AGENTS, agent, replay], { cwd, env });
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  const recorded = await play("", env);
  expect(recordedIn(recorded)).toEqual(EACH_ITS_OWN);

  model.stop();
  const replayed = await play(recorded.reportDirectory, NOTHING_SET);
  expect([replayed.verdict, recordedIn(replayed)]).toEqual(["passed", EACH_ITS_OWN]);
});
