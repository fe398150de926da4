import type { ToolContext } from "@firedrill-run/tool-sdk";
import type { Channel, Message } from "./rows.ts";

type Place = Pick<Channel, "id">;

const BATCH = 500;
const LONGEST_ID = 200;
const ID_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

export const TS = /^\d{10}\.\d{6}$/;

/** A row named by a caller, whose text may not even be a possible row id. */
export function byId<Row extends object>(context: ToolContext, namespace: string, id: string): Row | null {
  return id && id.length <= LONGEST_ID ? context.state.get<Row>(namespace, id) : null;
}

function scanWhile<Row extends object>(context: ToolContext, namespace: string, prefix: string, after?: string): Row[] {
  const rows: Row[] = [];
  for (let afterRowId = after; ; ) {
    const batch = context.state.scan<Row>(namespace, { afterRowId, limit: rows.length === 0 ? 16 : BATCH });
    const inside = batch.filter(({ rowId }) => rowId.startsWith(prefix));
    rows.push(...inside.map(({ value }) => value));
    if (batch.length === 0 || inside.length < batch.length) return rows;
    afterRowId = batch.at(-1)?.rowId;
  }
}

export const allRows = <Row extends object>(context: ToolContext, namespace: string): Row[] =>
  scanWhile(context, namespace, "");

/** Oldest first, replies included. A `ts` has a fixed width, so it sorts as text. */
export const messagesAfter = (context: ToolContext, channel: Place, ts = ""): Message[] =>
  scanWhile(context, "messages", `${channel.id}/`, `${channel.id}/${ts}`);

export const findMessage = (context: ToolContext, channel: Place, ts: string): Message | null =>
  TS.test(ts) ? context.state.get<Message>("messages", `${channel.id}/${ts}`) : null;

export const repliesTo = (context: ToolContext, channel: Place, ts: string): Message[] =>
  messagesAfter(context, channel, ts).filter(({ thread_ts }) => thread_ts === ts);

export const putMessage = (context: ToolContext, message: Message): void =>
  context.state.put("messages", `${message.channel}/${message.ts}`, message);

export const removeMessage = (context: ToolContext, message: Message): boolean =>
  context.state.delete("messages", `${message.channel}/${message.ts}`);

export function updateChannel(context: ToolContext, channel: Channel, fields: Partial<Channel>): void {
  context.state.put("channels", channel.id, Object.assign(channel, fields));
}

export const toTs = (us: number): string =>
  String(us)
    .padStart(16, "0")
    .replace(/\d{6}$/, ".$&");
export const toUs = (ts: string): number => Number(ts.replace(".", ""));
export const nowSeconds = (context: ToolContext): number => Math.floor(context.clock.nowUs() / 1e6);

/** Now, or just after the latest thing in the conversation. A scenario may have added messages past the counter. */
export function nextTs(context: ToolContext, channel: Channel): string {
  const last = context.state.get<{ last: string }>("counters", channel.id)?.last;
  const known = toTs(Math.max(context.clock.nowUs(), last ? toUs(last) : 0));
  const latest = messagesAfter(context, channel, known).at(-1)?.ts ?? known;
  // Slack's stamps usually end in zeros, which exposes a client that turns them into floats.
  const ts = toTs(toUs(latest) + 100);
  context.state.put("counters", channel.id, { last: ts });
  return ts;
}

export function newId(context: ToolContext, prefix: string): string {
  const letters = Array.from({ length: 10 }, () => ID_LETTERS[context.random.nextInteger(0, ID_LETTERS.length)]);
  return prefix + letters.join("");
}
