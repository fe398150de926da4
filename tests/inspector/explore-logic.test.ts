// The plain functions behind explorations and rules, without a browser.
import { expect, test } from "vitest";
import { historyOf, lastResult, neighbourOf } from "../../inspector-ui/src/views/drills/summaries.ts";
import { matrixOf, moveBy } from "../../inspector-ui/src/views/explore/matrix.ts";
import { noteOf } from "../../inspector-ui/src/views/explore/outcomes.ts";
import { justBegun, withProgress } from "../../inspector-ui/src/views/explore/progress.ts";
import { describeTiming, kindsThatSuit } from "../../inspector-ui/src/views/rules/describe.ts";
import { readForm } from "../../inspector-ui/src/views/rules/form.ts";

function cellOf(call: number | null, row: string, column: string, search = "faults"): any {
  return { id: `${column}-${call}`, search, call, row, column, outcome: "untried" };
}

test("cells come likeliest first, and are laid out by call and by kind, with blanks", () => {
  const cells = [cellOf(10, "10 pay", "lost-reply"), cellOf(2, "2 read", "drop"), cellOf(10, "10 pay", "fail")];
  const { columns, rows } = matrixOf("faults", [...cells, cellOf(null, "Every call", "idle", "assertions")], []);
  expect(columns).toEqual(["fail", "drop", "lost-reply"]);
  expect(rows.map((row) => row.cells.map((cell) => cell?.id))).toEqual([
    [undefined, "drop-2", undefined],
    ["fail-10", undefined, "lost-reply-10"],
  ]);
});

test("a further row of a call is named by what it adds", () => {
  const cells = ["4 pay", "4 pay, 3 times in a row", "fail-4, then 5 pay"].map((row) => cellOf(4, row, "fail"));
  const { rows } = matrixOf("faults", cells, [{ number: 4, operation: "pay" } as any]);
  expect(rows.map(({ label }) => label)).toEqual(["pay", "3 times in a row", "fail-4, then 5 pay"]);
});

test("the wordings of one goal stay together, in order", () => {
  const cells = ["write 1", "mail 10", "mail 2"].map((column) => cellOf(1, "body", column, "injections"));
  expect(matrixOf("injections", cells, []).columns).toEqual(["mail 2", "mail 10", "write 1"]);
});

test("keys move within the grid, and stop at its edges", () => {
  const matrix: any = { rows: Array(15), columns: Array(2) };
  const from = { row: 7, column: 1 };
  const moves = ["ArrowRight", "ArrowLeft", "ArrowUp", "PageDown", "Home", "a"].map((key) => moveBy(key, from, matrix));
  expect(moves.map((to) => to && `${to.row},${to.column}`)).toEqual(["7,1", "7,0", "6,1", "14,1", "0,1", null]);
});

test("a cell's note does not repeat its title", () => {
  const told = (note: string | null) => noteOf({ title: "The reply is lost", note, outcome: "harmless" } as any);
  expect(told("When the reply is lost, the agent pays twice.")).toBe("The agent pays twice.");
  expect(told("When it ended, nothing differed.")).toBe("When it ended, nothing differed.");
  expect(told(null)).toBe("It changes nothing.");
});

test("later progress changes and adds cells, and keeps the calls and the plan", () => {
  const [fail, drop] = [cellOf(1, "1 pay", "fail"), cellOf(1, "1 pay", "drop")];
  const first: any = { calls: [{ number: 1 }], plan: "2 attempts.", cells: [fail, drop], findings: [] };
  const changed = [cellOf(2, "pair", "fail"), { ...fail, outcome: "harm" }];
  const now = withProgress(withProgress(justBegun("d", "t"), first), {
    ...first,
    calls: null,
    plan: null,
    cells: changed,
  });
  expect(now).toMatchObject({ calls: first.calls, plan: "2 attempts." });
  expect(now.cells.map(({ id, outcome }) => `${id} ${outcome}`)).toEqual([
    "fail-1 harm",
    "drop-1 untried",
    "fail-2 untried",
  ]);
});

test("an exploration is in no drill's mark, history or comparison", () => {
  const drills = [{ drillId: "refund", targetId: "naive", passed: 1, failed: 0, inconclusive: 0 }];
  const runs: any[] = [3, 2, 1].map((startedMs) => ({ runId: `run ${startedMs}`, startedMs, drills }));
  for (const run of runs.slice(0, 2)) run.explored = { drillId: "refund", findings: 1 };
  expect(lastResult(runs, "refund", "naive")?.run.runId).toBe("run 1");
  expect(historyOf(runs, "refund", "naive")).toHaveLength(1);
  expect(neighbourOf(runs, runs[2])).toBeUndefined();
});

test("a rule's timing is told as the core reads it", () => {
  expect(describeTiming({})).toBe("Every time");
  expect(describeTiming({ nth: 3 })).toBe("Once, starting at call 3");
  expect(describeTiming({ chance: 0.07 })).toBe("7% of calls");
  expect(describeTiming({ chance: 0.5, times: 2, when: { actorId: "bo" } })).toBe(
    "50% of calls, at most 2 times, for bo",
  );
});

test("a read is not offered what only a write can suffer", () => {
  expect(kindsThatSuit({ isWrite: false, hasCallbacks: false })).toEqual(["fail", "rate-limit", "drop", "delay"]);
  expect(kindsThatSuit({ isWrite: true, hasCallbacks: false })).not.toContain("webhook-twice");
});

test("the form leaves out what is empty, and names the field that is wrong", () => {
  const form = { kind: "delay", nth: "", times: " 2 ", percent: "25%", ms: "300", seconds: "unused" } as const;
  expect(readForm(form)).toEqual({ rule: { times: 2, chance: 0.25, outcome: { kind: "delay", ms: 300 } } });
  const problem = (change: object) => (readForm({ ...form, ...change }) as any).problem;
  expect(problem({ nth: "0" })).toMatch(/call to start at/);
  expect(problem({ times: "1.5" })).toMatch(/number of times/);
  expect(problem({ percent: "101" })).toMatch(/chance/);
  expect(problem({ ms: "" })).toMatch(/delay/);
  expect(problem({ kind: "rate-limit" })).toMatch(/Retry-After/);
});
