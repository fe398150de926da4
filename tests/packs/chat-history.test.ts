// History and search come from indexes, so here they meet rows as a scenario gives them, with no counters or counts.
import fc from "fast-check";
import { expect, test } from "vitest";
import { openWorld } from "../support/index.ts";
import { starterProject } from "./pack-world.ts";

const [NOOR, TOMAS, INGRID] = ["U_NOOR", "U_TOMAS", "U_INGRID"];
const channel = "C_ONE";

/** The world's clock stands at 1772442000. */
const stamp = (second: number): string => `${1_772_000_000 + second}.000100`;
const message = (second: number, fields: object = {}): any => ({
  channel,
  ts: stamp(second),
  user: NOOR,
  text: "Seeded",
  ...fields,
});
const stamps = (messages: any[]): string[] => messages.map(({ ts }) => ts);

async function seeded(messages: any[]) {
  const row = (namespace: string, rowId: string, value: object) => ({
    action: "upsert",
    packageId: "chat",
    namespace,
    rowId,
    value,
  });
  const channels = ["one", "two"].map((name) => {
    const id = `C_${name.toUpperCase()}`;
    return row("channels", id, {
      id,
      name,
      type: "public_channel",
      members: ["U_SUPPORT_BOT"],
      creator: NOOR,
      created: 0,
    });
  });
  const state = [...channels, ...messages.map((value) => row("messages", `${value.channel}/${value.ts}`, value))];
  const project = starterProject(["chat"]);
  project.write("firedrill/seeded.scenario.json", { schemaVersion: 1, id: "seeded", state });
  const world = await openWorld(project.root, { scenario: "seeded" });

  async function call(operationId: string, input: object) {
    const { value, error } = await world.call(`chat.${operationId}`, input, { actorId: "agent" });
    expect(error).toBeUndefined();
    return value;
  }

  async function pages(operationId: string, input: object, cursor?: string): Promise<any[]> {
    const page = await call(operationId, { ...input, cursor });
    const { next_cursor } = page.response_metadata;
    return next_cursor ? [page, ...(await pages(operationId, input, next_cursor))] : [page];
  }
  return { call, pages };
}

test("history shows parents and broadcasts but no other reply, within any bounds and on any page", async () => {
  const kinds = fc.sample(fc.constantFrom("plain", "exported", "reply", "broadcast"), { seed: 12, numRuns: 60 });
  let thread_ts = stamp(0);
  const messages = ["plain", ...kinds].map((kind, at) => {
    if (kind === "reply") return message(at, { thread_ts });
    if (kind === "broadcast") return message(at, { thread_ts, subtype: "thread_broadcast" });
    thread_ts = stamp(at);
    // Slack's exports give a parent its own ts as `thread_ts`.
    return message(at, kind === "exported" ? { thread_ts } : {});
  });
  const shown = stamps(messages.filter((_, at) => kinds[at - 1] !== "reply"));
  const { pages } = await seeded(messages);
  const bound = fc.option(fc.nat(60).map(stamp), { nil: undefined, freq: 2 });
  const reading = fc.record({
    oldest: bound,
    latest: bound,
    inclusive: fc.boolean(),
    limit: fc.integer({ min: 2, max: 9 }),
  });
  const property = fc.asyncProperty(reading, async (input) => {
    const { oldest = "0", latest = "9", inclusive } = input;
    const expected = shown.filter((ts) => (inclusive ? ts >= oldest && ts <= latest : ts > oldest && ts < latest));
    const found = (await pages("messages.history", { channel, ...input })).map((page) => stamps(page.messages));
    if (input.oldest && !input.latest) found.reverse();
    expect(found.flat()).toEqual(expected.reverse());
  });
  await fc.assert(property, { seed: 12, numRuns: 60 });
});

test("a parent counts all of its replies, and names their authors in the order in which they joined in", async () => {
  const thread_ts = stamp(0);
  const replies = [TOMAS, TOMAS, NOOR, INGRID, TOMAS].map((user, at) => message(at + 1, { thread_ts, user }));
  const { call, pages } = await seeded([message(0, { thread_ts }), ...replies]);
  const summary = { reply_count: 5, reply_users: [TOMAS, NOOR, INGRID], reply_users_count: 3, latest_reply: stamp(5) };
  expect((await call("messages.history", { channel })).messages).toMatchObject([summary]);
  const paged = await pages("messages.replies", { channel, ts: thread_ts, oldest: stamp(1), limit: 2 });
  expect(paged[0].messages[0]).toMatchObject(summary);
  expect(paged.map((page) => stamps(page.messages))).toEqual([[0, 2], [3, 4], [5]].map((page) => page.map(stamp)));
});

test("a post comes after a seeded message that lies in the future", async () => {
  const { call } = await seeded([message(900_000)]);
  expect((await call("messages.post", { channel, text: "New" })).ts).toBe("1772900000.000200");
});

test("the word index misses nothing that a reader sees", async () => {
  const pieces = [
    { type: "text", text: "samo", style: { bold: true } },
    { type: "text", text: "var" },
  ];
  const richText = { type: "rich_text", elements: [{ type: "rich_text_section", elements: pieces }] };
  const { call } = await seeded([
    message(1, { text: "Rückerstattung ส่งLC-7042 환불 ありがとう" }),
    message(2, { blocks: [richText] }),
    message(3, { text: "Ask <@U_TOMAS> about the kettle" }),
    message(4, { attachments: [{ blocks: [{ type: "section", fields: [{ type: "mrkdwn", text: "Kettles" }] }] }] }),
    message(5, { text: "See <#C_TWO>" }),
  ]);
  const expected = {
    ruckerstattung: [1],
    환불: [1],
    ありがとう: [1],
    ["환불 ".repeat(300)]: [1],
    "lc-7042": [1],
    samovar: [2],
    kettle: [4, 3],
    "kettle -ask": [4],
    '"see #two"': [5],
  };
  for (const [words, found] of Object.entries(expected)) {
    const { messages } = await call("messages.search", { query: `in:one ${words}` });
    expect(stamps(messages.matches), words).toEqual(found.map(stamp));
  }
});

test.each(["", "seeded"])("a search's cursor keeps its place among messages with one ts: '%s'", async (word) => {
  const messages = [1, 2, 3].flatMap((second) => [message(second), message(second, { channel: "C_TWO" })]);
  const { pages } = await seeded([...messages, message(4, { subtype: "channel_join" })]);
  const oldestFirst = messages.map(({ channel, ts }) => [channel, ts]);
  for (const sort_dir of ["asc", "desc"]) {
    const found = await pages("messages.search", { query: `in:one in:two ${word}`, count: 3, sort_dir }, "*");
    const places = found.flatMap(({ messages }) => messages.matches.map(({ channel, ts }: any) => [channel.id, ts]));
    expect(places).toEqual(sort_dir === "asc" ? oldestFirst : oldestFirst.toReversed());
    expect(found.at(-1).messages.pagination).toMatchObject({ total_count: 6, page: 2, first: 4, last: 6 });
  }
});
