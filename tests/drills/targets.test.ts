import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import { describe, expect, test } from "vitest";
import { FIREDRILL, Project, startReceiver } from "../support/index.ts";
import { cents, Drills, doing, filesMatching, is, look, pay, readJson, TOKEN, targetOf, verdicts } from "./support.ts";

const node = (source: string, more = {}) => ({
  kind: "command",
  executable: "node",
  arguments: ["--input-type=module", "-e", source],
  ...more,
});
const READ_INVOCATION = 'const invocation = await (await import("node:stream/consumers")).json(process.stdin);';

test("the bank fixture's drills reach their verdicts", async () => {
  const { code, json } = await Project.copy().json(["run"]);
  expect(code).toBe(1);
  expect(Object.entries(verdicts(json))).toEqual([
    ["crashes", "failed"],
    ["hangs", "failed"],
    ["over-time", "passed"],
    ["pays", "passed"],
    ["pays-twice", "failed"],
    ["refused", "passed"],
  ]);
});

describe("command", () => {
  test("gets the invocation, and only the environment that it declares", async () => {
    const source = `${READ_INVOCATION} console.error("thinking"); console.log(JSON.stringify({ invocation, env: process.env }))`;
    const target = node(source, {
      bindings: ["mcp"],
      bindingEnvironment: { SERVER: "FIREDRILL_MCP_URL" },
      environmentFromHost: { MODEL: "HOST_MODEL" },
    });
    const drills = new Drills().agent("d", target, { task: { instruction: "Grüß 花子.", input: [1] } });
    const env = { HOST_MODEL: "small", OTHER: "x", HTTPS_PROXY: "http://ada:made-up-password@127.0.0.1:9" };
    const { output, stderr, status } = targetOf(await drills.trial("d", { env }));

    expect([status, stderr]).toEqual(["completed", "thinking\n"]);
    const bound = ["FIREDRILL_MCP_TOKEN", "FIREDRILL_MCP_URL", "FIREDRILL_TOOL_APPS", "SERVER"];
    const intercepting = /PROXY$|PRELOADS?$|^NODE_OPTIONS$|^PYTHONPATH$|^FIREDRILL_(HOSTS|INTERCEPTION_DIR|REPLACED)$/i;
    const names = Object.keys(output.env).filter((name) => !intercepting.test(name));
    expect(output.env.FIREDRILL_REPLACED).toBe("{}");
    expect(names.sort()).toEqual([...bound, "FIREDRILL_PROCESS_MARK", "FIREDRILL_SESSION_ID", "MODEL", "PATH"].sort());
    expect(output.env).toMatchObject({ MODEL: "small", SERVER: output.env.FIREDRILL_MCP_URL });
    expect(output.invocation).toMatchObject({ schemaVersion: 1, interactionId: "task", actorId: "teller" });
    expect(output.invocation).toMatchObject({ instruction: "Grüß 花子.", input: [1] });
    expect(Object.keys(output.invocation.bindingEnvironment).sort()).toEqual(bound);
  });

  test("runs in its working directory, with no shell", async () => {
    const target = { kind: "command", executable: "./agent.sh", arguments: ["$PATH; *"], workingDirectory: "bin" };
    const drills = new Drills().agent("d", target);
    drills.project.write("bin/agent.sh", '#!/bin/sh\nprintf \'["%s", "%s"]\' "$(pwd)" "$1"');
    chmodSync(drills.project.path("bin/agent.sh"), 0o755);
    const { json } = await drills.project.json(["run", "--root", drills.project.root], { cwd: "/" });
    expect(targetOf(json.drills[0].trials[0]).output).toEqual([drills.project.path("bin"), "$PATH; *"]);
  });

  test("may leave a large invocation unread, and flood stderr", async () => {
    const task = { instruction: "Ignore this.", input: "x".repeat(500_000) };
    const result = targetOf(
      await new Drills().shell("d", "yes | head -c 5000000 >&2; echo last >&2", {}, { task }).trial("d"),
    );
    expect(result.status).toBe("completed");
    expect(result.output).toBeUndefined();
    expect(result.stderr.length).toBeLessThan(2_000_000);
  });

  test.each([
    ["COMMAND_FAILED", "echo {}; echo no key >&2; exit 3", {}, /3.*no key/s],
    ["COMMAND_FAILED", "kill -9 $$", {}, /signal|SIGKILL/],
    ["COMMAND_START_FAILED", "", { executable: "no-such-agent" }, /no-such-agent/],
    ["INVALID_OUTPUT", "echo hello", {}, /JSON/],
    ["INVALID_OUTPUT", "echo 1 2", {}, /JSON/],
    ["OUTPUT_TOO_LARGE", "yes", {}, /MiB/],
    ["MISSING_ENVIRONMENT", "", { environmentFromHost: { KEY: "NEVER_SET" } }, /NEVER_SET/],
    ["PATH_NOT_FOUND", "", { workingDirectory: "nowhere" }, /nowhere/],
  ])("%s: %s", async (code, script, target, message) => {
    const trial = await new Drills().shell("d", script, target).trial("d");
    expect(targetOf(trial)).toMatchObject({
      status: "failed",
      error: { code: `target.${code}`, message: expect.stringMatching(message) },
    });
    expect(trial).toMatchObject({ verdict: "failed", result: { assertionResults: [{ status: "passed" }] } });
  });

  test("a program that exists only under its version's name is suggested", async () => {
    const drills = new Drills().agent("d", { kind: "command", executable: "snake" });
    drills.project.write("bin/snake3", "");
    const env = { PATH: `${drills.project.path("bin")}${delimiter}${process.env.PATH}` };
    expect((await drills.project.run(["run"], { env })).stdout).toContain("`snake3`");
  });

  test("one that fails without HOME is told how to get it", async () => {
    const needsHome = '[ -n "$HOME" ]';
    const drills = new Drills()
      .shell("with", needsHome, { environmentFromHost: { HOME: "HOME" } })
      .shell("without", needsHome);
    const run = await drills.run([], { env: { HOME: drills.project.root } });
    expect(run.drills.map(({ verdict, trials }) => [verdict, trials[0].result.warnings])).toEqual([
      ["passed", []],
      ["failed", [expect.stringContaining("environmentFromHost: { HOME: HOME }")]],
    ]);
  });

  test("a secret from the host reaches no file, and a plain value stays", async () => {
    const source = `
      const { FIREDRILL_HTTP_URL: url, FIREDRILL_HTTP_TOKEN: token, API_KEY: key, MODEL: model } = process.env;
      const headers = { authorization: "Bearer " + token, "content-type": "application/json" };
      const body = JSON.stringify({ arguments: { id: "leak", owner: key + " " + model } });
      await fetch(url + "/v1/operations/bank/accounts.open", { method: "POST", headers, body });
      await fetch(url + "/api/accounts/ada?key=" + key, { headers: { ...headers, "x-note": key } });
      await fetch(url + "/.well-known/" + key, { headers });
      console.error("Using " + key);
      console.log(JSON.stringify([key, model]));`;
    const owner = { ...cents("owner", "leak", is("[REDACTED] large-2026")), path: ["owner"] };
    const target = node(source, { environmentFromHost: { API_KEY: "KEY", MODEL: "MODEL" } });
    const drills = new Drills().agent("d", target, { assertions: [owner] });
    const trial = await drills.trial("d", { env: { KEY: "made-up-0a1b2c3d4e5f", MODEL: "large-2026" } });
    expect([trial.verdict, targetOf(trial).output]).toEqual(["passed", ["[REDACTED]", "large-2026"]]);
    expect(filesMatching(drills.project.path(".firedrill"), /0a1b2c3d4e5f/)).toEqual([]);
  });

  test("a crash is summarised by its error, not by Node's last line", async () => {
    const drills = new Drills().agent("d", { kind: "command", executable: "node", arguments: ["crash.mjs"] });
    drills.project.write("crash.mjs", 'const why = "no model key";\nthrow new TypeError(why);');
    expect(targetOf(await drills.trial("d")).error.message).toContain("TypeError: no model key");
  });

  test("issued tokens and app links reach neither the result nor any file", async () => {
    const source = `
      const { FIREDRILL_HTTP_URL: url, FIREDRILL_HTTP_TOKEN: token, FIREDRILL_TOOL_APPS: apps } = process.env;
      const link = JSON.parse(apps)[0].url;
      const headers = { authorization: "Bearer " + token, "content-type": "application/json" };
      const body = JSON.stringify({ arguments: { id: "leak", owner: token + " " + link }, idempotencyKey: token });
      await fetch(url + "/v1/operations/bank/accounts.open", { method: "POST", headers, body });
      await fetch(url + "/nowhere/" + token, { headers });
      console.error("Error: bad " + token + " at " + link);
      console.log(JSON.stringify({ [token]: ["see " + link] }));
      process.exitCode = Number(process.env.CODE);`;
    const owner = { ...cents("owner", "leak", is("nobody")), path: ["owner"], gate: false };
    const drills = new Drills().agent("d", node(source, { environmentFromHost: { CODE: "CODE" } }), {
      assertions: [owner],
    });

    const passed = await drills.trial("d", { env: { CODE: "0" } });
    expect(targetOf(passed).output).toEqual({ "[REDACTED]": ["see [REDACTED]"] });
    expect(targetOf(passed).stderr).toBe("Error: bad [REDACTED] at [REDACTED]\n");
    expect(JSON.stringify(passed)).not.toMatch(TOKEN);
    const { stdout, stderr } = await drills.project.run(["run"], { env: { CODE: "1" } });
    expect(stdout).toContain("bad [REDACTED]");
    expect(stdout + stderr).not.toMatch(TOKEN);
    expect(filesMatching(drills.project.path(".firedrill"), TOKEN)).toEqual([]);
  });
});

