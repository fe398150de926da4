import { CopyButton } from "../../components/Button";
import { DetailPane } from "../../components/DetailPane";
import { Empty } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import type { Cell, Finding } from "../../host/api";
import { SideBySide } from "../compare/SideBySide";
import type { DrillSession } from "../drills/DrillSession";
import { attemptOfCell } from "./actions";
import { CellMark } from "./CellMark";
import { AddButton } from "./Findings";
import { noteOf, OUTCOMES } from "./outcomes";
import type { ExplorationPlace } from "./place";

type Props = {
  drills: DrillSession;
  place: ExplorationPlace;
  runId: string;
  drillId: string;
  cell: Cell;
  finding: Finding | undefined;
  onClose(): void;
};

const TITLES = {
  faults: "With the fault",
  injections: "With the planted text",
  assertions: "Replayed with the mistake",
};

/** What one cell tried, and its attempt beside the clean one. */
export function CellPane({ drills, place, runId, drillId, cell, finding, onClose }: Props) {
  const { text, icon, tone } = OUTCOMES[cell.outcome];
  const title = (
    <>
      <CellMark outcome={cell.outcome} />
      <h2 className="grow">
        <Prose text={cell.title} />
      </h2>
    </>
  );
  const verdict = (
    <>
      <p className="grow cell-note">
        <strong className={tone}>{text}.</strong> <Prose text={noteOf(cell)} />
      </p>
      {finding && (
        <>
          <AddButton drills={drills} place={place} runId={runId} findingId={finding.id} />
          <CopyButton variant="quiet" label="Copy the command" text={finding.reproduce} />
        </>
      )}
    </>
  );
  return (
    <DetailPane label="Attempt" wide title={title} actions={verdict} onClose={onClose}>
      {cell.attempts > 0 ? (
        <SideBySide
          root={drills.root}
          a={attemptOfCell(runId, drillId)}
          b={attemptOfCell(runId, cell.id)}
          titles={{ a: "Clean run", b: TITLES[cell.search] }}
          place={place.comparisonOf(cell.id)}
          onOpen={(attempt, show) => drills.openCompared(attempt, show)}
        />
      ) : (
        <Empty icon={icon} title="No attempt to show">
          {cell.outcome === "running" && "It appears here, beside the clean run, as soon as it ends."}
          {cell.outcome === "untried" && "The likeliest are tried first, for as long as the budget lasts."}
        </Empty>
      )}
    </DetailPane>
  );
}
