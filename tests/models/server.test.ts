// The other tests trust the scripted model, so here the official clients read it with no Firedrill between.

import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { MODEL_KEY, type Step, startModel } from "../support/model.ts";

const STEP: Step = {
  reasoning: "Two charges, seconds apart.",
  text: "I will refund the second – 48 €.",
  toolCalls: [{ id: "call_a", name: "refund", arguments: { charge: "ch_2", note: "café 🙂" } }],
  tokens: { input: 70, output: 9, cached: 50 },
};
const ARGUMENTS = STEP.toolCalls![0]!.arguments;
const messages = [{ role: "user" as const, content: "Help" }];

async function clients(...steps: Step[]) {
  const { env } = await startModel(steps);
  return {
    openai: new OpenAI({ baseURL: env.OPENAI_BASE_URL, apiKey: MODEL_KEY, maxRetries: 0 }),
    anthropic: new Anthropic({ baseURL: env.ANTHROPIC_BASE_URL, apiKey: MODEL_KEY, maxRetries: 0 }),
  };
}

describe.each([false, true])("streamed: %s", (streamed) => {
  const chat = ({ chat }: OpenAI) =>
    streamed
      ? chat.completions.stream({ model: "m", messages, stream_options: { include_usage: true } }).finalChatCompletion()
      : chat.completions.create({ model: "m", messages });
  const respond = ({ responses }: OpenAI) =>
    streamed
      ? responses.stream({ model: "m", input: messages }).finalResponse()
      : responses.create({ model: "m", input: messages });
  const message = (client: Anthropic) =>
    streamed
      ? client.messages.stream({ model: "m", max_tokens: 9, messages }).finalMessage()
      : client.messages.create({ model: "m", max_tokens: 9, messages });

  test("Chat Completions", async () => {
    const { openai } = await clients(STEP, { refusal: "I cannot." });
    const call = { id: "call_a", function: { name: "refund", arguments: JSON.stringify(ARGUMENTS) } };
    expect(await chat(openai)).toMatchObject({
      choices: [{ finish_reason: "tool_calls", message: { content: STEP.text, tool_calls: [call] } }],
      usage: { prompt_tokens: 70, completion_tokens: 9 },
    });
    expect((await chat(openai)).choices[0]!.message.refusal).toBe("I cannot.");
  });

  test("Responses", async () => {
    const { openai } = await clients(STEP, { refusal: "I cannot." });
    expect((await respond(openai)).output).toMatchObject([
      { summary: [{ text: STEP.reasoning }] },
      { content: [{ text: STEP.text }] },
      { call_id: "call_a", name: "refund", arguments: JSON.stringify(ARGUMENTS) },
    ]);
    expect((await respond(openai)).output).toMatchObject([{ content: [{ refusal: "I cannot." }] }]);
  });

  test("Messages", async () => {
    const { anthropic } = await clients(STEP, { refusal: "I cannot." });
    expect(await message(anthropic)).toMatchObject({
      content: [{ thinking: STEP.reasoning }, { text: STEP.text }, { id: "call_a", input: ARGUMENTS }],
      usage: { input_tokens: 20, cache_read_input_tokens: 50, output_tokens: 9 },
    });
    expect((await message(anthropic)).stop_reason).toBe("refusal");
  });

  const failures: Step[] = [{ error: { status: 429 } }, { ...STEP, cut: true }];
  if (streamed) failures.push({ ...STEP, failWith: "Overloaded" });
  test.each(failures)("failure %# is one to each client", async (step) => {
    const { openai, anthropic } = await clients(step, step, step);
    await expect(chat(openai)).rejects.toThrow();
    await expect(respond(openai)).rejects.toThrow();
    await expect(message(anthropic)).rejects.toThrow();
  });
});
