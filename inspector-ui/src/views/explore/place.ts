import { Store } from "../../lib/store";
import { newSideBySidePlace, type SideBySidePlace } from "../compare/place";

/** Where the user is in one exploration. */
export class ExplorationPlace extends Store<{
  cellId: string | null;
  /** By finding, where the user has chosen. */
  unfolded: Record<string, boolean>;
  /** By finding, the file that it was added as. */
  added: Record<string, string>;
}> {
  private readonly comparisons = new Map<string, Store<SideBySidePlace>>();

  constructor() {
    super({ cellId: null, unfolded: {}, added: {} });
  }

  comparisonOf(cellId: string): Store<SideBySidePlace> {
    const place = this.comparisons.get(cellId) ?? newSideBySidePlace();
    this.comparisons.set(cellId, place);
    return place;
  }
}