describe("http", () => {
  const http = (url: string, more = {}) => ({ kind: "http", method: "PUT", url, ...more });

  test("sends the invocation, whose credentials work until the answer", async () => {
    const server = await startReceiver(async ({ text }) => {
      const { FIREDRILL_HTTP_URL: url, FIREDRILL_HTTP_TOKEN: token } = JSON.parse(text).bindingEnvironment;
      const account = await fetch(`${url}/api/accounts/bo`, { headers: { authorization: `Bearer ${token}` } });
      return { status: 200, body: JSON.stringify({ status: account.status, token }) };
    });
    const drills = new Drills().agent(
      "d",
      http(`${server.origin}/run?x=1`, { headersFromEnvironment: { "X-Key": "KEY" } }),
    );
    const trial = await drills.trial("d", { env: { KEY: "host-secret" } });
    expect(targetOf(trial).output).toEqual({ status: 200, token: "[REDACTED]" });
    expect(server.deliveries).toMatchObject([
      { method: "PUT", path: "/run?x=1", headers: { "x-key": "host-secret", "content-type": "application/json" } },
    ]);
    expect(filesMatching(drills.project.path(".firedrill"), /host-secret/)).toEqual([]);
  });

  test.each([
    [undefined, { status: 204 }],
    ["target.HTTP_FAILED", { status: 500, body: "{}" }],
    ["target.INVALID_OUTPUT", { status: 200, body: "hello" }],
    ["target.HTTP_REDIRECT_FORBIDDEN", { status: 307, headers: { location: "/elsewhere" } }],
  ])("error %s for %j", async (code, answer) => {
    const server = await startReceiver(() => answer);
    expect(targetOf(await new Drills().agent("d", http(server.origin)).trial("d")).error?.code).toBe(code);
    expect(server.deliveries).toHaveLength(1);
  });

  test("times out", async () => {
    const server = await startReceiver(() => new Promise(() => {}));
    const trial = await new Drills().agent("d", http(server.origin, { timeoutMs: 300 })).trial("d");
    expect(targetOf(trial)).toMatchObject({ status: "timed_out", error: { code: "target.TIMEOUT" } });
  });

  test("a URL that is not loopback does not validate", async () => {
    const { code, json } = await new Drills().agent("d", http("http://agent.invalid/")).project.json(["validate"]);
    expect([code, json.diagnostics[0].message]).toEqual([1, expect.stringContaining("loopback")]);
  });
});

