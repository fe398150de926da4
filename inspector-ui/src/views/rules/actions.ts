import { action, notify } from "../../components/Toasts";
import type { OpenWorld } from "../../world/OpenWorld";
import { describeOutcome, describeTiming, operationOf, type Rule } from "./describe";

export async function addRule(world: OpenWorld, rule: Omit<Rule, "id">): Promise<void> {
  const status = await world.request("rule.add", { rule });
  world.status.accept(status);
  const added = status.rules.at(-1);
  if (!added) return;
  const timing = describeTiming(added).replace(/^./, (letter) => letter.toLowerCase());
  notify({
    text: `${describeOutcome(added.outcome)}: \`${operationOf(added)}\`, ${timing}.`,
    action: { label: "Remove", run: () => removeRule(world, added.id) },
    onlyWhile: { store: world.status, holds: () => world.status.value.rules.some(({ id }) => id === added.id) },
    topic: "rule",
  });
}

export const removeRule = action(async (world: OpenWorld, id: string) => {
  world.status.accept(await world.request("rule.remove", { id }));
});
