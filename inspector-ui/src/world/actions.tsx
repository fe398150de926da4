import { openDialog } from "../components/dialogState";
import { action, notify } from "../components/Toasts";
import type { AppLink, FaultRef } from "../host/api";
import { toControlError } from "../host/control";
import { host } from "../host/host";
import { virtualTime } from "../lib/format";
import { ActorDialog } from "./ActorDialog";
import type { OpenWorld } from "./OpenWorld";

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
  await host.copyText(host.appLink(url));
  notify({ text: `Copied the link to ${title}. It holds a credential, so keep it to yourself.` });
});

export function openLink(app: AppLink): void {
  host.openLink(host.appLink(app.url)).catch((thrown) => {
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
