import type { Branch, Point } from "../../host/api";
import { plural } from "../../lib/format";
import { nameOf } from "../../world/Branches";

const REASONS: Record<Branch["reason"], string> = {
  start: "Start",
  fork: "Fork",
  reset: "Reset",
  toolReset: "Tool reset",
  rewind: "Rewind",
  undo: "Undo",
  scenario: "Scenario",
  reload: "Reload",
};

/** How a branch began, and where: "Rewind at #4, from b1". */
export function originOf(branch: Branch, all: Branch[]): string {
  const parent = all.find(({ id }) => id === branch.parentId);
  const reason = REASONS[branch.reason];
  return parent ? `${reason} at #${branch.startSeq}, from ${nameOf(parent)}` : reason;
}

export function changesOf({ changes }: Branch): string {
  return changes === 0 ? "no changes" : plural(changes, "change");
}

/** What a switch to the branch would bring besides other rows. A build's age is that of its first branch. */
export function differencesOf(branch: Branch, all: Branch[]): string[] {
  const current = all.find((other) => other.current) ?? branch;
  const firstUse = ({ buildHash }: Branch) => all.findIndex((other) => other.buildHash === buildHash);
  const differences: string[] = [];
  if (branch.scenario !== current.scenario) differences.push(branch.scenario ?? "no scenario");
  if (branch.buildHash !== current.buildHash) {
    differences.push(firstUse(branch) < firstUse(current) ? "older build" : "newer build");
  }
  return differences;
}

/** "Now", "Tip of b1", "#4 of b2". With a single branch, its name is left out. */
export function pointName({ branchId, seq }: Point, all: Branch[], recorded: boolean): string {
  const branch = all.find(({ id, current }) => (branchId === undefined ? current : id === branchId));
  if (seq === undefined && (branchId === undefined || branch?.current)) return recorded ? "The end" : "Now";
  const place = seq === undefined ? "Tip" : seq === 0 ? "Start" : `#${seq}`;
  return branch && all.length > 1 ? `${place} of ${nameOf(branch)}` : place;
}
