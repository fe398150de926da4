import { ArrowUpRight, ChevronsUpDown, FolderOpen, FolderPlus, HardDrive, Play, Search, X } from "lucide-react";
import logo from "../../../src-tauri/icons/icon.svg";
import { openDialog } from "../components/dialogState";
import { Menu } from "../components/Menu";
import { ToolMark } from "../components/ToolMark";
import { host } from "../host/host";
import { usePart, useStore } from "../lib/store";
import { StorageDialog } from "../views/storage/StorageDialog";
import { NewProjectDialog } from "../views/welcome/NewProjectDialog";
import { openApp, playSample } from "../world/actions";
import { useInfo, useWorld } from "../world/context";
import { VIEWS } from "../world/Navigation";
import { titleOf } from "../world/OpenWorld";
import { shortcut, withShortcut } from "./keys";
import { togglePalette } from "./menu";
import { closeProject, type Project, pickProject } from "./session";
import { VIEW_LABELS } from "./views";

export function Sidebar({ project }: { project: Project }) {
  const world = useWorld();
  const info = useInfo();
  const current = useStore(world.nav.view);
  const drilling = usePart(project.drills.running, Boolean);
  const apps = info.tools.filter(({ app }) => app);
  const stored = {
    label: "Stored worlds and reports…",
    icon: HardDrive,
    run: () => openDialog(<StorageDialog project={project} />),
  };
  const projectItems = host.projects
    ? [
        { label: "Open project…", icon: FolderOpen, run: pickProject },
        { label: "New from template…", icon: FolderPlus, run: () => openDialog(<NewProjectDialog />) },
        stored,
        { label: "Close project", icon: X, run: closeProject },
      ]
    : [stored];
  const projectButton = (
    <button type="button" className="nav-item project" title={info.root}>
      <img src={logo} alt="" width={22} height={22} />
      <span className="nav-text">{titleOf(info)}</span>
      <ChevronsUpDown size={13} className="nav-extra" />
    </button>
  );
  return (
    <header className="sidebar">
      <Menu label="Project" align="start" items={projectItems} trigger={projectButton} />
      <nav aria-label="Views">
        {VIEWS.map((view, index) => {
          const { title, icon: Icon } = VIEW_LABELS[view];
          return (
            <button
              key={view}
              type="button"
              className="nav-item"
              title={withShortcut(title, String(index + 1))}
              aria-current={view === current && "page"}
              onClick={() => world.nav.view.set(view)}
            >
              <Icon size={16} />
              <span className="nav-text">{title}</span>
              {view === "drills" && drilling && <span className="spinner nav-extra" />}
            </button>
          );
        })}
      </nav>
      <nav className="nav-apps" aria-label="Apps">
        {apps.length > 0 && <div className="nav-group">Apps</div>}
        {apps.map(({ packageId, title }) => (
          <button
            key={packageId}
            type="button"
            className="nav-item"
            title={`Open ${title} in the browser`}
            onClick={() => openApp(world, packageId)}
          >
            <ToolMark packageId={packageId} />
            <span className="nav-text">{title}</span>
            <ArrowUpRight size={13} className="nav-extra" />
          </button>
        ))}
      </nav>
      {info.hasSampleAgent && (
        <button type="button" className="nav-item" title="Play a scripted agent" onClick={() => playSample(world)}>
          <Play size={16} />
          <span className="nav-text">Sample agent</span>
        </button>
      )}
      <button type="button" className="nav-item" title={withShortcut("Commands", "K")} onClick={togglePalette}>
        <Search size={16} />
        <span className="nav-text">Commands</span>
        <kbd className="nav-extra">{shortcut("K")}</kbd>
      </button>
    </header>
  );
}
