import type { Params } from "../../host/control";
import { plural } from "../../lib/format";

/** Something on disk that the user can tick. */
export type Picked =
  { kind: "world" | "report" | "build"; id: string } | { kind: "branch"; id: string; worldInstanceId: string };

export function keyOf(pick: Picked): string {
  return pick.kind === "branch" ? `branch ${pick.worldInstanceId} ${pick.id}` : `${pick.kind} ${pick.id}`;
}

export type Removal = Required<Omit<Params<"storage.remove">, "root">>;

/** The branches of a world that goes whole are not named. */
export function removalOf(picks: Picked[]): Removal {
  const idsOf = (kind: Picked["kind"]) => picks.filter((pick) => pick.kind === kind).map(({ id }) => id);
  const worlds = idsOf("world");
  const branches = picks
    .filter((pick) => pick.kind === "branch")
    .filter(({ worldInstanceId }) => !worlds.includes(worldInstanceId))
    .map(({ worldInstanceId, id }) => ({ worldInstanceId, branchId: id }));
  return { worlds, branches, reports: idsOf("report"), builds: idsOf("build") };
}

/** "2 worlds and 1 report". */
export function describeRemoval({ worlds, branches, reports, builds }: Removal): string {
  const parts = [
    plural(worlds.length, "world"),
    plural(branches.length, "branch", "branches"),
    plural(reports.length, "report"),
    plural(builds.length, "build"),
  ];
  return new Intl.ListFormat("en-GB").format(parts.filter((part) => !part.startsWith("0 ")));
}
