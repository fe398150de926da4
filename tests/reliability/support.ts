import { join } from "node:path";
import { expect } from "vitest";
import type { Entry } from "../../sdk/typescript/src/generated/control.ts";
import { FIXTURES, Project, run, seeded, type World } from "../support/index.ts";

export const TELLER = ["--actor", "teller"];
export const START: Record<string, any> = {
  ada: { cents: 1000, owner: "Ada", version: 1 },
  bo: { cents: 50, owner: "Bo", version: 1 },
  zoë: { cents: 0, owner: "Zoë", version: 1 },
};

/** Each one that succeeds changes two rows, schedules one event and stores one receipt. Some overdraw and roll back. */
export function transfers(seed: number) {
  const { below, pick } = seeded(seed);
  return () => {
    const from = pick(Object.keys(START));
    const to = pick(Object.keys(START).filter((id) => id !== from));
    return { from, to, cents: 1 + below(200), noticeAfterUs: 1_000_000 };
  };
}

/**
 * For a world whose only writes were `transfers`: none is half done, and replaying the journal gives the rows.
 * Returns the journalled transfers that succeeded.
 */
export async function expectConsistent(world: World): Promise<Entry[]> {
  const [entries, rows] = [await world.activity(), await world.rows("bank", "accounts")];
  const replayed = { ...START };
  for (const { seq, detail } of entries) {
    for (const { rowId, before, after } of detail?.changes ?? []) {
      expect(before, `entry ${seq}, row ${rowId}`).toEqual(replayed[rowId]);
      replayed[rowId] = after;
    }
  }
  expect(rows).toEqual(replayed);

  const done = entries.filter(
    ({ operationId, status, detail }) =>
      operationId === "transfers.create" && status === "ok" && detail?.idempotency === "recorded",
  );
  const total = (field: string) => Object.values(rows).reduce((sum, row) => sum + row[field], 0);
  expect({
    cents: total("cents"),
    versions: total("version"),
    events: (await world.request("clock.pending")).totalEvents,
  }).toEqual({ cents: 1050, versions: 3 + 2 * done.length, events: done.length });
  return done;
}

/** Adds `bank.probe {what: name}`. `source` is a function of the context and the input. */
export function addProbe(project: Project, name: string, source: string): void {
  project.edit("firedrill/tools/bank/probes.ts", "  echo:", `  ${JSON.stringify(name)}: ${source},\n  echo:`);
}

/** Each search takes many minutes, and never returns to the interpreter on the way. */
export const SLOW_BUILT_IN = 'for (;;) "a".repeat(40_000_000).indexOf("a".repeat(1_000_000) + "b");';

/** A project as a release left it, from fixtures/released. */
export async function unpackReleased(name: string): Promise<Project> {
  const project = new Project();
  const archive = join(FIXTURES, "released", `${name}.tar.xz`);
  expect((await run("tar", ["-xf", archive, "--strip-components=1", "-C", project.root])).code).toBe(0);
  return project;
}
