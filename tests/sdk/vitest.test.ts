// The matcher, in real Vitest runs of a project that has the package installed.

import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { cents, Drills, doing, is, isRunning, pay, readJson } from "../drills/support.ts";
import { FIREDRILL, Process, type Project, REPO, run, scratchDir } from "../support/index.ts";

const bin = (name: string) => join(REPO, "node_modules/.bin", name);
const PAID = [cents("paid-once", "bo", is(150))];
const STUCK = "echo $$ > pid; exec sleep 300";

let sdk: string;
beforeAll(async () => {
  sdk = scratchDir();
  symlinkSync(join(REPO, "sdk/typescript/package.json"), join(sdk, "package.json"));
  symlinkSync(join(REPO, "node_modules"), join(sdk, "node_modules"));
  const built = await run(bin("tsc"), ["--project", join(REPO, "sdk/typescript"), "--outDir", join(sdk, "dist")]);
  expect(built.code, built.stdout).toBe(0);
});

function suite(tests: string, drills = new Drills()): Project {
  const { project } = drills
    .drill("pays", { task: doing(pay("a", 100)), assertions: PAID })
    .drill("pays-twice", { task: doing(pay("a", 100), pay("b", 100)), assertions: PAID });
  mkdirSync(project.path("node_modules"));
  symlinkSync(sdk, project.path("node_modules/firedrill-desktop"));
  for (const name of ["vitest", "@types"]) {
    symlinkSync(join(REPO, "node_modules", name), project.path(`node_modules/${name}`));
  }
  project.write("package.json", { type: "module" });
  project.write(
    "drills.test.ts",
    `import { existsSync } from "node:fs";
    import { runDrills } from "firedrill-desktop";
    import { toPassDrill } from "firedrill-desktop/vitest";
    import { expect, test, vi } from "vitest";
    expect.extend({ toPassDrill });
    ${tests}`,
  );
  return project;
}

function start({ root }: Project): Process {
  const args = ["run", "--testTimeout=80000", "--reporter=default", "--reporter=json", "--outputFile=results.json"];
  return new Process(bin("vitest"), args, { cwd: root, env: { FIREDRILL_BIN: FIREDRILL } });
}

/** By each test's name, its failure, or "passed". */
async function outcomes(project: Project, running = start(project)): Promise<Record<string, string>> {
  const { stdout, stderr } = await running.finished;
  expect(stdout + stderr).not.toContain("Unhandled");
  const tests = readJson(project.path("results.json")).testResults[0].assertionResults;
  expect(tests, stderr).not.toEqual([]);
  return Object.fromEntries(tests.map((one: any) => [one.title, one.failureMessages.join("\n") || one.status]));
}

test("it runs a drill or judges a run, and a failure gives the assertion, its calls and the report", async () => {
  const project = suite(`
    test("id", () => expect("pays").toPassDrill({ trials: 2 }));
    test("options", () => expect({ filter: "twice" }).not.toPassDrill());
    test("result", async () => { expect(await runDrills({ drill: "pays" })).toPassDrill(); });
    test("promise", () => expect(runDrills({ drill: "pays-twice" })).toPassDrill());
    test("resolves", () => expect(runDrills({ drill: "pays" })).resolves.toPassDrill());
    test("fails", async () => { await expect("pays-twice").toPassDrill({ trials: 3 }); });
    test("result fails", async () => { expect(await runDrills()).toPassDrill(); });
    test("should fail", () => expect("pays").not.toPassDrill());
    test("misspelt", () => expect("pasy").not.toPassDrill());
    test("nothing", () => expect(undefined).toPassDrill());
    function types() {
      // @ts-expect-error The options are typed.
      expect("pays").toPassDrill({ trials: "2" }) satisfies Promise<void>;
    }`);
  const found = await outcomes(project);
  expect(found).toMatchObject({ id: "passed", options: "passed", result: "passed", resolves: "passed" });
  expect(found.fails).toMatch(/Drill pays-twice failed: steps passed 0 of 3 trials.*paid-once: Expected .*150.*250/s);
  expect(found.fails.match(/#\d bank\.transfers\.create \{.*"cents": ?100.*: ok$/gm)).toHaveLength(2);
  expect(found.fails).toMatch(/2 more did not pass.*drills\.test\.ts:\d+/s);
  expect(existsSync(found.fails.match(/Report: (.+)/)![1])).toBe(true);
  for (const name of ["promise", "result fails"]) expect(found[name]).toContain("Drill pays-twice failed");
  expect(found["should fail"]).toContain("Expected a failure, but pays passed");
  expect(found.misspelt).toContain("`pasy`");
  expect(found.nothing).toContain("needs a drill's id");

  const compilerOptions = { strict: true, module: "nodenext", types: ["node"], skipLibCheck: true, noEmit: true };
  project.write("tsconfig.json", { compilerOptions, files: ["drills.test.ts"] });
  expect(await run(bin("tsc"), [], { cwd: project.root })).toMatchObject({ code: 0, stdout: "" });
});

test("what was not judged satisfies neither the matcher nor its opposite", async () => {
  const drills = new Drills().sending("unmodelled", ["POST /api/payouts"]).agent("outside", { kind: "external" });
  const found = await outcomes(
    suite(
      `for (const filter of ["unmodelled", "outside"]) {
        test(filter, () => expect({ filter }).toPassDrill());
        test("not " + filter, () => expect({ filter }).not.toPassDrill());
      }`,
      drills,
    ),
  );
  for (const not of ["", "not "]) {
    expect(found[`${not}unmodelled`]).toMatch(/is inconclusive.*api\/payouts/s);
    expect(found[`${not}outside`]).toMatch(/No drill ran.*outside was skipped/s);
  }
});

test.each(["test", "test.concurrent"])("a timeout of a %s cancels its run", async (kind) => {
  const project = suite(
    `${kind}("stuck", { timeout: 5000 }, ({ expect }) => expect("stuck").toPassDrill());`,
    new Drills().shell("stuck", STUCK),
  );
  expect((await outcomes(project)).stuck).not.toBe("passed");
  const [runId] = readdirSync(project.path(".firedrill/reports"));
  expect(readJson(project.path(`.firedrill/reports/${runId}/run.json`)).status).toBe("cancelled");
});

test("a test that forgets to wait fails, and leaves no agent", async () => {
  const project = suite(
    `test("forgets", async () => {
      expect("stuck").toPassDrill();
      await vi.waitUntil(() => existsSync("pid"), { timeout: 60_000 });
    });`,
    new Drills().shell("stuck", STUCK),
  );
  expect((await start(project).finished).stderr).toMatch(/FAIL.*forgets\n.*Await toPassDrill\(\)/);
  expect(await isRunning(project.read("pid"))).toBe(false);
});

test("a long run shows its progress while it goes on", async () => {
  const script = "[ -e once ] || { touch once; exit; }; until [ -e go ]; do sleep 0.1; done";
  const tests = `test("slow", () => expect("slow").toPassDrill({ trials: 2 }));`;
  const project = suite(tests, new Drills().shell("slow", script));
  const running = start(project);
  await expect.poll(() => running.stdout, { timeout: 60_000 }).toContain("firedrill: slow, 1 of 2 trials done");
  project.write("go", "");
  expect(await outcomes(project, running)).toEqual({ slow: "passed" });
});

test("the manual's example passes", async () => {
  const project = suite("", new Drills().drill("refund"));
  project.write("drills.test.ts", readFileSync(join(REPO, "docs/sdks.md"), "utf8").match(/^```ts\n(.*?)^```/ms)![1]);
  expect(await outcomes(project)).toEqual({ "refunds once": "passed" });
});
