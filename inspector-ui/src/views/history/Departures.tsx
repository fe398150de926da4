// Where other branches leave the current line.
import { GitBranch } from "lucide-react";
import { Button } from "../../components/Button";
import { Some } from "../../components/JsonTree";
import { Section } from "../../components/layout";
import type { Branch } from "../../host/api";
import { count } from "../../lib/format";
import { useStore } from "../../lib/store";
import { nameOf } from "../../world/Branches";
import { useWorld } from "../../world/context";
import { switchBranch } from "../../world/moves";
import { changesOf } from "./describe";

function useDepartures(seq: number): Branch[] {
  return useStore(useWorld().branches).filter(({ sharedSeq }) => sharedSeq === seq);
}

/** In an entry's row. */
export function DepartureMark({ seq }: { seq: number }) {
  const [first, ...others] = useDepartures(seq);
  if (!first) return null;
  const text = others.length === 0 ? nameOf(first) : count(others.length + 1);
  const label = others.length === 0 ? `Branch ${text} leaves here` : `${text} branches leave here`;
  return (
    <span className="badge departure" role="img" aria-label={label} title={`${label}. Select the entry to go there.`}>
      <GitBranch size={12} />
      <span className="clip">{text}</span>
    </span>
  );
}

/** In an entry's pane. */
export function Departures({ seq }: { seq: number }) {
  const world = useWorld();
  const branches = useDepartures(seq);
  if (branches.length === 0) return null;
  return (
    <Section title="Branches that leave here">
      <Some items={branches} step={4}>
        {(branch) => (
          <div key={branch.id} className="row">
            <GitBranch size={14} />
            <strong className="clip">{nameOf(branch)}</strong>
            <span className="grow muted nowrap">{changesOf(branch)}</span>
            <Button
              variant="quiet"
              label={`Compare ${nameOf(branch)} with now`}
              onClick={() => world.nav.compare({ branchId: branch.id }, {})}
            >
              Compare
            </Button>
            <Button label={`Switch to ${nameOf(branch)}`} onClick={() => switchBranch(world, branch.id)}>
              Switch
            </Button>
          </div>
        )}
      </Some>
    </Section>
  );
}
