import type { ToolContext } from "@firedrill-run/tool-sdk";
import { type Change, changeOf, recordChanges } from "./changes.ts";
import { invalid } from "./errors.ts";
import { find, type Label, type Message, put, rowsOf } from "./store.ts";

const CATEGORIES = ["PERSONAL", "SOCIAL", "PROMOTIONS", "UPDATES", "FORUMS"].map((name) => `CATEGORY_${name}`);
export const SYSTEM_LABELS = [
  "INBOX",
  "SENT",
  "DRAFT",
  "STARRED",
  "IMPORTANT",
  "UNREAD",
  "SPAM",
  "TRASH",
  ...CATEGORIES,
];

export const SPAM_AND_TRASH = ["SPAM", "TRASH"];

export interface LabelChange {
  addLabelIds?: string[];
  removeLabelIds?: string[];
}

export const TRASH: LabelChange = { addLabelIds: ["TRASH"], removeLabelIds: ["INBOX"] };
export const UNTRASH: LabelChange = { removeLabelIds: ["TRASH"] };

/** The user's labels with this name, in any letter case. */
export function labelsNamed(context: ToolContext, name: string): Label[] {
  return [...rowsOf(context, "labels", { where: { "lower(name)": name.toLowerCase() } })];
}

export function checkLabelsExist(context: ToolContext, ids: string[]): void {
  for (const id of ids) {
    if (SYSTEM_LABELS.includes(id) || find(context, "labels", id)) continue;
    const meant = SYSTEM_LABELS.find((system) => system === id.toUpperCase()) ?? labelsNamed(context, id)[0]?.id;
    invalid(`Invalid label: ${id}${meant ? `. The label with that name has the id ${meant}.` : ""}`);
  }
}

export function relabel(context: ToolContext, messages: Message[], change: LabelChange): Message[] {
  const { addLabelIds: add = [], removeLabelIds: remove = [] } = change;
  const named = [...add, ...remove];
  if (named.length === 0) invalid("No label add or removes specified");
  checkLabelsExist(context, named);
  const automatic = named.find((id) => id === "SENT" || id === "DRAFT");
  if (automatic) invalid(`Invalid label: ${automatic}`);
  if (add.some((id) => remove.includes(id))) invalid("Cannot both add and remove the same label");
  const labelsAdded: Change[] = [];
  const labelsRemoved: Change[] = [];
  const relabelled = messages.map((before) => {
    const added = [...new Set(add)].filter((id) => !before.labelIds.includes(id));
    const removed = before.labelIds.filter((id) => remove.includes(id));
    const labelIds = [...before.labelIds.filter((id) => !remove.includes(id)), ...added];
    const after = put(context, "messages", { ...before, labelIds });
    if (added.length > 0) labelsAdded.push(changeOf(after, added));
    if (removed.length > 0) labelsRemoved.push(changeOf(after, removed));
    return after;
  });
  recordChanges(context, { labelsAdded, labelsRemoved });
  return relabelled;
}

export const isSpamOrTrash = ({ labelIds }: Message): boolean => labelIds.some((id) => SPAM_AND_TRASH.includes(id));
