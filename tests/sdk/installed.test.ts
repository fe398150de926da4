import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { cents, is } from "../drills/support.ts";
import { BIN_DIR, FIREDRILL, Process, REPO, run, scratchDir } from "../support/index.ts";
import { external } from "./support.ts";

/** A project outside the checkout, on a machine with `firedrill` on PATH. */
function consumer() {
  const { project } = external({ assertions: [cents("paid", "bo", is(55))] });
  const env = { PATH: `${BIN_DIR}${delimiter}${process.env.PATH}`, FIREDRILL_BIN: undefined };
  async function must(command: string, ...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await run(command, args, { cwd: project.root, env });
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }
  return { project, must, packages: scratchDir() };
}

const pip = [join(REPO, ".venv/bin/python"), "-m", "pip", "--disable-pip-version-check"] as const;

test("the npm package of the SDK alone installs, type-checks and runs a drill", async () => {
  const { project, must, packages } = consumer();
  await must("npm", "pack", join(REPO, "sdk/typescript"), "--pack-destination", packages);
  project.write("package.json", { type: "module" });
  await must("npm", "install", "--offline", "--no-audit", join(packages, readdirSync(packages)[0]));
  project.write(
    "main.ts",
    `import { createLocalWorld, type RunResult, runDrills } from "firedrill-desktop";

    await using world = await createLocalWorld();
    const transfer = { packageId: "bank", operationId: "transfers.create" };
    const run: RunResult = await runDrills({
      agent: ({ binding }) => binding.world.invoke(transfer, { from: "ada", to: "bo", cents: 5 }, { idempotencyKey: "k" }),
    });
    // @ts-expect-error The types must be real ones.
    run.verdict satisfies number;
    console.log((await world.describe()).worldId, run.verdict);`,
  );
  const compilerOptions = { strict: true, module: "nodenext", target: "es2022", lib: ["esnext", "dom"], types: [] };
  project.write("tsconfig.json", { compilerOptions, files: ["main.ts"] });
  await must(join(REPO, "node_modules/.bin/tsc"));
  expect(await must("node", "main.js")).toBe("small-bank passed\n");
  expect(
    await must("node", "-e", 'import("firedrill-desktop/playwright").then((m) => console.log(m.openApp.name))'),
  ).toBe("openApp\n");
  // Vitest is not installed here.
  expect(
    await must("node", "-e", 'import("firedrill-desktop/vitest").then((m) => console.log(m.toPassDrill.name))'),
  ).toBe("toPassDrill\n");
});

test("the wheel of the SDK alone installs into an empty environment and runs a drill", async () => {
  const { project, must, packages } = consumer();
  await must(...pip, "wheel", "--no-index", "--no-build-isolation", "--wheel-dir", packages, join(REPO, "sdk/python"));
  await must("python3", "-m", "venv", "--without-pip", "env");
  const python = project.path("env/bin/python");
  await must(...pip, "--python", python, "install", "--no-index", join(packages, readdirSync(packages)[0]));
  project.write(
    "main.py",
    `from importlib.metadata import entry_points
from importlib.resources import files
from firedrill_desktop import create_local_world, run_drills

def agent(context):
    context.binding.world.invoke("bank", "transfers.create", {"from": "ada", "to": "bo", "cents": 5}, idempotency_key="k")

with create_local_world() as world:
    print(world.describe()["worldId"], run_drills(agent=agent)["verdict"])
print(files("firedrill_desktop").joinpath("py.typed").is_file(), *entry_points(group="pytest11").names)
`,
  );
  expect(await must(python, "main.py")).toBe("small-bank passed\nTrue firedrill_desktop\n");
});

/** With no PATH, the program can find the executable only in its own package. FIREDRILL_BIN still comes first. */
async function expectOwnExecutable(cwd: string, command: string, ...args: string[]) {
  const own = await run(command, args, { cwd, env: { PATH: "", FIREDRILL_BIN: undefined } });
  expect(own).toMatchObject({ code: 0, stdout: "small-bank\n" });
  const named = await run(command, args, { cwd, env: { PATH: "", FIREDRILL_BIN: "/nowhere/firedrill" } });
  expect(named.stderr).toContain("Could not start /nowhere/firedrill");
}

async function expectCommand(cwd: string, command: string) {
  const env = { PATH: "" };
  expect(await run(command, ["no-such-command"], { cwd, env })).toMatchObject({ code: 2 });

  const control = new Process(command, ["control"], { cwd, env });
  const request = { jsonrpc: "2.0", id: 1, method: "project.validate", params: { root: cwd } };
  control.child.stdin.write(`${JSON.stringify(request)}\n`);
  expect(JSON.parse(await control.line()).result.worldId).toBe("small-bank");
  // No wrapper could pass this signal on: its child would live, and keep the pipes open.
  expect(await control.stop("SIGKILL")).toMatchObject({ signal: "SIGKILL" });
}

// npm is slow to compress a debug build.
test("the npm package with the executable gives the command, and its SDK needs no PATH", {
  timeout: 300_000,
}, async () => {
  const { project, must, packages } = consumer();
  const file = await must("bash", join(REPO, "scripts/packaging/pack-npm.sh"), FIREDRILL, packages);
  project.write("package.json", { type: "module" });
  await must("npm", "install", "--offline", "--no-audit", file.trim());
  const manifest = JSON.parse(project.read("node_modules/firedrill-desktop/package.json"));
  expect(manifest).toMatchObject({ os: [process.platform], cpu: [process.arch] });

  project.write(
    "main.js",
    `import { createLocalWorld } from "firedrill-desktop";
    const world = await createLocalWorld();
    console.log((await world.describe()).worldId);
    await world.close();`,
  );
  await expectOwnExecutable(project.root, process.execPath, "main.js");
  await expectCommand(project.root, project.path("node_modules/.bin/firedrill"));
});

test("the wheel with the executable gives the command, and its SDK needs no PATH", async () => {
  const { project, must, packages } = consumer();
  const build = [...pip, "wheel", "--no-index", "--no-build-isolation", "--wheel-dir", packages, REPO];
  await must("env", `FIREDRILL_BIN_DIR=${BIN_DIR}`, ...build);
  const [wheel] = readdirSync(packages);
  expect(wheel).toMatch(/^firedrill_desktop-[\d.]+-py3-none-(manylinux|musllinux|macosx)_\d+_\d+_\w+\.whl$/);
  await must("python3", "-m", "venv", "--without-pip", "env");
  const python = project.path("env/bin/python");
  await must(...pip, "--python", python, "install", "--no-index", join(packages, wheel));

  project.write(
    "main.py",
    `from firedrill_desktop import create_local_world
with create_local_world() as world:
    print(world.describe()["worldId"])
`,
  );
  await expectOwnExecutable(project.root, python, "main.py");
  await expectCommand(project.root, project.path("env/bin/firedrill"));
});

test("the root, which npm installs from git, stands for the SDK's package", () => {
  const [root, sdk] = [".", "sdk/typescript"].map((folder) =>
    JSON.parse(readFileSync(join(REPO, folder, "package.json"), "utf8")),
  );
  const { name, version, peerDependencies, peerDependenciesMeta } = sdk;
  expect(root).toMatchObject({ name, version, peerDependencies, peerDependenciesMeta });
  expect(root.dependencies).toEqual(sdk.dependencies);
  for (const [entry, files] of Object.entries<any>(sdk.exports)) {
    expect(root.exports[entry]).toBe(files.default.replace("./", "./sdk/typescript/"));
  }
});
