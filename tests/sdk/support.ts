import { createLocalWorld, type LocalWorld, type WorldOptions } from "../../sdk/typescript/src/index.ts";
import { Drills } from "../drills/support.ts";
import { defer, FIREDRILL, Project } from "../support/index.ts";

process.env.FIREDRILL_BIN = FIREDRILL;

/** A project with one drill, "d", whose target is the test's own agent. */
export const external = (fields = {}, target = {}): Drills =>
  new Drills().agent("d", { kind: "external", bindings: ["http", "direct"], ...target }, fields);

/** A world that closes with the test; by default, of a copy of the bank. */
export async function openLocal(options: WorldOptions = {}): Promise<LocalWorld> {
  const world = await createLocalWorld({ ...options, root: options.root ?? Project.copy().root });
  defer(() => world.close());
  return world;
}

export const balances = async (world: LocalWorld): Promise<number[]> =>
  (await world.state({ packageId: "bank", namespace: "accounts" })).map(({ value }: any) => value.cents);
