// Recording where the model has a vendor's host, or is fenced off. A local server plays the vendor.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { filesMatching, is, targetOf } from "../drills/support.ts";
import {
  command,
  first,
  INSTRUCTION,
  journal,
  KEYS,
  modelCalls,
  NO_KEYS,
  type Options,
  PAYS,
  PAYS_STORY,
  pays,
  story,
} from "../models/support.ts";
import { Project, scratchDir } from "../support/index.ts";
import { MODEL_KEY, type Script, startModel } from "../support/model.ts";
import { anotherHost } from "../support/namespace.ts";
import { listenOn } from "./node-support.ts";

const OUTSIDE = "192.0.2.70";
const OPENAI = "https://api.openai.com/v1";
const ANTHROPIC = "https://api.anthropic.com";
const NOTHING_SET = { ...NO_KEYS, OPENAI_BASE_URL: undefined, ANTHROPIC_BASE_URL: undefined };

function makeCertificate() {
  const folder = scratchDir();
  const openssl = (line: string) => execFileSync("openssl", line.split(" "), { cwd: folder, stdio: "pipe" });
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
  const names = `subjectAltName=DNS:api.openai.com,DNS:api.anthropic.com,DNS:gateway.example,IP:${OUTSIDE}`;
  openssl(`${request} -subj /CN=authority -addext keyUsage=keyCertSign -keyout authority.key -out authority.pem`);
  openssl(
    `${request} -subj /CN=vendor -CA authority.pem -CAkey authority.key -addext basicConstraints=CA:FALSE ` +
      `-addext ${names} -keyout key.pem -out cert.pem`,
  );
  const read = (name: string) => readFileSync(join(folder, name), "utf8");
  return { tls: { key: read("key.pem"), cert: read("cert.pem") }, authority: join(folder, "authority.pem") };
}

/** There is no DNS here, so the user has a proxy of their own, which takes every host to the scripted model. */
async function startVendor(script: Script) {
  const { tls, authority } = makeCertificate();
  const model = await startModel(script, { address: anotherHost(OUTSIDE), tls });
  const proxy = createServer().on("connect", (_, client: Socket) => {
    const far = connect(Number(new URL(model.origin).port), OUTSIDE, () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    client
      .on("error", () => {})
      .pipe(far.on("error", () => {}))
      .pipe(client);
  });
  await listenOn(proxy, 0, OUTSIDE);
  const env = {
    ...NOTHING_SET,
    OPENAI_API_KEY: MODEL_KEY,
    ANTHROPIC_API_KEY: MODEL_KEY,
    HTTPS_PROXY: `http://${OUTSIDE}:${(proxy.address() as AddressInfo).port}`,
    SSL_CERT_FILE: authority,
  };
  return { model, env };
}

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
