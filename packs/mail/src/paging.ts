import { invalid } from "./errors.ts";
import type { Message } from "./store.ts";

export interface Paging {
  maxResults?: number;
  pageToken?: string;
}

export const LARGEST_PAGE = 500;
/** Keeps times before 1970 positive, so that they sort as text. */
const EPOCH_OFFSET_MS = 1e14;

/** Text that sorts messages by age. The clock often stands still, so `sequence` breaks ties. */
function position({ date, sequence = 0, id }: Message): string {
  return `${String(Date.parse(date) + EPOCH_OFFSET_MS).padStart(15, "0")}.${String(sequence).padStart(12, "0")}.${id}`;
}

export function oldestFirst(messages: Message[]): Message[] {
  const byPosition = new Map(messages.map((message) => [position(message), message]));
  return [...byPosition.keys()].sort().flatMap((key) => byPosition.get(key) ?? []);
}

/** One page, newest first. A token names a position, so changing mail between pages neither skips nor repeats any. */
export function pageOf(messages: Message[], { maxResults = 100, pageToken }: Paging) {
  const after = pageToken && Buffer.from(pageToken, "base64url").toString();
  if (pageToken && !/^\d{15}\.\d{12}\./.test(after ?? "")) invalid("Invalid pageToken");
  const rest = oldestFirst(after ? messages.filter((message) => position(message) < after) : messages).reverse();
  const page = rest.slice(0, Math.min(maxResults, LARGEST_PAGE));
  const last = page.length < rest.length ? page.at(-1) : undefined;
  const nextPageToken = last && Buffer.from(position(last)).toString("base64url");
  return { page, nextPageToken, resultSizeEstimate: messages.length };
}
