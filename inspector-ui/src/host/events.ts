import { Store } from "../lib/store";
import type { Notification } from "./api";

type Events = {
  control: Notification;
  /** The id of an item of the window's menus. */
  menu: string;
  /** Something may have changed unannounced: another tab has acted, or this one was out of touch. */
  resync: null;
};

const handlers: { [E in keyof Events]: Set<(payload: Events[E]) => void> } = {
  control: new Set(),
  menu: new Set(),
  resync: new Set(),
};

export function emit<E extends keyof Events>(event: E, payload: Events[E]): void {
  for (const handler of [...handlers[event]]) handler(payload);
}

export function onHostEvent<E extends keyof Events>(event: E, handler: (payload: Events[E]) => void): () => void {
  handlers[event].add(handler);
  return () => handlers[event].delete(handler);
}

/**
 * The window's is always `open`. A tab is `paused` while it leaves the browser's few connections to other tabs, and
 * `no token` and `refused` last until it is given another link.
 */
export const connection = new Store<"open" | "lost" | "paused" | "no token" | "refused">("open");
