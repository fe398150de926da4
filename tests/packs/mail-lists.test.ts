// Lists, counts and labels in mailboxes that are larger than a page, and seeded as a scenario may seed them.
import { describe, expect, test } from "vitest";
import { openWorld, operation, Project, seeded } from "../support/index.ts";

const NOW = "2026-03-02T09:00:00Z";

type Rows = Record<string, Record<string, object>>;

const message = (id: string, fields: object = {}) => ({
  threadId: id,
  labelIds: ["INBOX"],
  from: "ada@example.com",
  to: "me@example.com",
  subject: "Hello",
  body: "",
  date: NOW,
  ...fields,
});

function messages(count: number, fieldsOf: (index: number) => object = () => ({})) {
  const ids = Array.from({ length: count }, (_, index) => `m${String(index).padStart(5, "0")}`);
  return Object.fromEntries(ids.map((id, index) => [id, message(id, fieldsOf(index))]));
}

async function mailbox(rows: Rows) {
  const state = Object.entries(rows).flatMap(([namespace, byId]) =>
    Object.entries(byId).map(([rowId, value]) => ({ action: "upsert", packageId: "mail", namespace, rowId, value })),
  );
  const actors = [{ id: "agent", grants: [operation("mail.*")] }];
  const project = new Project({
    "firedrill.json": { schemaVersion: 1, toolPackages: ["builtin:mail"] },
    "firedrill/world.yaml": { schemaVersion: 1, id: "mailbox", virtualTimeUs: Date.parse(NOW) * 1000, actors, state },
  });
  const world = await openWorld(project.root);
  const call = async (name: string, input: object = {}) => {
    const outcome = await world.call(`mail.${name}`, input, { actorId: "agent" });
    expect(outcome.error).toBeUndefined();
    return outcome.value;
  };
  /** The ids on every page. */
  const list = async (kind: string, input: object = {}, afterPage?: (ids: string[]) => Promise<unknown>) => {
    const ids: string[] = [];
    let pageToken: string | undefined;
    do {
      const page = await call(`${kind}.list`, { ...input, pageToken });
      const onPage = page[kind].map(({ id }: any) => id);
      ids.push(...onPage);
      await afterPage?.(onPage);
      pageToken = page.nextPageToken;
    } while (pageToken);
    return ids;
  };
  return { world, call, list };
}

describe("order", () => {
  test("is by time, however a date is written, and then by what was made last", async () => {
    const dates = {
      later: "2026-03-02T04:00:01-05:00",
      now: NOW,
      half: "2026-03-02T08:00:00.5Z",
      whole: "2026-03-02T08:00:00Z",
      east: "2026-03-02T12:00:00+09:00",
      old: "1969-07-20T20:17:00Z",
      older: "1969-07-16T13:32:00Z",
    };
    const rows = Object.entries(dates).map(([id, date]) => [id, message(id, { date })]);
    const { call, list } = await mailbox({ messages: Object.fromEntries(rows) });
    const made = [];
    for (let count = 0; count < 18; count++) made.unshift((await call("messages.insert", { subject: "Hello" })).id);
    const expected = ["later", ...made, "now", "half", "whole", "east", "old", "older"];
    expect(await list("messages", { maxResults: 1 })).toEqual(expected);
    expect(await list("threads", { q: "hello OR in:inbox", maxResults: 4 })).toEqual(expected);
    expect(await list("messages", { q: `before:${Date.parse(NOW) / 1000}` })).toEqual(expected.slice(-5));
  });

  test("paging neither skips nor repeats when each page's last message is deleted", async () => {
    const rows = messages(20);
    const { call, list } = await mailbox({ messages: rows });
    const seen = await list("messages", { maxResults: 3 }, (ids) => call("messages.delete", { id: ids.at(-1) }));
    expect(seen).toEqual(Object.keys(rows).reverse());
  });
});

test("any search lists the messages and threads that checking each message gives", async () => {
  const { below, pick } = seeded(12);
  const some = (items: string[]) => items.filter(() => below(3) === 0);
  const rows = messages(150, () => ({
    threadId: `t${below(50)}`,
    labelIds: [...some(["INBOX", "UNREAD", "Label_1"]), ...(below(10) === 0 ? ["TRASH"] : [])],
    from: pick(["Zoë <zoe@example.com>", "bo@example.com"]),
    body: some(["Café", "late", "parcel", "zoe", "สวัสดีครับ"]).join(" "),
    date: `2026-02-0${1 + below(9)}T12:00:00Z`,
    attachments: below(8) === 0 ? [{ id: "a", filename: "late.pdf", mimeType: "text/plain", size: 1 }] : undefined,
  }));
  const { list } = await mailbox({ messages: rows, labels: { Label_1: { name: "Dépôt/Old stock" } } });

  type Search = [string, (row: any) => boolean];
  const terms: Search[] = [
    ["cafe", (row) => row.body.includes("Café")],
    ["late", (row) => row.body.includes("late") || !!row.attachments],
    ['"late parcel"', (row) => row.body.includes("late parcel")],
    ["ครับ", (row) => row.body.includes("ครับ")],
    ["absent", () => false],
    ["from:zoe", (row) => row.from.includes("zoe")],
    ["in:inbox", (row) => row.labelIds.includes("INBOX")],
    ["is:read", (row) => !row.labelIds.includes("UNREAD")],
    ["label:depot-old-stock", (row) => row.labelIds.includes("Label_1")],
    ["label:unknown", () => false],
    ["has:nouserlabels", (row) => !row.labelIds.includes("Label_1")],
    ["has:attachment", (row) => !!row.attachments],
    ["after:2026/02/04", (row) => row.date > "2026-02-04"],
    ["before:2026/02/07", (row) => row.date < "2026-02-07"],
    [`before:${"9".repeat(320)}`, () => true],
    ["rfc822msgid:m00007@mail.invalid", (row) => row.id === "m00007"],
  ];
  function search(depth: number): Search {
    if (depth === 0) return pick(terms);
    const [[a, isA], [b, isB]] = [search(depth - 1), search(below(depth))];
    return pick<Search>([
      [`(${a} ${b})`, (row) => isA(row) && isB(row)],
      [`(${a} OR ${b})`, (row) => isA(row) || isB(row)],
      [`-${a}`, (row) => !isA(row)],
    ]);
  }

  const newestFirst = Object.entries(rows)
    .map(([id, row]) => ({ id, ...row }))
    .filter((row) => !row.labelIds.includes("TRASH"))
    .sort((a, b) => (a.date + a.id < b.date + b.id ? 1 : -1));
  for (const [q, matches] of [...terms, ...Array.from({ length: 40 }, () => search(1 + below(3)))]) {
    const found = newestFirst.filter(matches);
    expect(await list("messages", { q, maxResults: 50 }), q).toEqual(found.map(({ id }) => id));
    expect(await list("threads", { q, maxResults: 20 }), q).toEqual([...new Set(found.map((row) => row.threadId))]);
  }
});

