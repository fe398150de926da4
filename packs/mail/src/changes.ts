// The mailbox's history: one record for each change that a call or an event makes to its messages.
import type { ToolContext } from "@firedrill-run/tool-sdk";

/** A message, with the labels that it had just after the change. */
export interface ChangedMessage {
  id: string;
  threadId: string;
  labelIds: string[];
}

export interface Change {
  message: ChangedMessage;
  /** The labels that were added or removed. */
  labelIds?: string[];
}

/** The field of a record that holds each of Gmail's `historyTypes`. */
export const CHANGE_FIELDS = {
  messageAdded: "messagesAdded",
  messageDeleted: "messagesDeleted",
  labelAdded: "labelsAdded",
  labelRemoved: "labelsRemoved",
} as const;

export type HistoryType = keyof typeof CHANGE_FIELDS;
export type Changes = Partial<Record<(typeof CHANGE_FIELDS)[HistoryType], Change[]>>;

/** The starting rows all have this id. */
export const FIRST_HISTORY_ID = 1;

/** Padded, so that records sort in their order. */
const rowIdOf = (historyId: number): string => String(historyId).padStart(12, "0");

export const latestHistoryId = (context: ToolContext): number =>
  context.state.get<{ last: number }>("counters", "history")?.last ?? FIRST_HISTORY_ID;

/** The id of the last record that changed a message. */
export const historyIdOf = (context: ToolContext, messageId: string): number =>
  context.state.get<{ last: number }>("history_ids", messageId)?.last ?? FIRST_HISTORY_ID;

export const changeOf = ({ id, threadId, labelIds }: ChangedMessage, changedLabelIds?: string[]): Change => ({
  message: { id, threadId, labelIds },
  labelIds: changedLabelIds,
});

/** What a listing asks for: a kind of change, under one label or under any. */
export const topicOf = (field: string, labelId?: string): string => (labelId ? `${field} ${labelId}` : field);

/** Losing a label counts as a change under that label. */
export const labelsOfChange = ({ message, labelIds = [] }: Change): string[] => [...message.labelIds, ...labelIds];

function topicsOf(record: Changes): string[] {
  return Object.entries(record).flatMap(([field, changes]) => {
    const labelIds = [...new Set(changes.flatMap(labelsOfChange))];
    return [topicOf(field), ...labelIds.map((id) => topicOf(field, id))];
  });
}

export function recordChanges(context: ToolContext, changes: Changes): void {
  const record: Changes = Object.fromEntries(Object.entries(changes).filter(([, list]) => list.length > 0));
  if (Object.keys(record).length === 0) return;
  const last = latestHistoryId(context) + 1;
  context.state.put("counters", "history", { last });
  context.state.put("history", rowIdOf(last), { ...record, topics: topicsOf(record) });
  const { messagesDeleted = [], ...others } = record;
  const changed = Object.values(others).flatMap((list) => list.map(({ message }) => message.id));
  for (const id of new Set(changed)) context.state.put("history_ids", id, { last });
  for (const { message } of messagesDeleted) context.state.delete("history_ids", message.id);
}

/** The later records that may be about one of the topics, oldest first, read `limit` at a time. */
export function* recordsAfter(context: ToolContext, historyId: number, topics: string[], limit: number) {
  // A stored record need not list its topics.
  const where = { "topics[]": { in: [...topics, null] } };
  let afterRowId = rowIdOf(historyId);
  for (;;) {
    const { rows, next } = context.state.query<Changes>("history", { where, afterRowId, limit });
    for (const { rowId, value } of rows) {
      yield { id: Number(rowId), changes: value };
      afterRowId = rowId;
    }
    if (next === null) return;
  }
}
