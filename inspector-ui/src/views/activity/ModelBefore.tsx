import { LinkButton } from "../../components/Button";
import { Section } from "../../components/layout";
import { Words } from "../../components/Words";
import type { Entry, Via } from "../../host/api";
import { useControl } from "../../host/useControl";
import { usePart } from "../../lib/store";
import { useWorld } from "../../world/context";

/** No model asks for a call that comes in by one of these. */
const NOT_AN_AGENT: Via[] = ["operator", "script", "world"];

/** In a call's pane: the last thing that the agent's model said before it, if one was recorded. */
export function ModelBefore({ call }: { call: Entry }) {
  const world = useWorld();
  const generation = usePart(world.status, ({ revision }) => revision.generation);
  const latest = { ...world.id, toSeq: call.seq, newest: true, limit: 1, details: true, count: false };
  const { data } = useControl(
    "activity.list",
    NOT_AN_AGENT.includes(call.via) ? null : { ...latest, kinds: ["model"] },
    generation,
  );
  const [entry] = data?.entries ?? [];
  const model = entry?.detail?.model;
  if (!entry || model?.party !== "agent") return null;
  if (entry.actorId !== null && entry.actorId !== call.actorId) return null;
  const link = <LinkButton onClick={() => world.nav.showEntry(entry.seq)}>Show #{entry.seq}</LinkButton>;
  return (
    <Section title="The model, before this call" aside={link}>
      <Words className="quote" text={model.reply.text.trim() || model.reply.reasoning.trim() || entry.preview} />
    </Section>
  );
}
