import { GitCompare, PanelLeftClose } from "lucide-react";
import { useMemo } from "react";
import { Button } from "../../components/Button";
import type { Branch } from "../../host/api";
import { count } from "../../lib/format";
import { useStore } from "../../lib/store";
import { useWorld } from "../../world/context";
import { BranchTree } from "./BranchTree";
import { differencesOf, originOf } from "./describe";
import { layOut, type TreeRow } from "./tree";

/** With fewer branches, all are in sight. */
const FEWEST_TO_SEARCH = 9;

function matching(branches: Branch[], search: string): TreeRow[] {
  const sought = search.trim().toLowerCase();
  if (sought === "") return layOut(branches);
  const textOf = (branch: Branch) => [branch.id, branch.name, originOf(branch, []), ...differencesOf(branch, branches)];
  return branches
    .filter((branch) => textOf(branch).join(" ").toLowerCase().includes(sought))
    .map((branch) => ({ branch, lane: 0, depth: 0, joins: null, hasChildren: false }));
}

/** The world's branches, beside Activity. */
export function BranchPanel() {
  const world = useWorld();
  const branches = useStore(world.branches);
  const { search } = useStore(world.nav.branches);
  const rows = useMemo(() => matching(branches, search), [branches, search]);
  const setSearch = (text: string) => world.nav.branches.patch({ search: text });
  return (
    <section className="branches" aria-label="Branches">
      <div className="toolbar">
        <h2>Branches</h2>
        <span className="grow total muted">{branches.length > 1 && count(branches.length)}</span>
        <Button
          icon={GitCompare}
          variant="quiet"
          label="Compare two points"
          onClick={() => world.nav.compare(world.pointAt(0), {})}
        />
        <Button
          icon={PanelLeftClose}
          variant="quiet"
          label="Hide the branches"
          onClick={() => world.nav.branches.patch({ shown: false })}
        />
      </div>
      {(branches.length >= FEWEST_TO_SEARCH || search !== "") && (
        <input
          aria-label="Find a branch"
          placeholder="Find a branch"
          spellCheck={false}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => event.key === "Escape" && setSearch("")}
        />
      )}
      {rows.length > 0 && <BranchTree key={search} rows={rows} />}
      {rows.length === 0 && search !== "" && <p className="branches-hint muted">No branch matches.</p>}
      {branches.length === 1 && search === "" && (
        <p className="branches-hint muted">
          Reset, rewind or reload freely. The line that you leave stays here as a branch, and one click brings it back.
        </p>
      )}
    </section>
  );
}
