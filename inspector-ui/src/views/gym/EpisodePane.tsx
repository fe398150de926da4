import { Download, Globe, Save } from "lucide-react";
import { Button, LinkButton } from "../../components/Button";
import { DetailPane } from "../../components/DetailPane";
import { Failure } from "../../components/Diagnostics";
import { Some } from "../../components/JsonTree";
import { Facts, Scroll, Section } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import type { Grade } from "../../host/api";
import { useSnapshot } from "../../host/useControl";
import { wallDate } from "../../lib/format";
import type { OpenWorld } from "../../world/OpenWorld";
import { Assertions } from "../drills/Assertions";
import { Warnings } from "../drills/AttemptResult";
import type { DrillSession } from "../drills/DrillSession";
import { exportTrajectory, keepEpisode, openEpisode } from "./actions";
import { EpisodeMark } from "./EpisodeMark";
import { describeProgress, isPlaying, type ListedEpisode } from "./episodes";
import { Trajectory } from "./Trajectory";

/** Each reading of an unfinished episode runs its drill's graders. */
const REST_BETWEEN_GRADES_MS = 3_000;

type Props = { drills: DrillSession; episode: ListedEpisode; onClose(): void };

export function EpisodePane({ drills, episode, onClose }: Props) {
  const { episodeId, drillId, scenario, seed, forkOf, startedMs, runId, isForgotten } = episode;
  const version = episode.done ? "done" : `${episode.interactionId}/${episode.turn}/${episode.lastSeq}`;
  const { data, error } = useSnapshot("episode.trajectory", { episodeId }, version, REST_BETWEEN_GRADES_MS);
  const steps = data?.steps ?? [];
  const grade = steps.find((step) => step.type === "grade");
  const inWorld = (show: (world: OpenWorld) => void) => openEpisode(drills, episode, show);
  const title = (
    <>
      <EpisodeMark episode={episode} />
      <h2 className="clip">{drillId}</h2>
      <span className="muted nowrap">{describeProgress(episode)}</span>
    </>
  );
  return (
    <DetailPane
      label="Episode"
      title={title}
      actions={!isForgotten && <Actions drills={drills} episode={episode} />}
      onClose={onClose}
    >
      <Scroll label="Details of the episode">
        <div className="section">
          {isForgotten && (
            <p className="note warn">
              This episode is no longer remembered. A gym holds only the latest of those that have closed.
            </p>
          )}
          {error && !isForgotten && <Failure error={error} />}
          {grade && <Reward grade={grade} isAbandoned={!episode.done && !isPlaying(episode)} />}
          <Facts
            facts={[
              [
                "Episode",
                <span key="id" className="mono">
                  {episodeId}
                </span>,
              ],
              ["Fork of", forkOf && <span className="mono">{forkOf}</span>],
              [
                "Seed",
                <span key="seed" className="mono">
                  {seed}
                </span>,
              ],
              ["Scenario", scenario],
              ["Started", wallDate(startedMs)],
              ["Report", runId && <LinkButton onClick={() => drills.showRun(runId)}>Show the kept run</LinkButton>],
            ]}
          />
        </div>
        {data && (
          <Section title="Trajectory">
            <Trajectory steps={steps} inWorld={inWorld} />
          </Section>
        )}
        {grade && <Warnings warnings={grade.warnings} />}
        {grade && (
          <Section title="Assertions">
            <div className="episode-assertions">
              <Assertions results={grade.assertionResults} inWorld={inWorld} />
            </div>
          </Section>
        )}
      </Scroll>
    </DetailPane>
  );
}

function Actions({ drills, episode }: Omit<Props, "onClose">) {
  return (
    <>
      <Button icon={Globe} title="A copy of it as it is now" onClick={() => openEpisode(drills, episode)}>
        Open its world
      </Button>
      <Button icon={Save} onClick={() => keepEpisode(drills, episode)}>
        Keep as report
      </Button>
      <Button icon={Download} title="As JSON Lines" onClick={() => exportTrajectory(episode)}>
        Export trajectory
      </Button>
    </>
  );
}

const TONES = { passed: "good", failed: "bad", inconclusive: "warn" };

function Reward({ grade, isAbandoned }: { grade: Grade & { done: boolean }; isAbandoned: boolean }) {
  const { reward, score, verdict, failures, done: isFinal } = grade;
  const condition = isAbandoned ? "Had it finished: " : "If it finished now: ";
  return (
    <div className={`note stack tight ${isFinal ? TONES[verdict] : ""}`}>
      <p>
        {!isFinal && condition}
        <strong>Reward {reward}</strong> · score {Number(score.toFixed(2))}
        {verdict === "inconclusive" && " · inconclusive, since the world lacked or broke something"}
      </p>
      {isFinal && (
        <Some items={failures} first={1} step={20}>
          {(failure, at) => (
            <p key={at}>
              <Prose text={failure} />
            </p>
          )}
        </Some>
      )}
    </div>
  );
}