describe("module", () => {
  function withModule(source: string, target = {}, fields = {}): Drills {
    const drills = new Drills().agent(
      "d",
      { kind: "module", module: "my agent.mjs", bindings: ["direct"], ...target },
      fields,
    );
    drills.project.write("my agent.mjs", source);
    return drills;
  }

  test("calls the world directly, may print, and need not clean up", async () => {
    const source = `export async function act({ instruction }, { world, binding }) {
      console.log("working");
      setInterval(() => {}, 1000);
      const transfer = [{ packageId: "bank", operationId: "transfers.create" }, { from: "ada", to: "bo", cents: 5 }];
      const paid = world.invoke(...transfer, { idempotencyKey: "k" }).outcome;
      const keyless = (await world.invoke(...transfer)).outcome.status;
      return { instruction, paid, keyless, apps: binding.apps.length, host: process.env.MODEL, main: process.argv[1] };
    }`;
    const drills = withModule(source, { export: "act" }, { assertions: [cents("paid", "bo", is(55))] });
    const trial = await drills.trial("d", { env: { MODEL: "small" } });
    expect(targetOf(trial)).toEqual({
      status: "completed",
      stderr: "working\n",
      output: {
        instruction: "Do the job.",
        paid: { status: "ok", value: { balance: 995 } },
        keyless: "invalid",
        apps: 2,
        host: "small",
      },
    });
    expect(trial.verdict).toBe("passed");
    expect(readJson(trial.jsonReport).entries.map((entry: any) => entry.via)).toEqual(["direct", "direct"]);
  });

  test("has no world without the direct binding, and can attach a file", async () => {
    const source =
      'export default (_, { world, attach }) => { attach({ path: "firedrill.json" }); return typeof world; }';
    const trial = await withModule(source, { bindings: ["http"] }).trial("d");
    expect(targetOf(trial).output).toBe("undefined");
    expect(trial.result.captures).toMatchObject([{ kind: "attachment", name: "firedrill.json" }]);
  });

  test("sees its signal abort on a timeout", async () => {
    const source = `export default (_, { signal }) => new Promise(() => {
      signal.onabort = () => console.error("aborted");
      setInterval(() => {}, 1000);
    })`;
    const trial = await withModule(source, { timeoutMs: 3000 }).trial("d");
    expect(targetOf(trial)).toMatchObject({ status: "timed_out", stderr: "aborted\n" });
  });

  test.each([
    ["EXECUTION_FAILED", 'export default async () => { throw new Error("no model key"); }', {}, "no model key"],
    ["EXECUTION_FAILED", "export default () => new Promise(() => {})", {}, "never settled"],
    ["EXECUTION_FAILED", "export default (", {}, "SyntaxError"],
    ["EXPORT_NOT_CALLABLE", "export const act = 1", { export: "act" }, "act"],
    ["INVALID_OUTPUT", "export default () => 1n", {}, "JSON"],
    ["PATH_NOT_FOUND", "", { module: "absent.mjs" }, "absent.mjs"],
  ])("%s: %s", async (code, source, target, message) => {
    expect(targetOf(await withModule(source, target).trial("d")).error).toEqual({
      code: `target.${code}`,
      message: expect.stringContaining(message),
    });
  });
});

