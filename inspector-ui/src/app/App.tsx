import { useEffect } from "react";
import { DialogOutlet } from "../components/Dialog";
import { reportFailure, Toasts } from "../components/Toasts";
import { connection, onHostEvent } from "../host/events";
import { host } from "../host/host";
import { useStore } from "../lib/store";
import { Welcome } from "../views/welcome/Welcome";
import { WorldContext } from "../world/context";
import { type OpenWorld, titleOf } from "../world/OpenWorld";
import { NoAccess } from "./Connection";
import { runMenuItem, runShortcut } from "./menu";
import { session } from "./session";
import { Workspace } from "./Workspace";

export function App() {
  const { project, failure, opening, launched } = useStore(session);
  const world = project?.world ?? null;
  const access = useStore(connection);
  useEffect(() => {
    if (host.hasMenus) return onHostEvent("menu", runMenuItem);
    window.addEventListener("keydown", runShortcut);
    return () => window.removeEventListener("keydown", runShortcut);
  }, []);
  useEffect(() => {
    if (!launched) return;
    tellHost(world);
    return world?.info.subscribe(() => tellHost(world));
  }, [world, launched]);
  if (access === "no token" || access === "refused") return <NoAccess hasToken={access === "refused"} />;
  return (
    <WorldContext value={world}>
      {project ? (
        <Workspace key={project.world.id.worldInstanceId} project={project} />
      ) : launched ? (
        <Welcome failure={failure} opening={opening} />
      ) : (
        <p className="launching muted" role="status">
          <span className="spinner" /> {access === "lost" ? "Reconnecting…" : "Opening…"}
        </p>
      )}
      <DialogOutlet />
      <Toasts />
    </WorldContext>
  );
}

/** The host owns the title, and in the window the Tools menu and the recent projects. */
function tellHost(world: OpenWorld | null): void {
  const info = world?.info.value;
  const apps = info?.tools.filter(({ app }) => app).map(({ packageId, title }) => ({ packageId, title })) ?? [];
  const project = info ? { root: info.root, title: titleOf(info), apps } : null;
  host.showProject(project).catch(reportFailure);
}
