import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { BIN_DIR, Control, Project, run, scratchDir, startReceiver, World } from "../support/index.ts";
import { cents, Drills, doing, is, pay, readJson, verdicts } from "./support.ts";

const overpays = () =>
  new Drills()
    .drill("fine")
    .drill("overpays", { task: doing(pay("a", 200)), assertions: [cents("paid-once", "bo", is(150))] });

/** A JUnit file as a strict XML parser reads it: each case's name, and the text of its failure. */
async function junitCases(path: string): Promise<[string, string | null][]> {
  const source = `import json, sys, xml.etree.ElementTree as xml
def problem(case):
    found = [*case.iter("failure"), *case.iter("error")]
    return f"{found[0].get('message')} {found[0].text}" if found else None
print(json.dumps([[f"{c.get('classname')} {c.get('name')}", problem(c)] for c in xml.parse(sys.argv[1]).iter("testcase")]))`;
  const { stdout, stderr } = await run("python3", ["-c", source, path]);
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

test("the terminal says what was expected, what happened and how to reproduce it", async () => {
  const { code, stdout } = await overpays().project.run(["run", "--trials", "2"]);
  expect(code).toBe(1);
  for (const part of [/paid-once/, /expected.*150/i, /actual.*250/i, /firedrill run overpays/, /pass\^/, /\.html/]) {
    expect(stdout).toMatch(part);
  }
  expect(stdout).not.toContain("\u001b");
});

test("the reproducing command runs the same build and seed after the source has changed", async () => {
  const drills = overpays();
  const original = (await drills.run(["overpays", "--trials", "2"])).drills[0].trials[1];
  drills.project.edit("firedrill/world.yaml", "cents: 50", "cents: 51");
  const env = { PATH: `${BIN_DIR}${delimiter}${process.env.PATH}` };
  const { stdout } = await run("sh", ["-c", `${original.reproduce} --json`], { cwd: drills.project.root, env });
  expect(JSON.parse(stdout).drills[0].trials).toMatchObject([
    { seed: "43", result: { stateHash: original.result.stateHash } },
  ]);
});

test("the reproducing command has the run's setup, receiver and secret, in a folder with a space", async () => {
  const receiver = await startReceiver();
  const drills = overpays().withCallback();
  const value = { owner: "Bo", cents: 7, version: 1 };
  const state = [{ action: "upsert", packageId: "bank", namespace: "accounts", rowId: "bo", value }];
  drills.project.write("setup.json", { scenario: { state } });
  const env = { PATH: `${BIN_DIR}${delimiter}${process.env.PATH}`, HOOK: "made-up" };
  const callbacks = ["--callback-receiver", `app=${receiver.origin}/in?a=1&b=2`, "--callback-secret-env", "app=HOOK"];
  const flags = ["overpays", "--setup", "setup.json", "--report-dir", "my reports", ...callbacks];
  const [original] = (await drills.run(flags, { env })).drills[0].trials;
  expect(original.result.assertionResults[0].actual).toBe(207);

  rmSync(drills.project.path("setup.json"));
  const { stdout } = await run("sh", ["-c", `${original.reproduce} --json`], { cwd: drills.project.root, env });
  expect(JSON.parse(stdout).drills[0].trials[0].result.stateHash).toBe(original.result.stateHash);
  expect(receiver.deliveries.map(({ path }) => path)).toEqual(["/in?a=1&b=2", "/in?a=1&b=2"]);
});

test("an attempt's JSON holds its calls and changes, and no path of this machine", async () => {
  const drills = overpays();
  const trial = await drills.trial("overpays");
  const report = readJson(trial.jsonReport);
  expect(report).toMatchObject({ kind: "attempt", schemaVersion: 2, drillId: "overpays", trial: 1, seed: "42" });
  expect(report.entries).toMatchObject([
    { via: "script", detail: { arguments: { cents: 200 }, outcome: { status: "ok" } } },
  ]);
  expect(report.changes.map(({ rowId }: any) => rowId)).toEqual(["ada", "bo", "n1"]);
  expect(JSON.stringify(report.attempt)).not.toContain(drills.project.root);
});

test("JUnit stays well-formed whatever the agent prints", async () => {
  const drills = overpays().shell("noisy", "printf 'Error: <a> & ]]> \\033[31m \\000 \\377' >&2; exit 1");
  const result = await drills.run();
  expect(await junitCases(result.junitReport)).toEqual([
    [expect.stringContaining("fine"), null],
    [expect.stringContaining("noisy"), expect.stringContaining("<a> & ]]>")],
    [expect.stringContaining("overpays"), expect.stringContaining("250")],
  ]);
  expect(await junitCases(result.drills[2].trials[0].junitReport)).toHaveLength(1);
  const suites = readFileSync(result.junitReport, "utf8").match(/<testsuites? .*/g);
  expect(suites).toEqual(Array(4).fill(expect.stringMatching(/ time="\d+\.\d{3}"/)));
});

test("a saved attempt opens as a world, and opening it changes nothing", async () => {
  const drills = overpays();
  const { reportDirectory } = await drills.trial("overpays");
  const control = new Control();
  const world = new World(
    control,
    await control.request("runs.openAttempt", { root: drills.project.root, reportDirectory }),
  );
  expect((await world.rows("bank", "accounts")).bo.cents).toBe(250);
  await world.request("world.reset");
  expect((await drills.project.run(["report", "verify", reportDirectory])).code).toBe(0);
});

test("attempts share the starting rows, and one opens from a copy of the run in another project", async () => {
  const value = { owner: "x".repeat(500), cents: 0, version: 1 };
  const row = (n: number) => ({ action: "upsert", packageId: "bank", namespace: "accounts", rowId: `r${n}`, value });
  const state = Array.from({ length: 2_000 }, (_, n) => row(n));
  const drills = new Drills().drill("pays", { scenarioId: "large", task: doing(pay("a", 200)) });
  drills.project.write("firedrill/large.scenario.json", { schemaVersion: 1, id: "large", state });
  drills.project.write("setup.json", { scenario: { state: [row(-1)] } });
  const { reportDirectory } = await drills.run(["--trials", "10", "--setup", "setup.json"]);
  const files = readdirSync(reportDirectory, { recursive: true, encoding: "utf8" });
  const bytes = files.reduce((sum, file) => sum + statSync(join(reportDirectory, file)).size, 0);
  expect(bytes).toBeLessThan(2 * JSON.stringify(state).length);

  const other = Project.copy("shop");
  const copy = other.path("from a colleague");
  cpSync(reportDirectory, copy, { recursive: true });
  rmSync(drills.project.root, { recursive: true });
  const control = new Control();
  const attempt = { root: other.root, reportDirectory: join(copy, "pays/trial-10-attempt-1") };
  const rows = await new World(control, await control.request("runs.openAttempt", attempt)).rows("bank", "accounts");
  expect([Object.keys(rows).length, rows.bo.cents, rows["r-1"]]).toEqual([2_004, 250, value]);
  expect((await other.run(["report", "verify", copy])).code).toBe(0);

  cpSync(attempt.reportDirectory, other.path("alone"), { recursive: true });
  const alone = control.request("runs.openAttempt", { root: other.root, reportDirectory: other.path("alone") });
  await expect(alone).rejects.toThrow("Copy the run's folder whole");
});

describe("report verify", () => {
  const ATTEMPT = "overpays/trial-1-attempt-1";
  const change = (path: string) => appendFileSync(path, " ");

  test.each([
    ["run.json", change],
    [`${ATTEMPT}/report.html`, change],
    [`${ATTEMPT}/world.sqlite`, change],
    [`${ATTEMPT}/junit.xml`, rmSync],
    [`${ATTEMPT}/extra.txt`, (path: string) => writeFileSync(path, "")],
  ])("passes on a moved report, then names %s", async (file, damage) => {
    const drills = overpays();
    const moved = scratchDir();
    cpSync((await drills.run()).reportDirectory, moved, { recursive: true });
    expect((await drills.project.run(["report", "verify", moved])).code).toBe(0);
    damage(join(moved, file));
    const { code, stdout, stderr } = await drills.project.run(["report", "verify", moved]);
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(file)]);
  });

  test("refuses a folder that is no report", async () => {
    expect((await new Drills().project.run(["report", "verify", "firedrill"])).code).toBe(1);
  });
});

