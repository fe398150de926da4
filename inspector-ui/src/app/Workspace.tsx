import { ErrorBoundary } from "../components/ErrorBoundary";
import { useStore } from "../lib/store";
import { ActivityView } from "../views/activity/ActivityView";
import { ConnectView } from "../views/connect/ConnectView";
import { DrillsView } from "../views/drills/DrillsView";
import { StateView } from "../views/state/StateView";
import { ToolsView } from "../views/tools/ToolsView";
import { WorldView } from "../views/world/WorldView";
import { Notices } from "./Notices";
import { Sidebar } from "./Sidebar";
import { StatusBar } from "./StatusBar";
import type { Project } from "./session";
import { VIEW_LABELS } from "./views";

export function Workspace({ project }: { project: Project }) {
  const view = useStore(project.world.nav.view);
  return (
    <div className="workspace">
      <Sidebar project={project} />
      <main className="main">
        <h1 className="visually-hidden">{VIEW_LABELS[view].title}</h1>
        <Notices project={project} />
        <ErrorBoundary key={view}>
          {view === "activity" && <ActivityView />}
          {view === "state" && <StateView />}
          {view === "tools" && <ToolsView />}
          {view === "connect" && <ConnectView />}
          {view === "drills" && <DrillsView drills={project.drills} />}
          {view === "world" && <WorldView />}
        </ErrorBoundary>
      </main>
      <StatusBar drills={project.drills} />
    </div>
  );
}
