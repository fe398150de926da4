import type { ToolContext } from "@firedrill-run/tool-sdk";
import { unmodelled } from "../errors.ts";
import { checkLabelsExist, everyLabel, isSpamOrTrash, SYSTEM_LABELS } from "../labelling.ts";
import type { Paging } from "../paging.ts";
import { sourceOf } from "../sources.ts";
import { type Message, messageIdOf, nowMs, owner } from "../store.ts";
import { parseQuery, type Query } from "./syntax.ts";
import { fold, hasPhrase } from "./words.ts";

export interface Search extends Paging {
  q?: string;
  labelIds?: string[];
  includeSpamTrash?: boolean;
}

type Test = (message: Message) => boolean;

/** Spam and trash are left out unless the search names them. */
export function matcher(context: ToolContext, { q = "", labelIds = [], includeSpamTrash }: Search): Test {
  checkLabelsExist(context, labelIds);
  const query = parseQuery(q);
  const matches = compile(context, query);
  const everywhere =
    includeSpamTrash || labelIds.some((id) => id === "SPAM" || id === "TRASH") || namesSpamOrTrash(query);
  return (message) =>
    labelIds.every((id) => message.labelIds.includes(id)) &&
    (everywhere || !isSpamOrTrash(message)) &&
    matches(message);
}

function namesSpamOrTrash(query: Query): boolean {
  if (query.kind === "term") return /^(in|label|is):(spam|trash|anywhere)$/i.test(`${query.operator}:${query.text}`);
  return query.kind !== "not" && query.of.some(namesSpamOrTrash);
}

function compile(context: ToolContext, query: Query): Test {
  if (query.kind === "term") return termTest(context, query.operator, query.text);
  if (query.kind === "not") return not(compile(context, query.of));
  const tests = query.of.map((part) => compile(context, part));
  if (query.kind === "all") return (message) => tests.every((test) => test(message));
  return (message) => tests.some((test) => test(message));
}

const not =
  (test: Test): Test =>
  (message) =>
    !test(message);
const labelled =
  (id: string): Test =>
  (message) =>
    message.labelIds.includes(id);
const filenames = (message: Message) => message.attachments?.map(({ filename }) => filename) ?? [];
const hasUserLabel: Test = ({ labelIds }) => labelIds.some((id) => !SYSTEM_LABELS.includes(id));

const KEYWORDS = new Map<string, Test>([
  ["is:read", not(labelled("UNREAD"))],
  ["is:unstarred", not(labelled("STARRED"))],
  ["is:chat", () => false],
  ["in:anywhere", () => true],
  ["in:drafts", labelled("DRAFT")],
  ["in:archive", ({ labelIds }) => !labelIds.includes("INBOX") && !labelIds.includes("DRAFT")],
  ["has:attachment", ({ attachments = [] }) => attachments.length > 0],
  ["has:userlabels", hasUserLabel],
  ["has:nouserlabels", not(hasUserLabel)],
  ["category:primary", ({ labelIds }) => labelIds.every((id) => !/^CATEGORY_(?!PERSONAL)/.test(id))],
  ...SYSTEM_LABELS.map((id): [string, Test] => [
    id.startsWith("CATEGORY_") ? id.replace("_", ":").toLowerCase() : `is:${id.toLowerCase()}`,
    labelled(id),
  ]),
]);

function termTest(context: ToolContext, operator: string | undefined, text: string): Test {
  const keyword = KEYWORDS.get(`${operator}:${text.toLowerCase()}`);
  if (keyword) return keyword;
  const within = (fields: (message: Message) => (string | undefined)[], wanted = text): Test => {
    const phrase = fold(wanted).trim();
    return (message) => fields(message).some((field) => field !== undefined && hasPhrase(fold(field), phrase));
  };
  const person = text.toLowerCase() === "me" ? owner(context).email : text;
  switch (operator) {
    case undefined:
      return within((m) => [m.subject, m.from, m.to, m.cc, m.bcc, m.body, ...filenames(m)]);
    case "from":
    case "cc":
    case "bcc":
      return within((message) => [message[operator]], person);
    case "to":
      return within(({ to, cc, bcc }) => [to, cc, bcc], person);
    case "subject":
      return within(({ subject }) => [subject]);
    case "filename":
      return within(filenames);
    case "rfc822msgid":
      return (message) => messageIdOf(message).replace(/[<>]/g, "") === text.replace(/[<>]/g, "");
    case "in":
    case "label":
      return labelTest(context, text);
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
      return (message) => Math.sign(sourceOf(context, message).length - limit) === side;
    }
    default:
      return unmodelled(`The search ${operator}:${text} is not supported.`);
  }
}

/** Spaces and slashes in a label's name may be written as hyphens. An unknown label finds nothing. */
function labelTest(context: ToolContext, text: string): Test {
  const slug = (name: string) => fold(name).replace(/[ /]/g, "-");
  const named = everyLabel(context).filter(({ name }) => slug(name) === slug(text));
  return ({ labelIds }) => named.some(({ id }) => labelIds.includes(id));
}

const since =
  (ms: number): Test =>
  (message) =>
    Date.parse(message.date) >= ms;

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
