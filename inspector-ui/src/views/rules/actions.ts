import { action, notify } from "../../components/Toasts";
import type { OpenWorld } from "../../world/OpenWorld";
import { describeOutcome, describeTiming, operationOf, type Rule } from "./describe";

export async function addRule(world: OpenWorld, rule: Omit<Rule, "id">): Promise<void> {
  const status = await world.request("rule.add", { rule });
  world.status.accept(status);
  const added = status.rules.at(-1);
  if (!added) return;
  const what = `${describeOutcome(added.outcome)}, ${describeTiming(added)}`.toLowerCase();
  notify({
    text: `Added a rule for \`${operationOf(added)}\`: ${what}.`,
    action: { label: "Remove", run: () => removeRule(world, added.id) },
    onlyWhile: { store: world.status, holds: () => world.status.value.rules.some(({ id }) => id === added.id) },
    topic: "rule",
  });
}

export const removeRule = action(async (world: OpenWorld, id: string) => {
  world.status.accept(await world.request("rule.remove", { id }));
});
