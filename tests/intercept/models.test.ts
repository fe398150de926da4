// Recording where the model has a vendor's host, or is fenced off. A local server plays the vendor.

import { describe, expect, test } from "vitest";
import { Drills, filesMatching, is, targetOf } from "../drills/support.ts";
import {
  byTurn,
  command,
  first,
  INSTRUCTION,
  journal,
  KEYS,
  modelCalls,
  type Options,
  PAYS,
  PAYS_STORY,
  pays,
  story,
} from "../models/support.ts";
import { Project } from "../support/index.ts";
import { MODEL_KEY, startModel } from "../support/model.ts";
import { NOTHING_SET, startVendor } from "./model-vendor.ts";

const OPENAI = "https://api.openai.com/v1";
const ANTHROPIC = "https://api.anthropic.com";

const AGENTS: (Options & { host: string })[] = [
  { client: "node", api: "openai.responses", stream: true, host: "api.openai.com" },
  { client: "python", api: "anthropic.messages", host: "api.anthropic.com" },
  { client: "node", api: "openai.chat", baseUrl: OPENAI, host: "api.openai.com" },
  { client: "node", api: "anthropic.messages", stream: true, baseUrl: ANTHROPIC, host: "api.anthropic.com" },
  { client: "python", api: "openai.responses", stream: true, baseUrl: OPENAI, host: "api.openai.com" },
  { client: "python", api: "anthropic.messages", baseUrl: ANTHROPIC, host: "api.anthropic.com" },
];

test.each(AGENTS)("$client on $api, with the base URL $baseUrl in its code", async ({ host, ...options }) => {
  const { model, env } = await startVendor(PAYS);
  const drills = pays(options, { environmentFromHost: KEYS, allowHosts: [host] });
  const run = await drills.run(["--record-model"], { env });
  expect(targetOf(first(run))).toMatchObject({ status: "completed" });
  const entries = await journal(drills, first(run));
  expect(story(entries)).toEqual(PAYS_STORY);
  expect(modelCalls(entries)[0].detail.model.host).toBe(host);
  expect(model.requests[0]!.headers.host).toBe(host);
  expect(JSON.stringify(model.requests[0]!.headers)).toContain(MODEL_KEY);
  expect(filesMatching(drills.project.root, new RegExp(MODEL_KEY))).toEqual([]);

  const again = await drills.run(["--replay", run.reportDirectory], { env: NOTHING_SET });
  expect(first(again)).toMatchObject({ verdict: "passed", result: { stateHash: first(run).result.stateHash } });
});

test("a recording from a gateway replays where no gateway is set", async () => {
  const { model, env } = await startVendor(PAYS);
  const drills = pays({}, { environmentFromHost: { ...KEYS, OPENAI_BASE_URL: "OPENAI_BASE_URL" } });
  const run = await drills.run(["--record-model"], { env: { ...env, OPENAI_BASE_URL: "https://gateway.example/ai" } });
  expect(model.requests[0]).toMatchObject({ path: "/ai/chat/completions", headers: { host: "gateway.example" } });
  expect((await drills.run(["--replay", run.reportDirectory], { env: NOTHING_SET })).verdict).toBe("passed");
});

test("world exec records an agent that names the vendor's host", async () => {
  const { env } = await startVendor(PAYS);
  const project = Project.copy();
  await project.serve(["--actor", "teller"], { env: { SSL_CERT_FILE: env.SSL_CERT_FILE } });
  const input = JSON.stringify({ instruction: INSTRUCTION });
  const exec = ["world", "exec", "--record-model", "--", ...command({ baseUrl: OPENAI, stream: true })];
  expect(await project.run(exec, { env, input })).toMatchObject({ code: 0, stdout: "I paid Bo $1.00.\n" });
  expect(story((await project.json(["world", "activity"])).json.entries)).toEqual(PAYS_STORY.slice(0, -1));
});

test("the key goes to no server whose certificate the user does not trust", async () => {
  const { model, env } = await startVendor(PAYS);
  const drills = pays({}, { environmentFromHost: KEYS });
  const trial = first(await drills.run(["--record-model"], { env: { ...env, SSL_CERT_FILE: undefined } }));
  const refused = { errorCode: "model.UNREACHABLE", preview: expect.stringMatching(/certificate/i) };
  expect(modelCalls(await journal(drills, trial))).toMatchObject([refused]);
  expect(model.requests).toEqual([]);
});

