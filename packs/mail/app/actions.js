import { createAction } from "/kit/api.js";
import { h } from "/kit/dom.js";
import { dialog, menu, perform, performSteps, toast } from "/kit/overlays.js";
import { currentRoute, navigate } from "/kit/route.js";
import { dot, iconButton } from "/kit/widgets.js";
import { colourOf, newLabel } from "./labels.js";

/** @import { Action } from "/kit/api.js" */
/** @import { Props } from "/kit/dom.js" */
/** @import { IconName } from "/kit/icons.js" */
/** @import { Label, Labelled, Message, Thread } from "./mailbox.js" */

/** A failure stays quiet: an actor who may only read should still be able to. @param {Labelled} thread */
export function markRead({ id, labelIds }) {
  if (!labelIds.includes("UNREAD")) return;
  createAction()("threads.modify", { id, removeLabelIds: ["UNREAD"] }).catch(console.warn);
}

/** @param {Labelled} thread @param {Props} [props] */
export function starButton(thread, props) {
  const starred = thread.labelIds.includes("STARRED");
  const onclick = () => toggle(thread, "STARRED");
  return iconButton("star", "Star", { class: "icon-button star", "aria-pressed": starred, onclick, ...props });
}

/** What can be done with the open conversation, where it is now. @param {Thread} thread @param {Label[]} labels */
export function threadButtons(thread, labels) {
  const has = (/** @type {string} */ id) => thread.labelIds.includes(id);
  const hidden = ["TRASH", "SPAM"].filter(has);
  const inInbox = has("INBOX") && hidden.length === 0;
  const leaving = inInbox ? ["INBOX"] : [];
  return [
    inInbox
      ? tool("archive", "Archive", "e", () => move(thread, "Archived.", [], leaving))
      : tool("inbox", "Move to inbox", "", () => moveToInbox(thread, hidden)),
    hidden.length === 0 &&
      tool("slash-circle", "Report spam", "!", () => move(thread, "Moved to spam.", ["SPAM"], leaving)),
    has("TRASH")
      ? tool("trash", "Delete forever", "", () => deleteForever(thread))
      : tool("trash", "Move to trash", "#", () => trash(thread)),
    h("span", { class: "divider" }),
    tool("mail", "Mark as unread", "u", () =>
      perform("threads.modify", { id: thread.id, addLabelIds: ["UNREAD"] }, () => close(thread)),
    ),
    tool("tag", "Labels", "l", (event) => labelMenu(event, thread, labels)),
    starButton(thread, { "aria-keyshortcuts": "s", title: "Star (s)" }),
  ];
}

/** @param {IconName} icon @param {string} label @param {string} key @param {(event: Event) => unknown} onclick */
function tool(icon, label, key, onclick) {
  return iconButton(icon, label, { onclick, ...(key && { "aria-keyshortcuts": key, title: `${label} (${key})` }) });
}

/** @param {Labelled} thread @param {string} labelId */
function toggle({ id, labelIds }, labelId) {
  return perform("threads.modify", { id, [labelIds.includes(labelId) ? "removeLabelIds" : "addLabelIds"]: [labelId] });
}

/** @param {Event} event @param {Labelled} thread @param {Label[]} labels */
function labelMenu(event, thread, labels) {
  const own = labels
    .filter(({ type }) => type === "user")
    .map((label) => ({
      label: label.name,
      mark: dot(colourOf(label)),
      checked: thread.labelIds.includes(label.id),
      run: () => toggle(thread, label.id),
    }));
  const create = () => newLabel(({ id }) => toggle(thread, id));
  menu(event, "Labels", [...own, { label: "New label…", icon: "plus", run: create }]);
}

/** @param {Thread} thread @param {string} said @param {string[]} addLabelIds @param {string[]} removeLabelIds */
function move(thread, said, addLabelIds, removeLabelIds) {
  const change = { id: thread.id, addLabelIds, removeLabelIds };
  return perform("threads.modify", change, () => moved(thread, said, [...addLabelIds, ...removeLabelIds]));
}

/** @param {Thread} thread */
function trash(thread) {
  return perform("threads.trash", { id: thread.id }, () => moved(thread, "Moved to the trash.", ["TRASH", "INBOX"]));
}

/** One's own replies stay out of the inbox, unless they are all there is. @param {Thread} thread @param {string[]} leaving */
function moveToInbox(thread, leaving) {
  const received = thread.messages.filter(({ labelIds }) => !labelIds.includes("SENT") && !labelIds.includes("DRAFT"));
  return performSteps(async (action) => {
    if (leaving.length > 0) await action("threads.modify", { id: thread.id, removeLabelIds: leaving });
    await relabel(action, thread, received.length > 0 ? received : thread.messages, { addLabelIds: ["INBOX"] });
    moved(thread, "Moved to the inbox.", ["INBOX", ...leaving]);
  });
}

/** @param {Thread} thread As it was before. @param {string} said @param {string[]} changedLabelIds */
function moved(thread, said, changedLabelIds) {
  // Labels belong to messages, and each gets its own back.
  const undo = async (/** @type {Action} */ action) => {
    for (const labelId of changedLabelIds) {
      const had = thread.messages.filter(({ labelIds }) => labelIds.includes(labelId));
      const lacked = thread.messages.filter((message) => !had.includes(message));
      await relabel(action, thread, had, { addLabelIds: [labelId] });
      await relabel(action, thread, lacked, { removeLabelIds: [labelId] });
    }
  };
  close(thread);
  toast(said, { action: { label: "Undo", run: () => performSteps(undo) } });
}

/** @param {Action} action @param {Thread} thread @param {Message[]} messages Some of the thread's. @param {object} change */
async function relabel(action, thread, messages, change) {
  if (messages.length === thread.messages.length) await action("threads.modify", { id: thread.id, ...change });
  else if (messages.length > 0) await action("messages.batch-modify", { ids: messages.map(({ id }) => id), ...change });
}

/** @param {Labelled} thread */
function deleteForever(thread) {
  dialog({
    title: "Delete this conversation?",
    body: h("p", null, "Its messages will be gone for good."),
    submitLabel: "Delete forever",
    danger: true,
    submit: (_, action) => action("threads.delete", { id: thread.id }).then(() => close(thread)),
  });
}

/** @param {Labelled} thread */
function close({ id }) {
  const { thread, ...list } = currentRoute();
  if (thread === id) navigate(list);
}
