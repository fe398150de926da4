import { beforeAll, beforeEach } from "vitest";
import { type Listeners, openWorld, operation, Project, type World } from "../support/index.ts";

export const TRANSFER = "bank.transfers.create";
export const GET = "bank.accounts.get";
export const PAY = { from: "ada", to: "bo", cents: 10 };

/** `outcome` is a kind, or a whole outcome. */
export const rule = (name: string, outcome: string | object, more: object = {}): any => ({
  operation: operation(name),
  outcome: typeof outcome === "string" ? { kind: outcome } : outcome,
  ...more,
});

export const addRule = (world: World, ...parts: Parameters<typeof rule>) =>
  world.request("rule.add", { rule: rule(...parts) });

/** How often each rule that can still fire has done so. */
export async function uses(world: World, asOf?: number): Promise<Record<string, number>> {
  const { rules } = await world.request("world.status", { asOf });
  return Object.fromEntries(rules.map(({ id, used }) => [id, used]));
}

export const calls = (world: World) => world.activity({ kinds: ["operation"] });

/** How many times Bo got `PAY`. */
export const payments = async (world: World): Promise<number> =>
  ((await world.rows("bank", "accounts")).bo.cents - 50) / PAY.cents;

/** "ok", or the error's code. */
export const gist = (outcome: any): string => outcome.error?.code ?? outcome.status;

export const read = async (world: World, id = "ada", actorId = "teller") =>
  gist(await world.call(GET, { id }, { actorId }));

/** `count` reads in a row: "." for one that was answered, and "x" for one that failed. */
export async function reads(world: World, count: number): Promise<string> {
  let marks = "";
  while (marks.length < count) marks += (await read(world)) === "ok" ? "." : "x";
  return marks;
}

export const pay = (world: World, idempotencyKey: string) =>
  world.call(TRANSFER, PAY, { actorId: "teller", idempotencyKey });

/** One world of the bank for the file, reset before each test. `firedrill world ...` finds it. */
export function useBank() {
  const bank = {} as { project: Project; world: World; teller: Listeners };
  beforeAll(async () => {
    bank.project = Project.copy();
    bank.world = await openWorld(bank.project.root);
    bank.teller = await bank.world.listen("teller", { publish: true });
  });
  beforeEach(async () => {
    await bank.world.request("world.reset");
  });
  return bank;
}

/** The bank with a scenario "flaky" of these rules. */
export function bankWith(...rules: object[]): Project {
  const project = Project.copy();
  project.write("firedrill/flaky.scenario.json", { schemaVersion: 1, id: "flaky", rules });
  return project;
}
