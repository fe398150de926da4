import { parseEnv } from "node:util";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { firedrill, type Listeners, Project, run, scratchDir, type World } from "../support/index.ts";
import { ADA, PAY, publish } from "./support.ts";

const PRINT_ENV = [process.execPath, "-p", "JSON.stringify(process.env)"];

let project: Project;
let world: World;
let listeners: Listeners;

beforeAll(async () => {
  ({ project, world, listeners } = await publish());
});
beforeEach(async () => {
  await world.request("world.reset");
});

const call = (operationId: string, input: object, ...more: string[]) =>
  project.json(["world", "call", "bank", operationId, "--input", JSON.stringify(input), ...more]);

describe("world tools and world call", () => {
  test("find the project's running world", async () => {
    expect((await project.json(["world", "tools"])).json.tools.map((tool: any) => tool.id)).toEqual([
      "bank",
      "notices",
    ]);
    expect((await project.run(["world", "tools"])).stdout).toMatch(/accounts\.get.*Read one account\./s);
    expect(await call("accounts.get", { id: "ada" })).toMatchObject({ code: 0, json: { outcome: { value: ADA } } });
    expect(await world.activity({ kinds: ["operation"] })).toMatchObject([{ via: "cli", actorId: "teller" }]);
  });

  test("prefer the CLI binding's variables, which work with no project", async () => {
    const { FIREDRILL_CLI_URL, FIREDRILL_CLI_TOKEN } = (await world.listen("auditor")).env;
    const args = ["world", "call", "bank", "accounts.list", "--json"];
    for (const cwd of [scratchDir(), project.root]) {
      const { code, stdout } = await firedrill(args, { cwd, env: { FIREDRILL_CLI_URL, FIREDRILL_CLI_TOKEN } });
      expect([code, JSON.parse(stdout).outcome.status]).toEqual([1, "denied"]);
    }
  });

  test("--root beats the variables of another project's world, but not those of its own", async () => {
    const other = await publish();
    const pay = (root: string, env: Record<string, string>) => {
      const input = ["--input", JSON.stringify(PAY), "--idempotency-key", "k"];
      return firedrill(["world", "call", "bank", "transfers.create", ...input, "--root", root], { env });
    };
    const balances = async (...worlds: World[]) =>
      Promise.all(worlds.map(async (each) => (await each.rows("bank", "accounts")).ada.cents));
    await pay(other.project.root, listeners.env);
    expect(await balances(world, other.world)).toEqual([1000, 990]);

    // As in a drill, whose world is not the one being served.
    const unpublished = await world.control.open(project.root);
    await pay(project.root, (await unpublished.listen("teller")).env);
    expect(await balances(world, unpublished)).toEqual([1000, 990]);

    expect((await pay(Project.copy().root, listeners.env)).code).toBe(1);
    expect(await balances(world)).toEqual([1000]);
  });

  test("JSON in the operation's place is answered with the usage", async () => {
    const { code, stderr } = await project.run(["world", "call", "bank.accounts.get", '{"id": "ada"}']);
    expect([code, stderr]).toEqual([2, expect.stringContaining("TOOL OPERATION --input JSON")]);
  });

  test("a key makes a retry safe", async () => {
    const pay = async () => (await call("transfers.create", PAY, "--idempotency-key", "k")).json.outcome.value;
    expect([await pay(), await pay()]).toEqual([{ balance: 990 }, { balance: 990 }]);
  });

  test("a failed call exits with 1 and says why", async () => {
    const missing = await project.run(["world", "call", "bank", "accounts.get", "--input", '{"id": "nobody"}']);
    expect(missing.code).toBe(1);
    expect(missing.stdout + missing.stderr).toContain("No account nobody.");
    const misspelt = await call("acounts.get", {});
    expect(misspelt).toMatchObject({ code: 1, json: { outcome: { status: "unsupported" } } });
    expect(misspelt.json.outcome.error.message).toContain("accounts.get`");
  });

  test("input that is not JSON is a wrong call, and reaches no world", async () => {
    const { code, stderr } = await project.run(["world", "call", "bank", "accounts.get", "--input", "{id: ada}"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("--input")]);
    expect(await world.activity({ kinds: ["operation", "refused"] })).toEqual([]);
  });

  test("a wrong token is an error that does not repeat it", async () => {
    const env = { ...listeners.env, FIREDRILL_CLI_TOKEN: listeners.token };
    const { code, json, stdout } = await project.json(["world", "tools"], { env });
    expect([code, json.status]).toEqual([1, "failed"]);
    expect(json.error.message).toMatch(/token/i);
    expect(stdout).not.toContain(listeners.token);
  });

  test("with no world, the failure is JSON too, and says how to start one", async () => {
    expect(await Project.copy().json(["world", "tools"])).toMatchObject({
      code: 1,
      json: { status: "failed", error: { message: expect.stringContaining("firedrill serve") } },
    });
  });
});

