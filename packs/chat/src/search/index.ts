import { pageOf } from "../paging.ts";
import type { Channel, User } from "../rows.ts";
import { canRead, type Handlers, type Session, visibleChannels } from "../session.ts";
import { allRows, messagesAfter } from "../store.ts";
import { isNotice } from "../timeline.ts";
import { channelView, messageView, permalinkOf } from "../views.ts";
import { type Candidate, readQuery } from "./query.ts";

type Search = { query: string; count?: number; page?: number; cursor?: string; sort_dir?: "asc" | "desc" };

/** Sorts by time. Two conversations may have the same `ts`. */
const key = ({ message }: Candidate): string => `${message.ts}/${message.channel}`;

export const searchHandlers: Handlers = {
  "messages.search"({ query, count = 20, page = 1, cursor, sort_dir = "desc" }: Search, session) {
    const { context, me } = session;
    const users = allRows<User>(context, "users");
    const channels = visibleChannels(session);
    const isMatch = readQuery({ me, users, channels, nowUs: context.clock.nowUs() }, query);
    const descending = sort_dir === "desc";
    const found = channels
      .filter((channel) => canRead(session, channel))
      .flatMap((channel) => candidatesIn(session, channel))
      .filter(isMatch)
      .sort((a, b) => (key(a) < key(b) ? -1 : 1) * (descending ? -1 : 1));

    const { rows, response_metadata } = cursor
      ? pageOf(found, { cursor: cursor === "*" ? undefined : cursor, limit: count }, { key, descending })
      : { rows: found.slice((page - 1) * count, page * count), response_metadata: undefined };
    const matches = rows.map(({ message, channel }) => ({
      ...messageView(session, message),
      username: message.username ?? users.find(({ id }) => id === message.user)?.name,
      channel: channelView(session, channel),
      permalink: permalinkOf(session, message),
    }));
    const skipped = cursor && rows[0] ? found.indexOf(rows[0]) : (page - 1) * count;
    return { query, messages: { ...counts(found.length, count, skipped, rows.length), matches }, response_metadata };
  },
};

function candidatesIn({ context }: Session, channel: Channel): Candidate[] {
  const messages = messagesAfter(context, channel).filter((message) => !isNotice(message));
  const threads = new Map<string, string[]>();
  for (const { thread_ts } of messages) {
    if (thread_ts) threads.set(thread_ts, []);
  }
  return messages.map((message) => {
    // The messages of a thread share one list, which is complete once all are mapped.
    const threadUsers = threads.get(message.thread_ts ?? message.ts);
    threadUsers?.push(message.user);
    return { message, channel, threadUsers: threadUsers ?? [] };
  });
}

function counts(total: number, count: number, skipped: number, shown: number) {
  const [page, pages] = [Math.floor(skipped / count) + 1, Math.ceil(total / count)];
  const range = { first: skipped + 1, last: skipped + shown };
  const pagination = { total_count: total, page, per_page: count, page_count: pages, ...range };
  return { total, paging: { count, total, page, pages }, pagination };
}
