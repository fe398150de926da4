import {
  AppWindow,
  Clock,
  Database,
  Download,
  Dumbbell,
  FileInput,
  FlaskConical,
  FolderOpen,
  FolderPlus,
  GitBranch,
  GitCompare,
  HardDrive,
  History,
  Layers,
  Link,
  type LucideIcon,
  Pencil,
  Play,
  RefreshCw,
  RotateCcw,
  Save,
  Send,
  Sparkles,
  Square,
  Telescope,
  Undo2,
  X,
  Zap,
} from "lucide-react";
import { openDialog } from "../components/dialogState";
import { host } from "../host/host";
import { exportActivity } from "../views/activity/exportActivity";
import { SaveDrillDialog } from "../views/drills/SaveDrillDialog";
import { openExplore } from "../views/explore/ExploreDialog";
import { NameBranchDialog } from "../views/history/branchDialogs";
import { openImport } from "../views/import/ImportDialog";
import { removeRule } from "../views/rules/actions";
import { operationOf } from "../views/rules/describe";
import { openAddRule } from "../views/rules/RuleDialog";
import { StorageDialog } from "../views/storage/StorageDialog";
import { NewProjectDialog } from "../views/welcome/NewProjectDialog";
import * as actions from "../world/actions";
import { nameOf } from "../world/Branches";
import { CallDialog } from "../world/CallDialog";
import { SaveScenarioDialog } from "../world/dialogs";
import * as moves from "../world/moves";
import { VIEWS } from "../world/Navigation";
import type { OpenWorld } from "../world/OpenWorld";
import { closeProject, openDemo, openProject, type Project, pickProject, session } from "./session";
import { VIEW_LABELS } from "./views";

export type Command = {
  title: string;
  icon: LucideIcon;
  /** The native menu item that runs it too. */
  menu?: string;
  keys?: string;
  run(): void;
};

/** Everything that can be done right now, for the palette and the native menus. */
export function commands(): Command[] {
  const { project } = session.value;
  return [
    ...(project ? worldCommands(project) : []),
    ...(host.projects ? projectCommands(project) : []),
    ...(project ? [...toolCommands(project.world), ...branchCommands(project.world)] : []),
  ];
}

function projectCommands(project: Project | null): Command[] {
  return [
    { title: "Open project…", icon: FolderOpen, menu: "open-project", keys: "O", run: pickProject },
    {
      title: "New from template…",
      icon: FolderPlus,
      menu: "new-project",
      keys: "N",
      run: () => openDialog(<NewProjectDialog />),
    },
    { title: "Try the demo", icon: Sparkles, run: openDemo },
    ...when(project !== null, { title: "Close project", icon: X, menu: "close-project", run: closeProject }),
  ];
}

function when(applies: boolean, ...list: Command[]): Command[] {
  return applies ? list : [];
}