test("a list is counted exactly up to 100 or its page, on every page", async () => {
  const rows = messages(200, (index) => ({ threadId: `t${index >> 1}`, body: index < 100 ? "early" : "" }));
  const { call } = await mailbox({ messages: rows });
  const estimate = async (kind: string, input: object) => (await call(`${kind}.list`, input)).resultSizeEstimate;
  const { nextPageToken: pageToken } = await call("messages.list", { q: "early", maxResults: 90 });
  expect(await estimate("messages", { q: "early", maxResults: 1 })).toBe(100);
  expect(await estimate("messages", { q: "early", pageToken })).toBe(100);
  expect(await estimate("threads", { maxResults: 1 })).toBe(100);
  expect(await estimate("messages", { maxResults: 1 })).toBe(101);
  expect(await estimate("messages", { maxResults: 500 })).toBe(200);
});

test("an answer finds its thread by a Message-ID that a row states, or leaves out", async () => {
  const { call } = await mailbox({
    messages: {
      stated: message("stated", { messageId: "<a@example.com>" }),
      bare: message("bare", { messageId: "b@example.com" }),
      "left:out": message("left:out"),
    },
  });
  const threadOf = async (references: string) => {
    const raw = Buffer.from(`Subject: Re: Hello\r\nReferences: ${references}\r\n\r\nHi`).toString("base64url");
    const { id, threadId } = await call("messages.insert", { raw });
    return threadId === id ? "new" : threadId;
  };
  expect(await threadOf("<unknown@example.com><a@example.com>")).toBe("stated");
  expect(await threadOf("<b@example.com>")).toBe("bare");
  expect(await threadOf("<left%3Aout@mail.invalid>")).toBe("left:out");
  expect(await threadOf("<stated@mail.invalid> <%ff%@mail.invalid>")).toBe("new");
});

test("a history record that lists no topics is filtered like any other", async () => {
  const added = (id: string, labelIds: string[]) => ({ messagesAdded: [{ message: { id, threadId: id, labelIds } }] });
  const { call } = await mailbox({
    history: { "000000000002": added("a", ["INBOX"]), "000000000003": added("b", ["SENT"]) },
    counters: { history: { last: 3 } },
  });
  await call("messages.insert", { from: "ada@example.com", labelIds: ["INBOX"] });
  const { history } = await call("history.list", { startHistoryId: "1", labelId: "INBOX" });
  expect(history.map(({ id }: any) => id)).toEqual(["2", "4"]);
});

test("a label on 12,000 messages is counted, renamed and deleted", async () => {
  const { world, call } = await mailbox({
    labels: { Label_1: { name: "Old" } },
    messages: messages(12_000, (index) => ({
      threadId: `t${index >> 1}`,
      labelIds: index < 6 ? ["Label_1", "UNREAD"] : ["Label_1"],
    })),
  });
  const id = "Label_1";
  const unread = { messagesUnread: 6, threadsUnread: 3 };
  expect(await call("labels.get", { id })).toMatchObject({ messagesTotal: 12_000, threadsTotal: 6000, ...unread });
  expect((await call("labels.list")).labels.at(-1)).toMatchObject({
    ...unread,
    threadsTotal: 1000,
    lowerBounds: ["messagesTotal", "threadsTotal"],
  });
  expect(await call("profile.get")).toMatchObject({ messagesTotal: 12_000, threadsTotal: 6000 });

  await call("labels.update", { id, name: "New" });
  expect((await call("messages.list", { q: "label:new" })).messages).toHaveLength(100);
  expect((await call("messages.list", { q: "label:old" })).messages).toEqual([]);

  await call("labels.delete", { id });
  const rows = Object.values(await world.rows("mail", "messages"));
  expect([rows.length, rows.flatMap(({ labelIds }) => labelIds)]).toEqual([12_000, Array(6).fill("UNREAD")]);
  expect(await world.rows("mail", "labels")).toEqual({});
  const { history } = await call("history.list", { startHistoryId: "1", historyTypes: ["labelRemoved"] });
  expect(new Set(history.flatMap((record: any) => record.messages.map((one: any) => one.id))).size).toBe(12_000);
});
