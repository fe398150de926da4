import { RefreshCw, RotateCcw, Save, Undo2 } from "lucide-react";
import { shortcut } from "../../app/keys";
import { Button } from "../../components/Button";
import { Diagnostics } from "../../components/Diagnostics";
import { openDialog } from "../../components/dialogState";
import { Badge, Card, Facts, Scroll } from "../../components/layout";
import { ToolMark } from "../../components/ToolMark";
import { summarise } from "../../lib/json";
import { usePart, useStore } from "../../lib/store";
import { describeGrants } from "../../world/actors";
import { useInfo, useWorld } from "../../world/context";
import { SaveScenarioDialog } from "../../world/dialogs";
import { reload, reset, resetTool, switchScenario, undoReset } from "../../world/moves";
import { RulesCard } from "../rules/RulesCard";
import { ClockCard } from "./ClockCard";

export function WorldView() {
  return (
    <Scroll label="The world">
      <div className="page">
        <ClockCard />
        <RulesCard />
        <ResetCard />
        <ScenarioCard />
        <ActorsCard />
        <SourceCard />
      </div>
    </Scroll>
  );
}

function ResetCard() {
  const world = useWorld();
  const canUndo = usePart(world.status, (status) => status.canUndoReset);
  const buttons = (
    <>
      {canUndo && (
        <Button icon={Undo2} onClick={() => undoReset(world)}>
          Undo reset
        </Button>
      )}
      <Button icon={RotateCcw} title={shortcut("Shift+R")} onClick={() => reset(world)}>
        Reset the world
      </Button>
    </>
  );
  return (
    <Card
      title="Reset"
      hint="Back to the baseline. The present line is kept as a branch, and agents and apps stay connected."
      aside={buttons}
    >
      <div className="card-row wrap">
        <span className="muted">Or only one Tool:</span>
        {useInfo().tools.map(({ packageId, title }) => (
          <button
            key={packageId}
            type="button"
            className="button"
            aria-label={`Reset ${title}`}
            onClick={() => resetTool(world, packageId)}
          >
            <ToolMark packageId={packageId} />
            {title}
          </button>
        ))}
      </div>
    </Card>
  );
}

function ScenarioCard() {
  const world = useWorld();
  const { scenario: current, scenarios } = useInfo();
  const save = (
    <Button icon={Save} onClick={() => openDialog(<SaveScenarioDialog world={world} />)}>
      Save as scenario
    </Button>
  );
  return (
    <Card
      title="Scenario"
      hint="A scenario is laid over the world to make its baseline. A switch starts a new branch from it."
      aside={save}
    >
      {[{ id: null, title: "No scenario" }, ...scenarios].map(({ id, title }) => (
        <div key={id} className="card-row">
          <strong className="nowrap">{id ?? "The plain world"}</strong>
          <span className="grow clip muted">{title}</span>
          {id === current ? (
            <Badge tone="info">current</Badge>
          ) : (
            <Button
              label={`Switch to ${id ?? "the plain world"}`}
              onClick={() => switchScenario(world, id ?? undefined)}
            >
              Switch
            </Button>
          )}
        </div>
      ))}
    </Card>
  );
}

function ActorsCard() {
  const info = useInfo();
  const bindings = useStore(useWorld().bindings);
  return (
    <Card title="Actors">
      {info.actors.length === 0 && <p className="card-row muted">None yet. Add one under actors in the world file.</p>}
      {info.actors.map((actor) => (
        <div key={actor.id} className="card-row">
          <div className="stack tight grow">
            <div className="row">
              <strong>{actor.id}</strong>
              {bindings.some(({ actorId }) => actorId === actor.id) && <Badge tone="good">listening</Badge>}
            </div>
            {actor.description && <small>{actor.description}</small>}
            {Object.keys(actor.attributes).length > 0 && (
              <small className="mono">{summarise(actor.attributes, 400)}</small>
            )}
          </div>
          <span className="muted">{describeGrants(info, actor)}</span>
        </div>
      ))}
    </Card>
  );
}

function SourceCard() {
  const world = useWorld();
  const { root, buildHash, seed, directory, warnings } = useInfo();
  const button = (
    <Button icon={RefreshCw} title={shortcut("R")} onClick={() => reload(world)}>
      Reload source
    </Button>
  );
  const mono = (text: string) => <span className="mono">{text}</span>;
  return (
    <Card
      title="Source"
      hint="An edit never changes a running world. Reload applies it, and keeps rows, ports and tokens."
      aside={button}
    >
      <div className="section">
        <Facts
          facts={[
            ["Project", mono(root)],
            ["World files", mono(directory)],
            ["Build", mono(buildHash)],
            ["Seed", mono(seed)],
          ]}
        />
        <Diagnostics diagnostics={warnings} />
      </div>
    </Card>
  );
}