function worldCommands(project: Project): Command[] {
  const { world, drills } = project;
  const { hasSampleAgent, scenarios, tools } = world.info.value;
  const runDrills = () => {
    world.nav.view.set("drills");
    drills.run({});
  };
  return [
    ...VIEWS.map((view, index) => ({
      title: `Go to ${VIEW_LABELS[view].title}`,
      icon: VIEW_LABELS[view].icon,
      menu: `view:${view}`,
      keys: String(index + 1),
      run: () => world.nav.view.set(view),
    })),
    ...when(hasSampleAgent, {
      title: "Run the sample agent",
      icon: Play,
      menu: "sample-agent",
      run: () => actions.playSample(world),
    }),
    ...tools.flatMap(({ packageId, title, app }) =>
      when(
        app !== null,
        {
          title: `Open app: ${title}`,
          icon: AppWindow,
          menu: `open-app:${packageId}`,
          run: () => actions.openApp(world, packageId),
        },
        { title: `Copy link: ${title}`, icon: Link, run: () => actions.copyAppLink(world, packageId) },
      ),
    ),
    { title: "Reset the world", icon: RotateCcw, menu: "reset", keys: "Shift+R", run: () => moves.reset(world) },
    ...when(world.status.value.canUndoReset, {
      title: "Undo reset",
      icon: Undo2,
      menu: "undo-reset",
      run: () => moves.undoReset(world),
    }),
    { title: "Reload source", icon: RefreshCw, menu: "reload", keys: "R", run: () => moves.reload(world) },
    { title: "Import API…", icon: FileInput, run: () => openImport(world) },
    { title: "Resume the last world", icon: History, run: () => openProject(world.root, { resume: true }) },
    {
      title: "Stored worlds, reports and builds…",
      icon: HardDrive,
      run: () => openDialog(<StorageDialog project={project} />),
    },
    { title: "Show the branches", icon: GitBranch, run: () => world.nav.showBranches() },
    { title: "Compare two points", icon: GitCompare, run: () => world.nav.compare(world.pointAt(0), {}) },
    { title: "Show everything that changed", icon: GitCompare, run: () => world.nav.showChanges(null) },
    { title: "Advance the clock to the next event", icon: Clock, run: () => actions.advanceClock(world) },
    { title: "Save as scenario…", icon: Save, run: () => openDialog(<SaveScenarioDialog world={world} />) },
    { title: "Save as drill…", icon: Save, run: () => openDialog(<SaveDrillDialog world={world} />) },
    { title: "Run all drills", icon: FlaskConical, run: runDrills },
    { title: "Explore a drill…", icon: Telescope, run: () => openExplore(drills) },
    ...when(
      drills.explorer.live !== null,
      { title: "Show the exploration", icon: Telescope, run: () => drills.explorer.show() },
      { title: "Stop exploring", icon: Square, run: () => drills.cancel() },
    ),
    drills.gym.info.value
      ? { title: "Show the gym", icon: Dumbbell, run: () => drills.goToGym() }
      : { title: "Serve as a gym", icon: Dumbbell, run: () => drills.gym.serve() },
    ...when(tools.length > 0, { title: "Add a rule…", icon: Zap, run: () => openAddRule(world) }),
    ...world.status.value.rules.map((rule) => ({
      title: `Remove rule ${rule.id} from ${operationOf(rule)}`,
      icon: Zap,
      run: () => removeRule(world, rule.id),
    })),
    { title: "Export activity as JSON Lines…", icon: Download, run: () => exportActivity(world, {}) },
    ...scenarios.map(({ id }) => ({
      title: `Switch to scenario ${id}`,
      icon: Layers,
      run: () => moves.switchScenario(world, id),
    })),
  ];
}

/** The newest come first. Two branches can have one name, so a title holds the id too. */
function branchCommands(world: OpenWorld): Command[] {
  return world.branches.value.toReversed().map((branch) => {
    if (branch.current) {
      const run = () => openDialog(<NameBranchDialog world={world} branch={branch} />);
      return { title: "Name this branch…", icon: Pencil, run };
    }
    const title = `Switch to branch ${nameOf(branch)}${branch.name === null ? "" : ` (${branch.id})`}`;
    return { title, icon: GitBranch, run: () => moves.switchBranch(world, branch.id) };
  });
}

function toolCommands(world: OpenWorld): Command[] {
  const { activeFaults } = world.status.value;
  return world.info.value.tools.flatMap(({ packageId, title, manifest }) => [
    ...manifest.state.map(({ namespace }) => ({
      title: `Show table ${packageId}.${namespace}`,
      icon: Database,
      run: () => world.nav.showTable({ packageId, namespace }),
    })),
    ...manifest.faults.map(({ id: faultId }) => {
      const on = activeFaults.some((fault) => fault.packageId === packageId && fault.faultId === faultId);
      const run = () => actions.setFault(world, { packageId, faultId }, !on);
      return { title: `Switch ${on ? "off" : "on"} fault ${packageId}.${faultId}`, icon: Zap, run };
    }),
    ...manifest.operations.map((operation) => ({
      title: `Try ${packageId}.${operation.id}`,
      icon: Send,
      run: () => openDialog(<CallDialog world={world} packageId={packageId} operation={operation} />),
    })),
    { title: `Reset Tool: ${title}`, icon: RotateCcw, run: () => moves.resetTool(world, packageId) },
  ]);
}
