import { Dumbbell, FlaskConical, Telescope } from "lucide-react";
import { Button } from "../../components/Button";
import { SideItem, SideList } from "../../components/layout";
import type { RunSummary } from "../../host/api";
import { useControl } from "../../host/useControl";
import { elapsed, plural, wallDate } from "../../lib/format";
import { useReturns } from "../../lib/hooks";
import { usePart, useStore } from "../../lib/store";
import { RunComparisonPage } from "../compare/RunComparisonPage";
import { SideBySidePage } from "../compare/SideBySidePage";
import { ExplorationPage, StopButton } from "../explore/ExplorationPage";
import { EpisodeWorld } from "../gym/EpisodeWorld";
import { GymPage } from "../gym/GymPage";
import { AttemptView } from "./AttemptView";
import { Catalog } from "./Catalog";
import type { DrillSession } from "./DrillSession";
import { RunPage } from "./RunPage";
import {
  CUT_SHORT,
  caveats,
  describeExplored,
  isKeptEpisode,
  MOST_RUNS,
  runMarks,
  runTitle,
  withoutExplorations,
} from "./summaries";
import { VerdictIcon } from "./Verdict";

export function DrillsView({ drills }: { drills: DrillSession }) {
  const { attemptPair, attempt, runsEnded } = useStore(drills.place);
  const runs =
    useControl("runs.list", { root: drills.root, limit: MOST_RUNS }, runsEnded + useReturns()).data?.runs ?? [];
  const worldId = attempt?.world.id.worldInstanceId;
  return (
    <div className="view">
      <RunProgress drills={drills} />
      {attempt && "id" in attempt && <AttemptView key={worldId} {...attempt} drills={drills} />}
      {attempt && "episode" in attempt && <EpisodeWorld key={worldId} {...attempt} drills={drills} />}
      {!attempt && attemptPair && <SideBySidePage {...attemptPair} drills={drills} runs={runs} />}
      {!attempt && !attemptPair && <Runs drills={drills} runs={runs} />}
    </div>
  );
}

/** The list of runs, beside the drills, the gym, one run or two. */
function Runs({ drills, runs }: { drills: DrillSession; runs: RunSummary[] }) {
  const { run, runPair, showsGym } = useStore(drills.place);
  const gym = useStore(drills.gym.info);
  const latest = useStore(drills.explorer.latest);
  const live = latest?.result ? null : latest;
  const showsLatest = !showsGym && latest !== null && run !== null && (run === latest.runKey || run === latest.runId);
  const current = runPair ? runPair.runB : showsLatest ? latest.runId : run;
  // An exploration has a report while it goes on.
  const ended = runs.filter(({ runId }) => runId !== live?.runId);
  return (
    <div className="split">
      <SideList label="Drills and results" className="roomy">
        <SideItem current={current === null && !showsLatest && !showsGym} onClick={() => drills.showRun(null)}>
          <FlaskConical size={14} />
          All drills
        </SideItem>
        {(gym || showsGym) && (
          <SideItem current={showsGym} onClick={() => drills.goToGym()}>
            <Dumbbell size={14} />
            <span className="grow">Gym</span>
            {gym && <span className="dot good" role="img" aria-label="serving" />}
          </SideItem>
        )}
        <div className="side-group">{runs.length > 0 || live ? "Results" : "No results yet"}</div>
        {live && (
          <SideItem current={showsLatest && !runPair} onClick={() => drills.explorer.show()}>
            <span className="spinner" />
            <span className="grow two-lines">
              <span className="clip">
                Explore {live.drillId} · {live.targetId}
              </span>
              <small className="clip">{plural(live.findings.length, "finding")} so far</small>
            </span>
          </SideItem>
        )}
        {ended.map((each) => (
          <SideItem
            key={each.runId}
            current={each.runId === current && !showsGym}
            onClick={() => drills.showRun(each.runId)}
          >
            <PastRun run={each} />
          </SideItem>
        ))}
      </SideList>
      {showsGym && <GymPage drills={drills} />}
      {!showsGym && runPair && <RunComparisonPage {...runPair} drills={drills} runs={withoutExplorations(runs)} />}
      {!runPair && showsLatest && (
        <ExplorationPage
          key={latest.runKey}
          drills={drills}
          explored={latest}
          place={drills.explorer.placeIn(latest.runKey)}
        />
      )}
      {!showsGym && !runPair && run && !showsLatest && <RunPage key={run} drills={drills} runId={run} runs={runs} />}
      {!showsGym && !runPair && !run && <Catalog drills={drills} runs={runs} />}
    </div>
  );
}

function PastRun({ run }: { run: RunSummary }) {
  const notes = [CUT_SHORT[run.status], ...caveats(run)].filter(Boolean).join(", ");
  const marks = runMarks(run).join(" · ");
  return (
    <>
      <VerdictIcon verdict={run.verdict} />
      <span className="grow two-lines">
        <span className="clip">{runTitle(run)}</span>
        {run.explored && (
          <small className="row explored">
            <Telescope size={12} />
            {describeExplored(run)}
          </small>
        )}
        {isKeptEpisode(run) && (
          <small className="row explored">
            <Dumbbell size={12} />
            Kept episode
          </small>
        )}
        <small className="clip">
          {wallDate(run.startedMs)} · {elapsed(run.durationMs * 1e3)}
        </small>
        {marks && (
          <small className="clip" title={marks}>
            {marks}
          </small>
        )}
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
  const isExploring = usePart(drills.explorer.latest, () => drills.explorer.live !== null);
  if (isExploring) return <ExploreProgress drills={drills} />;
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

/** For wherever the exploration's own page is out of sight. */
function ExploreProgress({ drills }: { drills: DrillSession }) {
  const live = useStore(drills.explorer.latest);
  const { run, runPair, attemptPair, attempt } = useStore(drills.place);
  if (!live || (run === live.runKey && !runPair && !attemptPair && !attempt)) return null;
  return (
    <section className="notice" aria-label="Exploration in progress">
      <span className="spinner" />
      <span className="grow clip">
        Exploring {live.drillId}
        {live.headline ? `. ${live.headline}` : "…"}
      </span>
      <Button onClick={() => drills.explorer.show()}>Show</Button>
      <StopButton drills={drills} />
    </section>
  );
}
