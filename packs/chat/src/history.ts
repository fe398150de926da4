import type { QueryWhere, ToolContext } from "@firedrill-run/tool-sdk";
import { failure } from "./errors.ts";
import { type Page, type Paging, pageOf } from "./paging.ts";
import type { Message } from "./rows.ts";
import { getChannel, getMessage, getReadable, type Handlers, type Session } from "./session.ts";
import { findMessage, someMatches } from "./store.ts";
import { threadsIn } from "./threads.ts";
import { permalinkOf, viewWithThread } from "./views.ts";

interface Reading extends Paging {
  channel: string;
  oldest?: string;
  latest?: string;
  inclusive?: boolean;
  include_all_metadata?: boolean;
}

/** Bounds on a `ts`. */
type Period = Partial<Record<"gt" | "gte" | "lt" | "lte", string>>;

const key = ({ ts }: Message): string => ts;

export const historyHandlers: Handlers = {
  "messages.history"(input: Reading, session) {
    const channel = getReadable(session, input.channel);
    const { oldest, latest, period } = readPeriod(input);
    // With only `oldest`, Slack pages forward from it. Each page is still newest first.
    const forward = oldest !== undefined && latest === undefined;
    const page = pageOf(input, { key }, (from, count) =>
      readChannel(session.context, channel.id, startingAt(period, from, !forward), !forward, count),
    );
    if (forward) page.rows.reverse();
    return answer(session, input, page);
  },

  "messages.replies"(input: Reading & { ts: string }, session) {
    const channel = getReadable(session, input.channel);
    const parent = getMessage(session, channel, input.ts, "thread_not_found");
    const { period } = readPeriod(input);
    const page = pageOf(input, { key, size: 1000 }, (from, limit) => {
      const gt = period.gt !== undefined && period.gt > parent.ts ? period.gt : parent.ts;
      const where = { channel: channel.id, thread_ts: parent.ts, ts: { ...startingAt(period, from, false), gt } };
      const replies = someMatches<Message>(session.context, "messages", { where, orderBy: "ts", limit });
      return from === undefined || from <= parent.ts ? [parent, ...replies] : replies;
    });
    return answer(session, input, page);
  },

  "messages.permalink"(input: { channel: string; message_ts: string }, session) {
    const channel = getChannel(session, input.channel);
    return { channel: channel.id, permalink: permalinkOf(session, getMessage(session, channel, input.message_ts)) };
  },
};

/** The first `limit` messages that show in the channel itself. It passes over no replies, however many there are. */
function readChannel(context: ToolContext, channel: string, ts: Period, reverse: boolean, limit: number): Message[] {
  const read = (kind: QueryWhere) =>
    someMatches<Message>(context, "messages", { where: { channel, ts, ...kind }, orderBy: "ts", reverse, limit });
  const plain = read({ thread_ts: null });
  const shown = [...plain, ...read({ subtype: "thread_broadcast" })];

  // A scenario may give a parent its own ts as `thread_ts`, as Slack's exports do. No query can ask for that.
  const reach = startingAt(ts, plain[limit - 1]?.ts, !reverse);
  let parents = 0;
  for (const thread_ts of threadsIn(context, channel, reach, reverse)) {
    const parent = findMessage(context, { id: channel }, thread_ts);
    if (parent?.thread_ts !== thread_ts) continue;
    shown.push(parent);
    parents += 1;
    if (parents === limit) break;
  }

  const oldestFirst = [...new Map(shown.map((message) => [message.ts, message])).values()];
  oldestFirst.sort((a, b) => (a.ts < b.ts ? -1 : 1));
  return reverse ? oldestFirst.reverse() : oldestFirst;
}

/** The part of `period` from `ts` on, or from `ts` back. */
function startingAt(period: Period, ts: string | undefined, backward: boolean): Period {
  if (ts === undefined) return period;
  const { gte = ts, lte = ts } = period;
  return backward ? { ...period, lte: lte < ts ? lte : ts } : { ...period, gte: gte > ts ? gte : ts };
}

function readPeriod(input: Reading) {
  const oldest = readBound("oldest", input.oldest);
  const latest = readBound("latest", input.latest === "now" ? undefined : input.latest);
  const period: Period = input.inclusive ? { gte: oldest, lte: latest } : { gt: oldest, lt: latest };
  return { oldest, latest, period };
}

/** As a `ts`. A bound of 0 is no bound. */
function readBound(name: string, value: string | undefined): string | undefined {
  const [, seconds, fraction = ""] = /^(\d{1,10})(?:\.(\d+))?$/.exec(value || "0") ?? [];
  if (seconds === undefined) throw failure(`invalid_ts_${name}`, `${name} must be a Unix time in seconds.`);
  const ts = `${seconds.padStart(10, "0")}.${fraction.padEnd(6, "0").slice(0, 6)}`;
  return Number(ts) === 0 ? undefined : ts;
}

function answer(session: Session, input: Reading, page: Page<Message>) {
  const messages = page.rows.map((message) => {
    const view = viewWithThread(session, message);
    const metadata = input.include_all_metadata
      ? view.metadata
      : view.metadata && { event_type: view.metadata.event_type };
    return { ...view, metadata };
  });
  return { messages, has_more: page.response_metadata.next_cursor !== "", response_metadata: page.response_metadata };
}
