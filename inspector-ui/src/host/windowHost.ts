import { type InvokeArgs, invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import { wellFormed } from "../lib/json";
import type { Exported, Notification, Trajectory } from "./api";
import { emit } from "./events";
import type { Host } from "./types";

/** Tauri refuses a whole request for half an emoji. */
function ask<T>(command: string, args?: InvokeArgs): Promise<T> {
  return invoke(command, wellFormed(args));
}

/** The webview's own menu offers Reload and Back, which mean nothing here. Text keeps its Copy and Paste. */
function hideContextMenu(event: MouseEvent): void {
  const editable = event.target instanceof Element && event.target.closest("input, textarea, [contenteditable]");
  if (!editable && getSelection()?.isCollapsed) event.preventDefault();
}

/** The window of `firedrill-desktop`. */
export const windowHost: Host = {
  async connect() {
    document.addEventListener("contextmenu", hideContextMenu);
    await Promise.all([
      listen<Notification>("control", ({ payload }) => emit("control", payload)),
      listen<string>("menu", ({ payload }) => emit("menu", payload)),
    ]);
  },
  launch: () => ask("launch"),
  control: (method, params) => ask("control", { method, params }),
  showProject: (project) => ask("show_project", { project }),
  copyText: (text) => ask("copy_text", { text }),
  appLink: (url) => url,
  openLink: (url) => ask("open_link", { url }),
  openReport: (report) => ask("open_report", report),
  async exportActivity(query, fileName) {
    const path = await ask<string | null>("pick_save_path", { name: fileName });
    if (!path) return null;
    const { entries } = await ask<Exported>("control", { method: "activity.export", params: { ...query, path } });
    return { entries, savedAs: path };
  },
  async exportTrajectory(episodeId, fileName) {
    const path = await ask<string | null>("pick_save_path", { name: fileName });
    if (!path) return null;
    const params = { episodeId, path, replace: true };
    const { steps } = await ask<Trajectory>("control", { method: "episode.trajectory", params });
    return { steps: steps.length, savedAs: path };
  },
  pickDescription: () => ask("pick_description"),
  projects: {
    pickFolder: () => ask("pick_folder"),
    recent: () => ask("recent_projects"),
    demo: () => ask("demo_project"),
  },
  hasMenus: true,
};
