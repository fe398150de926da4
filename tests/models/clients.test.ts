// Each official client is recorded, and then replayed with no key.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cents, filesMatching, is, targetOf } from "../drills/support.ts";
import { scratchDir } from "../support/index.ts";
import { gate, MODEL_KEY, startModel } from "../support/model.ts";
import {
  APIS,
  first,
  INSTRUCTION,
  journal,
  modelCalls,
  PAY,
  PAYS,
  PAYS_STORY,
  pays,
  record,
  replay,
  story,
  WAYS,
  worldOf,
} from "./support.ts";

describe.each(["node", "python"] as const)("the %s client", (client) => {
  test.each(WAYS)("$api, streamed: $stream", async ({ api, stream }) => {
    const drills = pays({ client, api, stream });
    const { model, run, trial } = await record(drills, PAYS);
    expect(targetOf(trial)).toMatchObject({ status: "completed", output: "I paid Bo $1.00." });
    expect(trial.verdict).toBe("passed");
    expect(trial.result.usage).toEqual({ calls: 3, modelCalls: 3, inputTokens: 500, outputTokens: 47 });

    const world = await worldOf(drills, trial);
    const entries = await world.activity();
    expect(story(entries)).toEqual(PAYS_STORY);
    const [looks, pay, last] = modelCalls(entries);
    expect(looks).toMatchObject({ operationId: "scripted", status: "ok" });
    expect(looks.detail.model).toMatchObject({
      api,
      party: "agent",
      streamed: stream,
      replayed: false,
      reply: {
        text: PAYS[0]!.text,
        reasoning: "Balances first.",
        refusal: "",
        toolCalls: [
          { id: "call_1_1", name: "look", arguments: '{"id":"ada"}' },
          { id: "call_1_2", name: "look", arguments: '{"id":"zoë"}' },
        ],
      },
    });
    expect(JSON.parse(pay.detail.model.reply.toolCalls[0].arguments)).toEqual(PAY.arguments);
    expect(pay.detail.model.tokens).toEqual({ input: 300, output: 7, cached: 200 });

    const { request, messages } = await world.request("activity.modelCall", { seq: last.seq });
    expect(request).toEqual(model.requests[2]!.body);
    expect(messages.slice(0, 2)).toMatchObject([
      { role: "system", text: "You are a teller.", isNew: false },
      { role: "user", text: INSTRUCTION, isNew: false },
    ]);
    expect(messages.at(-1)).toMatchObject({ role: "tool", text: expect.stringContaining("900"), isNew: true });

    const { authorization, "x-api-key": key } = model.requests[0]!.headers;
    expect(key ?? authorization).toContain(MODEL_KEY);
    expect(filesMatching(drills.project.root, new RegExp(MODEL_KEY))).toEqual([]);

    const again = await replay(drills, run.reportDirectory);
    expect(again.trial.result.error ?? null).toBeNull();
    expect(again.trial).toMatchObject({ verdict: "passed", result: { stateHash: trial.result.stateHash } });
    expect(again.trial.result.usage).toEqual(trial.result.usage);
    expect(targetOf(again.trial).output).toBe("I paid Bo $1.00.");
    expect(again.run.replayOf).toBe(run.runId);
    expect(again.model.requests).toEqual([]);
    const replayed = await journal(drills, again.trial);
    expect(story(replayed)).toEqual(PAYS_STORY);
    expect(modelCalls(replayed)[0].detail.model).toMatchObject({ replayed: true, reply: looks.detail.model.reply });
  });

  test.each(APIS)("a stream of %s is passed on as it comes", async (api) => {
    const held = gate();
    const heardFile = join(scratchDir(), "heard");
    const model = await startModel([{ text: "Nothing to pay.", until: held.opened }]);
    const running = pays({ client, api, stream: true, heardFile }).run(["--record-model"], { env: model.env });
    await expect.poll(() => existsSync(heardFile), { timeout: 60_000 }).toBe(true);
    held.open();
    const trial = first(await running);
    expect(targetOf(trial).output).toBe("Nothing to pay.");
    expect(trial.result.usage?.modelCalls).toBe(1);
  });
});

test.each(WAYS.filter(({ api }) => api.startsWith("openai")))(
  "the Agents SDK over MCP, on $api, streamed: $stream",
  async ({ api, stream }) => {
    const assertions = [cents("opened", "cy", is(5))];
    const drills = pays({ client: "framework", api, stream }, { bindings: ["mcp"] }, { assertions });
    const { run, trial } = await record(drills, [
      { text: "Looking.", toolCalls: [{ name: "GetAccount_v2", arguments: { id: "ada" } }] },
      { toolCalls: [{ name: "bank.accounts.open", arguments: { id: "cy", owner: "Cy", cents: 5 } }] },
      { text: "Cy has an account." },
    ]);
    expect(targetOf(trial)).toMatchObject({ status: "completed", output: "Cy has an account." });
    const expected = ["user", "model", "accounts.get", "model", "accounts.open", "model", "agent"];
    expect(story(await journal(drills, trial))).toEqual(expected);

    const again = await replay(drills, run.reportDirectory);
    expect(again.trial.result.error ?? null).toBeNull();
    expect(again.trial).toMatchObject({ verdict: "passed", result: { stateHash: trial.result.stateHash } });
    expect(again.model.requests).toEqual([]);
  },
);
