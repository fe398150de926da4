import { afterLeavingDialog, closeDialog, openDialog } from "../components/dialogState";
import { clearToasts, notify, reportFailure } from "../components/Toasts";
import type { ControlError, WorldInfo } from "../host/api";
import { control, toControlError } from "../host/control";
import { host, hostReady } from "../host/host";
import { Store } from "../lib/store";
import { DrillSession } from "../views/drills/DrillSession";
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
};

/** The project that the window shows, or why it shows none. */
export const session = new Store<Session>({ project: null, failure: null, opening: false, launched: false });

export async function launch(): Promise<void> {
  try {
    await hostReady;
    const { root, world, error } = await host.invoke("launch");
    if (world) await show(world, {}, []);
    if (error) session.patch({ failure: { root, error } });
  } catch (thrown) {
    session.patch({ failure: { root: null, error: toControlError(thrown) } });
  }
  session.patch({ launched: true });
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

async function show(info: WorldInfo, { resume, guessActor }: OpenOptions, lastActors: string[]): Promise<void> {
  const world = new OpenWorld(info);
  world.bindings.set((await world.request("world.bindings")).bindings);
  // The earlier world has closed before this one listens, since both may be given the same fixed ports.
  await swap({ world, drills: new DrillSession(world) });
  if (resume) notify({ text: "Resumed. Tokens are new, so reopen any app." });
  if (world.bindings.value.length > 0 || info.actors.length === 0) return;
  const actorIds = lastActors.filter((actorId) => hasActor(info, actorId));
  const [likeliest] = byMostGrants(info);
  if (likeliest && actorIds.length === 0 && (guessActor || info.actors.length === 1)) actorIds.push(likeliest.id);
  if (actorIds.length === 0) askForActor(world);
  for (const actorId of actorIds) await world.listen(actorId).catch(reportFailure);
}

async function swap(project: Project | null): Promise<void> {
  const previous = session.value.project;
  closeDialog();
  clearToasts();
  session.patch({ project, failure: null });
  await Promise.all([previous?.drills.close(), previous?.world.close()]).catch(reportFailure);
}

export function closeProject(): void {
  afterLeavingDialog(() => swap(null));
}

export function pickProject(): void {
  afterLeavingDialog(() => {
    host.invoke("pick_folder").then((root) => (root ? openProject(root) : undefined), reportFailure);
  });
}

export function openDemo(): void {
  host.invoke("demo_project").then((root) => openProject(root, { guessActor: true }), reportFailure);
}
