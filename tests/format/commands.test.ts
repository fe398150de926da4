import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { firedrill, Project, REPO, run } from "../support/index.ts";
import { connectMcp, resultJson } from "../support/mcp.ts";
import { BANK, BEHAVIOR, WORLD } from "./mistakes.ts";

/** Every file under `folder`, with its content. */
function contents(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "latin1")]));
}

async function succeed(project: Project, command: string): Promise<any> {
  const { code, json } = await project.json(command.split(" "));
  expect([code, json], command).toMatchObject([0, { schemaVersion: 1, status: "success" }]);
  return json;
}

async function failAndKeep(project: Project, command: string, message: RegExp) {
  const before = contents(project.root);
  const { code, stderr } = await project.run(command.split(" "));
  expect([code === 0, stderr]).toEqual([false, expect.stringMatching(message)]);
  expect(contents(project.root)).toEqual(before);
}

describe("init", () => {
  test.each(["", "--tool builtin:mail --tool builtin:chat", "--template support-desk"])(
    "%j gives a valid project",
    async (flags) => {
      const project = await Project.init(...flags.split(" ").filter(Boolean));
      expect((await succeed(project, "validate")).diagnostics).toEqual([]);
    },
  );

  test("--tool grants the pack and starts it with its data", async () => {
    const served = await (await Project.init("--tool", "builtin:mail")).serve();
    expect((await served.value("mail.messages.list")).messages.length).toBeGreaterThan(0);
  });

  test("--root makes the folder", async () => {
    const project = new Project();
    await succeed(project, "init --root new/place");
    await succeed(project, "validate --root new/place");
  });

  test.each(["firedrill.json", WORLD])("never overwrites %s, and then writes nothing", async (path) => {
    await failAndKeep(new Project({ [path]: "mine" }), "init", /already/);
  });

  test("leaves the rest of an existing repository alone", async () => {
    const mine = { "README.md": "mine", "tsconfig.json": "{}", ".gitignore": "dist\n", "package.json": "{}" };
    const project = new Project(mine);
    await succeed(project, "init --template support-desk");
    expect(contents(project.root)).toMatchObject(mine);
  });

  test.each([
    ["--template suport-desk", /support-desk/],
    ["--tool builtin:mial", /mail/],
  ])("%s writes nothing, and suggests the right name", async (flags, message) => {
    await failAndKeep(new Project(), `init ${flags}`, message);
  });
});

describe("tool", () => {
  test("list shows the built-in packs, with or without a project", async () => {
    for (const project of [new Project(), Project.copy()]) {
      const { stdout } = await project.run(["tool", "list"]);
      for (const name of ["mail", "payments", "issues", "chat"]) expect(stdout).toContain(`builtin:${name}`);
    }
  });

  test("add selects a pack once, and makes it usable in a new project", async () => {
    const project = await Project.init();
    await succeed(project, "tool add builtin:mail");
    await project.run(["tool", "add", "builtin:mail"]);
    expect(JSON.parse(project.read("firedrill.json")).toolPackages).toEqual(["builtin:mail"]);
    expect((await (await project.serve()).value("mail.messages.list")).messages.length).toBeGreaterThan(0);
  });

  test.each([
    [
      "a block of grants",
      "actors:\n  - id: a # mine\n    grants:\n      - { packageId: books, operationId: items.list }\n  - id: b\n",
    ],
    [
      "grants on one line",
      "actors:\n  - id: a # mine\n    grants: [{ packageId: books, operationId: items.list }]\n  - id: b\n",
    ],
    [
      "lists that are not indented",
      "actors:\n- id: a # mine\n  grants:\n  - packageId: books\n    operationId: items.list\n- id: b",
    ],
    [
      "CRLF",
      "actors:\r\n  - id: a # mine\r\n    grants:\r\n      - { packageId: books, operationId: items.list }\r\n  - id: b\r\n",
    ],
  ])("add keeps a world with %s, and grants the pack to its first actor alone", async (_, actors) => {
    const project = await Project.init();
    await succeed(project, "tool create books");
    project.write(WORLD, `schemaVersion: 1\nid: mine\n${actors}`);
    await succeed(project, "tool add builtin:mail");
    const [first, second] = parse(project.read(WORLD)).actors;
    expect(first.grants.map(({ operationId }: any) => operationId).sort()).toEqual(["*", "items.list"]);
    expect([second, project.read(WORLD)]).toEqual([{ id: "b" }, expect.stringContaining("# mine")]);
  });

  test("add of a pack that is missing changes nothing", async () => {
    await failAndKeep(Project.copy(), "tool add @acme/missing", /npm install/);
  });

  test("create gives a Tool that works at once, with an alias and a recipe", async () => {
    const project = await Project.init();
    await succeed(project, "tool create to-do");
    await succeed(project, "tool create true --app");
    await succeed(project, "tool validate to-do");
    const served = await project.serve();
    const mcp = await connectMcp(served.env);
    const created = await mcp.callTool({ name: "to-do_create_item", arguments: { title: "Tea" } });
    expect(resultJson(created)).toEqual({ id: 1, title: "Tea", done: false });
    expect(served.recipe("to-do", "http-client")).toEqual({ TO_DO_BASE_URL: served.url, TO_DO_API_KEY: served.token });
    expect(served.binding.apps.map(({ packageId }) => packageId)).toEqual(["true"]);
  });

  test.each([
    ["bank", /already/],
    ["Bad.Name", /lower-case/],
    ["../outside", /lower-case/],
  ])("create %s changes nothing", async (id, message) => {
    await failAndKeep(Project.copy(), `tool create ${id}`, message);
  });

  test("inspect shows the manifest, the assets and the source", async () => {
    const project = Project.copy();
    expect((await succeed(project, "tool inspect notices")).tool).toMatchObject({
      toolId: "notices",
      manifest: { version: "0.2.0", operations: [{ id: "list" }, { id: "time" }] },
      sourceFiles: [
        "firedrill/tools/notices/behavior.mjs",
        "firedrill/tools/notices/notices.tool.json",
        "firedrill/tools/notices/site/home.html",
      ],
      uiSourceFiles: ["firedrill/tools/notices/site/home.html"],
    });
    const { stdout } = await project.run(["tool", "inspect", "bank"]);
    for (const part of [/transfers\.create/, /probes\.ts/, /styles\.css.*[\da-f]{12}|[\da-f]{12}.*styles\.css/])
      expect(stdout).toMatch(part);
    await failAndKeep(project, "tool inspect bnak", /bank/);
  });
});

