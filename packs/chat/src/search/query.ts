import { failure, unmodelled } from "../errors.ts";
import { readableText } from "../markup.ts";
import { type Channel, emojiName, isDirect, type Message, type User } from "../rows.ts";
import { toUs } from "../store.ts";
import { phraseTest, textsOf } from "./words.ts";

/** A message, with what a search may ask about it. */
export interface Candidate {
  message: Message;
  channel: Channel;
  /** The authors in its thread. Empty outside a thread. */
  threadUsers: string[];
}

/** Who searches, when, and what the names in a query may stand for. */
export interface Searcher {
  me: User;
  users: User[];
  channels: Channel[];
  nowUs: number;
}

type Test = (candidate: Candidate) => boolean;

const TERM = /^(-(?=.))?(?:(in|from|to|with|is|has|hasmy|before|after|on|during|creator|type):(?=.))?(.*)$/is;
const DAY_MS = 86_400_000;
const MONTHS = "january february march april may june july august september october november december".split(" ");

export function readQuery(searcher: Searcher, query: string): Test {
  const words = query.replace(/[“”]/g, '"').match(/(?:"[^"]*"|[^\s"])+/g);
  if (!words) throw failure("no_query", "The query is empty.");
  const names = new Map([...searcher.users, ...searcher.channels].map(({ id, name }) => [id, name ?? id]));
  const required: Test[] = [];
  // No message is in two channels or from two people, so repeating these modifiers widens the search.
  const alternatives = new Map<string, Test[]>([
    ["in", []],
    ["from", []],
  ]);
  for (const word of words) {
    const [, minus, sent = "", value = ""] = TERM.exec(word) ?? [];
    const modifier = sent.toLowerCase();
    const test = modifier ? modifierTest(searcher, modifier, value.replaceAll('"', "")) : wordTest(names, value);
    if (minus) required.push((candidate) => !test(candidate));
    else (alternatives.get(modifier) ?? required).push(test);
  }
  for (const tests of alternatives.values()) {
    if (tests.length > 0) required.unshift((candidate) => tests.some((test) => test(candidate)));
  }
  return (candidate) => required.every((test) => test(candidate));
}

function wordTest(names: Map<string, string>, term: string): Test {
  const holdsTerm = phraseTest(readableText(term.replaceAll('"', ""), names), term.includes('"'));
  return ({ message }) => textsOf(message).some((text) => holdsTerm(readableText(text, names)));
}

const hasLink: Test = ({ message }) => textsOf(message).some((text) => /https?:\/\/|\bwww\.\w/i.test(text));
const never: Test = () => false;

const KEYWORDS = new Map<string, Test>([
  ["is:thread", ({ threadUsers }) => threadUsers.length > 0],
  ["is:dm", ({ channel }) => isDirect(channel)],
  ["has:link", hasLink],
  ["has:reaction", ({ message }) => (message.reactions ?? []).length > 0],
  // Nothing here can be pinned, saved or uploaded.
  ["has:pin", never],
  ["has:file", never],
  ["is:saved", never],
]);

function modifierTest({ me, users, nowUs }: Searcher, modifier: string, value: string): Test {
  const keyword = KEYWORDS.get(`${modifier}:${value.toLowerCase()}`);
  if (keyword) return keyword;
  // A name, with or without its sign, or a reference such as <@U123> or <#C123|general>.
  const name = (/^<?[@#]?([^|>]*)/.exec(value)?.[1] ?? "").toLowerCase();
  const named = (thing: { id: string; name?: string }) => thing.id.toLowerCase() === name || thing.name === name;
  const userId = (name === "me" ? me : users.find(named))?.id ?? "";
  const isDirectWithUser = (channel: Channel) => isDirect(channel) && channel.members.includes(userId);
  const emoji = /^:(.+):$/.exec(value)?.[1];
  if (emoji && (modifier === "has" || modifier === "hasmy")) {
    return ({ message: { reactions = [] } }) =>
      reactions.some((one) => one.name === emojiName(emoji) && (modifier === "has" || one.users.includes(me.id)));
  }
  switch (modifier) {
    case "from":
      return ({ message }) => message.user === userId;
    case "in":
      return ({ channel }) => (channel.type === "im" ? isDirectWithUser(channel) : named(channel));
    case "to":
      return ({ message, channel }) => (isDirectWithUser(channel) && message.user !== userId) || named(channel);
    case "with":
      return ({ channel, threadUsers }) => isDirectWithUser(channel) || threadUsers.includes(userId);
    case "before":
    case "after":
    case "on":
    case "during":
      return timeTest(modifier, value, nowUs);
    default:
      throw unsupported(`${modifier}:${value} is not supported`);
  }
}

function timeTest(modifier: string, value: string, nowUs: number): Test {
  const period = periodOf(value.toLowerCase(), new Date(nowUs / 1000));
  if (!period) throw unsupported(`${modifier}: takes a date such as 2026-03-01, today, yesterday, a month or a year`);
  const [startMs, endMs] = period;
  return ({ message }) => {
    const ms = toUs(message.ts) / 1000;
    if (modifier === "before") return ms < startMs;
    return modifier === "after" ? ms >= endMs : ms >= startMs && ms < endMs;
  };
}

/** From its first millisecond to the first after it, in UTC. A month's name means the last such month. */
function periodOf(value: string, now: Date): [startMs: number, endMs: number] | undefined {
  const today = Math.floor(now.getTime() / DAY_MS) * DAY_MS;
  if (value === "today") return [today, today + DAY_MS];
  if (value === "yesterday") return [today - DAY_MS, today];
  const namedMonth = MONTHS.indexOf(value);
  if (namedMonth !== -1) {
    const year = now.getUTCFullYear() - (namedMonth > now.getUTCMonth() ? 1 : 0);
    return [Date.UTC(year, namedMonth), Date.UTC(year, namedMonth + 1)];
  }
  if (!/^\d{4}([-/]\d\d?){0,2}$/.test(value)) return undefined;
  const [year = 0, month, day] = value.split(/[-/]/).map(Number);
  if (month === undefined) return [Date.UTC(year, 0), Date.UTC(year + 1, 0)];
  const start = Date.UTC(year, month - 1, day ?? 1);
  // A day or a month past the last one runs over into the next.
  if (new Date(start).getUTCMonth() !== month - 1) return undefined;
  return [start, day === undefined ? Date.UTC(year, month) : start + DAY_MS];
}

const unsupported = (note: string): Error => unmodelled("invalid_arguments", `In the query, ${note}.`, [note]);
