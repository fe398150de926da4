import type { ToolBehavior, ToolContext } from "@firedrill-run/tool-sdk";
import { labelCounts } from "../counts.ts";
import { conflict, invalid } from "../errors.ts";
import { labelsNamed, relabel, SYSTEM_LABELS } from "../labelling.ts";
import { BY_AGE, take } from "../paging.ts";
import { isLabelColor } from "../palette.ts";
import { get, type Label, newId, put, rowsOf } from "../store.ts";

const RESERVED_NAMES = [...SYSTEM_LABELS, "DRAFTS", "CHAT", "CHATS", "MUTED"];
/** As many as a batchModify takes, so that no history record is larger than one of those. */
const RELABELLED_AT_ONCE = 1000;

export const labels: ToolBehavior["operations"] = {
  "labels.list"({ countUpTo = 1000 }: { countUpTo?: number }, context) {
    const own = [...rowsOf(context, "labels")].sort((a, b) => a.name.localeCompare(b.name));
    const described = [...SYSTEM_LABELS.map(systemLabel), ...own.map(userLabel)];
    if (countUpTo === 0) return { labels: described };
    return { labels: described.map((label) => ({ ...label, ...labelCounts(context, label.id, countUpTo) })) };
  },

  "labels.get"({ id }: { id: string }, context) {
    const label = SYSTEM_LABELS.includes(id) ? systemLabel(id) : userLabel(get(context, "labels", id));
    return { ...label, ...labelCounts(context, id) };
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
    const labelled = rowsOf(context, "messages", { where: { "labelIds[]": id }, orderBy: BY_AGE });
    for (;;) {
      const some = take(labelled, RELABELLED_AT_ONCE);
      if (some.length === 0) break;
      relabel(context, some, { removeLabelIds: [id] });
    }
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
  const taken = labelsNamed(context, name).some((other) => other.id !== label.id);
  if (taken) conflict("Label name exists or conflicts");
  return userLabel(put(context, "labels", { ...label, name }));
}