describe("shards", () => {
  async function shards(drills: Drills, total: number, ...args: string[]): Promise<string[]> {
    const folders = [];
    for (let shard = 1; shard <= total; shard++) {
      const result = await drills.run(["--shard", `${shard}/${total}`, "--report-dir", `out/${shard}`, ...args]);
      expect(dirname(result.reportDirectory)).toBe(drills.project.path(`out/${shard}`));
      folders.push(`out/${shard}`);
    }
    return folders;
  }
  const summary = (result: any) =>
    result.drills.map(({ drillId, verdict, statistics, trials }: any) => [
      drillId,
      verdict,
      statistics,
      trials.map(({ trial, seed, result }: any) => [trial, seed, result.stateHash]),
    ]);

  test("merged, they equal one whole run, and stand alone", async () => {
    const drills = overpays().drill("third");
    const folders = await shards(drills, 2, "--trials", "3");
    const { code, json } = await drills.project.json(["report", "merge", ...folders, "--report-dir", "merged"]);
    expect([code, json.verdict, json.shard]).toEqual([1, "failed", null]);
    expect(summary(json)).toEqual(summary(await drills.run(["--trials", "3"])));

    rmSync(drills.project.path("out"), { recursive: true });
    expect((await drills.project.run(["report", "verify", json.reportDirectory])).code).toBe(0);
    expect(readFileSync(json.drills[1].trials[2].htmlReport, "utf8")).toContain("paid-once");
    expect(await junitCases(json.junitReport)).toHaveLength(9);
  });

  test("a shard with nothing to do still passes and merges", async () => {
    const drills = new Drills().drill("only");
    const { code, json } = await drills.project.json(["report", "merge", ...(await shards(drills, 3))]);
    expect([code, verdicts(json)]).toEqual([0, { only: "passed" }]);
  });

  test("a missing, repeated, foreign or altered shard is refused", async () => {
    const drills = new Drills().drill("a").drill("b");
    const [first, second] = await shards(drills, 2);
    const refusal = async (...folders: string[]) => {
      const { code, json } = await drills.project.json(["report", "merge", ...folders]);
      expect([code, json.status]).toEqual([1, "failed"]);
      return json.error.message;
    };
    expect(await refusal(first)).toContain("2/2");
    expect(await refusal(first, first, second)).toContain("1/2");

    const altered = await drills.run(["--shard", "2/2"]);
    appendFileSync(altered.reportIndex, " ");
    expect(await refusal(first, altered.reportDirectory)).toContain("index.html");

    drills.project.edit("firedrill/world.yaml", "cents: 50", "cents: 51");
    expect(await refusal(first, (await drills.run(["--shard", "2/2"])).reportDirectory)).toContain("build");
  });
});
