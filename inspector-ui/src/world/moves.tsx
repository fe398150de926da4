// Whatever takes a world to another place in its history. None of it asks first, since the line that it leaves is kept.
import { openDialog } from "../components/dialogState";
import { action, notify } from "../components/Toasts";
import type { ReloadParams, WorldStatus } from "../host/api";
import { toControlError } from "../host/control";
import { replaceMissingActors } from "./ActorDialog";
import { nameOf } from "./Branches";
import { MisfitsDialog, ProblemsDialog, placeName, ScenarioGoneDialog } from "./dialogs";
import type { OpenWorld } from "./OpenWorld";

/** A later move's message replaces an earlier one, so only one way back is on offer. */
const TOPIC = "move";

/** The words that say where the line `leftId` is now, or none if it had no entries and so was not kept. */
function keptNote(world: OpenWorld, leftId: string): string {
  const left = world.branches.find(leftId);
  return left && !left.current ? ` The earlier line is kept as ${nameOf(left)}.` : "";
}

function tell(world: OpenWorld, text: string, leftId: string): void {
  const isKept = () => keptNote(world, leftId) !== "";
  if (!isKept()) {
    // The way back that an earlier message offers still holds, so this one does not replace it.
    notify({ text, topic: "move from an empty line" });
    return;
  }
  notify({
    text: text + keptNote(world, leftId),
    topic: TOPIC,
    action: { label: "Go back", run: () => switchBranch(world, leftId) },
    onlyWhile: { store: world.branches, holds: isKept },
  });
}

/** For a move that keeps the scenario and the build. */
async function moveWithinBuild(world: OpenWorld, request: () => Promise<WorldStatus>): Promise<string> {
  const leftId = world.status.value.branchId;
  world.status.accept(await request());
  await world.branches.read();
  return leftId;
}

/** After a move that may bring another scenario or build, and with it other Tools and actors. */
async function arrive(world: OpenWorld, text: string, leftId: string): Promise<void> {
  await Promise.all([world.refresh(), world.branches.read()]);
  tell(world, text, leftId);
  replaceMissingActors(world);
}

export const reset = action(async (world: OpenWorld) => {
  const { status } = world;
  const leftId = await moveWithinBuild(world, () => world.request("world.reset"));
  const text = "The world is back at its baseline.";
  if (!status.value.canUndoReset) return tell(world, text, leftId);
  notify({
    text: text + keptNote(world, leftId),
    topic: TOPIC,
    action: { label: "Undo", run: () => undoReset(world) },
    onlyWhile: { store: status, holds: () => status.value.canUndoReset },
  });
});

export const undoReset = action(async (world: OpenWorld) => {
  const leftId = await moveWithinBuild(world, () => world.request("world.undoReset"));
  tell(world, "The reset was undone.", leftId);
});

export const resetTool = action(async (world: OpenWorld, packageId: string) => {
  const leftId = await moveWithinBuild(world, () => world.request("world.reset", { packages: [packageId] }));
  tell(world, `${world.tool(packageId)?.title ?? packageId} is back at its baseline.`, leftId);
});

export const rewind = action(async (world: OpenWorld, seq: number) => {
  const leftId = await moveWithinBuild(world, () => world.request("world.rewind", { seq }));
  tell(world, `The world is back at ${placeName(seq)}.`, leftId);
});

export const switchBranch = action(async (world: OpenWorld, branchId: string) => {
  const leftId = world.status.value.branchId;
  world.nav.comparison.set(null);
  if (branchId === leftId) return;
  const name = nameOf(world.branches.find(branchId) ?? { id: branchId, name: null });
  world.status.accept(await world.request("history.switch", { branchId }));
  await arrive(world, `Switched to ${name}.`, leftId);
});

export const switchScenario = action(async (world: OpenWorld, scenario?: string) => {
  const leftId = world.status.value.branchId;
  await world.request("world.switchScenario", { scenario });
  await arrive(world, `Switched to ${scenario ?? "the plain world"}.`, leftId);
});

export const reload = action((world: OpenWorld) => reloadThen(world));

/** Resolves to false if a dialog now shows a question or a problem. `onReloaded` runs after a question's answer too. */
export async function reloadThen(world: OpenWorld, onReloaded?: () => void): Promise<boolean> {
  // Each question adds its answer to the choices, and the reload is tried again.
  async function apply(choices: ReloadParams): Promise<boolean> {
    const leftId = world.status.value.branchId;
    const { reloaded, misfits, scenarios } = await world.request("world.reload", choices);
    if (reloaded) {
      await arrive(world, "Reloaded. Ports and tokens are unchanged.", leftId);
      onReloaded?.();
    } else if (scenarios) {
      const choose = (scenario: string | null) => apply({ ...choices, scenario });
      openDialog(<ScenarioGoneDialog gone={world.info.value.scenario} scenarios={scenarios} onChoose={choose} />);
    } else {
      openDialog(<MisfitsDialog misfits={misfits} onChoose={(policy) => apply({ ...choices, misfits: policy })} />);
    }
    return reloaded;
  }
  try {
    return await apply({ misfits: "ask" });
  } catch (thrown) {
    const error = toControlError(thrown);
    if (error.diagnostics.length === 0) throw thrown;
    openDialog(<ProblemsDialog title="The source does not compile" error={error} />);
    return false;
  }
}
