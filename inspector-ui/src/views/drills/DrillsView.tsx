import { FlaskConical } from "lucide-react";
import { Button } from "../../components/Button";
import { SideItem, SideList } from "../../components/layout";
import type { RunSummary } from "../../host/api";
import { useControl } from "../../host/useControl";
import { elapsed, plural, wallDate } from "../../lib/format";
import { useReturns } from "../../lib/hooks";
import { useStore } from "../../lib/store";
import { AttemptView } from "./AttemptView";
import { Catalog } from "./Catalog";
import type { DrillSession } from "./DrillSession";
import { RunPage } from "./RunPage";
import { CUT_SHORT, caveats, runTitle } from "./summaries";
import { VerdictIcon } from "./Verdict";

const MOST_RUNS = 200;

export function DrillsView({ drills }: { drills: DrillSession }) {
  const { run, attempt, runsEnded } = useStore(drills.place);
  const runs =
    useControl("runs.list", { root: drills.root, limit: MOST_RUNS }, runsEnded + useReturns()).data?.runs ?? [];
  return (
    <div className="view">
      <RunProgress drills={drills} />
      {attempt ? (
        <AttemptView key={attempt.world.id.worldInstanceId} {...attempt} onClose={() => drills.showAttempt(null)} />
      ) : (
        <div className="split">
          <SideList label="Drills and results" className="roomy">
            <SideItem current={run === null} onClick={() => drills.place.patch({ run: null })}>
              <FlaskConical size={14} />
              All drills
            </SideItem>
            <div className="side-group">{runs.length > 0 ? "Results" : "No results yet"}</div>
            {runs.map((each) => (
              <SideItem
                key={each.runId}
                current={each.runId === run}
                onClick={() => drills.place.patch({ run: each.runId })}
              >
                <PastRun run={each} />
              </SideItem>
            ))}
          </SideList>
          {run ? <RunPage key={run} drills={drills} runId={run} /> : <Catalog drills={drills} runs={runs} />}
        </div>
      )}
    </div>
  );
}

function PastRun({ run }: { run: RunSummary }) {
  const notes = [CUT_SHORT[run.status], ...caveats(run)].filter(Boolean).join(", ");
  return (
    <>
      <VerdictIcon verdict={run.verdict} />
      <span className="grow two-lines">
        <span className="clip">{runTitle(run)}</span>
        <small className="clip">
          {wallDate(run.startedMs)} · {elapsed(run.durationMs * 1e3)}
        </small>
        {notes && (
          <small className="clip warn" title={notes}>
            {notes}
          </small>
        )}
      </span>
    </>
  );
}

function RunProgress({ drills }: { drills: DrillSession }) {
  const running = useStore(drills.running);
  if (!running) return null;
  const { finished, total, failed, active, cancelling } = running;
  return (
    <section className="notice" aria-label="Run in progress">
      <span className="spinner" />
      <span className="grow clip">
        {active.length > 0
          ? `Running ${active.map(({ drillId, trial }) => `${drillId} (trial ${trial})`).join(", ")}`
          : "Running…"}
      </span>
      {failed > 0 && <span className="bad">{failed} failed</span>}
      {total > 0 && (
        <span className="nowrap">
          {finished} of {plural(total, "trial")}
        </span>
      )}
      <progress aria-label="Trials finished" value={finished} max={total || 1} />
      <Button disabled={cancelling} onClick={() => drills.cancel()}>
        {cancelling ? "Cancelling…" : "Cancel"}
      </Button>
    </section>
  );
}
