import { Square, Telescope } from "lucide-react";
import { useRef } from "react";
import { Button } from "../../components/Button";
import { Scroll } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import type { RunResult } from "../../host/api";
import { elapsed, plural, wallDate } from "../../lib/format";
import { usePart } from "../../lib/store";
import { DrillCard } from "../drills/DrillCard";
import type { DrillSession } from "../drills/DrillSession";
import { ReportButton } from "../drills/ReportButton";
import { RunMarks } from "../drills/RunMarks";
import { CUT_SHORT } from "../drills/summaries";
import { VerdictIcon } from "../drills/Verdict";
import { CellGrid } from "./CellGrid";
import { CellPane } from "./CellPane";
import { openExplore } from "./ExploreDialog";
import { Findings } from "./Findings";
import { SEARCH_ORDER } from "./outcomes";
import type { ExplorationPlace } from "./place";
import type { Explored } from "./progress";

type Props = { drills: DrillSession; explored: Explored; place: ExplorationPlace };

/** An exploration, while it goes on and afterwards: the findings, a grid for each search, and the open cell. */
export function ExplorationPage({ drills, explored, place }: Props) {
  const { runId, drillId, plan, calls, cells, findings, result } = explored;
  const page = useRef<HTMLDivElement>(null);
  const cellId = usePart(place, (now) => now.cellId);
  const cell = cells.find(({ id }) => id === cellId);
  const notes = result?.exploration?.notes ?? [];
  const untried = cells.filter(({ outcome }) => outcome === "untried").length;
  function closePane() {
    page.current?.querySelector<HTMLElement>(`[data-search=${cell?.search}]`)?.focus({ preventScroll: true });
    place.patch({ cellId: null });
  }
  return (
    <div className="list exploration">
      <Head drills={drills} explored={explored} />
      <div className="split">
        <Scroll label="Result of the exploration">
          <div ref={page} className="page">
            {!result && (
              <p className="note">
                {plan ? <Prose text={plan} /> : "First the drill runs clean, to learn the calls that the agent makes."}
              </p>
            )}
            {result && <CleanFailure drills={drills} result={result} />}
            {result?.verdict === "passed" && (
              <p className="note good">
                No findings in what was tried.
                {untried > 0 && ` ${plural(untried, "attempt was", "attempts were")} left untried.`}
              </p>
            )}
            {runId && findings.length > 0 && (
              <Findings drills={drills} place={place} runId={runId} findings={findings} />
            )}
            {SEARCH_ORDER.map((search) => (
              <CellGrid
                key={search}
                search={search}
                cells={cells}
                calls={calls}
                openId={cellId}
                onOpen={(id) => place.patch({ cellId: id })}
              />
            ))}
            {notes.length > 0 && (
              <section className="stack" aria-label="Notes">
                <h2 className="explore-title">Notes</h2>
                <ul className="explore-notes">
                  {notes.map((note) => (
                    <li key={note}>
                      <Prose text={note} />
                    </li>
                  ))}
                </ul>
              </section>
            )}
          </div>
        </Scroll>
        {runId && cell && (
          <CellPane
            drills={drills}
            place={place}
            runId={runId}
            drillId={drillId}
            cell={cell}
            finding={findings.find(({ id }) => id === cell.findingId)}
            onClose={closePane}
          />
        )}
      </div>
    </div>
  );
}

function Head({ drills, explored }: Omit<Props, "place">) {
  const { drillId, targetId, headline, agentRuns, result } = explored;
  const busy = usePart(drills.running, Boolean);
  const ending = result?.status === "cancelled" ? "Stopped" : result && CUT_SHORT[result.status];
  const title = result?.exploration?.stopped ? "Nothing was explored" : (headline ?? "Running clean…");
  const [total, tally] = title.split(/: (.*)/);
  const facts = [
    `${drillId} · target ${targetId}`,
    agentRuns > 0 && plural(agentRuns, "agent run"),
    result && `${wallDate(result.startedMs)} · ${elapsed(result.durationMs * 1e3)}`,
  ];
  return (
    <div className="page-head run-head">
      {result ? <VerdictIcon verdict={result.verdict} size={26} /> : <span className="spinner large" />}
      <div className="grow">
        <h2>
          {ending && `${ending}. `}
          {total}
          {tally && ": "}
          <span className="tally">{tally}</span>
        </h2>
        <p className="muted">{facts.filter(Boolean).join(" · ")}</p>
        {result && <RunMarks run={result} />}
      </div>
      {result ? (
        <div className="row">
          <Button icon={Telescope} disabled={busy} onClick={() => openExplore(drills, drillId, targetId)}>
            Explore again…
          </Button>
          <ReportButton report={{ root: drills.root, runId: result.runId }} />
        </div>
      ) : (
        <StopButton drills={drills} />
      )}
    </div>
  );
}

export function StopButton({ drills }: { drills: DrillSession }) {
  const isStopping = usePart(drills.running, (running) => running?.cancelling);
  return (
    <Button icon={Square} disabled={isStopping} title="What was found so far is kept" onClick={() => drills.cancel()}>
      {isStopping ? "Stopping…" : "Stop"}
    </Button>
  );
}

/** Why nothing was explored, and the clean run with what went wrong in it. */
function CleanFailure({ drills, result }: { drills: DrillSession; result: RunResult }) {
  const reason = result.exploration?.stopped;
  if (!reason) return null;
  return (
    <>
      <p className="note warn">
        <Prose text={reason} />
      </p>
      {result.drills.map((drill) => (
        <DrillCard key={drill.drillId} drills={drills} run={result} drill={drill} />
      ))}
    </>
  );
}
