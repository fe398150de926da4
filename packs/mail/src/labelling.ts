import type { ToolContext } from "@firedrill-run/tool-sdk";
import { type Change, changeOf, recordChanges } from "./changes.ts";
import { invalid } from "./errors.ts";
import { all, find, type Label, type Message, put } from "./store.ts";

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

export interface LabelChange {
  addLabelIds?: string[];
  removeLabelIds?: string[];
}

export const TRASH: LabelChange = { addLabelIds: ["TRASH"], removeLabelIds: ["INBOX"] };
export const UNTRASH: LabelChange = { removeLabelIds: ["TRASH"] };

export const everyLabel = (context: ToolContext): Label[] => [
  ...SYSTEM_LABELS.map((id) => ({ id, name: id })),
  ...all(context, "labels"),
];

export function checkLabelsExist(context: ToolContext, ids: string[]): void {
  for (const id of ids) {
    if (SYSTEM_LABELS.includes(id) || find(context, "labels", id)) continue;
    const named = everyLabel(context).find(({ name }) => name.toLowerCase() === id.toLowerCase());
    invalid(`Invalid label: ${id}${named ? `. The label with that name has the id ${named.id}.` : ""}`);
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

export const isSpamOrTrash = ({ labelIds }: Message): boolean =>
  labelIds.includes("TRASH") || labelIds.includes("SPAM");
