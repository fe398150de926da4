import { Clock, GitBranch, History, Layers, RotateCcw, TriangleAlert, Zap } from "lucide-react";
import { useControl } from "../host/useControl";
import { plural, virtualTime } from "../lib/format";
import { usePart, useStore } from "../lib/store";
import type { DrillSession } from "../views/drills/DrillSession";
import { describeOutcome, operationOf } from "../views/rules/describe";
import { replaceMissingActors } from "../world/ActorDialog";
import { askForActor } from "../world/actions";
import { hasActor } from "../world/actors";
import { nameOf } from "../world/Branches";
import { useInfo, useWorld } from "../world/context";
import { reset } from "../world/moves";
import type { OpenWorld } from "../world/OpenWorld";
import { withShortcut } from "./keys";

export function StatusBar({ drills }: { drills: DrillSession }) {
  const world = useWorld();
  const { warnings } = useInfo();
  const view = useStore(world.nav.view);
  const attempt = usePart(drills.place, (place) => place.attempt?.world);
  const isEpisode = usePart(drills.place, (place) => place.attempt !== null && "episode" in place.attempt);
  const shown = (view === "drills" && attempt) || world;
  return (
    <footer className="statusbar">
      <Listening />
      {warnings.length > 0 && (
        <button type="button" className="warn" onClick={() => world.nav.view.set("world")}>
          <TriangleAlert size={12} />
          {plural(warnings.length, "warning")}
        </button>
      )}
      <span className="grow" />
      {shown === world && <CurrentBranch />}
      <Conditions key={shown.id.worldInstanceId} world={shown} noun={isEpisode ? "episode" : "attempt"} />
      <button type="button" title={withShortcut("Reset the world", "Shift+R")} onClick={() => reset(world)}>
        <RotateCcw size={12} />
        Reset
      </button>
    </footer>
  );
}

function Listening() {
  const world = useWorld();
  const info = useInfo();
  const actorIds = useStore(world.bindings).map(({ actorId }) => actorId);
  const missing = actorIds.find((actorId) => !hasActor(info, actorId));
  const button = (tone: string, text: string, onClick: () => void) => (
    <button type="button" onClick={onClick}>
      <span className={`dot ${tone}`} />
      <span className="clip">{text}</span>
    </button>
  );
  if (missing) return button("warn", `The actor ${missing} is gone: choose another`, () => replaceMissingActors(world));
  if (actorIds.length === 0) return button("warn", "Not listening: choose an actor", () => askForActor(world));
  return button("good", `Listening as ${actorIds.join(", ")}`, () => world.nav.view.set("connect"));
}

function CurrentBranch() {
  const world = useWorld();
  const branches = useStore(world.branches);
  const { current } = world.branches;
  if (!current || (branches.length === 1 && current.name === null)) return null;
  return (
    <button type="button" title="The current branch" onClick={() => world.nav.showBranches()}>
      <GitBranch size={12} />
      <span className="clip">{nameOf(current)}</span>
    </button>
  );
}

/** The scenario, faults, rules and clock of what is on the screen: the live world or an attempt, now or at an earlier entry. */
function Conditions({ world, noun }: { world: OpenWorld; noun: "attempt" | "episode" }) {
  const { scenario } = useStore(world.info);
  const view = useStore(world.nav.view);
  const asOf = usePart(world.nav.state, (place) => (view === "state" ? place.asOf : null));
  const past = useControl("world.status", asOf === null ? null : { ...world.id, asOf });
  const now = useStore(world.status);
  const { virtualTimeUs, activeFaults, rules } = past.data ?? now;
  const [fault] = activeFaults;
  const [rule] = rules;
  const entry = past.data && (past.params?.asOf ? `#${past.params.asOf}` : "the baseline");
  const moment = world.recorded ? `The ${noun} at ${entry ?? "its end"}` : entry && `As of ${entry}`;
  // Only the present of the live world can be changed.
  const disabled = moment !== undefined;
  const showWorld = () => world.nav.view.set("world");
  function showRules() {
    const isOneTool = rules.every(({ operation }) => operation.packageId === rule?.operation.packageId);
    if (rule && isOneTool) world.nav.showTool(rule.operation.packageId, "faults");
    else showWorld();
  }
  return (
    <>
      {moment && (
        <span className="row warn nowrap">
          <History size={12} />
          {moment}
        </span>
      )}
      {scenario && (
        <button type="button" title="The scenario" disabled={disabled} onClick={showWorld}>
          <Layers size={12} />
          <span className="clip">{scenario}</span>
        </button>
      )}
      {fault && (
        <button
          type="button"
          className="warn"
          disabled={disabled}
          onClick={() => world.nav.showTool(fault.packageId, "faults")}
        >
          <Zap size={12} />
          <span className="clip">
            {activeFaults.length === 1 ? `${fault.packageId}.${fault.faultId}` : plural(activeFaults.length, "fault")}{" "}
            on
          </span>
        </button>
      )}
      {rule && (
        <button
          type="button"
          className="warn"
          title={rules.map((each) => `${describeOutcome(each.outcome)}: ${operationOf(each)}`).join("\n")}
          disabled={disabled}
          onClick={showRules}
        >
          <Zap size={12} />
          <span className="clip">{plural(rules.length, "rule")} pending</span>
        </button>
      )}
      <button
        type="button"
        title="The world's clock. It moves only when you advance it."
        disabled={disabled}
        onClick={showWorld}
      >
        <Clock size={12} />
        {virtualTime(virtualTimeUs)}
      </button>
    </>
  );
}
