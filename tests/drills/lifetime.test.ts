import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { Control, startReceiver } from "../support/index.ts";
import { Drills, isListening, isRunning, readJson, targetOf } from "./support.ts";

/** Leaves a grandchild that ignores SIGTERM and holds the pipes open. */
const SPAWN =
  "sh -c 'trap \"\" TERM; echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 300' & until [ -e pid ]; do sleep 0.02; done";

const treeEnds = (drills: Drills) => expect.poll(() => isRunning(drills.project.read("pid"))).toBe(false);

test.each([
  ["completed", "exit 0", 60_000],
  ["failed", "exit 1", 60_000],
  ["timed_out", "wait", 1500],
])("the whole process tree ends with a target that %s", async (status, ending, timeoutMs) => {
  const drills = new Drills().shell("d", `${SPAWN}; ${ending}`, { timeoutMs });
  expect(targetOf(await drills.trial("d")).status).toBe(status);
  await treeEnds(drills);
});

test.each(["SIGINT", "SIGTERM"] as const)("%s cancels the run, ends the tree and keeps a report", async (signal) => {
  const drills = new Drills().drill("a").shell("b", `${SPAWN}; wait`).shell("c", "touch started");
  const running = drills.project.start(["run", "--json"]);
  await expect.poll(() => drills.project.exists("pid")).toBe(true);
  expect(await isRunning(drills.project.read("pid"))).toBe(true);

  const { code, stdout } = await running.stop(signal);
  const run = JSON.parse(stdout);
  expect(code).toBeGreaterThan(0);
  expect(run.status).toBe("cancelled");
  expect(run.verdict).not.toBe("passed");
  expect(run.drills[0]).toMatchObject({ drillId: "a", verdict: "passed" });
  expect(targetOf(run.drills[1].trials[0]).status).toBe("cancelled");
  expect(drills.project.exists("started")).toBe(false);
  await treeEnds(drills);
  expect((await drills.project.run(["report", "verify", run.reportDirectory])).code).toBe(0);
});

test("a daemon ends with its target, even one that has no binding", async () => {
  const drills = new Drills().shell("d", `(setsid ${SPAWN}) > /dev/null 2>&1`, { bindings: [] });
  expect((await drills.trial("d")).verdict).toBe("passed");
  await treeEnds(drills);
});

/** Passes once, and then waits to be stopped. */
const SECOND_TIME = `[ -e once ] || { touch once; exit 0; }; setsid ${SPAWN}; wait`;

test("a cancelled trial is judged by no assertion, and is in no rate", async () => {
  const drills = new Drills().shell("a", SECOND_TIME).drill("b");
  const running = drills.project.start(["run", "--trials", "3"]);
  await expect.poll(() => drills.project.exists("pid")).toBe(true);
  expect((await running.stop()).stdout).not.toMatch(/50%|33%/);

  const [folder] = readdirSync(drills.project.path(".firedrill/reports"));
  const { drills: results, skipped } = readJson(drills.project.path(`.firedrill/reports/${folder}/run.json`));
  expect(results).toMatchObject([
    {
      verdict: "inconclusive",
      passed: 1,
      failed: 0,
      inconclusive: 0,
      unfinished: 2,
      statistics: { passRate: 1 },
      trials: [{ unfinished: false }, { unfinished: true, result: { assertionResults: [] } }],
    },
  ]);
  expect(skipped).toMatchObject([{ drillId: "b" }]);
});

test("a runner that is killed takes its agent along, and leaves a report of what had finished", async () => {
  const drills = new Drills().shell("d", SECOND_TIME);
  const { project } = drills;
  const running = project.start(["run", "--trials", "2"]);
  await expect.poll(() => project.exists("pid")).toBe(true);
  const folder = `.firedrill/reports/${readdirSync(project.path(".firedrill/reports"))[0]}`;
  await expect.poll(() => readJson(project.path(`${folder}/run.json`)).drills).toHaveLength(1);
  const control = new Control();
  const listed = async () => (await control.request("runs.list", { root: project.root })).runs;
  expect(await listed()).toEqual([]);

  await running.stop("SIGKILL");
  await treeEnds(drills);
  expect(await listed()).toMatchObject([{ status: "interrupted", verdict: "inconclusive" }]);
  expect(readJson(project.path(`${folder}/run.json`)).drills).toMatchObject([{ passed: 1, unfinished: 1 }]);
  expect(project.read(`${folder}/junit.xml`)).toMatch(/<error message="The run was cut short/);
  expect(await project.run(["report", "verify", folder])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("cut short"),
  });
});

test("an attempt that cannot be written is inconclusive, and the run goes on", async () => {
  // The first agent puts a file where the second drill's folder belongs.
  const drills = new Drills().shell("a", 'for run in .firedrill/reports/*; do touch "$run/b"; done');
  const run = await drills.drill("b").drill("c").run();
  expect(run.drills.map(({ verdict }) => verdict)).toEqual(["passed", "inconclusive", "passed"]);
  expect(run.drills[1].trials[0].result.error).toContain("io.FAILED");
  expect(drills.project.read(run.junitReport)).toContain('errors="1"');
});

