import type { ToolBehavior, ToolContext } from "@firedrill-run/tool-sdk";
import { conflict, invalid } from "../errors.ts";
import { isSpamOrTrash, relabel, SYSTEM_LABELS } from "../labelling.ts";
import { isLabelColor } from "../palette.ts";
import { all, get, type Label, type Message, newId, put } from "../store.ts";

const RESERVED_NAMES = [...SYSTEM_LABELS, "DRAFTS", "CHAT", "CHATS", "MUTED"];

export const labels: ToolBehavior["operations"] = {
  "labels.list"(_, context) {
    const messages = all(context, "messages");
    const own = all(context, "labels").sort((a, b) => a.name.localeCompare(b.name));
    const described = [...SYSTEM_LABELS.map(systemLabel), ...own.map(userLabel)];
    return { labels: described.map((label) => ({ ...label, ...counts(label.id, messages) })) };
  },

  "labels.get"({ id }: { id: string }, context) {
    const label = SYSTEM_LABELS.includes(id) ? systemLabel(id) : userLabel(get(context, "labels", id));
    return { ...label, ...counts(id, all(context, "messages")) };
  },

  "labels.create"(fields: Omit<Label, "id">, context) {
    checkColor(fields);
    return save(context, { ...fields, id: newId(context, "labels", (sequence) => `Label_${sequence}`).id });
  },

  "labels.update"({ id, replace, ...fields }: Partial<Label> & { id: string; replace?: boolean }, context) {
    if (SYSTEM_LABELS.includes(id)) invalid("Invalid update request: a system label cannot be changed.");
    const old = get(context, "labels", id);
    checkColor(fields);
    return save(context, { ...(replace ? { id, name: "" } : old), ...fields });
  },

  "labels.delete"({ id }: { id: string }, context) {
    if (SYSTEM_LABELS.includes(id)) invalid("Invalid delete request: a system label cannot be deleted.");
    get(context, "labels", id);
    const labelled = all(context, "messages").filter(({ labelIds }) => labelIds.includes(id));
    relabel(context, labelled, { removeLabelIds: [id] });
    context.state.delete("labels", id);
    return {};
  },
};

const systemLabel = (id: string) => ({ id, name: id, type: "system" });

const userLabel = (label: Label) => ({
  labelListVisibility: "labelShow",
  messageListVisibility: "show",
  ...label,
  type: "user",
});

function checkColor({ color }: Partial<Label>): void {
  const unknown = Object.values(color ?? {}).find((one) => !isLabelColor(one));
  if (unknown) invalid(`Label color ${unknown} is not on the allowed color palette`);
}

function save(context: ToolContext, label: Label) {
  const name = label.name.trim();
  if (name === "" || RESERVED_NAMES.includes(name.toUpperCase())) invalid("Invalid label name");
  const taken = all(context, "labels").some(
    (other) => other.id !== label.id && other.name.toLowerCase() === name.toLowerCase(),
  );
  if (taken) conflict("Label name exists or conflicts");
  return userLabel(put(context, "labels", { ...label, name }));
}

/** Counts what a listing by this label would show. */
function counts(id: string, messages: Message[]) {
  const countsHidden = id === "SPAM" || id === "TRASH";
  const labelled = messages.filter(
    (message) => message.labelIds.includes(id) && (countsHidden || !isSpamOrTrash(message)),
  );
  const unread = labelled.filter(({ labelIds }) => labelIds.includes("UNREAD"));
  const threads = (some: Message[]) => new Set(some.map(({ threadId }) => threadId)).size;
  return {
    messagesTotal: labelled.length,
    messagesUnread: unread.length,
    threadsTotal: threads(labelled),
    threadsUnread: threads(unread),
  };
}
