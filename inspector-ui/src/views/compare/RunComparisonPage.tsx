import { ArrowLeft, ArrowLeftRight } from "lucide-react";
import { Button } from "../../components/Button";
import { Failure } from "../../components/Diagnostics";
import { Some } from "../../components/JsonTree";
import { Scroll } from "../../components/layout";
import type { RunSummary } from "../../host/api";
import { useControl } from "../../host/useControl";
import type { DrillSession, RunPair } from "../drills/DrillSession";
import { RunMarks } from "../drills/RunMarks";
import { DrillChange } from "./DrillChange";
import { CHANGES, describeComparison } from "./describe";
import { Pair, SideMark } from "./pairs";
import { RunSelect } from "./RunSelect";

/** What changed from run A to run B, drill by drill, with the worst news first. */
export function RunComparisonPage({
  runA,
  runB,
  drills,
  runs,
}: RunPair & { drills: DrillSession; runs: RunSummary[] }) {
  const reading = useControl("runs.compare", { root: drills.root, runA, runB });
  // An answer about other runs is not shown under these runs' names.
  const isAnswered = reading.params?.runA === runA && reading.params.runB === runB;
  const { data: comparison, error }: typeof reading = isAnswered ? reading : {};
  const compare = (runPair: RunPair | null) => drills.place.patch({ runPair });
  const ordered = comparison?.drills.toSorted((a, b) => CHANGES[a.change].rank - CHANGES[b.change].rank) ?? [];
  return (
    <div className="list">
      <div className="toolbar">
        <Button icon={ArrowLeft} variant="quiet" label="Back to the run" onClick={() => compare(null)} />
        <h2 className={`grow clip ${comparison?.regressed ? "bad" : ""}`} aria-live="polite">
          {comparison ? describeComparison(comparison) : error ? "Not compared" : "Comparing…"}
        </h2>
        <Button icon={ArrowLeftRight} variant="quiet" onClick={() => compare({ runA: runB, runB: runA })}>
          Swap the two
        </Button>
      </div>
      <div className="pair-heads">
        <Pair>
          {(side) => (
            <div className="stack tight">
              <div className="row">
                <SideMark side={side} />
                <RunSelect
                  aria-label={`Run ${side.toUpperCase()}`}
                  runs={runs}
                  value={side === "a" ? runA : runB}
                  onChange={(runId) => compare(side === "a" ? { runA: runId, runB } : { runA, runB: runId })}
                />
              </div>
              {comparison && <RunMarks run={comparison[side]} />}
            </div>
          )}
        </Pair>
      </div>
      <Scroll key={`${runA} ${runB}`} label="Comparison of the runs">
        <div className="page">
          {error && <Failure error={error} />}
          <Some items={ordered} step={20}>
            {(drill) => (
              <DrillChange
                key={drill.drillId}
                drill={drill}
                runIds={{ a: runA, b: runB }}
                onSideBySide={(a, b) => drills.compareAttempts(a, b)}
              />
            )}
          </Some>
        </div>
      </Scroll>
    </div>
  );
}
