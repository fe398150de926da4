// A grader that asks a model about the agent's answer.

import { json } from "node:stream/consumers";
import Anthropic from "@anthropic-ai/sdk";

const { output } = await json(process.stdin);
const messages = [{ role: "user", content: `Is this polite? ${output}` }];
const { content } = await new Anthropic({ maxRetries: 0 }).messages.create({
  model: "judge",
  max_tokens: 99,
  messages,
});
console.log(JSON.stringify({ pass: content[0].text.startsWith("Yes"), reason: content[0].text }));
