import { once } from "node:events";
import { rmSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { firedrill, type Process, Project, scratchDir, startReceiver } from "../support/index.ts";
import { ADA, BANK_NAMES, hello, MODERN_META, message, names, PAY, publish } from "./support.ts";

const RUNNING = ".firedrill/running.json";
const TELLER = ["--actor", "teller"];
const read = (id: unknown = 1) => message("tools/call", { name: "GetAccount_v2", arguments: { id: "ada" } }, id);
const NO_WORLD = { result: { isError: true, content: [{ text: expect.stringContaining("firedrill serve") }] } };
const lines = (text: string) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

async function ask(bridge: Process, request: object | string): Promise<any> {
  bridge.child.stdin.write(`${typeof request === "string" ? request : JSON.stringify(request)}\n`);
  for (;;) {
    const answer = JSON.parse(await bridge.line());
    if ("id" in answer || Array.isArray(answer)) return answer;
  }
}

describe("firedrill world mcp", () => {
  test("says how to start a world, then follows it through restarts", async () => {
    const project = Project.copy();
    const bridge = project.start(["world", "mcp"]);
    expect((await ask(bridge, hello("2025-06-18"))).result.capabilities.tools).toEqual({ listChanged: true });
    expect(names((await ask(bridge, message("tools/list"))).result.tools)).toEqual(BANK_NAMES);
    expect(await ask(bridge, read("early"))).toMatchObject({ id: "early", ...NO_WORLD });
    for (const signal of ["SIGINT", "SIGKILL"] as const) {
      const served = await project.serve(TELLER);
      expect((await ask(bridge, read())).result.structuredContent).toEqual(ADA);
      await served.stop(signal);
      expect(await ask(bridge, read())).toMatchObject(NO_WORLD);
    }
  });

  test("greets its client while the source is broken, and says when there are tools", async () => {
    const project = Project.copy();
    project.write("firedrill/broken.drill.yaml", "id: [");
    const bridge = project.start(["world", "mcp"]);
    expect((await ask(bridge, hello("2025-06-18"))).result.serverInfo.name).toBe("firedrill");
    expect((await ask(bridge, message("tools/list"))).result.tools).toEqual([]);
    rmSync(project.path("firedrill/broken.drill.yaml"));
    await project.serve(TELLER);
    expect(JSON.parse(await bridge.line()).method).toBe("notifications/tools/list_changed");
  });

  test("says that the tools have changed after a reload", async () => {
    const { project, world } = await publish();
    const bridge = project.start(["world", "mcp"]);
    await ask(bridge, hello("2025-06-18"));
    await ask(bridge, message("tools/list"));
    project.edit("firedrill/tools/bank/bank.tool.yaml", "GetAccount_v2", "GetAccount_v3");
    await world.request("world.reload");
    expect(JSON.parse(await bridge.line())).toEqual({ jsonrpc: "2.0", method: "notifications/tools/list_changed" });
    expect(names((await ask(bridge, message("tools/list"))).result.tools)).toContain("GetAccount_v3");
  });

  test("stays with its world while that lives, and never leaves the one that --world names", async () => {
    const project = Project.copy();
    const first = await project.serve(TELLER);
    const bridge = project.start(["world", "mcp"]);
    const pinned = project.start(["world", "mcp", "--world", first.ready.worldInstanceId]);
    const cents = async (asked: Process) => (await ask(asked, read())).result.structuredContent.cents;
    expect(await cents(bridge)).toBe(1000);

    await (await project.serve(TELLER)).value("bank.transfers.create", PAY, "k");
    expect([await cents(bridge), await cents(pinned)]).toEqual([1000, 1000]);
    const undecided = await ask(project.start(["world", "mcp"]), read());
    expect(undecided.result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("--world") }] });

    await first.stop();
    expect(await cents(bridge)).toBe(990);
    expect((await ask(pinned, read())).result.isError).toBe(true);
  });

  test("answers every call of a burst that is larger than a listener's connections", async () => {
    const { project } = await publish();
    const input = Array.from({ length: 700 }, (_, id) => `${JSON.stringify(read(id))}\n`).join("");
    const answers = lines((await project.run(["world", "mcp"], { input })).stdout);
    expect(answers.filter(({ result }) => result?.structuredContent?.cents !== 1000)).toEqual([]);
    expect(new Set(answers.map(({ id }) => id)).size).toBe(700);
  });

  test("passes on a batch, and half an emoji", async () => {
    const bridge = (await publish()).project.start(["world", "mcp"]);
    await ask(bridge, hello("2025-03-26"));
    const half = message("tools/call", { name: "bank.probe", arguments: { what: "echo", text: "a\ud83d" } }, 2);
    expect(await ask(bridge, [read(1), half])).toMatchObject([
      { id: 1, result: { structuredContent: ADA } },
      { id: 2, result: { structuredContent: { input: { text: "a\ufffd" } } } },
    ]);
  });

  test("takes server/discover as its first message", async () => {
    const bridge = (await publish()).project.start(["world", "mcp"]);
    const discovered = await ask(bridge, message("server/discover", { _meta: MODERN_META }));
    expect(discovered.result.supportedVersions).toContain("2026-07-28");
    expect(names((await ask(bridge, message("tools/list", { _meta: MODERN_META }))).result.tools)).toEqual(BANK_NAMES);
  });

  test("passes --names and --tool on, from any working folder", async () => {
    const { project } = await publish();
    const { stdout } = await firedrill(
      ["world", "mcp", "--root", project.root, "--names", "portable", "--tool", "notices"],
      { cwd: scratchDir(), input: `${JSON.stringify(message("tools/list"))}\n` },
    );
    expect(names(JSON.parse(stdout).result.tools)).toEqual(["notices_list", "notices_time"]);
  });

  test("answers a broken line with a parse error, and goes on", async () => {
    const bridge = (await publish()).project.start(["world", "mcp"]);
    expect((await ask(bridge, '{"jsonrpc": "2.0", "id"')).error.code).toBe(-32700);
    expect((await ask(bridge, `\r\n${JSON.stringify(read())}\r`)).result.structuredContent).toEqual(ADA);
  });

  test("does not round an integer on its way", async () => {
    const bridge = (await publish()).project.start(["world", "mcp"]);
    const call = JSON.stringify(message("tools/call", { name: "bank.probe", arguments: { what: "echo", serial: 0 } }));
    for (const literal of ["9007199254740993", "123456789012345678901234567890"]) {
      const answer = await ask(bridge, call.replace('"serial":0', `"serial":${literal}`));
      expect(answer.id).toBe(1);
      expect(JSON.stringify(answer)).toMatch(/serial.*round/);
    }
  });

  test("ignores a proxy that the environment names", async () => {
    const proxy = await startReceiver(() => 502);
    const env = { HTTP_PROXY: proxy.origin, http_proxy: proxy.origin, ALL_PROXY: proxy.origin };
    const bridge = (await publish()).project.start(["world", "mcp"], { env: { ...env, NO_PROXY: "", no_proxy: "" } });
    expect((await ask(bridge, read())).result.structuredContent).toEqual(ADA);
    expect(proxy.deliveries).toEqual([]);
  });
});

