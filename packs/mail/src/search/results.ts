import type { ToolContext } from "@firedrill-run/tool-sdk";
import { BY_AGE, isOlder, type Position, positionOf } from "../paging.ts";
import { find, type Message, rowsOf } from "../store.ts";
import type { Filter } from "./filters.ts";
import { intersect, queryOf } from "./scopes.ts";

/** The matches that are older than `after`, newest first. Only about as many are read as the caller takes. */
export function* matching(context: ToolContext, filter: Filter, expected: number, after?: Position) {
  const scopes = after ? intersect(filter.inside, [{ beforeMs: after.ms + 1 }]) : filter.inside;
  // If that message is gone, reading starts at its instant, and what is not older is passed over below.
  const afterRowId = after && isStillAt(context, after) ? after.id : undefined;
  const limit = Math.ceil(expected / scopes.length);
  const lists = scopes.map((scope) =>
    rowsOf(context, "messages", { ...queryOf(scope), orderBy: BY_AGE, reverse: true, afterRowId, limit }),
  );
  for (const message of merged(lists)) {
    if (after && !afterRowId && !isOlder(positionOf(message), after)) continue;
    if (filter.matches(message)) yield message;
  }
}

function isStillAt(context: ToolContext, position: Position): boolean {
  const message = find(context, "messages", position.id);
  if (!message) return false;
  const { ms, sequence } = positionOf(message);
  return ms === position.ms && sequence === position.sequence;
}

/** Lists that are each newest first, as one such list that has each message once. */
function merged(lists: Generator<Message, undefined>[]): Iterable<Message> {
  if (lists.length <= 1) return lists[0] ?? [];
  const half = Math.ceil(lists.length / 2);
  return mergeTwo(merged(lists.slice(0, half)), merged(lists.slice(half)));
}

function* mergeTwo(first: Iterable<Message>, second: Iterable<Message>): Generator<Message> {
  const others: Iterator<Message, undefined> = second[Symbol.iterator]();
  let other = others.next().value;
  for (const message of first) {
    while (other && isOlder(positionOf(message), positionOf(other))) {
      yield other;
      other = others.next().value;
    }
    yield message;
    if (other?.id === message.id) other = others.next().value;
  }
  while (other) {
    yield other;
    other = others.next().value;
  }
}
