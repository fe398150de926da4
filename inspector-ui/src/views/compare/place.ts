import { Store } from "../../lib/store";

/** Where the user is in two attempts side by side. */
export type SideBySidePlace = {
  tab: "calls" | "rows" | "results";
  /** An index into the steps; null is the first difference. */
  step: number | null;
  onlyDifferences: boolean;
};

export function newSideBySidePlace(): Store<SideBySidePlace> {
  return new Store<SideBySidePlace>({ tab: "calls", step: null, onlyDifferences: false });
}
