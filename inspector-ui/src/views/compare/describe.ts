import type { Tone } from "../../components/layout";
import type { DrillComparison, RunComparison, Step } from "../../host/api";
import { count, plural } from "../../lib/format";

export const SIDES = ["a", "b"] as const;
export type Side = (typeof SIDES)[number];

export function differs({ a, b, differences }: Step): boolean {
  return a === null || b === null || differences.length > 0;
}

/** Where two attempts part, by the number that the call has among its own attempt's. */
export function describeParting({ a, b }: Step): string {
  if (a && b)
    return a.number === b.number ? `They part at call ${count(a.number)}` : `They part at A's call ${count(a.number)}`;
  return `They part at call ${count((a ?? b)?.number ?? 0)}, which only ${a ? "A" : "B"} made`;
}

export const CHANGES: Record<DrillComparison["change"], { text: string; tone: Tone; rank: number }> = {
  regressed: { text: "regressed", tone: "bad", rank: 0 },
  unknown: { text: "not judged", tone: "warn", rank: 1 },
  improved: { text: "improved", tone: "good", rank: 2 },
  unchanged: { text: "no clear change", tone: "muted", rank: 3 },
  added: { text: "only in B", tone: "muted", rank: 4 },
  removed: { text: "only in A", tone: "muted", rank: 5 },
};

export function describeComparison({ drills }: RunComparison): string {
  const having = (change: DrillComparison["change"]) => drills.filter((drill) => drill.change === change).length;
  const shared = drills.length - having("added") - having("removed");
  if (shared === 0) return "These runs share no drill";
  const parts = [
    having("regressed") > 0
      ? `${count(having("regressed"))} of ${plural(shared, "drill")} regressed`
      : "No drill regressed",
  ];
  if (having("improved") > 0) parts.push(`${count(having("improved"))} improved`);
  if (having("unknown") > 0) parts.push(`${count(having("unknown"))} not judged`);
  return parts.join(", ");
}

/** Whether the change in a drill's pass rate is more than chance. */
export function describeChance({ change, a, b, pValue, significant }: DrillComparison): string | null {
  if (change === "unknown") return "One of the runs has no trial that passed or failed.";
  if (!a || !b || pValue === null) return null;
  const p = pValue < 0.001 ? "p < 0.001" : `p = ${Number(pValue.toPrecision(2))}`;
  if (significant) return `The change is more than chance (${p}).`;
  if (change === "regressed")
    return `Every trial passed, and now none does. So few trials cannot rule out chance (${p}).`;
  return a.passRate === b.passRate ? "The pass rate is the same." : `The change could be chance (${p}).`;
}
