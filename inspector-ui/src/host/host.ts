import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import { wellFormed } from "../lib/json";
import type { ControlError, Notification, WorldInfo } from "./api";

export type Launch = { root: string | null; world: WorldInfo | null; error: ControlError | null };
export type RecentProject = { root: string; title: string };
type ShownProject = RecentProject & { apps: { packageId: string; title: string }[] };

type Commands = {
  control(args: { method: string; params: unknown }): unknown;
  launch(): Launch;
  open_link(args: { url: string }): null;
  open_report(args: { path: string }): null;
  copy_text(args: { text: string }): null;
  pick_folder(): string | null;
  pick_save_path(args: { name: string }): string | null;
  recent_projects(): RecentProject[];
  demo_project(): string;
  show_project(args: { project: ShownProject | null }): null;
};

type Events = { control: Notification; menu: string };

/** Everything the inspector needs from the program around it. */
export interface Host {
  invoke<C extends keyof Commands>(command: C, ...args: Parameters<Commands[C]>): Promise<ReturnType<Commands[C]>>;
  listen<E extends keyof Events>(event: E, handler: (payload: Events[E]) => void): Promise<unknown>;
}

declare global {
  interface Window {
    /** Set before the page loads to run the inspector outside Tauri. */
    firedrillHost?: Host;
  }
}

export const host: Host = window.firedrillHost ?? {
  // Tauri refuses a whole request for half an emoji.
  invoke: (command, ...args) => invoke(command, wellFormed(args[0])),
  listen: (event, handler) => listen<Events[typeof event]>(event, ({ payload }) => handler(payload)),
};

const handlers: { [E in keyof Events]: Set<(payload: Events[E]) => void> } = { control: new Set(), menu: new Set() };

function forward<E extends keyof Events>(event: E): Promise<unknown> {
  return host.listen(event, (payload) => {
    for (const handler of [...handlers[event]]) handler(payload);
  });
}

/** Subscribing to the host takes a round trip, so it is done once, and awaited before anything is read. */
export const hostReady = Promise.all([forward("control"), forward("menu")]);

export function onHostEvent<E extends keyof Events>(event: E, handler: (payload: Events[E]) => void): () => void {
  handlers[event].add(handler);
  return () => handlers[event].delete(handler);
}
