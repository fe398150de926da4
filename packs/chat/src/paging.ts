import { failure } from "./errors.ts";

export type Paging = { cursor?: string; limit?: number };

export type Page<Row> = { rows: Row[]; response_metadata: { next_cursor: string } };

const CURSOR_PREFIX = "next:";
const LARGEST_PAGE = 1000;

/**
 * One page of a list that is sorted by `key`. `read` gives its first `count` rows from the key `from` on. A cursor holds
 * the key of the next row, not its position, so that writes between two pages neither repeat a row nor skip one.
 */
export function pageOf<Row>(
  { cursor, limit }: Paging,
  { key, size = 100 }: { key: (row: Row) => string; size?: number },
  read: (from: string | undefined, count: number) => Row[],
): Page<Row> {
  const count = Math.min(limit || size, LARGEST_PAGE);
  const rows = read(cursor ? readCursor(cursor) : undefined, count + 1);
  const next = rows[count];
  const next_cursor = next === undefined ? "" : Buffer.from(CURSOR_PREFIX + key(next)).toString("base64");
  return { rows: rows.slice(0, count), response_metadata: { next_cursor } };
}

function readCursor(cursor: string): string {
  const text = Buffer.from(cursor, "base64").toString();
  if (!text.startsWith(CURSOR_PREFIX)) throw failure("invalid_cursor", "The cursor did not come from an earlier page.");
  return text.slice(CURSOR_PREFIX.length);
}
