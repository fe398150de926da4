import { invalid } from "./errors.ts";
import type { Message } from "./store.ts";

export interface Paging {
  maxResults?: number;
  pageToken?: string;
}

export const LARGEST_PAGE = 500;
/** A list counts at least this many results. To count them all, it would have to read them all. */
const COUNTED_RESULTS = 100;

/** Orders messages by age. The clock often stands still, so `sequence` breaks ties, and then the id. */
export const BY_AGE = ["time(date)", "sequence"];

/** Where a message sorts. A seeded row may have no sequence, and is then the older. */
export interface Position {
  ms: number;
  sequence: number | null;
  id: string;
}

export function positionOf({ date, sequence, id }: Message): Position {
  return { ms: Date.parse(date), sequence: sequence ?? null, id };
}

export function isOlder(a: Position, b: Position): boolean {
  if (a.ms !== b.ms) return a.ms < b.ms;
  if (a.sequence !== b.sequence) return (a.sequence ?? -Infinity) < (b.sequence ?? -Infinity);
  return a.id < b.id;
}

/** The results that are older than `after`, newest first. About `expected` of them will be taken. */
export type Results = (expected: number, after?: Position) => Iterator<Message>;

/** One page, newest first. A token names a position, so changing mail between pages neither skips nor repeats any. */
export function pageOf(results: Results, { maxResults = 100, pageToken }: Paging) {
  const size = Math.min(maxResults, LARGEST_PAGE);
  const counted = Math.max(size, COUNTED_RESULTS) + 1;
  const newest = take(results(counted), counted);
  const rest = pageToken ? take(results(size + 1, readToken(pageToken)), size + 1) : newest;
  const page = rest.slice(0, size);
  const last = rest.length > size ? page.at(-1) : undefined;
  return { page, nextPageToken: last && tokenOf(positionOf(last)), resultSizeEstimate: newest.length };
}

/** The next `count` messages, or all that are left. */
export function take(messages: Iterator<Message>, count: number): Message[] {
  const taken: Message[] = [];
  while (taken.length < count) {
    const { done, value } = messages.next();
    if (done) break;
    taken.push(value);
  }
  return taken;
}

function tokenOf({ ms, sequence, id }: Position): string {
  return Buffer.from(`${ms}.${sequence ?? ""}.${id}`).toString("base64url");
}

function readToken(token: string): Position {
  const text = Buffer.from(token, "base64url").toString();
  const [, ms, sequence, id = ""] = /^(-?\d{1,15})\.(-?\d{1,21})?\.(.+)$/s.exec(text) ?? invalid("Invalid pageToken");
  return { ms: Number(ms), sequence: sequence === undefined ? null : Number(sequence), id };
}
