import { ArrowLeft, ArrowLeftRight } from "lucide-react";
import { Button, LinkButton } from "../../components/Button";
import { openDialog } from "../../components/dialogState";
import type { RunSummary } from "../../host/api";
import { wallDate } from "../../lib/format";
import { usePart } from "../../lib/store";
import type { AttemptRef } from "../drills/attempts";
import type { AttemptPair, DrillSession } from "../drills/DrillSession";
import { runMarks } from "../drills/summaries";
import { AttemptDialog } from "./AttemptDialog";
import type { Side } from "./describe";
import { SideBySide } from "./SideBySide";

/** Two attempts in the Drills view, where either can be exchanged for another, or opened. */
export function SideBySidePage({
  a,
  b,
  place,
  drills,
  runs,
}: AttemptPair & { drills: DrillSession; runs: RunSummary[] }) {
  const hasRunPair = usePart(drills.place, ({ runPair }) => runPair !== null);
  function runOf(side: Side) {
    const id = { a, b }[side];
    const run = runs.find(({ runId }) => runId === id.runId);
    const text = run ? [wallDate(run.startedMs), ...runMarks(run)].join(" · ") : id.runId;
    const title = `Choose attempt ${side.toUpperCase()}`;
    const choose = (other: AttemptRef) => drills.compareAttempts(side === "a" ? other : a, side === "b" ? other : b);
    const dialog = <AttemptDialog root={drills.root} title={title} near={id} isChosen onChoose={choose} />;
    return (
      <small className="row">
        <span className="clip" title={text}>
          {text}
        </span>
        <LinkButton className="nowrap" onClick={() => openDialog(dialog)}>
          Change {side.toUpperCase()}…
        </LinkButton>
      </small>
    );
  }
  return (
    <>
      <div className="toolbar">
        <Button icon={ArrowLeft} variant="quiet" onClick={() => drills.place.patch({ attemptPair: null })}>
          Back to the {hasRunPair ? "two runs" : "run"}
        </Button>
        <span className="grow" />
        <Button icon={ArrowLeftRight} variant="quiet" onClick={() => drills.compareAttempts(b, a)}>
          Swap the two
        </Button>
      </div>
      <SideBySide
        root={drills.root}
        a={a}
        b={b}
        place={place}
        aside={runOf}
        onOpen={(attempt, show) => drills.openCompared(attempt, show)}
      />
    </>
  );
}