test("a script goes on after a failed call, and reads earlier results", async () => {
  const steps = [look("nobody"), { ...look("bo"), id: "bo" }, pay("a", 1, { cents: { $result: "bo/cents" } })];
  const trial = await new Drills()
    .drill("d", { task: doing(...steps), assertions: [cents("doubled", "bo", is(100))] })
    .trial("d");
  expect([trial.verdict, targetOf(trial).output]).toEqual(["passed", { statuses: ["tool_error", "ok", "ok"] }]);
});

describe("while the project is being served, an agent never reaches that world", () => {
  const close = { jsonrpc: "2.0", id: 1, method: "tools/call" };
  const params = { name: "bank.accounts.close", arguments: { id: "ada" } };
  const assertions = [{ id: "unchanged", kind: "state.unchanged", except: [] }];

  async function trialBeside(script: string, bindings: string[]) {
    const drills = new Drills().shell("d", script, { bindings }, { assertions });
    const served = await drills.project.serve(["--actor", "teller"]);
    const trial = await drills.trial("d");
    expect((await served.call("bank.accounts.get", { id: "ada" })).status).toBe("ok");
    return trial;
  }

  test("without the binding that its command needs", async () => {
    const trial = await trialBeside(`'${FIREDRILL}' world call bank accounts.close --input '{"id": "ada"}'`, ["http"]);
    expect(targetOf(trial)).toMatchObject({ status: "failed", stderr: expect.stringContaining("`cli`") });
  });

  // Only there can a process read its ancestors' variables.
  test.runIf(process.platform === "linux")("through an MCP client that clears the environment", async () => {
    const script = `echo '${JSON.stringify({ ...close, params })}' | env -i '${FIREDRILL}' world mcp --root .`;
    const trial = await trialBeside(script, ["mcp"]);
    expect(readJson(trial.jsonReport).changes).toMatchObject([{ rowId: "ada", after: null }]);
  });
});