describe("world env", () => {
  const evaluatedBy = (shell: string) => async (text: string) => {
    const script = `${text}\n${shell === "fish" ? "$argv" : '"$@"'}`;
    const args = shell === "fish" ? ["--no-config", "-c", script, "--"] : ["-c", script, shell];
    return JSON.parse((await run(shell, [...args, ...PRINT_ENV])).stdout);
  };
  // In a single-quoted PowerShell string, only a doubled quote is special.
  const readPowerShell = (text: string) =>
    Object.fromEntries(
      [...text.matchAll(/^\$env:(\w+) = '((?:[^']|'')*)'$/gm)].map(([, name, value]) => [
        name,
        value.replaceAll("''", "'"),
      ]),
    );
  const READERS: Record<string, (text: string) => unknown> = {
    sh: evaluatedBy("sh"),
    fish: evaluatedBy("fish"),
    powershell: readPowerShell,
    dotenv: parseEnv,
    json: JSON.parse,
  };

  test.each(Object.keys(READERS))("--format %s gives the canonical values, or one recipe's", async (format) => {
    const printed = async (...more: string[]) =>
      READERS[format]((await project.run(["world", "env", "--format", format, ...more])).stdout);
    expect(await printed()).toMatchObject(listeners.env);
    const recipe = await printed("--recipe", "bank/rest-client");
    expect(recipe).toMatchObject({ BANK_URL: listeners.url, API_TOKEN: listeners.token });
    expect(recipe).not.toHaveProperty("FIREDRILL_MCP_TOKEN");
  });

  test.each(Object.keys(READERS))("in %s, a value stays text", async (format: any) => {
    const environment = { ODD: '"$HOME" `pwd` (pwd) #1; a\\b é', QUOTE: "it's", URL: "http://127.0.0.1:1/?a=1&b=2" };
    const { text } = await world.control.request("environment.format", { environment, format });
    expect(await READERS[format](text)).toMatchObject(environment);
  });

  test("a value that .env readers would disagree on is refused", async () => {
    const asked = world.control.request("environment.format", { environment: { ODD: "it's $HOME" }, format: "dotenv" });
    await expect(asked).rejects.toThrow("ODD");
  });

  test("an unknown recipe is refused with the near miss", async () => {
    expect(await project.run(["world", "env", "--recipe", "bank/rest-clint"])).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("bank/rest-client"),
    });
  });
});

describe("world exec", () => {
  test("gives the child the world and the recipe, over the caller's own variables", async () => {
    project.write(".env", "API_TOKEN=live\n");
    const { stdout } = await project.run(["world", "exec", "--recipe", "bank/rest-client", "--", ...PRINT_ENV], {
      env: { API_TOKEN: "live", MODEL: "mine" },
    });
    const recipe = { BANK_URL: listeners.url, API_TOKEN: listeners.token };
    expect(JSON.parse(stdout)).toMatchObject({ ...listeners.env, ...recipe, MODEL: "mine" });
    expect(project.read(".env")).toBe("API_TOKEN=live\n");
  });

  test("passes arguments, input, output and the exit code through untouched", async () => {
    const script = 'cat; printf "%s|" "$@"; echo oops >&2; exit 42';
    const child = ["sh", "-c", script, "sh", "two words", "$HOME", "--json"];
    expect(await project.run(["world", "exec", "--", ...child], { input: "in " })).toMatchObject({
      code: 42,
      stdout: "in two words|$HOME|--json|",
      stderr: "oops\n",
    });
  });

  test("ends its child when it is told to end", async () => {
    const script = 'process.on("SIGTERM", () => process.exit(7)); console.log("up"); setTimeout(() => {}, 30_000)';
    const running = project.start(["world", "exec", "--", process.execPath, "-e", script]);
    await running.line();
    expect((await running.stop("SIGTERM")).code).toBe(7);
  });

  test("refuses two recipes that disagree, and starts nothing", async () => {
    const recipes = (...ids: string[]) => ids.flatMap((id) => ["--recipe", id]);
    const exec = (flags: string[]) => project.run(["world", "exec", ...flags, "--", "echo", "ran"]);
    const { code, stdout, stderr } = await exec(recipes("bank/rest-client", "notices/mcp-client"));
    expect([code, stdout]).toEqual([2, ""]);
    for (const named of ["API_TOKEN", "bank/rest-client", "notices/mcp-client"]) expect(stderr).toContain(named);
    expect((await exec(recipes("bank/rest-client", "bank/rest-client"))).stdout).toBe("ran\n");
  });

  test("names a command that does not exist", async () => {
    const { code, stderr } = await project.run(["world", "exec", "--", "no-such-agent"]);
    expect(code).not.toBe(0);
    expect(stderr).toContain("no-such-agent");
  });
});
