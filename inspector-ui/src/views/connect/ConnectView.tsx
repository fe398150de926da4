import { AppWindow, Cable, Eye, EyeOff, Unplug, UserPen, UserPlus } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { openDialog } from "../../components/dialogState";
import { Select } from "../../components/inputs";
import { Empty, Scroll } from "../../components/layout";
import { Menu } from "../../components/Menu";
import { reportFailure } from "../../components/Toasts";
import type { Binding } from "../../host/api";
import { usePart, useStore } from "../../lib/store";
import { ActorDialog } from "../../world/ActorDialog";
import { askForActor, openLink } from "../../world/actions";
import { useInfo, useWorld } from "../../world/context";
import { Callers } from "./Callers";
import { ClientSnippets } from "./ClientSnippets";
import { Recipes } from "./Recipes";
import { UnchangedAgent } from "./UnchangedAgent";

/** Hides every credential of `binding` in a text. What is copied is never masked. */
function maskFor({ endpoints, routeEndpoints }: Binding): (text: string) => string {
  const tokens = [...Object.values(endpoints), ...Object.values(routeEndpoints)].flatMap((each) => each?.token ?? []);
  return (text) => tokens.reduce((masked, token) => masked.replaceAll(token, "•".repeat(16)), text);
}

export function ConnectView() {
  const world = useWorld();
  const { actors } = useInfo();
  const bindings = useStore(world.bindings);
  const chosenId = usePart(world.nav.connect, (place) => place.bindingId);
  const setChosenId = (bindingId?: string) => world.nav.connect.patch({ bindingId: bindingId ?? null });
  const [revealed, setRevealed] = useState(false);
  const binding = bindings.find(({ bindingId }) => bindingId === chosenId) ?? bindings[0];
  if (!binding) {
    const choose = (
      <Button variant="primary" onClick={() => askForActor(world)}>
        Choose an actor
      </Button>
    );
    return (
      <Empty icon={Cable} title="Nothing is listening" actions={choose}>
        Listeners serve one actor. Choose who your agent is, then start it unchanged with{" "}
        <code className="nowrap">firedrill world exec -- COMMAND</code>. With{" "}
        <code className="nowrap">--record-model</code>, Activity also shows what its model said.
      </Empty>
    );
  }
  const published = binding === bindings[0];
  const mask = revealed ? (text: string) => text : maskFor(binding);
  const addActor = () => askForActor(world, () => setChosenId(world.bindings.value.at(-1)?.bindingId));
  const stop = () =>
    world
      .request("world.unlisten", { bindingId: binding.bindingId })
      .then(() => world.refresh())
      .catch(reportFailure);
  const apps = binding.apps.map((app) => ({ label: app.title, run: () => openLink(app) }));
  return (
    <div className="view">
      <div className="toolbar">
        <span className="muted">Connect as</span>
        <Select
          aria-label="Connect as"
          value={binding.bindingId}
          options={bindings.map((each) => [each.bindingId, each.actorId])}
          onChange={setChosenId}
        />
        {actors.some(({ id }) => id !== binding.actorId) && (
          <Button
            icon={UserPen}
            variant="quiet"
            onClick={() => openDialog(<ActorDialog world={world} binding={binding} />)}
          >
            Change actor
          </Button>
        )}
        {actors.some(({ id }) => !bindings.some(({ actorId }) => actorId === id)) && (
          <Button icon={UserPlus} variant="quiet" onClick={addActor}>
            Add an actor
          </Button>
        )}
        {!published && apps.length > 0 && (
          <Menu
            label="Apps"
            items={apps}
            trigger={
              <Button icon={AppWindow} variant="quiet">
                Open an app
              </Button>
            }
          />
        )}
        {!published && (
          <Button icon={Unplug} variant="quiet" onClick={stop}>
            Stop listening
          </Button>
        )}
        <span className="grow" />
        <Button icon={revealed ? EyeOff : Eye} onClick={() => setRevealed(!revealed)}>
          {revealed ? "Hide tokens" : "Reveal tokens"}
        </Button>
      </div>
      <Scroll label="Ways to connect">
        <div className="page">
          <UnchangedAgent published={published} />
          <ClientSnippets binding={binding} published={published} mask={mask} />
          <Callers />
          <Recipes binding={binding} mask={mask} />
        </div>
      </Scroll>
    </div>
  );
}
