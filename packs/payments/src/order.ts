// Rows in the order of a list: by `created`, and within a second by id.

import type { QuerySearchTerm, QueryWhere, StateQuery, ToolContext } from "@firedrill-run/tool-sdk";
import type { Kind, Rows } from "./rows.ts";
import { TABLES } from "./store.ts";

/** What one query of the state can ask for. */
export type Condition = { where?: QueryWhere; search?: QuerySearchTerm[] };
export type Position = { id: string; created: number };
/** `after` is a stored row, which need not match. */
export type Page = { after?: Position | undefined; limit: number; isOldestFirst?: boolean };

/** Stored worlds and saved scenarios can hold ids with this after their prefix. Of two such ids, the lower is newer. */
const COUNTDOWN = "0Q";

export function readPage<K extends Kind>(context: ToolContext, kind: K, condition: Condition, page: Page): Rows[K][] {
  const { where, search } = condition;
  const reverse = !page.isOldestFirst;
  const found: Rows[K][] = [];
  let { after } = page;
  while (found.length < page.limit) {
    let afterRowId = after?.id;
    if (after && countsDown(kind, after)) {
      // The index has these rows the wrong way round. Finish them, and go on from the one that it has last.
      const rest = { ...page, after, limit: page.limit - found.length };
      found.push(...readCountdown(context, kind, condition, after.created, rest));
      afterRowId = firstOfCountdown(context, kind, condition, after.created, page)?.id ?? after.id;
    }
    const limit = page.limit - found.length;
    const rows = read(context, kind, { where, search, orderBy: "created", reverse, afterRowId, limit });
    const countdown = rows.find((row) => countsDown(kind, row));
    if (!countdown) return found.concat(rows);
    const first = firstOfCountdown(context, kind, condition, countdown.created, page) ?? countdown;
    found.push(...rows.slice(0, rows.indexOf(countdown)), first);
    after = first;
  }
  return found;
}

/** Below zero if `a` is the older. */
export function compareAge(kind: Kind, a: Position, b: Position): number {
  if (a.created !== b.created) return a.created - b.created;
  if (a.id === b.id) return 0;
  const byId = a.id < b.id ? -1 : 1;
  return countsDown(kind, a) && countsDown(kind, b) ? -byId : byId;
}

function countsDown(kind: Kind, { id }: Position): boolean {
  return id.startsWith(TABLES[kind].prefix + COUNTDOWN);
}

/** The rows of one second whose ids count down. */
function readCountdown<K extends Kind>(
  context: ToolContext,
  kind: K,
  condition: Condition,
  second: number,
  page: Page,
) {
  const start = TABLES[kind].prefix + COUNTDOWN;
  const rows = read(context, kind, {
    where: { ...condition.where, created: { ...Object(condition.where?.created), in: [second] } },
    search: condition.search,
    reverse: page.isOldestFirst,
    afterRowId: page.after?.id ?? (page.isOldestFirst ? `${start}\u{10FFFF}` : start),
    limit: page.limit,
  });
  return rows.filter((row) => countsDown(kind, row));
}

function firstOfCountdown<K extends Kind>(
  context: ToolContext,
  kind: K,
  condition: Condition,
  second: number,
  page: Page,
): Rows[K] | undefined {
  return readCountdown(context, kind, condition, second, { ...page, after: undefined, limit: 1 })[0];
}

function read<K extends Kind>(context: ToolContext, kind: K, query: StateQuery): Rows[K][] {
  return context.state.query<Rows[K]>(TABLES[kind].namespace, query).rows.map(({ rowId, value }) => {
    value.id = rowId;
    return value;
  });
}
