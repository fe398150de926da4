import { closeDialog, openDialog } from "../components/dialogState";
import { notify } from "../components/Toasts";
import { commands } from "./commands";
import { keysOf } from "./keys";
import { Palette } from "./Palette";
import { session } from "./session";

const UNAVAILABLE: Record<string, string> = {
  "undo-reset": "There is no reset to undo.",
  "sample-agent": "This project has no sample agent.",
};

export function togglePalette(): void {
  const open = document.querySelector("dialog");
  // Any other dialog may hold typing that the palette would throw away.
  if (!open) openDialog(<Palette />);
  else if (open.classList.contains("palette")) closeDialog();
}

export function runMenuItem(item: string): void {
  const command = commands().find(({ menu }) => menu === item);
  const reason = session.value.project ? UNAVAILABLE[item] : "Open a project first.";
  if (item === "palette") togglePalette();
  else if (command) command.run();
  else if (reason) notify({ text: reason, failed: true });
}

/** For a host without menus. */
export function runShortcut(event: KeyboardEvent): void {
  const keys = keysOf(event);
  if (!keys) return;
  const run = keys === "K" ? togglePalette : commands().find((command) => command.keys === keys)?.run;
  if (!run) return;
  event.preventDefault();
  run();
}
