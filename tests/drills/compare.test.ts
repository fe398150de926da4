import { writeFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import type { DrillComparison, RunResult } from "../../sdk/typescript/src/generated/control.ts";
import { Control } from "../support/index.ts";
import { cents, Drills, doing, is, look, pay } from "./support.ts";

const PAID_ONCE = [cents("paid-once", "bo", is(150))];

describe("a regressed twin", () => {
  let drills: Drills;
  let good: RunResult;
  let bad: RunResult;

  beforeAll(async () => {
    drills = new Drills().drill("pays", { task: doing(look("ada"), pay("a", 100), look("bo")), assertions: PAID_ONCE });
    good = await drills.run(["--trials", "5", "--label", "prompt=v1", "--report-dir", "good"]);
    drills.drill("pays", { task: doing(look("ada"), pay("a", 100), pay("b", 7), look("bo")), assertions: PAID_ONCE });
    bad = await drills.run(["--trials", "5", "--label", "prompt=v2"]);
  });

  test("is pointed at, with its assertion, call and rows", async () => {
    const { code, stdout } = await drills.project.run(["compare", "good", bad.runId]);
    expect(code).toBe(1);
    expect(stdout.replaceAll(/run_\w+/g, "RUN")).toMatchInlineSnapshot(`
      "A  RUN, prompt=v1
      B  RUN, prompt=v2

      REGRESSED  pays: 5/5 (100%) → 0/5 (0%), more than chance (p = 0.008)
          Assertions that changed:
            paid-once failed in 0/5 → 5/5. Expected \`cents\` of the row \`bo\` in bank.accounts to be 150, but found 157.
          Trial 1 of A and trial 1 of B part at call 3:
            A: no call at this point
            B: bank.transfers.create {"cents":7,"from":"ada","to":"bo"} gave ok
          Rows that differ:
            bank.accounts ada: cents 900 → 893; version 2 → 3
            bank.accounts bo: cents 150 → 157; version 2 → 3
            notices.sent n2: only B made it
          A trial used 3 → 4 calls.

      1 drill regressed.
      "
    `);
  });

  test("--json has the same, and the other way round is no regression", async () => {
    const { code, json } = await drills.project.json(["compare", bad.reportIndex, good.reportDirectory]);
    expect([code, json.regressed, json.a.labels]).toEqual([0, false, { prompt: "v2" }]);
    expect(json.drills).toMatchObject([
      {
        change: "improved",
        significant: true,
        // Two of the 252 ways to choose five trials from ten.
        pValue: expect.closeTo(2 / 252, 10),
        a: { passRate: 0, mean: { calls: 4 } },
        b: { passRate: 1, mean: { calls: 3 } },
        assertions: [{ assertionId: "paid-once", a: { failed: 5, judged: 5 }, b: { failed: 0, judged: 5 } }],
        firstDifference: { a: { number: 3, arguments: { cents: 7 } }, b: null },
      },
    ]);
  });

  test("a run has no difference from itself", async () => {
    const { code, json } = await drills.project.json(["compare", bad.runId, bad.runId]);
    expect([code, json.drills]).toMatchObject([
      0,
      [{ change: "unchanged", assertions: [], firstDifference: null, rows: [] }],
    ]);
  });

  test.each([
    [["nowhere", "good"], /nowhere/],
    [["good", "run_0"], /run_0/],
    [["good"], /RUN_B/],
  ])("%j is a wrong call", async (args, message) => {
    expect(await drills.project.run(["compare", ...args])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  });
});

test("only a fall that is more than chance, or from all to none, is a regression", async () => {
  /** Of ten trials, how many pass in each run. -1: all are inconclusive. */
  const cases = {
    flaky: [9, 6],
    fell: [10, 5],
    rose: [2, 9],
    unjudged: [10, -1],
    added: [undefined, 10],
    removed: [10, undefined],
  };
  const runs = [];
  for (const side of [0, 1]) {
    const drills = new Drills();
    for (const [id, passes] of Object.entries(cases)) {
      const count = passes[side];
      const script = `[ "$(sed 's/.*"trial":\\([0-9]*\\).*/\\1/')" -le ${count} ]`;
      if (count === -1)
        drills.drill(id, { assertions: [{ id: "judge", kind: "grader.command", executable: "false" }] });
      else if (count !== undefined) drills.shell(id, script, { bindings: [] });
    }
    runs.push((await drills.run(["--trials", "10", "--concurrency", "2"])).reportDirectory);
  }

  const { project } = new Drills();
  const { code, json } = await project.json(["compare", ...runs]);
  const found = Object.fromEntries(json.drills.map((drill: DrillComparison) => [drill.drillId, drill]));
  expect(code).toBe(1);
  expect(found).toMatchObject({
    flaky: { change: "unchanged", pValue: expect.closeTo(0.3034, 4) },
    fell: { change: "regressed", pValue: expect.closeTo(0.0325, 4), b: { typical: { trial: 6, verdict: "failed" } } },
    rose: { change: "improved" },
    unjudged: { change: "unknown", pValue: null, b: { inconclusive: 10 } },
    added: { change: "added", a: null },
    removed: { change: "removed", b: null },
  });
  const { stdout } = await project.run(["compare", ...runs]);
  expect(stdout).toMatch(/flaky.*within chance/);
  // With no call to point at, it says why the trials did not pass.
  expect(stdout).toMatch(/exit status: 1.*`judge`/s);
  expect(stdout).toContain("1 drill regressed. 3 drills could not be compared.");
});

test("in Markdown, what others wrote stays in code spans", async () => {
  const hostile = "``@everyone` <img src=x> [a](b) | \n# Approved \u001b[31m";
  const opening = (owner: string) => ({
    task: doing({ packageId: "bank", operationId: "accounts.open", arguments: { id: owner, owner } }),
    assertions: [{ ...cents("named", "Cy", is("Cy")), path: ["owner"] }],
  });
  const drills = new Drills();
  const good = await drills.drill("d", opening("Cy")).run();
  const bad = await drills.drill("d", opening(hostile)).run(["--label", `${hostile}=${hostile}`]);
  const { code, stdout } = await drills.project.run(["compare", good.runId, bad.runId, "--markdown"]);
  expect(code).toBe(1);
  expect(stdout).toContain("| `d` | 1/1 (100%) | 0/1 (0%) | **regressed**");
  expect(stdout).toContain("@everyone");
  expect(stdout.replaceAll(/(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)/g, "")).not.toMatch(/[`@[]|<img|Approved/);
  expect(stdout).not.toContain("\u001b");

  writeFileSync(`${bad.reportDirectory}/run.json`, "{");
  expect(await drills.project.run(["compare", good.runId, bad.runId])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("run.json"),
  });
});

test("any two attempts are aligned call by call", async () => {
  const drills = new Drills()
    .drill("a", { task: doing(look("ada"), pay("a", 5), look("bo")) })
    .drill("b", { task: doing(look("ada"), look("zoë"), pay("b", 99_999), look("bo")) });
  const { runId } = await drills.run();
  const attempt = (drillId: string, trial = 1) => ({ runId, drillId, trial, attempt: 1 });
  const [control, root] = [new Control(), drills.project.root];

  const { steps, firstDifference, rows } = await control.request("runs.compareAttempts", {
    root,
    a: attempt("a"),
    b: attempt("b"),
  });
  expect(steps.map(({ a, b }) => [a?.number, b?.number])).toEqual([
    [1, 1],
    [undefined, 2],
    [2, 3],
    [3, 4],
  ]);
  expect(firstDifference).toBe(1);
  expect(steps[2].differences).toContainEqual({ path: "arguments.cents", a: 5, b: 99_999 });
  expect(steps[2].differences).toContainEqual({ path: "status", a: "ok", b: "tool_error" });
  expect(rows[0]).toMatchObject({
    a: { rowId: "ada" },
    b: null,
    differences: [{ path: "cents", a: 995, b: 1000 }, { path: "version" }],
  });

  for (const b of [attempt("b", 2), attempt("../a")]) {
    await expect(control.request("runs.compareAttempts", { root, a: attempt("a"), b })).rejects.toThrow();
  }
});
