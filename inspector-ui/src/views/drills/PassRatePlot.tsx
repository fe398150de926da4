import { type KeyboardEvent, useState } from "react";
import { count, percent, plural, wallDate } from "../../lib/format";
import { type DrillInRun, describeInterval, finishedTrials, runMarks } from "./summaries";

const MOST_POINTS = 40;
/** A few runs keep close together, so that a slope means the same in every plot. */
const FEWEST_SLOTS = 10;

function describePoint({ run, drill }: DrillInRun): string {
  const { passRate, interval } = drill.statistics;
  const rate = `${count(drill.passed)} of ${plural(finishedTrials(drill), "trial")} passed`;
  return [
    `${rate}: ${percent(passRate)} (${describeInterval(interval)})`,
    ...(drill.inconclusive > 0 ? [`${count(drill.inconclusive)} inconclusive`] : []),
    ...runMarks(run),
    wallDate(run.startedMs),
  ].join(" · ");
}

type Props = { drillId: string; history: DrillInRun[]; onOpen(runId: string): void };

/** A drill's pass rate over its latest runs. Each point is a button, and the arrow keys move between them. */
export function PassRatePlot({ drillId, history, onOpen }: Props) {
  const points = history.slice(-MOST_POINTS);
  const [focusedRunId, setFocused] = useState<string>();
  const [hoveredRunId, setHovered] = useState<string>();
  const pointOf = (runId?: string) => points.find(({ run }) => run.runId === runId);
  const focused = pointOf(focusedRunId) ?? points.at(-1);
  if (!focused) return null;
  const told = pointOf(hoveredRunId) ?? focused;
  const from = points.indexOf(focused);

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: points.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    setHovered(undefined);
    event.currentTarget.querySelectorAll("button")[to]?.focus();
  }
  const slots = Math.max(FEWEST_SLOTS, points.length);
  const line = points.map(({ drill }, index) => `${index + 0.5},${1 - drill.statistics.passRate}`).join(" ");
  const scope = points.length < history.length ? `its latest ${points.length} runs` : plural(points.length, "run");
  return (
    <div className="plot">
      <div className="plot-axis" aria-hidden>
        <span>100%</span>
        <span>0%</span>
      </div>
      <div
        role="toolbar"
        className="plot-area"
        aria-label={`Pass rate of ${drillId} over ${scope}, oldest first`}
        onKeyDown={onKeyDown}
        onPointerLeave={() => setHovered(undefined)}
      >
        <svg viewBox={`0 0 ${slots} 1`} preserveAspectRatio="none" aria-hidden="true">
          <polyline points={line} />
        </svg>
        {points.map((point) => {
          const { passRate, interval } = point.drill.statistics;
          return (
            <button
              key={point.run.runId}
              type="button"
              style={{ width: `${100 / slots}%` }}
              tabIndex={point === focused ? 0 : -1}
              aria-label={describePoint(point)}
              data-told={point === told}
              data-verdict={point.drill.verdict}
              onFocus={() => setFocused(point.run.runId)}
              onPointerEnter={() => setHovered(point.run.runId)}
              onClick={() => onOpen(point.run.runId)}
            >
              <span
                className="plot-interval"
                style={{ bottom: `${interval[0] * 100}%`, top: `${(1 - interval[1]) * 100}%` }}
              />
              <span className="plot-point" style={{ bottom: `${passRate * 100}%` }} />
            </button>
          );
        })}
      </div>
      <small className="plot-caption clip figures" aria-hidden>
        {describePoint(told)}
      </small>
    </div>
  );
}
