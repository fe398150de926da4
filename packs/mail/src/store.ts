import type { ToolContext } from "@firedrill-run/tool-sdk";
import { changeOf, recordChanges } from "./changes.ts";
import { notFound } from "./errors.ts";
import { formatAddress } from "./mime/addresses.ts";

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

const SCAN_PAGE = 10_000;

export function all<Name extends keyof Rows>(context: ToolContext, namespace: Name): Rows[Name][] {
  const rows: Rows[Name][] = [];
  for (;;) {
    const page = context.state.scan<Rows[Name]>(namespace, { afterRowId: rows.at(-1)?.id, limit: SCAN_PAGE });
    for (const { rowId, value } of page) rows.push(Object.assign(value, { id: rowId }));
    if (page.length < SCAN_PAGE) return rows;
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

/** Deletes messages with their sources, and the drafts that point at them. */
export function deleteMessages(context: ToolContext, ids: string[]): void {
  const found = [...new Set(ids)].flatMap((id) => find(context, "messages", id) ?? []);
  for (const { id } of found) {
    context.state.delete("messages", id);
    context.state.delete("sources", id);
  }
  recordChanges(context, { messagesDeleted: found.map((message) => changeOf(message)) });
  for (const draft of all(context, "drafts")) {
    if (ids.includes(draft.messageId)) context.state.delete("drafts", draft.id);
  }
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
