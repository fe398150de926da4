import type { ToolContext } from "@firedrill-run/tool-sdk";
import { historyIdOf } from "./changes.ts";
import { toBase64Url, utf8 } from "./mime/bytes.ts";
import { decodeWords } from "./mime/headers.ts";
import { escapeHtml } from "./mime/html.ts";
import { attachmentId, isAttachment, type Part, parseMime, textOf } from "./mime/parse.ts";
import { sourceOf } from "./sources.ts";
import type { Message } from "./store.ts";

export interface Format {
  format?: "text" | "full" | "metadata" | "minimal" | "raw";
  metadataHeaders?: string[];
}

const SNIPPET_LENGTH = 160;

export function snippetOf({ body }: Message): string {
  const opening = body
    .slice(0, SNIPPET_LENGTH * 10)
    .replace(/\s+/g, " ")
    .trim();
  return [...opening].slice(0, SNIPPET_LENGTH).join("");
}

/** A message in a list. */
export function summary(message: Message) {
  const { id, threadId, labelIds, from, to, subject, date } = message;
  return { id, threadId, labelIds, from, to, subject, date, snippet: snippetOf(message) };
}

/** A message as plain fields, or as Gmail's resource in one of its formats. */
export function view(
  context: ToolContext,
  message: Message,
  { format = "text", metadataHeaders }: Format = {},
): object {
  if (format === "text") return { ...message, sequence: undefined };
  const source = sourceOf(context, message);
  const { id, threadId, labelIds, date } = message;
  const snippet = escapeHtml(snippetOf(message));
  const minimal = {
    id,
    threadId,
    labelIds,
    snippet,
    historyId: String(historyIdOf(context, id)),
    sizeEstimate: source.length,
    internalDate: `${Date.parse(date)}`,
  };
  if (format === "minimal") return minimal;
  if (format === "raw") return { ...minimal, raw: toBase64Url(source) };
  const root = parseMime(source);
  if (format === "full") return { ...minimal, payload: payload(root) };
  const wanted = metadataHeaders?.map((name) => name.toLowerCase());
  const headers = readableHeaders(root).filter(({ name }) => wanted?.includes(name.toLowerCase()) ?? true);
  return { ...minimal, payload: { mimeType: root.mimeType, headers } };
}

const readableHeaders = (part: Part) => part.headers.map(({ name, value }) => ({ name, value: decodeWords(value) }));

function payload(part: Part): object {
  const { partId, mimeType, filename, parts } = part;
  return {
    partId,
    mimeType,
    filename,
    headers: readableHeaders(part),
    body: partBody(part),
    parts: parts?.map(payload),
  };
}

function partBody(part: Part): object {
  if (part.bytes === "") return { size: 0 };
  if (isAttachment(part)) return { attachmentId: attachmentId(part), size: part.bytes.length };
  const bytes = part.mimeType === "text/plain" || part.mimeType === "text/html" ? utf8(textOf(part)) : part.bytes;
  return { size: bytes.length, data: toBase64Url(bytes) };
}
