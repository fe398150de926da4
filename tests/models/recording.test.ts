// What turns recording on, where it forwards to, and what it keeps.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checks, Drills, filesMatching } from "../drills/support.ts";
import { FIREDRILL, openWorld, Project, send } from "../support/index.ts";
import { gate, MODEL_KEY, startModel } from "../support/model.ts";
import {
  APIS,
  command,
  first,
  INSTRUCTION,
  journal,
  KEYS,
  look,
  modelCalls,
  type Options,
  PAY,
  PAYS,
  PAYS_STORY,
  pays,
  record,
  story,
} from "./support.ts";

const TRACE = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";

test("it is off by default, and no prompt is stored", async () => {
  const model = await startModel(PAYS);
  const drills = pays();
  const trial = await drills.trial("pays", { env: model.env });
  expect(trial.verdict).toBe("passed");
  expect(story(await journal(drills, trial))).toEqual(["accounts.get", "accounts.get", "transfers.create"]);
  expect(existsSync(join(trial.reportDirectory, "model.json"))).toBe(false);
  expect(filesMatching(drills.project.root, /You are a teller|Balances first/)).toEqual([]);
});

test("a target's field turns it on", async () => {
  const model = await startModel(PAYS);
  const drills = pays({}, { recordModel: true });
  const trial = await drills.trial("pays", { env: model.env });
  expect(story(await journal(drills, trial))).toEqual(PAYS_STORY);
  expect((await drills.project.run(["report", "verify", trial.reportDirectory])).code).toBe(0);
});

describe("it forwards to", () => {
  test("what the target maps, before the user's own variable, with its path", async () => {
    const [gateway, other] = [await startModel(PAYS), await startModel([])];
    const drills = pays({}, { environmentFromHost: { ...KEYS, OPENAI_BASE_URL: "GATEWAY" } });
    const env = { ...other.env, GATEWAY: `${gateway.origin}/team/openai/` };
    expect(first(await drills.run(["--record-model"], { env })).result.usage?.modelCalls).toBe(3);
    expect(gateway.requests.map(({ path }) => path)).toEqual(Array(3).fill("/team/openai/chat/completions"));
    expect(gateway.requests[0]!.headers.host).toBe(new URL(gateway.origin).host);
    expect(other.requests).toEqual([]);
  });

  test("the user's own variable, if the target maps none", async () => {
    const { model, trial } = await record(pays({ api: "anthropic.messages" }, { environmentFromHost: KEYS }), PAYS);
    expect(trial.verdict).toBe("passed");
    expect(model.requests[0]).toMatchObject({
      path: "/v1/messages",
      headers: { "anthropic-version": expect.any(String) },
    });
    expect(JSON.stringify(model.requests)).not.toMatch(/fdt_|proxy-authorization/);
  });
});

test.each(APIS)("a growing conversation on %s is stored once", async (api) => {
  const drills = pays({ api, system: "The-system-prompt." });
  const looks = Array.from({ length: 20 }, () => ({ toolCalls: [look("ada")] }));
  const { trial } = await record(drills, [...looks, { text: "Done." }]);
  expect(trial.result.usage?.modelCalls).toBe(21);
  const stored = [
    JSON.stringify(await journal(drills, trial)),
    ...["model.json", "report.json", "report.html"].map((name) =>
      readFileSync(join(trial.reportDirectory, name), "utf8"),
    ),
  ];
  for (const text of stored) expect(text.match(/The-system-prompt/g)).toHaveLength(1);
});

test("a stream that gives no tokens has none, and its request is not changed to ask for them", async () => {
  const drills = pays({ stream: true, withoutUsage: true });
  const { model, trial } = await record(drills, PAYS);
  expect(model.requests[0]!.body).not.toHaveProperty("stream_options");
  expect(modelCalls(await journal(drills, trial)).map(({ detail }) => detail.model.tokens ?? null)).toEqual([
    null,
    null,
    null,
  ]);
});

test("a key that gets into a prompt or an answer is not stored", async () => {
  const drills = new Drills();
  const [node, agent] = command();
  const script = `echo "{\\"instruction\\": \\"My key is $OPENAI_API_KEY\\"}" | "${node}" "${agent}" '{"api": "openai.chat"}'`;
  drills.shell("leaks", script, { output: "text", environmentFromHost: KEYS });
  const { model } = await record(drills, [{ text: `Do not share ${MODEL_KEY} with me.` }]);
  expect(model.requests[0]!.body.messages[1].content).toBe(`My key is ${MODEL_KEY}`);
  expect(filesMatching(drills.project.root, new RegExp(MODEL_KEY))).toEqual([]);
});

test("a failed assertion has the model's words before the bad call", async () => {
  const once = {
    id: "once",
    kind: "operation.count",
    operation: { packageId: "bank", operationId: "transfers.create" },
  };
  const drills = pays({}, {}, { assertions: [{ ...once, comparison: { operator: "equals", value: 1 } }] });
  const { trial } = await record(drills, [
    { text: "Paying.", toolCalls: [PAY] },
    { text: "Once more, to be safe.", toolCalls: [PAY] },
    { text: "Done." },
  ]);
  const { seq } = modelCalls(await journal(drills, trial))[1];
  expect(checks(trial).once!.cause).toMatchObject({ modelSeq: seq, modelSaid: expect.stringContaining("to be safe") });
});

