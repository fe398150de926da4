// What is known of a thread comes from its replies, since a scenario's parent message has no counts.
import type { QueryOperators, QueryWhere, ToolContext } from "@firedrill-run/tool-sdk";
import type { Message } from "./rows.ts";
import { countMatches, firstMatch } from "./store.ts";

type Parent = Pick<Message, "channel" | "ts">;

const MOST_REPLY_USERS = 5;

/** The bound leaves out a parent that has its own ts as `thread_ts`. */
export const repliesTo = ({ channel, ts }: Parent): QueryWhere => ({ channel, thread_ts: ts, ts: { gt: ts } });

const latestReply = (context: ToolContext, parent: Parent): Message | undefined =>
  firstMatch(context, "messages", { where: repliesTo(parent), orderBy: "ts", reverse: true });

export const hasReplies = (context: ToolContext, parent: Parent): boolean => latestReply(context, parent) !== undefined;

/** What Slack adds to a message that has replies. */
export function threadSummary(context: ToolContext, parent: Parent) {
  const latest = latestReply(context, parent);
  if (!latest) return undefined;
  const users = replyUsers(context, parent);
  return {
    thread_ts: parent.ts,
    reply_count: countMatches(context, "messages", { where: repliesTo(parent) }),
    reply_users: users.slice(0, MOST_REPLY_USERS),
    reply_users_count: users.length,
    latest_reply: latest.ts,
  };
}

/** In the order in which they first replied. It reads one reply of each, however long the thread is. */
function replyUsers(context: ToolContext, parent: Parent): string[] {
  const firstReplyOfNext = (user: QueryOperators) =>
    firstMatch<Message>(context, "messages", { where: { ...repliesTo(parent), user }, orderBy: ["user", "ts"] });
  const firstReplies: Message[] = [];
  for (let reply = firstReplyOfNext({ gte: "" }); reply; reply = firstReplyOfNext({ gt: reply.user })) {
    firstReplies.push(reply);
  }
  return firstReplies.sort((a, b) => (a.ts < b.ts ? -1 : 1)).map(({ user }) => user);
}

/** The ts of each thread that was started within `period`, in order. It reads one message of each. */
export function* threadsIn(
  context: ToolContext,
  channel: string,
  period: QueryOperators,
  reverse: boolean,
): Generator<string> {
  // Without a bound, the messages outside every thread would match too.
  let thread_ts: QueryOperators = { ...period, gte: period.gte ?? "" };
  while (true) {
    const query = { where: { channel, thread_ts }, orderBy: ["thread_ts", "ts"], reverse };
    const found = firstMatch<Message>(context, "messages", query)?.thread_ts;
    if (found === undefined) return;
    yield found;
    thread_ts = reverse ? { ...thread_ts, lt: found } : { ...thread_ts, gt: found };
  }
}