test("stdout holds only protocol, however much behavior prints", async () => {
  const project = Project.copy();
  project.edit("firedrill/tools/bank/behavior.ts", "function load(", 'console.log("loading");\nfunction load(');
  project.edit(
    "firedrill/tools/bank/behavior.ts",
    "  const account = context",
    '  console.log("reading");\n  const account = context',
  );
  const served = await project.serve(TELLER);
  const requests = [hello("2025-06-18"), { jsonrpc: "2.0", method: "notifications/initialized" }, read(2), read(3)];
  const bridged = await project.run(["world", "mcp"], {
    input: requests.map((request) => `${JSON.stringify(request)}\n`).join(""),
  });
  expect(bridged.code).toBe(0);
  expect(
    lines(bridged.stdout)
      .map(({ id }) => id)
      .sort(),
  ).toEqual([1, 2, 3]);
  const called = await project.json(["world", "call", "bank", "accounts.get", "--input", '{"id": "ada"}']);
  expect(called.json.outcome.value).toEqual(ADA);
  expect(lines((await served.stop()).stdout).map(({ status }) => status)).toEqual(["ready", "stopped"]);
});

describe("the running world's file", () => {
  test.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)("is its owner's alone, and is gone after %s", async (signal) => {
    const project = Project.copy();
    const served = await project.serve(TELLER);
    expect(statSync(project.path(RUNNING)).mode & 0o777).toBe(0o600);
    await served.stop(signal);
    expect(project.exists(RUNNING)).toBe(false);
  });

  test("is gone when the program that opened the world is", async () => {
    const { project, world } = await publish();
    expect(project.exists(RUNNING)).toBe(true);
    world.control.process.child.stdin.end();
    await once(world.control.process.child, "close");
    expect(project.exists(RUNNING)).toBe(false);
  });

  test("holds no token but the published actor's", async () => {
    const { project, world, listeners } = await publish();
    await world.listen("auditor");
    const tokens = (text: string) => text.match(/fdt_[0-9a-f]{64}/g) ?? [];
    expect(tokens(project.read(RUNNING))).toContain(listeners.env.FIREDRILL_MCP_TOKEN);
    expect(tokens(JSON.stringify(listeners.binding))).toEqual(expect.arrayContaining(tokens(project.read(RUNNING))));
  });

  test.each([
    ["left by a crash", (text: string) => text],
    ["cut short", (text: string) => text.slice(0, 40)],
  ])("when %s, is not believed, and the next world replaces it", async (_, spoil) => {
    const project = Project.copy();
    await (await project.serve(TELLER)).stop("SIGKILL");
    project.write(RUNNING, spoil(project.read(RUNNING)));
    for (const command of [["tools"], ["env"], ["exec", "--", "true"]]) {
      const stale = await project.run(["world", ...command]);
      expect(stale).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("firedrill serve") });
    }
    await project.serve(TELLER);
    expect((await project.run(["world", "tools"])).code).toBe(0);
  });

  test("when stale, sends no token to the program that now has its port", async () => {
    const project = Project.copy();
    await (await project.serve(TELLER)).stop("SIGKILL");
    const successor = await startReceiver();
    project.write(RUNNING, project.read(RUNNING).replaceAll(/http:\/\/127\.0\.0\.1:\d+/g, successor.origin));
    expect((await project.run(["world", "tools"])).stderr).toContain("firedrill serve");
    expect(await ask(project.start(["world", "mcp"]), read())).toMatchObject(NO_WORLD);
    expect(JSON.stringify(successor.deliveries)).not.toContain("fdt_");
  });
});
