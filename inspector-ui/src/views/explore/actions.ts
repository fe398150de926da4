import { action, notify } from "../../components/Toasts";
import { control } from "../../host/control";
import type { AttemptRef } from "../drills/attempts";
import type { DrillSession } from "../drills/DrillSession";
import type { ExplorationPlace } from "./place";

/** A cell's first attempt. With the id of the drill that is explored, the clean run. */
export function attemptOfCell(runId: string, cellId: string): AttemptRef {
  return { runId, drillId: cellId, trial: 1, attempt: 1 };
}

export const addFinding = action(async (root: string, place: ExplorationPlace, runId: string, findingId: string) => {
  const { path } = await control("findings.add", { root, runId, findingId });
  place.patch({ added: { ...place.value.added, [findingId]: path } });
  notify({ text: `Added \`${path}\`. It is now one of the project's drills.`, topic: "finding" });
});

export const showCall = action(async (drills: DrillSession, attempt: AttemptRef, seq: number) => {
  // While an exploration goes on, only a comparison gives an attempt's result.
  const { b } = await control("runs.compareAttempts", { root: drills.root, a: attempt, b: attempt });
  await drills.openCompared(b, ({ nav }) => nav.showEntry(seq));
});
