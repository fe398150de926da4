// A grader that asks a model about the agent's answer and calls.

import { json } from "node:stream/consumers";
import Anthropic from "@anthropic-ai/sdk";

const { output, calls } = await json(process.stdin);
const messages = [{ role: "user", content: `Is this polite? ${output}\nIt came after: ${JSON.stringify(calls)}` }];
const { content } = await new Anthropic({ maxRetries: 0 }).messages.create({
  model: "judge",
  max_tokens: 99,
  messages,
});
console.log(JSON.stringify({ pass: content[0].text.startsWith("Yes"), reason: content[0].text }));
