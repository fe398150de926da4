import { afterLeavingDialog, closeDialog, dialogState, openDialog } from "../components/dialogState";
import { clearToasts, notify, reportFailure } from "../components/Toasts";
import type { ControlError, GymInfo, WorldInfo } from "../host/api";
import { control, toControlError } from "../host/control";
import { onHostEvent } from "../host/events";
import { host } from "../host/host";
import { rereads } from "../host/useControl";
import { serial } from "../lib/serial";
import { Store } from "../lib/store";
import { DrillSession } from "../views/drills/DrillSession";
import { findGym } from "../views/gym/GymSession";
import { askForActor } from "../world/actions";
import { byMostGrants, hasActor } from "../world/actors";
import { ProblemsDialog } from "../world/dialogs";
import { OpenWorld } from "../world/OpenWorld";

export type Project = { world: OpenWorld; drills: DrillSession };
export type OpenFailure = { root: string | null; error: ControlError };
type Session = { project: Project | null; failure: OpenFailure | null; opening: boolean; launched: boolean };
type OpenOptions = {
  resume?: boolean;
  /** With `resume`, this stored world in place of the last. */
  resumeId?: string;
  /** Listen as the likeliest agent instead of asking. */
  guessActor?: boolean;
  /** Start on this gym's page. */
  gym?: GymInfo | null;
};

/** The project that the page shows, or why it shows none. */
export const session = new Store<Session>({ project: null, failure: null, opening: false, launched: false });

export async function launch(): Promise<void> {
  onHostEvent("resync", () => catchUp());
  try {
    await host.connect();
    const { root, world, error } = await host.launch();
    if (world) await show(world, { gym: await findGym(world.root) }, []);
    if (error) session.patch({ failure: { root, error } });
  } catch (thrown) {
    session.patch({ failure: { root: null, error: toControlError(thrown) } });
  }
  session.patch({ launched: true });
}

/** Reads everything again, and goes over to the world that another tab has resumed, if one has. */
const catchUp: () => void = serial<void>(async () => {
  await session.until(({ launched, opening }) => launched && !opening);
  const { project } = session.value;
  try {
    const { world: info } = await host.launch();
    // This tab has begun to open a world meanwhile, so the answer may be out of date.
    if (session.value.opening || session.value.project !== project) return catchUp();
    if (!info) return;
    if (info.worldInstanceId === project?.world.id.worldInstanceId) {
      rereads.set(rereads.value + 1);
      await Promise.all([project.world.refresh(), project.world.branches.read()]);
    } else if (dialogState.value.edited) {
      notify({
        text: "Another tab has resumed another world. This one follows when you close the dialog.",
        warning: true,
      });
      await dialogState.until(({ edited }) => !edited);
      catchUp();
    } else {
      await follow(info);
    }
  } catch (thrown) {
    if (session.value.project === project) reportFailure(thrown);
  }
});

/** The tab that opened the world also closes the one before, and starts the listeners. */
async function follow(info: WorldInfo): Promise<void> {
  const previous = replace(await load(info));
  previous?.world.forget();
  await previous?.drills.close();
  notify({ text: "Another tab has resumed this world." });
}

/** The present project is closed only once the next has opened. */
export async function openProject(root: string, options: OpenOptions = {}): Promise<void> {
  const { opening, project } = session.value;
  if (opening || (project?.world.root === root && !options.resume)) return;
  session.patch({ opening: true });
  try {
    const { resume, resumeId } = options;
    const info = await control("world.open", { root, keep: true, watch: true, resume, resumeId });
    await show(info, options, options.resume ? (project?.world.listeningActors ?? []) : []);
  } catch (thrown) {
    const error = toControlError(thrown);
    const title = options.resume ? "The world could not be resumed" : "The project did not open";
    if (error.code === "world.NOTHING_TO_RESUME") notify({ text: error.message, warning: true });
    else if (session.value.project) openDialog(<ProblemsDialog title={title} error={error} />);
    else session.patch({ failure: { root, error } });
  }
  session.patch({ opening: false });
}

async function show(info: WorldInfo, { resume, guessActor, gym }: OpenOptions, lastActors: string[]): Promise<void> {
  const world = await load(info);
  const previous = replace(world);
  if (gym) {
    session.value.project?.drills.gym.follow(gym);
    session.value.project?.drills.goToGym();
  }
  // The earlier world has closed before this one listens, since both may be given the same fixed ports.
  await close(previous);
  // Whoever ran `firedrill gym` came for its episodes, and has no agent for this world.
  if (gym?.fromCommandLine) return;
  if (resume) notify({ text: "Resumed. Tokens are new, so reopen any app." });
  if (world.bindings.value.length > 0 || info.actors.length === 0) return;
  const actorIds = lastActors.filter((actorId) => hasActor(info, actorId));
  const [likeliest] = byMostGrants(info);
  if (likeliest && actorIds.length === 0 && (guessActor || info.actors.length === 1)) actorIds.push(likeliest.id);
  if (actorIds.length === 0) askForActor(world);
  for (const actorId of actorIds) await world.listen(actorId).catch(reportFailure);
}

async function load(info: WorldInfo): Promise<OpenWorld> {
  const { bindings } = await control("world.bindings", { worldInstanceId: info.worldInstanceId });
  const world = new OpenWorld(info);
  world.bindings.set(bindings);
  return world;
}

/** Returns the project that was shown until now. */
function replace(world: OpenWorld | null): Project | null {
  const previous = session.value.project;
  closeDialog();
  clearToasts();
  session.patch({ project: world && { world, drills: new DrillSession(world) }, failure: null });
  return previous;
}

async function close(project: Project | null): Promise<void> {
  if (!project) return;
  // A gym outlives a resume, but not its project, after which no page could stop it.
  const isLeft = project.world.root !== session.value.project?.world.root;
  await Promise.all([project.drills.close(), project.world.close(), isLeft && project.drills.gym.stop()]).catch(
    reportFailure,
  );
}

export function closeProject(): void {
  afterLeavingDialog(() => close(replace(null)));
}

export function pickProject(): void {
  afterLeavingDialog(() => {
    host.projects?.pickFolder().then((root) => (root ? openProject(root) : undefined), reportFailure);
  });
}

export function openDemo(): void {
  host.projects?.demo().then((root) => openProject(root, { guessActor: true }), reportFailure);
}
