import { openDialog } from "../components/dialogState";
import { notify, reportFailure } from "../components/Toasts";
import type { AppLink, FaultRef, ReloadParams } from "../host/api";
import { toControlError } from "../host/control";
import { host } from "../host/host";
import { virtualTime } from "../lib/format";
import { ActorDialog, replaceMissingActors } from "./ActorDialog";
import { MisfitsDialog, ProblemsDialog, ScenarioGoneDialog, UndoResetDialog } from "./dialogs";
import type { OpenWorld } from "./OpenWorld";

/** For work that a click starts and nothing awaits: a failure becomes a notification. */
function action<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>): (...args: Args) => void {
  return (...args) => void work(...args).catch(reportFailure);
}

export const reset = action(async (world: OpenWorld) => {
  const { status } = world;
  status.accept(await world.request("world.reset"));
  const message = { text: "The world is back at its baseline.", topic: "reset" };
  if (!status.value.canUndoReset) return notify(message);
  notify({
    ...message,
    action: { label: "Undo", run: () => undoReset(world) },
    onlyWhile: { store: status, holds: () => status.value.canUndoReset },
  });
});

/** It drops what has happened since the reset, so it asks first if any of that changed a row. */
export const undoReset = action(async (world: OpenWorld) => {
  async function undo() {
    world.status.accept(await world.request("world.undoReset"));
    notify({ text: "The reset was undone.", topic: "reset" });
  }
  const { total } = await world.request("activity.list", {
    kinds: ["operation", "event", "edit"],
    changedState: true,
    limit: 1,
  });
  if (total) openDialog(<UndoResetDialog entries={total} onConfirm={undo} />);
  else await undo();
});

export const resetTool = action(async (world: OpenWorld, packageId: string) => {
  await world.request("world.reset", { packages: [packageId] });
  notify({ text: `${world.tool(packageId)?.title ?? packageId} is back at its baseline.` });
});

export const setFault = action(async (world: OpenWorld, fault: FaultRef, active: boolean) => {
  await world.request("fault.set", { ...fault, active });
  world.status.refresh();
});

/** Without `byUs`, to the next pending event. */
export const advanceClock = action(async (world: OpenWorld, byUs?: number) => {
  const { virtualTimeUs } = await world.request("clock.advance", { byUs });
  world.status.refresh();
  notify({ text: `The clock reads ${virtualTime(virtualTimeUs)}.`, topic: "clock" });
});

export const reload = action(async (world: OpenWorld) => {
  // Each question adds its answer to the choices, and the reload is tried again.
  async function apply(choices: ReloadParams): Promise<void> {
    const { reloaded, misfits, scenarios } = await world.request("world.reload", choices);
    if (reloaded) {
      await world.refresh();
      notify({ text: "Reloaded. Ports and tokens are unchanged." });
      replaceMissingActors(world);
    } else if (scenarios) {
      const choose = (scenario: string | null) => apply({ ...choices, scenario });
      openDialog(<ScenarioGoneDialog gone={world.info.value.scenario} scenarios={scenarios} onChoose={choose} />);
    } else {
      openDialog(<MisfitsDialog misfits={misfits} onChoose={(policy) => apply({ ...choices, misfits: policy })} />);
    }
  }
  await apply({ misfits: "ask" }).catch((thrown) => {
    const error = toControlError(thrown);
    if (error.diagnostics.length === 0) throw thrown;
    openDialog(<ProblemsDialog title="The source does not compile" error={error} />);
  });
});

export const playSample = action(async (world: OpenWorld) => {
  if (world.sample.value) return;
  world.nav.showActivity({});
  world.sample.set({ step: 0, steps: 0, say: "Starting…" });
  try {
    await world.request("sample.play");
  } finally {
    world.sample.set(null);
  }
  const seeChanges = { label: "See what changed", run: () => world.nav.showChanges(null) };
  notify({ text: "The scripted sample agent has finished.", action: seeChanges });
});

export function askForActor(world: OpenWorld, then?: () => void): void {
  openDialog(<ActorDialog world={world} onListening={then} />);
}

/** An app's link belongs to an actor, so one is asked for if none is listening yet. */
function withApp(world: OpenWorld, packageId: string, then: (app: AppLink) => void): void {
  const [binding] = world.bindings.value;
  const app = binding?.apps.find((link) => link.packageId === packageId);
  if (app) then(app);
  else if (binding) notify({ text: `${packageId} has no app.`, failed: true });
  else askForActor(world, () => withApp(world, packageId, then));
}

const copyLink = action(async ({ url, title }: AppLink) => {
  await host.invoke("copy_text", { text: url });
  notify({ text: `Copied the link to ${title}. It holds a credential, so keep it to yourself.` });
});

export function openLink(app: AppLink): void {
  host.invoke("open_link", { url: app.url }).catch((thrown) => {
    const text = `${app.title} did not open. ${toControlError(thrown).message}`;
    notify({ text, failed: true, action: { label: "Copy link", run: () => copyLink(app) } });
  });
}

export function openApp(world: OpenWorld, packageId: string): void {
  withApp(world, packageId, openLink);
}

export function copyAppLink(world: OpenWorld, packageId: string): void {
  withApp(world, packageId, copyLink);
}
