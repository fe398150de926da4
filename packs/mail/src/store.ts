import type { StateQuery, ToolContext } from "@firedrill-run/tool-sdk";
import { changeOf, recordChanges } from "./changes.ts";
import { notFound } from "./errors.ts";
import { formatAddress } from "./mime/addresses.ts";
import { decodeText, unescapeHex } from "./mime/bytes.ts";

export interface Attachment {
  id: string;
  filename: string;
  mimeType: string;
  size: number;
}

/** What a message says. Addresses are header text. */
export interface Content {
  from: string;
  to: string;
  cc?: string;
  bcc?: string;
  replyTo?: string;
  subject: string;
  body: string;
  html?: string;
  attachments?: Attachment[];
  messageId?: string;
  inReplyTo?: string;
  references?: string;
}

export interface Message extends Content {
  id: string;
  threadId: string;
  labelIds: string[];
  date: string;
  sequence?: number;
}

export interface Draft {
  id: string;
  messageId: string;
  version: number;
}

export interface Label {
  id: string;
  name: string;
  labelListVisibility?: string;
  messageListVisibility?: string;
  color?: { textColor: string; backgroundColor: string };
}

interface Rows {
  messages: Message;
  drafts: Draft;
  labels: Label;
}

const LARGEST_BATCH = 2000;

/** Every row that a query matches, read as the caller takes them. `limit` is only the size of the first batch. */
export function* rowsOf<Name extends keyof Rows>(
  context: ToolContext,
  namespace: Name,
  query: StateQuery = {},
): Generator<Rows[Name], undefined> {
  let limit = query.limit ?? LARGEST_BATCH;
  let batch = context.state.query<Rows[Name]>(namespace, { ...query, limit });
  for (;;) {
    for (const { rowId, value } of batch.rows) yield Object.assign(value, { id: rowId });
    if (batch.next === null) return;
    limit = Math.min(limit * 2, LARGEST_BATCH);
    batch = context.state.query<Rows[Name]>(namespace, { ...query, limit, afterRowId: undefined, after: batch.next });
  }
}

export function find<Name extends keyof Rows>(context: ToolContext, namespace: Name, id: string): Rows[Name] | null {
  const value = id === "" || id.length > 512 ? null : context.state.get<Rows[Name]>(namespace, id);
  return value && { ...value, id };
}

export function get<Name extends keyof Rows>(context: ToolContext, namespace: Name, id: string): Rows[Name] {
  return find(context, namespace, id) ?? notFound(namespace.slice(0, -1), id);
}

export function put<Name extends keyof Rows>(context: ToolContext, namespace: Name, row: Rows[Name]): Rows[Name] {
  const { id, ...value } = row;
  context.state.put(namespace, id, value);
  return row;
}

export function draftOf(context: ToolContext, messageId: string): Draft | undefined {
  return rowsOf(context, "drafts", { where: { messageId }, limit: 1 }).next().value;
}

/** Deletes messages with their sources, and the drafts that point at them. */
export function deleteMessages(context: ToolContext, ids: string[]): void {
  const found = [...new Set(ids)].flatMap((id) => find(context, "messages", id) ?? []);
  for (const { id } of found) {
    context.state.delete("messages", id);
    context.state.delete("sources", id);
  }
  recordChanges(context, { messagesDeleted: found.map((message) => changeOf(message)) });
  const drafts = found.flatMap(({ id }) => [...rowsOf(context, "drafts", { where: { messageId: id } })]);
  for (const { id } of drafts) context.state.delete("drafts", id);
}

/** An id that was never used, with the number it was made from. Seeded rows may hold any id, hence the loop. */
export function newId(context: ToolContext, namespace: keyof Rows, format: (sequence: number) => string) {
  let sequence = context.state.get<{ last: number }>("counters", namespace)?.last ?? 0;
  do sequence++;
  while (context.state.get(namespace, format(sequence)));
  context.state.put("counters", namespace, { last: sequence });
  return { id: format(sequence), sequence };
}

export function owner(context: ToolContext) {
  const row = context.state.get<{ emailAddress: string; displayName?: string }>("mailbox", "me");
  const { emailAddress = "me@example.com", displayName = "" } = row ?? {};
  return { email: emailAddress, name: displayName, address: formatAddress({ name: displayName, email: emailAddress }) };
}

export const nowMs = (context: ToolContext): number => Math.floor(context.clock.nowUs() / 1000);

/** A message's Message-ID header. A seeded row need not state one. */
export const messageIdOf = (message: Pick<Message, "id" | "messageId">): string =>
  message.messageId ?? `<${encodeURIComponent(message.id)}@mail.invalid>`;

/** The messages for which `messageIdOf` gives one of these headers. */
export function withMessageIds(context: ToolContext, headers: string[]): Message[] {
  const found = [...rowsOf(context, "messages", { where: { messageId: { in: headers } } })];
  for (const header of headers) {
    const [, escapedId] = /^<(.+)@mail\.invalid>$/.exec(header) ?? [];
    const message = escapedId && find(context, "messages", decodeText(unescapeHex(escapedId, "%")));
    if (message && message.messageId === undefined && messageIdOf(message) === header) found.push(message);
  }
  return found;
}
