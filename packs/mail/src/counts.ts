import type { StateQuery, ToolContext } from "@firedrill-run/tool-sdk";
import { SPAM_AND_TRASH } from "./labelling.ts";
import { BY_AGE } from "./paging.ts";
import { rowsOf } from "./store.ts";

interface Count {
  messages: number;
  threads: number;
  /** Whether counting stopped before the end. */
  hasMore?: boolean;
}

export function countAll(context: ToolContext, query: StateQuery): Count {
  const counting = { ...query, limit: 0, count: true } as const;
  return {
    messages: context.state.query("messages", counting).count,
    threads: context.state.query("messages", { ...counting, distinct: "threadId" }).count,
  };
}

function countUpTo(context: ToolContext, query: StateQuery, mostThreads: number): Count {
  const threadIds = new Set<string>();
  let messages = 0;
  for (const { threadId } of rowsOf(context, "messages", { ...query, orderBy: BY_AGE, limit: mostThreads + 1 })) {
    threadIds.add(threadId);
    if (threadIds.size > mostThreads) return { messages, threads: mostThreads, hasMore: true };
    messages++;
  }
  return { messages, threads: threadIds.size };
}

/** Counts what a listing by this label would show. `lowerBounds` names the counts that stopped at `mostThreads`. */
export function labelCounts(context: ToolContext, id: string, mostThreads?: number) {
  const notIn = SPAM_AND_TRASH.includes(id) ? undefined : SPAM_AND_TRASH;
  const count = (all: string[]) => {
    const query = { where: { "labelIds[]": { all, notIn } } };
    return mostThreads === undefined ? countAll(context, query) : countUpTo(context, query, mostThreads);
  };
  const total = count([id]);
  const unread = count([id, "UNREAD"]);
  const lowerBounds = [];
  if (total.hasMore) lowerBounds.push("messagesTotal", "threadsTotal");
  if (unread.hasMore) lowerBounds.push("messagesUnread", "threadsUnread");
  return {
    messagesTotal: total.messages,
    messagesUnread: unread.messages,
    threadsTotal: total.threads,
    threadsUnread: unread.threads,
    lowerBounds: lowerBounds.length > 0 ? lowerBounds : undefined,
  };
}
