// The window's menus have the shortcuts. In a browser the page takes them, and leaves the browser its own.
import { host } from "../host/host";

const IS_MAC = navigator.platform.startsWith("Mac");
const TAKES_KEYS = "input, textarea, select, [contenteditable], dialog, [role=menu]";

/** How to press a menu's accelerator here, if it can be. In a browser, Ctrl+1 goes to a tab and Ctrl+R reloads. */
export function shortcut(keys: string): string | undefined {
  if (host.hasMenus || keys === "K") return IS_MAC ? `⌘${keys.replace("Shift+", "⇧")}` : `Ctrl+${keys}`;
  return /^\d$/.test(keys) ? keys : undefined;
}

/** A tooltip. */
export function withShortcut(text: string, keys: string): string {
  const pressed = shortcut(keys);
  return pressed ? `${text} (${pressed})` : text;
}

/** The accelerator that a key stands for in a browser. */
export function keysOf(event: KeyboardEvent): string | null {
  const { key, altKey, ctrlKey, metaKey, shiftKey, target } = event;
  if (altKey || event.defaultPrevented) return null;
  if (IS_MAC ? metaKey : ctrlKey) return !shiftKey && /^k$/i.test(key) ? "K" : null;
  const isTaken = ctrlKey || metaKey || (target instanceof Element && target.closest(TAKES_KEYS) !== null);
  return !isTaken && /^\d$/.test(key) ? key : null;
}
