import type { Branch } from "../../host/api";

/** A branch's place in the drawing of the tree. The lanes to its left belong to its ancestors, and run past it. */
export type TreeRow = {
  branch: Branch;
  lane: number;
  /** How many ancestors it has. */
  depth: number;
  /** Whether its line comes straight down its own lane, turns off the lane to its left, or begins here. */
  joins: "above" | "left" | null;
  hasChildren: boolean;
};

/**
 * Lists each branch after its parent. The child with the most descendants comes last and carries on in its parent's
 * lane, so a chain of any length takes one lane, and n branches never take more than log2(n) + 1.
 */
export function layOut(branches: Branch[]): TreeRow[] {
  const children = new Map<string | null, Branch[]>([[null, []]]);
  for (const { id } of branches) children.set(id, []);
  for (const branch of branches) (children.get(branch.parentId) ?? children.get(null))?.push(branch);
  const childrenOf = (id: string | null) => children.get(id) ?? [];

  // The loops keep their own stacks, since a chain can be deeper than the call stack.
  const parentsFirst = [...childrenOf(null)];
  for (const { id } of parentsFirst) parentsFirst.push(...childrenOf(id));
  const sizes = new Map<string, number>();
  const sizeOf = ({ id }: Branch) => sizes.get(id) ?? 1;
  for (const { id } of parentsFirst.toReversed()) {
    const descendants = childrenOf(id).reduce((sum, child) => sum + sizeOf(child), 0);
    sizes.set(id, descendants + 1);
  }

  const rows: TreeRow[] = [];
  const waiting: Omit<TreeRow, "hasChildren">[] = childrenOf(null)
    .toReversed()
    .map((branch) => ({ branch, lane: 0, depth: 0, joins: null }));
  for (let row = waiting.pop(); row; row = waiting.pop()) {
    const own = childrenOf(row.branch.id);
    const largest = own.toSorted((a, b) => sizeOf(a) - sizeOf(b)).at(-1);
    rows.push({ ...row, hasChildren: own.length > 0 });
    const depth = row.depth + 1;
    if (largest) waiting.push({ branch: largest, lane: row.lane, depth, joins: "above" });
    for (const branch of own.toReversed()) {
      if (branch !== largest) waiting.push({ branch, lane: row.lane + 1, depth, joins: "left" });
    }
  }
  return rows;
}
