import { unmodelled } from "../errors.ts";
import type { Content } from "../store.ts";
import { formatAddresses, parseAddresses } from "./addresses.ts";
import { type Binary, decodeText, fromBase64, unescapeHex } from "./bytes.ts";
import { decodeWords, type Header, header, parameter } from "./headers.ts";
import { htmlToText } from "./html.ts";

export interface Part {
  /** As Gmail numbers them: "", then "0", "0.1"… */
  partId: string;
  headers: Header[];
  mimeType: string;
  filename: string;
  /** Without its transfer encoding. Empty in a multipart. */
  bytes: Binary;
  parts?: Part[];
}

const DEEPEST_PART = 20;

/** Cuts a message or part into its header lines, still folded, and its body. */
export function splitMessage(source: Binary): { lines: Binary[]; body: Binary } {
  const gap = /^\r?\n|\r?\n\r?\n/.exec(source);
  const head = gap ? source.slice(0, gap.index) : source;
  const lines = head.split(/\r?\n(?![ \t])/).filter((line) => line !== "");
  return { lines, body: gap ? source.slice(gap.index + gap[0].length) : "" };
}

export function parseMime(source: Binary, partId = ""): Part {
  if (partId.split(".").length > DEEPEST_PART) unmodelled(`MIME parts are nested more than ${DEEPEST_PART} deep.`);
  const { lines, body } = splitMessage(source);
  const headers = lines.map(parseHeader);
  const type = header(headers, "content-type");
  const mimeType = type?.split(";")[0]?.trim().toLowerCase() || "text/plain";
  const filename = parameter(header(headers, "content-disposition"), "filename") ?? parameter(type, "name") ?? "";
  const part = { partId, headers, mimeType, filename };
  if (!mimeType.startsWith("multipart/")) return { ...part, bytes: undoTransferEncoding(body, headers) };
  const boundary = parameter(type, "boundary") || unmodelled(`A ${mimeType} part has no boundary.`);
  const childId = (index: number) => (partId === "" ? `${index}` : `${partId}.${index}`);
  return { ...part, bytes: "", parts: sections(body, boundary).map((text, at) => parseMime(text, childId(at))) };
}

function parseHeader(line: Binary): Header {
  const [, name, value = ""] = /^([!-9;-~]+)[ \t]*:(.*)$/s.exec(line) ?? [];
  if (!name) unmodelled(`Invalid header line: ${decodeText(line.slice(0, 80))}`);
  return { name, value: decodeText(value.replace(/\r?\n/g, "")).trim() };
}

function undoTransferEncoding(body: Binary, headers: Header[]): Binary {
  const encoding = header(headers, "content-transfer-encoding")?.toLowerCase();
  if (encoding === "base64") return fromBase64(body);
  return encoding === "quoted-printable" ? unescapeHex(body.replace(/=[ \t]*\r?\n/g, ""), "=") : body;
}

function sections(body: Binary, boundary: string): Binary[] {
  const delimiter = `\n--${boundary}`;
  const found: Binary[] = [];
  for (const piece of `\n${body}`.split(delimiter).slice(1)) {
    if (/^--[ \t]*(\r?\n|\r?$)/.test(piece)) break;
    const lineEnd = /^[ \t]*\r?\n/.exec(piece);
    // Otherwise this was a longer boundary that starts with ours.
    if (lineEnd) found.push(piece.slice(lineEnd[0].length));
    else if (found.length > 0) found[found.length - 1] += delimiter + piece;
  }
  return found.map((section) => (section.endsWith("\r") ? section.slice(0, -1) : section));
}

export const leaves = (part: Part): Part[] => part.parts?.flatMap(leaves) ?? [part];

export const isAttachment = (part: Part): boolean => part.filename !== "" || !part.mimeType.startsWith("text/");

export const attachmentId = (part: Part): string => `part_${part.partId.replaceAll(".", "_") || "root"}`;

export const textOf = (part: Part): string =>
  decodeText(part.bytes, parameter(header(part.headers, "content-type"), "charset"));

/** The plain fields of a parsed message. */
export function contentOf(root: Part): Content {
  const addresses = (name: string) => {
    const repeated = root.headers.filter((candidate) => candidate.name.toLowerCase() === name);
    return formatAddresses(repeated.flatMap(({ value }) => parseAddresses(value)));
  };
  const text = (mimeType: string) => {
    const parts = leaves(root).filter((part) => part.mimeType === mimeType && !isAttachment(part));
    return parts.length > 0 ? parts.map(textOf).join("\n").replaceAll("\r\n", "\n") : undefined;
  };
  const html = text("text/html");
  const attachments = leaves(root)
    .filter(isAttachment)
    .map((part) => ({
      id: attachmentId(part),
      filename: part.filename,
      mimeType: part.mimeType,
      size: part.bytes.length,
    }));
  return {
    from: addresses("from"),
    to: addresses("to"),
    cc: addresses("cc") || undefined,
    bcc: addresses("bcc") || undefined,
    replyTo: addresses("reply-to") || undefined,
    subject: decodeWords(header(root.headers, "subject") ?? ""),
    body: text("text/plain") ?? htmlToText(html ?? ""),
    html,
    attachments: attachments.length > 0 ? attachments : undefined,
    messageId: header(root.headers, "message-id"),
    inReplyTo: header(root.headers, "in-reply-to"),
    references: header(root.headers, "references"),
  };
}
