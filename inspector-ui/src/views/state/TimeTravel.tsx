import { ChevronLeft, ChevronRight, Rewind, Save } from "lucide-react";
import { useMemo, useState } from "react";
import { Button, LinkButton } from "../../components/Button";
import { openDialog } from "../../components/dialogState";
import { reportFailure } from "../../components/Toasts";
import { useControl } from "../../host/useControl";
import { serial } from "../../lib/serial";
import { usePart } from "../../lib/store";
import { useJournalVersion, useWorld } from "../../world/context";
import { SaveScenarioDialog } from "../../world/dialogs";
import { rewind } from "../../world/moves";
import type { OpenWorld } from "../../world/OpenWorld";
import { EntryName } from "../activity/labels";

const REST_MS = 200;

/** The slider counts entries, since their numbers have gaps. Position 0 is the baseline, and `last` the present. */
function usePosition(asOf: number | null): { position: number; last: number; moveTo(position: number): void } {
  const world = useWorld();
  const version = useJournalVersion();
  const lastSeq = usePart(world.status, ({ revision }) => revision.lastSeq);
  const all = useControl("activity.list", { ...world.id, limit: 1 }, version, REST_MS).data;
  const total = all?.total ?? 0;
  // The count is read at rest, so without the entries since, one step back from the present would be several.
  const last = all ? total + Math.max(0, lastSeq - all.revision.lastSeq) : 0;
  const earlier = useControl("activity.list", asOf ? { ...world.id, toSeq: asOf, limit: 1 } : null, total);
  /** Where the user put the slider, and whether the view shows that entry yet. */
  const [moved, setMoved] = useState<{ position: number; arrived: boolean }>();
  const show = useMemo(
    () =>
      serial(async (to: { position: number; last: number }) => {
        const seq = await seqAt(world, to.position, to.last).catch((thrown) => {
          reportFailure(thrown);
          return null;
        });
        world.nav.state.patch({ asOf: seq });
        setMoved((now) => (now?.position === to.position ? { ...now, arrived: true } : now));
      }),
    [world],
  );
  function moveTo(position: number) {
    setMoved({ position, arrived: false });
    show({ position, last });
  }
  if (moved && !moved.arrived) return { position: moved.position, last, moveTo };
  if (asOf === null) return { position: last, last, moveTo };
  if (asOf === 0) return { position: 0, last, moveTo };
  const counted = earlier.params?.toSeq === asOf ? earlier.data?.total : undefined;
  return { position: counted ?? moved?.position ?? last, last, moveTo };
}

async function seqAt(world: OpenWorld, position: number, last: number): Promise<number | null> {
  if (position >= last) return null;
  if (position <= 0) return 0;
  const { entries } = await world.request("activity.list", { offset: position - 1, limit: 1, count: false });
  return entries[0]?.seq ?? null;
}

/** A scrubber over the journal. Its right end is the present. */
export function TimeTravel() {
  const world = useWorld();
  const asOf = usePart(world.nav.state, (place) => place.asOf);
  const lastSeq = usePart(world.status, ({ revision }) => revision.lastSeq);
  const { position, last, moveTo } = usePosition(asOf);
  const untouched = last === 0;
  const entry = useControl("activity.get", asOf ? { ...world.id, seq: asOf } : null).data;
  const present = world.recorded ? "The end" : "Now";
  return (
    <section className="time-travel" aria-label="Time travel" data-past={asOf !== null}>
      <Button
        icon={ChevronLeft}
        variant="quiet"
        label="One entry earlier"
        disabled={position === 0}
        onClick={() => moveTo(position - 1)}
      />
      <input
        type="range"
        aria-label="State as of entry"
        aria-valuetext={asOf === null ? present : asOf === 0 ? "The baseline" : `#${asOf}`}
        min={untouched ? -1 : 0}
        max={last}
        value={position}
        disabled={untouched}
        onChange={(event) => moveTo(event.target.valueAsNumber)}
      />
      <Button
        icon={ChevronRight}
        variant="quiet"
        label="One entry later"
        disabled={asOf === null}
        onClick={() => moveTo(position + 1)}
      />
      <span className="moment">
        {asOf === null && (
          <span className="clip muted">{untouched ? present : `${present}. Drag back to see any earlier state.`}</span>
        )}
        {asOf === 0 && "The baseline"}
        {asOf !== null && asOf > 0 && (
          <LinkButton className="row clip" onClick={() => world.nav.showEntry(asOf)}>
            As of #{asOf} {entry?.seq === asOf && <EntryName entry={entry} />}
          </LinkButton>
        )}
      </span>
      {asOf !== null && <Button onClick={() => moveTo(last)}>Back to {present.toLowerCase()}</Button>}
      {asOf !== null && asOf < lastSeq && !world.recorded && (
        <Button icon={Rewind} title="The present line is kept as a branch" onClick={() => rewind(world, asOf)}>
          Rewind
        </Button>
      )}
      <Button
        icon={Save}
        variant="quiet"
        onClick={() => openDialog(<SaveScenarioDialog world={world} asOf={asOf ?? undefined} />)}
      >
        Save as scenario
      </Button>
    </section>
  );
}
