// An agent on the official Node clients. Its argument is `Options` of ../support.ts, and stdin is an invocation.

import { writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";

const { api, stream, system = "You are a teller.", ...options } = JSON.parse(process.argv[2]);
const { instruction, history = [], sessionId } = await json(process.stdin);
const { baseUrl: baseURL, maxRetries = 0, timeoutMs: timeout = 50_000, headers } = options;
const settings = { baseURL, maxRetries, timeout, defaultHeaders: headers };

const model = "scripted";
const OPERATIONS = { look: "accounts.get", pay: "transfers.create" };
const names = Object.keys(OPERATIONS);
const parameters = { type: "object" };
const messages = [...history, { role: "user", content: instruction }];

async function use(name, input, idempotencyKey) {
  const { FIREDRILL_HTTP_URL: url, FIREDRILL_HTTP_TOKEN: token } = process.env;
  const response = await fetch(`${url}/v1/operations/bank/${OPERATIONS[name]}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
    body: JSON.stringify({ arguments: input, idempotencyKey: name === "pay" ? idempotencyKey : undefined }),
  });
  return JSON.stringify((await response.json()).outcome);
}

const heard = () => options.heardFile && writeFileSync(options.heardFile, "");

// Each asks the model once. It gives the final words, or else runs the tools that were asked for.
const STEPS = {
  async "openai.chat"() {
    const { completions } = new OpenAI(settings).chat;
    const tools = names.map((name) => ({ type: "function", function: { name, parameters } }));
    const request = { model, tools, user: sessionId, messages: [{ role: "system", content: system }, ...messages] };
    const stream_options = options.withoutUsage ? undefined : { include_usage: true };
    const { choices } = await (stream
      ? completions
          .stream({ ...request, stream_options })
          .on("content", heard)
          .finalChatCompletion()
      : completions.create(request));
    const { content, refusal, tool_calls } = choices[0].message;
    if (!tool_calls?.length) return refusal ?? content;
    messages.push({ role: "assistant", content, tool_calls });
    const results = {};
    for (const { id, function: call } of options.lastFirst ? tool_calls.toReversed() : tool_calls) {
      results[id] = await use(call.name, JSON.parse(call.arguments), id);
    }
    for (const { id } of tool_calls) messages.push({ role: "tool", tool_call_id: id, content: results[id] });
  },

  async "openai.responses"() {
    const { responses } = new OpenAI(settings);
    const tools = names.map((name) => ({ type: "function", name, parameters, strict: false }));
    const request = { model, tools, prompt_cache_key: sessionId, instructions: system, input: messages };
    const { output } = await (stream
      ? responses.stream(request).on("response.output_text.delta", heard).finalResponse()
      : responses.create(request));
    const calls = output.filter(({ type }) => type === "function_call");
    if (calls.length === 0) return output.at(-1).content[0].refusal ?? output.at(-1).content[0].text;
    messages.push(...output);
    for (const { call_id, name, arguments: input } of calls) {
      messages.push({ type: "function_call_output", call_id, output: await use(name, JSON.parse(input), call_id) });
    }
  },

  async "anthropic.messages"() {
    const client = new Anthropic(settings).messages;
    const tools = names.map((name) => ({ name, input_schema: parameters }));
    const request = { model, tools, metadata: { user_id: sessionId }, max_tokens: 1000, system, messages };
    const { content } = await (stream
      ? client.stream(request).on("text", heard).finalMessage()
      : client.create(request));
    const calls = content.filter(({ type }) => type === "tool_use");
    if (calls.length === 0) return content.at(-1).text;
    const results = [];
    for (const { id, name, input } of calls) {
      results.push({ type: "tool_result", tool_use_id: id, content: await use(name, input, id) });
    }
    messages.push({ role: "assistant", content }, { role: "user", content: results });
  },
};

let words;
while (words === undefined) words = await STEPS[api]();
console.log(words);
