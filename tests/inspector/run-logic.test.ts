// The plain functions behind runs, attempts and their comparison, without a browser.
import { expect, test } from "vitest";
import { describeChance, describeComparison, describeParting } from "../../inspector-ui/src/views/compare/describe.ts";
import { describeUsage, groupTurns } from "../../inspector-ui/src/views/drills/attempts.ts";
import { historyOf, neighbourOf } from "../../inspector-ui/src/views/drills/summaries.ts";

function runOf(startedMs: number, drill: object = {}): any {
  const usual = { drillId: "refund", targetId: "careful", passed: 1, failed: 0, inconclusive: 0 };
  return { runId: `run ${startedMs}`, startedMs, drills: [{ ...usual, ...drill }] };
}

test("a drill's history is oldest first, without other targets' runs and those that finished no trial", () => {
  const runs = [runOf(4), runOf(3, { targetId: "naive" }), runOf(2, { passed: 0 }), runOf(1)];
  expect(historyOf(runs, "refund", "careful").map(({ run }) => run.startedMs)).toEqual([1, 4]);
});

test("a run is first compared with the nearest that shares a drill, an earlier one if there is one", () => {
  const runs = [runOf(5), runOf(4), runOf(3, { drillId: "other" }), runOf(2)];
  expect(runs.map((run) => neighbourOf(runs, run)?.startedMs)).toEqual([4, 2, 5, 4]);
  expect(neighbourOf([runs[0]], runs[0])).toBeUndefined();
});

test("turns are grouped by interaction, also when an id comes again", () => {
  const turns = ["ask 1", "ask 2", "ask 1", "thank 1"].map((text): any => {
    const [interactionId, turn] = text.split(" ");
    return { interactionId, turn: Number(turn) };
  });
  expect(groupTurns(turns).map((group) => group.length)).toEqual([2, 1, 1]);
});

test("usage claims nothing about a model that was not recorded", () => {
  const usage = { calls: 1, modelCalls: 0, inputTokens: 0, outputTokens: 0 };
  expect(describeUsage({ usage: null } as any)).toBeNull();
  expect(describeUsage({ usage } as any)).toBe("1 call");
  expect(describeUsage({ usage: { ...usage, modelCalls: 2 } } as any)).toBe("1 call · 2 model calls");
});

test("a comparison counts only the drills of both runs, and says which were not judged", () => {
  const told = (...changes: string[]) => describeComparison({ drills: changes.map((change) => ({ change })) } as any);
  expect(told("added", "removed")).toBe("These runs share no drill");
  expect(told("regressed", "unchanged", "added")).toBe("1 of 2 drills regressed");
  expect(told("improved", "unknown")).toBe("No drill regressed, 1 improved, 1 not judged");
});

test("a change is called more than chance only when it is significant", () => {
  const told = (change: string, pValue: number, passRate: number) =>
    describeChance({ change, pValue, significant: pValue < 0.05, a: { passRate: 1 }, b: { passRate } } as any);
  expect(told("regressed", 1e-9, 0)).toBe("The change is more than chance (p < 0.001).");
  expect(told("regressed", 1, 0)).toMatch(/cannot rule out chance \(p = 1\)/);
  expect(told("unchanged", 0.4737, 0.8)).toBe("The change could be chance (p = 0.47).");
  expect(told("unchanged", 1, 1)).toBe("The pass rate is the same.");
});

test("a call that one attempt lacks is named by the other's number", () => {
  expect(describeParting({ a: { number: 4 }, b: null } as any)).toBe("They part at call 4, which only A made");
});