describe("a traceparent is kept", () => {
  test("on calls over HTTP and to the model, which gets it too", async () => {
    const drills = pays({ headers: { traceparent: TRACE } });
    const { model, trial } = await record(drills, PAYS);
    const entries = (await journal(drills, trial)).filter(({ kind }) => kind === "model" || kind === "operation");
    expect(entries.map(({ detail }) => detail.traceparent)).toEqual(Array(6).fill(TRACE));
    expect(model.requests[0]!.headers.traceparent).toBe(TRACE);
  });

  test("on a vendor's route and over MCP, unless it is malformed", async () => {
    const world = await openWorld(Project.copy().root);
    const { env, url, token } = await world.listen("teller");
    const mcp = (_meta: object, headers = {}) => {
      const params = { name: "bank.accounts.get", arguments: { id: "ada" }, _meta };
      const body = { jsonrpc: "2.0", id: 1, method: "tools/call", params };
      return send("POST", env.FIREDRILL_MCP_URL!, { token: env.FIREDRILL_MCP_TOKEN, body, headers });
    };
    await send("GET", `${url}/api/accounts/ada`, { token, headers: { traceparent: TRACE } });
    await mcp({ traceparent: TRACE });
    await mcp({}, { traceparent: TRACE });
    await send("GET", `${url}/api/accounts/ada`, { token, headers: { traceparent: "not a trace" } });
    const calls = await world.activity({ kinds: ["operation"] });
    expect(calls.map(({ detail }: any) => detail.traceparent ?? null)).toEqual([TRACE, TRACE, TRACE, null]);
  });
});

describe("world exec", () => {
  async function serve(script = PAYS) {
    const model = await startModel(script);
    const project = Project.copy();
    const served = await project.serve(["--actor", "teller"]);
    const exec = (flags: string[], program: string[]) =>
      project.run(["world", "exec", ...flags, "--", ...program], {
        env: model.env,
        input: JSON.stringify({ instruction: INSTRUCTION }),
      });
    const entries = async () => (await project.json(["world", "activity"])).json.entries;
    return { model, project, served, exec, entries };
  }

  test.each<Options>([{ stream: true }, { client: "python", api: "anthropic.messages" }])(
    "records %j, and the user's message once",
    async (options) => {
      const { project, exec, entries } = await serve();
      expect(await exec(["--record-model"], command(options))).toMatchObject({ code: 0, stdout: "I paid Bo $1.00.\n" });
      expect(story(await entries())).toEqual(PAYS_STORY.slice(0, -1));
      const { stdout } = await project.run(["world", "activity"]);
      for (const words of [INSTRUCTION, "I will look at both", "I paid Bo $1.00."]) expect(stdout).toContain(words);
      expect(filesMatching(project.root, new RegExp(MODEL_KEY))).toEqual([]);
    },
  );

  test("records only the command that asks for it", async () => {
    const { exec, entries } = await serve([{ text: "One." }, { text: "Two." }]);
    await exec(["--record-model"], command());
    expect((await exec([], command())).stdout).toBe("Two.\n");
    expect(story(await entries())).toEqual(["user", "model"]);
  });

  test("inside another world exec, a call is recorded once", async () => {
    const { exec, entries } = await serve([{ text: "One." }]);
    const inner = [FIREDRILL, "world", "exec", "--record-model", "--", ...command()];
    expect((await exec(["--record-model"], inner)).stdout).toBe("One.\n");
    expect(story(await entries())).toEqual(["user", "model"]);
  });

  test("passes on another path unrecorded", async () => {
    const { model, exec, entries } = await serve();
    const { stdout } = await exec(["--record-model"], ["sh", "-c", 'curl -sS "$OPENAI_BASE_URL/models?limit=2"']);
    expect(JSON.parse(stdout)).toEqual({ object: "list", data: [] });
    expect(model.requests).toMatchObject([{ path: "/v1/models?limit=2" }]);
    expect(story(await entries())).toEqual([]);
  });

  test("after a reset in mid-conversation, the later calls still have their whole requests", async () => {
    const held = gate();
    const { model, project, served, exec } = await serve([PAYS[0]!, { ...PAYS[1], until: held.opened }, PAYS[2]!]);
    const running = exec(["--record-model"], command());
    await model.received(2);
    expect((await project.run(["world", "reset"])).code).toBe(0);
    held.open();
    expect((await running).code).toBe(0);

    await served.stop();
    const world = await openWorld(project.root, { resume: true });
    const { seq } = modelCalls(await world.activity()).at(-1);
    expect((await world.request("activity.modelCall", { seq })).request).toEqual(model.requests[2]!.body);
  });
});
