import { useEffect, useState } from "react";
import { FormDialog } from "../components/Dialog";
import { closeDialog, openDialog } from "../components/dialogState";
import { Choice } from "../components/inputs";
import type { Binding, WorldInfo } from "../host/api";
import { byMostGrants, describeGrants, hasActor } from "./actors";
import type { OpenWorld } from "./OpenWorld";

type ActorProps = {
  world: OpenWorld;
  /** Listeners to hand to another actor. Without it, new ones are started. */
  binding?: Binding;
  onListening?: () => void;
};

function explainActor(info: WorldInfo, binding?: Binding): string {
  if (info.actors.length === 0) return "This world has no actor. Add one under actors in its world file, then reload.";
  if (!binding)
    return "Agents and apps that connect will act as this actor, with its grants. Others can be added in Connect.";
  const gone = hasActor(info, binding.actorId)
    ? ""
    : `The world no longer has the actor ${binding.actorId}, so its calls are denied. `;
  return `${gone}Whoever is connected as ${binding.actorId} will act as this actor, with the same ports and tokens.`;
}

export function ActorDialog({ world, binding, onListening }: ActorProps) {
  const info = world.info.value;
  const [actors] = useState(() =>
    byMostGrants(info).filter(({ id }) => (binding ? id !== binding.actorId : !world.listeningActors.includes(id))),
  );
  // A connected agent must not gain the widest grants by a press of Enter.
  const [chosen, setChosen] = useState(binding && actors.length > 1 ? "" : (actors[0]?.id ?? ""));
  // Another tab may answer the question of who the agent is.
  useEffect(() => {
    if (world.bindings.value.length > 0) return;
    return world.bindings.subscribe(() => {
      if (world.bindings.value.length > 0) closeDialog();
    });
  }, [world]);
  async function listen() {
    if (binding) await world.rebind(binding.bindingId, chosen);
    else await world.listen(chosen);
    onListening?.();
  }
  return (
    <FormDialog
      title="Choose an actor"
      submit={binding ? "Change actor" : "Start listening"}
      disabled={!chosen}
      onSubmit={listen}
    >
      <p className="muted">{explainActor(info, binding)}</p>
      <div className="choices" role="radiogroup" aria-label="Actors">
        {actors.map((actor) => (
          <Choice
            key={actor.id}
            type="radio"
            name="actor"
            title={actor.id}
            checked={actor.id === chosen}
            data-autofocus={actor.id === chosen || undefined}
            onChange={() => setChosen(actor.id)}
          >
            {actor.description} {describeGrants(info, actor)}.
          </Choice>
        ))}
      </div>
    </FormDialog>
  );
}

/** A reload or another scenario can take away an actor that is being listened as. */
export function replaceMissingActors(world: OpenWorld): void {
  const binding = world.bindings.value.find(({ actorId }) => !hasActor(world.info.value, actorId));
  if (binding)
    openDialog(<ActorDialog world={world} binding={binding} onListening={() => replaceMissingActors(world)} />);
}
