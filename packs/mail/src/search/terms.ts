// What each of Gmail's search operators means.
import type { ToolContext } from "@firedrill-run/tool-sdk";
import { unmodelled } from "../errors.ts";
import { SYSTEM_LABELS } from "../labelling.ts";
import { sourceOf } from "../sources.ts";
import { type Message, messageIdOf, nowMs, owner, rowsOf, withMessageIds } from "../store.ts";
import { allOf, anyOf, checking, type Filter, labelled, not, since } from "./filters.ts";
import { fold, hasPhrase } from "./words.ts";

const filenames = (message: Message) => message.attachments?.map(({ filename }) => filename) ?? [];
const hasAttachment = checking(
  ({ attachments = [] }) => attachments.length > 0,
  [{ where: { "attachments[].id": { gte: "" } } }],
);

const KEYWORDS = new Map<string, Filter>([
  ["is:read", not(labelled("UNREAD"))],
  ["is:unstarred", not(labelled("STARRED"))],
  ["is:chat", anyOf([])],
  ["in:anywhere", allOf([])],
  ["in:drafts", labelled("DRAFT")],
  ["in:archive", not(labelled("INBOX", "DRAFT"))],
  ["has:attachment", hasAttachment],
  ["category:primary", not(labelled(...SYSTEM_LABELS.filter((id) => /^CATEGORY_(?!PERSONAL)/.test(id))))],
  ...SYSTEM_LABELS.map((id): [string, Filter] => [
    id.startsWith("CATEGORY_") ? id.replace("_", ":").toLowerCase() : `is:${id.toLowerCase()}`,
    labelled(id),
  ]),
]);

export function termFilter(context: ToolContext, operator: string | undefined, text: string): Filter {
  const term = `${operator}:${text.toLowerCase()}`;
  const keyword = KEYWORDS.get(term);
  if (keyword) return keyword;
  if (term === "has:userlabels") return hasUserLabel(context);
  if (term === "has:nouserlabels") return not(hasUserLabel(context));
  const person = text.toLowerCase() === "me" ? owner(context).email : text;
  switch (operator) {
    case undefined:
      return phraseIn(text, (m) => [m.subject, m.from, m.to, m.cc, m.bcc, m.body, ...filenames(m)]);
    case "from":
    case "cc":
    case "bcc":
      return phraseIn(person, (message) => [message[operator]]);
    case "to":
      return phraseIn(person, ({ to, cc, bcc }) => [to, cc, bcc]);
    case "subject":
      return phraseIn(text, ({ subject }) => [subject]);
    case "filename":
      return allOf([hasAttachment, phraseIn(text, filenames)]);
    case "rfc822msgid":
      return hasMessageId(context, text);
    case "in":
    case "label":
      return hasLabelNamed(context, text);
    case "after":
    case "newer":
      return since(dateMs(text));
    case "before":
    case "older":
      return not(since(dateMs(text)));
    case "newer_than":
      return since(nowMs(context) - periodMs(text));
    case "older_than":
      return not(since(nowMs(context) - periodMs(text)));
    case "size":
    case "larger":
    case "smaller": {
      const [limit, side] = [byteCount(text), operator === "smaller" ? -1 : 1];
      return checking((message) => Math.sign(sourceOf(context, message).length - limit) === side);
    }
    default:
      return unmodelled(`The search ${operator}:${text} is not supported.`);
  }
}

/** The fields must be among those that the manifest lists under `search`. */
function phraseIn(text: string, fields: (message: Message) => (string | undefined)[]): Filter {
  const phrase = fold(text).trim();
  const matches = (message: Message) =>
    fields(message).some((field) => field !== undefined && hasPhrase(fold(field), phrase));
  return checking(matches, [{ words: [text] }]);
}

function hasMessageId(context: ToolContext, text: string): Filter {
  const bare = (header: string) => header.replace(/[<>]/g, "");
  const found = withMessageIds(context, [bare(text), `<${bare(text)}>`]);
  const threads = found.map(({ threadId }) => ({ where: { threadId } }));
  return checking((message) => bare(messageIdOf(message)) === bare(text), threads);
}

function hasUserLabel(context: ToolContext): Filter {
  return labelled(...Array.from(rowsOf(context, "labels"), ({ id }) => id));
}

/** Spaces and slashes in a label's name may be written as hyphens. An unknown label finds nothing. */
function hasLabelNamed(context: ToolContext, text: string): Filter {
  const slug = (name: string) => fold(name).replace(/[ /]/g, "-");
  const candidates = [...SYSTEM_LABELS.map((id) => ({ id, name: id })), ...rowsOf(context, "labels", { search: text })];
  const named = candidates.filter(({ name }) => slug(name) === slug(text));
  return labelled(...named.map(({ id }) => id));
}

function byteCount(text: string): number {
  const [, count, unit] = /^(\d+)([km]?)b?$/.exec(text.toLowerCase()) ?? unmodelled(`Invalid size in search: ${text}`);
  return Number(count) * (unit === "m" ? 2 ** 20 : unit === "k" ? 2 ** 10 : 1);
}

const HOUR_MS = 3_600_000;
const PERIOD_HOURS: Record<string, number> = { h: 1, d: 24, m: 30 * 24, y: 365 * 24 };

function periodMs(text: string): number {
  const [, count, unit = ""] =
    /^(\d+)([hdmy])$/.exec(text.toLowerCase()) ?? unmodelled(`Invalid period in search: ${text}`);
  return Number(count) * (PERIOD_HOURS[unit] ?? 0) * HOUR_MS;
}

/** Seconds since 1970, or a date, which the Gmail API reads as midnight PST. */
function dateMs(text: string): number {
  if (/^\d+$/.test(text)) return Number(text) * 1000;
  const yearFirst = text.replace(/^(\d\d?)\/(\d\d?)\/(\d{4})$/, "$3/$1/$2");
  const [, year = 0, month = 0, day = 0] = /^(\d{4})[/-](\d\d?)[/-](\d\d?)$/.exec(yearFirst)?.map(Number) ?? [];
  const midnight = new Date(Date.UTC(year, month - 1, day));
  if (midnight.getUTCMonth() !== month - 1) unmodelled(`Invalid date in search: ${text}`);
  return midnight.getTime() + 8 * HOUR_MS;
}
