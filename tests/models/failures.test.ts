// When the model goes wrong, the agent sees what it would have seen without Firedrill, live and in a replay.

import { describe, expect, test } from "vitest";
import type { Trial } from "../../sdk/typescript/src/generated/control.ts";
import { type Drills, filesMatching, targetOf } from "../drills/support.ts";
import { MODEL_KEY, type Script, startModel } from "../support/model.ts";
import { APIS, first, journal, modelCalls, PAYS, pays, record, replay, WAYS } from "./support.ts";

const callsOf = async (drills: Drills, trial: Trial) => modelCalls(await journal(drills, trial));

/** The recorded trial and then its replay, each with its model calls. */
async function bothTimes(drills: Drills, script: Script) {
  const { run, trial } = await record(drills, script);
  const again = await replay(drills, run.reportDirectory);
  expect(again.model.requests).toEqual([]);
  return [
    { trial, calls: await callsOf(drills, trial) },
    { trial: again.trial, calls: await callsOf(drills, again.trial) },
  ];
}

test.each(WAYS)("a refusal on $api, streamed: $stream", async (way) => {
  for (const { trial, calls } of await bothTimes(pays(way), [{ refusal: "I cannot move money." }])) {
    expect(trial.verdict).toBe("failed");
    expect(targetOf(trial)).toMatchObject({ status: "completed", output: "I cannot move money." });
    expect(calls).toMatchObject([{ status: "ok", preview: expect.stringContaining("I cannot move money.") }]);
    const refused = way.api === "anthropic.messages" ? { stopReason: "refusal" } : { refusal: "I cannot move money." };
    expect(calls[0].detail.model.reply).toMatchObject(refused);
  }
});

describe.each(["node", "python"] as const)("the %s client", (client) => {
  test.each(APIS)("a stream of %s that is cut short fails, and its first words are kept", async (api) => {
    const drills = pays({ client, api, stream: true });
    for (const { trial, calls } of await bothTimes(drills, [{ text: "Paying Bo now.", cut: true }])) {
      expect(targetOf(trial)).toMatchObject({ status: "failed", error: { code: "target.COMMAND_FAILED" } });
      expect(calls).toMatchObject([{ status: "tool_error", errorCode: "model.CUT_SHORT" }]);
      expect(calls[0].detail.model.reply.text.trim()).toBe("Paying");
    }
  });

  test.each(["openai.responses", "anthropic.messages"] as const)("it retries a 429 of %s", async (api) => {
    const drills = pays({ client, api, maxRetries: 1 });
    const limited = { error: { status: 429, message: "Slow down." } };
    for (const { trial, calls } of await bothTimes(drills, [limited, ...PAYS])) {
      expect(trial.verdict).toBe("passed");
      expect(calls.map(({ errorCode }) => errorCode ?? null)).toEqual(["model.HTTP_ERROR", null, null, null]);
      expect(calls[0].preview).toContain("Slow down.");
      expect(trial.result.usage).toMatchObject({ modelCalls: 4, inputTokens: 500 });
    }
  });
});

test("an answer that is not streamed is cut short", async () => {
  for (const { trial, calls } of await bothTimes(pays(), [{ text: "Paying Bo now.", cut: true }])) {
    expect(targetOf(trial).status).toBe("failed");
    expect(calls).toMatchObject([{ errorCode: "model.CUT_SHORT" }]);
  }
});

test.each(APIS)("an error inside a stream of %s", async (api) => {
  const script = [{ text: "Paying Bo now.", failWith: "Overloaded" }];
  for (const { trial, calls } of await bothTimes(pays({ api, stream: true }), script)) {
    expect(targetOf(trial)).toMatchObject({ status: "failed", stderr: expect.stringContaining("Overloaded") });
    expect(calls).toMatchObject([{ errorCode: "model.FAILED", preview: expect.stringContaining("Overloaded") }]);
  }
});

test("a client gives up on a model that hangs, and tries again", async () => {
  const drills = pays({ timeoutMs: 4000, maxRetries: 1 });
  for (const { trial, calls } of await bothTimes(drills, [{ hang: true }, ...PAYS])) {
    expect(trial.verdict).toBe("passed");
    expect(calls.map(({ errorCode }) => errorCode ?? null)).toEqual(["model.ABANDONED", null, null, null]);
  }
});

test("a target times out in the middle of a stream, and the words so far are kept", async () => {
  const drills = pays({ stream: true }, { timeoutMs: 8000 });
  for (const { trial, calls } of await bothTimes(drills, [{ text: "Let me think.", until: new Promise(() => {}) }])) {
    expect(targetOf(trial).status).toBe("timed_out");
    expect(calls).toMatchObject([{ errorCode: "model.ABANDONED" }]);
    expect(calls[0].detail.model.reply.text.trim()).toBe("Let");
  }
});

test("when the agent stops waiting, so does the call to the model", async () => {
  const held = await startModel((_, count) =>
    count === 1 ? { hang: true } : { text: "Done.", until: held.requests[0]!.closed },
  );
  const run = await pays({ timeoutMs: 4000, maxRetries: 1 }).run(["--record-model"], { env: held.env });
  expect(targetOf(first(run)).output).toBe("Done.");
});

test("a model that cannot be reached is named", async () => {
  const model = await startModel([]);
  model.stop();
  const drills = pays();
  const trial = first(await drills.run(["--record-model"], { env: model.env }));
  expect(targetOf(trial).status).toBe("failed");
  const named = expect.stringContaining("127.0.0.1");
  expect(await callsOf(drills, trial)).toMatchObject([{ errorCode: "model.UNREACHABLE", preview: named }]);
});

test("a key that the model's error repeats is not stored", async () => {
  const drills = pays();
  const { trial } = await record(drills, [{ error: { status: 401, message: `Incorrect API key: ${MODEL_KEY}.` } }]);
  expect(await callsOf(drills, trial)).toMatchObject([{ preview: expect.stringContaining("Incorrect API key") }]);
  expect(filesMatching(drills.project.root, new RegExp(MODEL_KEY))).toEqual([]);
});

test("an answer that is compressed unasked is read, and replayed", async () => {
  for (const { trial, calls } of await bothTimes(pays(), [{ text: "Zipped.", gzip: true }])) {
    expect(targetOf(trial).output).toBe("Zipped.");
    expect(calls).toMatchObject([{ status: "ok", detail: { model: { reply: { text: "Zipped." } } } }]);
  }
});

test("the model's own failure is not put down to a missing login", async () => {
  const { trial } = await record(pays(), [{ error: { status: 500 } }]);
  expect(targetOf(trial).status).toBe("failed");
  expect(trial.result.warnings.join()).not.toContain("environmentFromHost");
});