describe("tool contribute", () => {
  const CONTRIBUTE = "tool contribute bank --accept-apache-2.0 --output";

  test("writes the same bundle every time, with the exact files and no others", async () => {
    const [first, second] = [Project.copy(), Project.copy()];
    const styles = "\xef\xbb\xbfbody {}\r\n";
    for (const project of [first, second]) {
      project.write("firedrill/tools/bank/app/styles.css", Buffer.from(styles, "latin1"));
      project.write("firedrill/tools/bank/private-notes.txt", "Not part of the Tool.");
      await succeed(project, `${CONTRIBUTE} bundle`);
    }
    const bundle = contents(first.path("bundle"));
    expect(contents(second.path("bundle"))).toEqual(bundle);
    expect(Object.values(bundle)).toEqual(expect.arrayContaining([styles, first.read(BANK), first.read(BEHAVIOR)]));
    expect(Object.keys(bundle).join()).not.toMatch(/private-notes|notices/);
  });

  test("needs the licence accepted, and a new folder", async () => {
    const project = Project.copy();
    await failAndKeep(project, "tool contribute bank", /--accept-apache-2\.0/);
    project.write("bundle/mine.txt", "mine");
    expect((await project.run(`${CONTRIBUTE} bundle`.split(" "))).code).toBe(1);
    expect(contents(project.path("bundle"))).toEqual({ "mine.txt": "mine" });
  });

  test.each([
    ["holds a credential", `// -----BEGIN ${"PRIVATE"} KEY-----\n`],
    ["does not load", "null.length;\n"],
  ])("refuses behavior that %s", async (_, line) => {
    const project = Project.copy();
    project.write(BEHAVIOR, line + project.read(BEHAVIOR));
    const { code, stderr } = await project.run(`${CONTRIBUTE} bundle`.split(" "));
    expect([code, stderr, project.exists("bundle")]).toEqual([1, expect.stringContaining("behavior.ts:1"), false]);
  });
});

test("validate writes no build; build writes one that Git ignores", async () => {
  const project = Project.copy();
  const { buildHash } = await succeed(project, "validate");
  expect(project.exists(".firedrill/builds")).toBe(false);
  expect((await succeed(project, "build")).buildHash).toBe(buildHash);
  expect(project.exists(`.firedrill/builds/${buildHash.replace("sha256:", "")}`)).toBe(true);
  expect(project.read(".firedrill/.gitignore")).toMatch(/^\*$/m);
});