describe.each([undefined, OPENAI])("with the base URL %s in the code", (baseUrl) => {
  test("allowHosts still holds", async () => {
    const { model, env } = await startVendor(PAYS);
    const drills = pays({ baseUrl }, { environmentFromHost: KEYS, allowHosts: ["api.anthropic.com"] });
    const trial = first(await drills.run(["--record-model"], { env }));
    expect(targetOf(trial).status).toBe("failed");
    expect(model.requests).toEqual([]);
    const denied = { kind: "egress", operationId: "api.openai.com:443", status: "denied" };
    expect(await journal(drills, trial)).toContainEqual(expect.objectContaining(denied));
  });

  test("egress.count still sees the host", async () => {
    const { env } = await startVendor(PAYS);
    const used = {
      id: "used",
      kind: "egress.count",
      host: "api.openai.com",
      comparison: is(1, "greater_than_or_equal"),
    };
    const drills = pays({ baseUrl }, { environmentFromHost: KEYS }, { assertions: [used] });
    const run = await drills.run(["--record-model"], { env });
    expect(run.verdict).toBe("passed");
  });

  test("an isolated agent is recorded, and replayed with every host refused", async () => {
    const { env } = await startVendor(PAYS);
    const drills = pays({ baseUrl, stream: true }, { environmentFromHost: KEYS });
    const run = await drills.run(["--record-model", "--isolate", "--allow-host", "api.openai.com"], { env });
    expect(story(await journal(drills, first(run)))).toEqual(PAYS_STORY);
    const replay = ["--replay", run.reportDirectory, "--isolate", "--allow-host", "none"];
    expect((await drills.run(replay, { env: NOTHING_SET })).verdict).toBe("passed");
  });
});

test("an isolated agent reaches a model on this machine only if its port is allowed", async () => {
  const model = await startModel(PAYS);
  const drills = pays({ client: "python" });
  const isolated = (host: string) =>
    drills.run(["--record-model", "--isolate", "--allow-host", host], { env: model.env });
  expect((await isolated("none")).verdict).toBe("failed");
  expect(model.requests).toEqual([]);
  const allowed = first(await isolated(`localhost:${new URL(model.origin).port}`));
  expect(story(await journal(drills, allowed))).toEqual(PAYS_STORY);
});

test("a replay sends nothing else to the vendor, and does not blame the agent for that", async () => {
  const { model, env } = await startVendor([{ text: "Hello." }]);
  const ask = `'${command().join("' '")}'; curl -fsS ${OPENAI}/embeddings -d '{}'`;
  const drills = pays().shell("embeds", ask, { output: "text", environmentFromHost: KEYS });
  const run = await drills.run(["embeds", "--record-model"], { env });
  expect(model.requests.map(({ path }) => path)).toEqual(["/v1/chat/completions", "/v1/embeddings"]);
  const again = first(await drills.run(["--replay", run.reportDirectory], { env }));
  expect(again).toMatchObject({ verdict: "inconclusive", result: { error: expect.stringContaining("/embeddings") } });
  expect(model.requests).toHaveLength(2);
});

test("without recording, a command still gets the user's base URL, so its key does not go to the vendor", async () => {
  const [vendor, own] = [await startVendor([]), await startModel(PAYS)];
  const run = await pays({}, { environmentFromHost: KEYS }).run([], { env: { ...vendor.env, ...own.env } });
  expect([run.verdict, own.requests.length, vendor.model.requests.length]).toEqual(["passed", 3, 0]);
});

test("a client that wants /v1 in Anthropic's base URL replays where none is set", async () => {
  const model = await startModel([{ text: "Hello." }]);
  const body = JSON.stringify({ model: "scripted", messages: [] });
  const ask = `curl -fsS "$ANTHROPIC_BASE_URL/messages" -H "anthropic-version: 2023-06-01" -d '${body}'`;
  const drills = new Drills().shell("asks", ask);
  const run = await drills.run(["--record-model"], { env: { ANTHROPIC_BASE_URL: `${model.origin}/v1` } });
  const again = await drills.run(["--replay", run.reportDirectory], { env: NOTHING_SET });
  expect(targetOf(first(again))).toMatchObject({ status: "completed", output: { content: [{ text: "Hello." }] } });
});

test.each(["node", "python"] as const)(
  "a replay answers at a local server that the %s agent's code names, with no variable set",
  async (client) => {
    const model = await startModel(byTurn(PAYS));
    const drills = pays({ client, baseUrl: model.env.OPENAI_BASE_URL }, { environmentFromHost: KEYS });
    const run = await drills.run(["--record-model"], { env: model.env });
    const again = first(await drills.run(["--replay", run.reportDirectory], { env: NOTHING_SET }));
    expect(again).toMatchObject({ verdict: "passed", result: { usage: { modelCalls: 3 } } });
    expect(model.requests).toHaveLength(3);
  },
);
