import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Project } from "../../app/session";
import { Button } from "../../components/Button";
import { Failure } from "../../components/Diagnostics";
import { Dialog } from "../../components/Dialog";
import { closeDialog } from "../../components/dialogState";
import { Tabs } from "../../components/inputs";
import { Scroll } from "../../components/layout";
import type { ControlError, StoredItem } from "../../host/api";
import { control, toControlError } from "../../host/control";
import { useControl } from "../../host/useControl";
import { bytes } from "../../lib/format";
import { useReturns } from "../../lib/hooks";
import { useStore } from "../../lib/store";
import { describeRemoval, keyOf, type Picked, removalOf } from "./picks";
import { Builds, type Picking, Reports, Worlds } from "./storedLists";

type Tab = "worlds" | "reports" | "builds";

function tabText(title: string, items: StoredItem[] = []) {
  const size = items.reduce((sum, item) => sum + item.bytes, 0);
  return (
    <>
      {title} {items.length > 0 && <small>{bytes(size)}</small>}
    </>
  );
}

/** What the project's `.firedrill` folder holds. */
export function StorageDialog({ project: { world, drills } }: { project: Project }) {
  const { root } = world;
  const listing = useControl("storage.list", { root }, useStore(world.removals) + useReturns());
  const stored = listing.data;
  const [tab, setTab] = useState<Tab>("worlds");
  const [picks, setPicks] = useState<ReadonlyMap<string, Picked>>(new Map());
  const [step, setStep] = useState<"picking" | "asking" | "removing">("picking");
  const [outcome, setOutcome] = useState<{ freedBytes?: number; error?: ControlError }>({});
  const removal = removalOf([...picks.values()]);
  const error = outcome.error ?? listing.error;

  const picking: Picking = {
    has: (item) => picks.has(keyOf(item)),
    set(items, picked) {
      const next = new Map(picks);
      for (const item of items) {
        if (picked) next.set(keyOf(item), item);
        else next.delete(keyOf(item));
      }
      setPicks(next);
      setOutcome({});
      // The question was about other items.
      if (step === "asking") setStep("picking");
    },
  };

  async function remove() {
    if (step === "removing") return;
    setStep("removing");
    try {
      setOutcome(await control("storage.remove", { root, ...removal }));
      drills.forgetRuns(removal.reports);
    } catch (thrown) {
      setOutcome({ error: toControlError(thrown) });
    }
    // After a refusal too: a picked item may be gone or in use by now, and could then not be unticked.
    setPicks(new Map());
    setStep("picking");
    world.removals.set(world.removals.value + 1);
  }

  const tabs: [Tab, ReactNode][] = [
    ["worlds", tabText("Worlds", stored?.worlds)],
    ["reports", tabText("Reports", stored?.reports)],
    ["builds", tabText("Builds", stored?.builds)],
  ];
  return (
    <Dialog title="Stored worlds, reports and builds" wide>
      <div className="storage">
        <Tabs<Tab> label="What is stored" tabs={tabs} selected={tab} onSelect={setTab}>
          <Scroll key={tab} label={`Stored ${tab}`}>
            {stored && tab === "worlds" && <Worlds world={world} items={stored.worlds} picking={picking} />}
            {stored && tab === "reports" && <Reports root={root} items={stored.reports} picking={picking} />}
            {stored && tab === "builds" && <Builds items={stored.builds} picking={picking} />}
          </Scroll>
        </Tabs>
      </div>
      {error && (
        <Scroll label="What needs attention" className="dialog-notice">
          <Failure error={error} />
        </Scroll>
      )}
      {step === "picking" ? (
        <div className="dialog-actions">
          <span className="grow muted" role="status">
            {picks.size > 0 && `Picked ${describeRemoval(removal)}.`}
            {outcome.freedBytes !== undefined && `Removed. That freed ${bytes(outcome.freedBytes)}.`}
          </span>
          <Button disabled={picks.size === 0} onClick={() => setStep("asking")}>
            Remove…
          </Button>
          <Button autoFocus data-autofocus onClick={closeDialog}>
            Done
          </Button>
        </div>
      ) : (
        <RemovalQuestion
          what={describeRemoval(removal)}
          busy={step === "removing"}
          onKeep={() => setStep("picking")}
          onRemove={remove}
        />
      )}
    </Dialog>
  );
}

type QuestionProps = { what: string; busy: boolean; onKeep(): void; onRemove(): void };

/** The second half of a double click on Remove… must not answer it. */
function RemovalQuestion({ what, busy, onKeep, onRemove }: QuestionProps) {
  const keep = useRef<HTMLButtonElement>(null);
  useEffect(() => keep.current?.focus(), []);
  return (
    <div className="dialog-actions">
      <strong className="grow" role="alert">
        Remove {what}? This cannot be undone.
      </strong>
      <Button ref={keep} disabled={busy} onClick={onKeep}>
        Keep
      </Button>
      <Button variant="danger" aria-busy={busy} onClick={(event) => event.detail <= 1 && onRemove()}>
        Remove
      </Button>
    </div>
  );
}
