import { useCallback, useState } from "react";
import type { WorldId } from "../../host/control";
import { usePart } from "../../lib/store";
import { useWorld } from "../../world/context";

const STEP = 40;

/** The moment that the State view shows. The past changes only when the world moves to another line. */
export function useMoment(): { params: WorldId & { asOf?: number }; version: string } {
  const world = useWorld();
  const asOf = usePart(world.nav.state, (place) => place.asOf ?? undefined);
  const version = usePart(world.status, ({ revision }) => `${revision.generation}.${asOf ?? revision.stateSeq}`);
  return { params: { ...world.id, asOf }, version };
}

/** The stretch of a list to read so that the rows in view, and some on either side, are there. */
export function useStretch(): [{ offset: number; limit: number }, (first: number, last: number) => void] {
  const [offset, setOffset] = useState(0);
  const [limit, setLimit] = useState(4 * STEP);
  const onRange = useCallback((first: number, last: number) => {
    setOffset(Math.max(0, Math.floor(first / STEP) - 1) * STEP);
    setLimit((Math.max(1, Math.ceil((last - first) / STEP)) + 3) * STEP);
  }, []);
  return [{ offset, limit }, onRange];
}

/** An `afterRowId` whose next row is `rowId`, if that exists. Row ids sort by code point. */
export function justBefore(rowId: string): string {
  const points = [...rowId];
  const last = points.pop()?.codePointAt(0) ?? 0;
  const earlier = last === 0xe000 ? 0xd7ff : last - 1;
  return points.join("") + (last === 0 ? "" : String.fromCodePoint(earlier, 0x10ffff));
}
