import type { ReactNode } from "react";
import { Store } from "../lib/store";

type DialogState = {
  node: ReactNode;
  /** Rises whenever a dialog opens or closes. */
  key: number;
  /** The dialog holds typing that closing it would lose. */
  edited: boolean;
  /** Set while the dialog asks whether to discard that typing: what to do on a yes. */
  afterDiscard: (() => void) | null;
};

export const dialogState = new Store<DialogState>({ node: null, key: 0, edited: false, afterDiscard: null });

function replaceDialog(node: ReactNode): void {
  dialogState.set({ node, key: dialogState.value.key + 1, edited: false, afterDiscard: null });
}

/** For work that closes the open dialog. If that holds typing, the work waits until the user gives it up. */
export function afterLeavingDialog(work: () => void): void {
  if (dialogState.value.edited) dialogState.patch({ afterDiscard: work });
  else work();
}

export function keepEditing(): void {
  dialogState.patch({ afterDiscard: null });
}

/** Shows `node`, which renders a Dialog, in place of any that is open. */
export function openDialog(node: ReactNode): void {
  afterLeavingDialog(() => replaceDialog(node));
}

export function closeDialog(): void {
  replaceDialog(null);
}