describe("editor support", () => {
  test("`schema` accepts real source files, and refuses an unknown field", async () => {
    const project = Project.copy();
    await succeed(project, "schema --output schemas");
    const samples = {
      project: "firedrill.json",
      world: WORLD,
      tool: BANK,
      scenario: "firedrill/scenarios/canned.scenario.yaml",
      target: "firedrill/targets/scripted.target.yaml",
      drill: "firedrill/drills/over-time.drill.yaml",
      suite: "firedrill/suites/smoke.suite.yaml",
    };
    for (const [kind, path] of Object.entries(samples)) {
      const schema = JSON.parse(project.read(`schemas/${kind}.schema.json`));
      expect(JSON.parse((await project.run(["schema", kind])).stdout)).toEqual(schema);
      const validate = new Ajv({ strict: false, validateFormats: false }).compile(schema);
      const sample = parse(project.read(path));
      expect([kind, validate(sample), validate.errors]).toEqual([kind, true, null]);
      expect(validate({ ...sample, unknown: 1 })).toBe(false);
    }
  });

  test("a new project points at schemas that exist, and type-checks with no install", async () => {
    const project = await Project.init();
    await succeed(project, "tool create books --app");
    for (const path of [WORLD, "firedrill/tools/books/books.tool.yaml"]) {
      const [, schema] = /\$schema=(\S+)/.exec(project.read(path))!;
      expect(project.exists(join(path, "..", schema))).toBe(true);
    }
    const typeCheck = () => run(join(REPO, "node_modules/.bin/tsc"), ["--checkJs", "-p", project.path("firedrill")]);
    expect(await typeCheck()).toMatchObject({ code: 0, stdout: "" });
    project.edit("firedrill/tools/books/behavior.ts", "state.put", "state.set");
    project.edit("firedrill/tools/books/app/app.js", ").actorId", ").actor");
    expect((await typeCheck()).stdout).toMatch(/app\.js.*'actor'[\s\S]*behavior\.ts.*'set'/);
  });
});

describe("the command line", () => {
  test("docs/cli.md names every command and flag that --help does", async () => {
    const page = readFileSync(join(REPO, "docs/cli.md"), "utf8");
    const commands: string[][] = [[]];
    for (const command of commands) {
      const { stdout } = await firedrill([...command, "--help"]);
      const below = /^Commands:\n((?: {2}.*\n)+)/m.exec(stdout)?.[1].matchAll(/^ {2}(?!help)(\S+)/gm) ?? [];
      for (const [, name] of below) commands.push([...command, name]);
      expect(page).toContain(`\`${command.join(" ")}`);
      for (const [, flag] of stdout.matchAll(/^ +(?:-\w, )?(--[\w.-]+)/gm))
        expect.soft(page, command.join(" ")).toContain(flag);
    }
    expect(commands.length).toBeGreaterThan(20);
  });

  test.each(["valdate", "validate --jsno", "tool inspect", "schema tol", "serve --seed -1"])(
    "`%s` is a wrong call",
    async (command) => {
      expect(await Project.copy().run(command.split(" "))).toMatchObject({ code: 2, stdout: "" });
    },
  );

  test("in a project, a drill's name or no command at all means `run`", async () => {
    const project = Project.copy();
    expect((await project.json(["refused"])).json).toMatchObject({ command: "run", drills: [{ drillId: "refused" }] });
    expect((await project.json(["--tag", "smoke"])).json.drills).toHaveLength(2);
    expect(await project.run(["refusd"])).toMatchObject({ code: 2, stderr: expect.stringContaining("`refused`") });
    expect(await new Project().run([])).toMatchObject({ code: 2, stderr: expect.stringContaining("Usage") });
  });

  test("a failure with --json is one object on stdout", async () => {
    const { code, json } = await Project.copy().json(["serve", "--no-open", "--scenario", "outrage"]);
    expect([code, json]).toMatchObject([
      2,
      {
        schemaVersion: 1,
        command: "serve",
        status: "failed",
        error: { code: expect.any(String), message: expect.stringContaining("outage") },
      },
    ]);
  });

  test("completions load in bash", async () => {
    const { stdout } = await firedrill(["completions", "bash"]);
    const asking = 'COMP_WORDS=(firedrill tool con); COMP_CWORD=2; _firedrill firedrill con tool; echo "$COMPREPLY"';
    expect((await run("bash", [], { input: `${stdout}\n${asking}` })).stdout).toBe("contribute\n");
  });
});
