import type { ControlError, ExportParams, WorldInfo } from "./api";

export type Launch = { root: string | null; world: WorldInfo | null; error: ControlError | null };
export type RecentProject = { root: string; title: string };
export type ShownProject = RecentProject & { apps: { packageId: string; title: string }[] };
/** A run's report, or with the other three fields an attempt's. */
export type ReportId = { root: string; runId: string; drillId?: string; trial?: number; attempt?: number };
export type ExportQuery = Omit<ExportParams, "path"> & { worldInstanceId: string };

/** Everything the inspector needs from the program around it. What that program announces is in `events.ts`. */
export interface Host {
  /** Starts the host's events. Called once, and awaited before anything is read. */
  connect(): Promise<void>;
  /** The world to show. */
  launch(): Promise<Launch>;
  control(method: string, params: object): Promise<unknown>;
  /** For the title, and the window's menus. */
  showProject(project: ShownProject | null): Promise<void>;
  copyText(text: string): Promise<void>;
  /** An app's link as the user's browser can reach it. */
  appLink(url: string): string;
  openLink(url: string): Promise<void>;
  openReport(report: ReportId): Promise<void>;
  /** These two resolve to null if the user thinks better of it. */
  exportActivity(query: ExportQuery, fileName: string): Promise<{ entries: number; savedAs: string } | null>;
  exportTrajectory(episodeId: string, fileName: string): Promise<{ steps: number; savedAs: string } | null>;
  /** Resolves to a path, or null if none is chosen. A browser has no such picker, and sends contents. */
  readonly pickDescription: (() => Promise<string | null>) | null;
  /** Null in a browser, whose session is bound to one project. */
  readonly projects: Projects | null;
  /** Without them, the page takes the shortcuts itself. */
  readonly hasMenus: boolean;
}

export interface Projects {
  pickFolder(): Promise<string | null>;
  recent(): Promise<RecentProject[]>;
  /** The folder of the user's copy of the demo. */
  demo(): Promise<string>;
}