test("a run ends, with its target's tree, when its control client goes away", async () => {
  const drills = new Drills().shell("d", `${SPAWN}; wait`, { timeoutMs: 300_000 });
  const control = new Control();
  control.request("drills.run", { root: drills.project.root }).catch(() => {});
  await expect.poll(() => drills.project.exists("pid")).toBe(true);
  control.process.child.stdin.end();
  expect((await control.process.finished).code).toBe(0);
  await treeEnds(drills);
});

test("each interaction has fresh credentials, and the earlier ones are dead", async () => {
  const seen: Record<string, string>[] = [];
  const earlierAnswers: unknown[] = [];
  const server = await startReceiver(async ({ text }) => {
    const [earlier, now] = [seen.at(-1), JSON.parse(text).bindingEnvironment];
    seen.push(now);
    if (!earlier) return 500;
    const headers = { authorization: `Bearer ${earlier.FIREDRILL_HTTP_TOKEN}` };
    earlierAnswers.push((await fetch(`${now.FIREDRILL_HTTP_URL}/v1/tools`, { headers })).status);
    for (const [before, after] of [0, 1].map((app) =>
      [earlier, now].map((env) => JSON.parse(env.FIREDRILL_TOOL_APPS)[app].url),
    )) {
      earlierAnswers.push(before === after || (await isListening(before)));
    }
    earlierAnswers.push(await isListening(earlier.FIREDRILL_HTTP_URL));
    return 200;
  });
  const workloads = [{ id: "w", actorIds: ["teller"], task: { instruction: "Go." }, everyUs: 1, occurrences: 3 }];
  const timeline = { horizonUs: 2, workloads, stopOnTargetFailure: false };
  await new Drills().agent("d", { kind: "http", method: "POST", url: server.origin }, { timeline }).trial("d");
  expect(earlierAnswers).toEqual([401, false, false, false, 401, false, false, false]);
});

test("--watch runs again after an edit, survives a broken one, and ignores its own reports", async () => {
  const drills = new Drills().agent("d", { kind: "command", executable: "sh", arguments: ["agent.sh"] });
  drills.project.write("agent.sh", "echo 1");
  const watching = drills.project.start(["run", "--watch", "--json"]);
  const next = async () => JSON.parse(await watching.line());
  const nextOutput = async () => targetOf((await next()).drills[0].trials[0]).output;
  expect(await nextOutput()).toBe(1);

  // A run caused by the report just written would come before these, and show the old output.
  await drills.run();
  drills.project.write("agent.sh", "echo 2");
  expect(await nextOutput()).toBe(2);
  drills.project.write("firedrill/broken.drill.yaml", "id: [");
  expect(await next()).toMatchObject({
    status: "failed",
    diagnostics: [{ span: { path: "firedrill/broken.drill.yaml" } }],
  });
  drills.project.write(
    "firedrill/broken.drill.yaml",
    drills.project.read("firedrill/d.drill.json").replace('"d"', '"e"'),
  );
  expect((await next()).drills).toHaveLength(2);
  expect((await watching.stop()).signal).toBeNull();
});

test.each(["prompt.md", "agent.sh"])("--watch runs again for %s, saved during a run", async (file) => {
  const drills = new Drills().agent("d", { kind: "command", executable: "sh", arguments: ["start.sh"] });
  const { project } = drills;
  project.write(file, "1");
  project.write("start.sh", `cat ${file}; touch started.log; until [ -e go.log ]; do sleep 0.02; done`);
  const watching = project.start(["run", "--watch", "--json"]);
  const nextOutput = async () => targetOf(JSON.parse(await watching.line()).drills[0].trials[0]).output;
  await expect.poll(() => project.exists("started.log")).toBe(true);
  project.write(file, "2");
  project.write("go.log", "");
  expect([await nextOutput(), await nextOutput()]).toEqual([1, 2]);
});

test.each([
  ["makes", 1],
  ["rewrites", 3],
])("--watch comes to rest when the agent %s a code file", async (how, mostRuns) => {
  const { project } = new Drills().shell("d", "echo pass >> solution.py; echo >> runs.log");
  if (how === "rewrites") project.write("solution.py", "");
  const watching = project.start(["run", "--watch"]);
  await expect.poll(() => watching.stderr).toContain("Watching for changes");
  expect(project.read("runs.log").length).toBeLessThanOrEqual(mostRuns);
});

test("a long run shows its progress on a stderr that is no terminal, in plain lines", async () => {
  const { project } = new Drills().drill("a").shell("b", "until [ -e go ]; do sleep 0.1; done");
  const running = project.start(["run", "--json"]);
  await expect.poll(() => running.stderr, { timeout: 40_000 }).toMatch(/^\[1\/2\] b, trial 1\n/m);
  project.write("go", "");
  const { stdout, stderr } = await running.finished;
  expect(JSON.parse(stdout).verdict).toBe("passed");
  expect(stderr).not.toContain("\r");
});
