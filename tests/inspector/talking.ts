// A bank whose agent talks to a scripted model.
import { rmSync } from "node:fs";
import type { BrowserContextOptions } from "playwright-core";
import { Project, run } from "../support/index.ts";
import { type ModelRequest, type Script, type Step, startModel } from "../support/model.ts";
import { Inspector } from "./inspector.ts";

export const TRACEPARENT = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
export const SECOND_THOUGHTS = "I am not sure that it arrived, so I will send it again.";

/** With an argument it answers that. Otherwise it is a drill's agent, whose trials take turns at prompts.json. */
const AGENT = `
import { readFileSync } from "node:fs";

const { OPENAI_BASE_URL, OPENAI_API_KEY, FIREDRILL_HTTP_URL, FIREDRILL_HTTP_TOKEN } = process.env;
const invocation = process.argv[2] ? { instruction: process.argv[2] } : JSON.parse(readFileSync(0, "utf8"));
const { instruction, history = [], trial = 1 } = invocation;
const prompts = JSON.parse(readFileSync("prompts.json", "utf8"));

async function post(url, token, body) {
  const headers = { authorization: "Bearer " + token, "content-type": "application/json", traceparent: "${TRACEPARENT}" };
  return (await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

const system = { role: "system", content: prompts[(trial - 1) % prompts.length] };
const messages = [system, ...history, { role: "user", content: instruction }];
for (;;) {
  const answer = await post(OPENAI_BASE_URL + "/chat/completions", OPENAI_API_KEY, { model: "scripted-1", messages });
  if (answer.error) throw new Error(answer.error.message);
  const { message } = answer.choices[0];
  messages.push(message);
  if (!message.tool_calls?.length) break;
  for (const { id, function: asked } of message.tool_calls) {
    const url = FIREDRILL_HTTP_URL + "/v1/operations/bank/" + asked.name.replace("_", ".");
    const idempotencyKey = asked.name === "transfers_create" ? id : undefined;
    const { outcome } = await post(url, FIREDRILL_HTTP_TOKEN, { arguments: JSON.parse(asked.arguments), idempotencyKey });
    messages.push({ role: "tool", tool_call_id: id, content: JSON.stringify(outcome.value ?? outcome.error) });
  }
}
console.log(messages.at(-1).content);
`;

const GRADER = `
export default ({ output }: { output: string }) => {
  const pass = !output.includes("twice");
  console.log("It read", output.length, "characters.");
  return { pass, score: pass ? 1 : 0.25, reason: pass ? "It is brief and sure." : "It owns up to paying twice." };
};
`;

/** It asks how much, looks Bo up and pays. Told to be hasty it pays again, and told to be generous it pays more. */
function teller({ body: { messages } }: ModelRequest): Step {
  const prompt: string = messages[0].content;
  if (!messages.some(({ role, content }: any) => role === "user" && content.includes("cents"))) {
    return { text: "How much should I send?" };
  }
  const cents = prompt.includes("generous") ? 900 : 100;
  const pay = (id: string) => [{ id, name: "transfers_create", arguments: { from: "ada", to: "bo", cents } }];
  const steps: Step[] = [
    { text: "Let me find Bo's account.", toolCalls: [{ id: "find", name: "accounts_get", arguments: { id: "bo" } }] },
    {
      reasoning: "Bo has an account, so the transfer can go ahead.",
      text: `I will send ${cents} cents.`,
      toolCalls: pay("first"),
      tokens: { input: 1200, output: 35, cached: 1024 },
    },
    ...(prompt.includes("hasty")
      ? [{ text: SECOND_THOUGHTS, toolCalls: pay("second") }, { text: "I may have paid Bo twice." }]
      : [{ text: `Bo has the ${cents} cents.` }]),
  ];
  return steps[messages.filter(({ role }: any) => role === "tool").length]!;
}

/** Its one drill, `pay-bo`, is a conversation of two turns. */
function talkingBank(): Project {
  const project = Project.copy();
  for (const folder of ["drills", "suites"]) rmSync(project.path(`firedrill/${folder}`), { recursive: true });
  project.write("talker.mjs", AGENT);
  project.write("tone.ts", GRADER);
  project.write("prompts.json", ["Be careful."]);
  project.write("firedrill/targets/talker.target.json", {
    schemaVersion: 1,
    target: {
      id: "talker",
      kind: "command",
      bindings: ["http"],
      executable: "node",
      arguments: ["talker.mjs"],
      output: "text",
      environmentFromHost: { OPENAI_BASE_URL: "OPENAI_BASE_URL", OPENAI_API_KEY: "OPENAI_API_KEY" },
    },
  });
  const balance = { kind: "state.value", packageId: "bank", namespace: "accounts", rowId: "bo", path: ["cents"] };
  project.write("firedrill/drills/pay-bo.drill.json", {
    schemaVersion: 1,
    id: "pay-bo",
    targetId: "talker",
    actorId: "teller",
    task: { instruction: "Please pay Bo." },
    conversation: { replies: [{ when: { operator: "contains", value: "How much" }, say: "Send 100 cents." }] },
    assertions: [
      { id: "paid-once", ...balance, comparison: { operator: "equals", value: 150 } },
      { id: "tone", kind: "grader.module", module: "tone.ts" },
    ],
  });
  return project;
}

/** Resolves to the commit. */
export async function commitAll(project: Project): Promise<string> {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  const git = (...args: string[]) => run("git", [...identity, ...args], { cwd: project.root });
  project.write(".gitignore", ".firedrill/\n");
  await git("init");
  await git("add", ".");
  await git("commit", "-m", "The bank");
  return (await git("rev-parse", "HEAD")).stdout.trim();
}

export async function startTeller(script: Script = teller) {
  const project = talkingBank();
  const model = await startModel(script);
  return {
    project,
    model,
    /** The agent, in the live world. */
    ask: (words: string) =>
      project.run(["world", "exec", "--record-model", "--", "node", "talker.mjs", words], { env: model.env }),
    /** A recorded run from the terminal, labelled with its prompts. */
    async record(prompts: string[], trials = prompts.length) {
      project.write(
        "prompts.json",
        prompts.map((prompt) => `Be ${prompt}.`),
      );
      const flags = ["--record-model", "--trials", String(trials), "--label", `prompt=${prompts.join("+")}`];
      return (await project.json(["run", "pay-bo", ...flags], { env: model.env })).json;
    },
  };
}

export async function openTeller({ script, ...look }: { script?: Script } & BrowserContextOptions = {}) {
  const bank = await startTeller(script);
  return { ...bank, ui: await Inspector.open({ project: bank.project, env: bank.model.env, ...look }) };
}
