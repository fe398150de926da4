import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openWorld, seeded } from "../support/index.ts";
import { connectMcp, resultJson } from "../support/mcp.ts";
import { mimeSources, searches } from "./mail-inputs.ts";
import { useMailWorld } from "./mail-world.ts";
import { starterProject } from "./pack-world.ts";

const mail = useMailWorld();
const value = (operation: string, input: object = {}) => mail.agent.value(`mail.${operation}`, input);
const failure = async (operation: string, input: object) => (await mail.agent.call(`mail.${operation}`, input)).error;

test("an MCP agent finds, answers and archives a message by the mail_ names", async () => {
  const { MAIL_MCP_URL, MAIL_MCP_TOKEN } = mail.agent.recipe("mail", "mcp");
  const env = { FIREDRILL_MCP_URL: MAIL_MCP_URL, FIREDRILL_MCP_TOKEN: MAIL_MCP_TOKEN };
  const client = await connectMcp(env, "?tool=mail&names=portable");
  const use = async (name: string, input: any) => resultJson(await client.callTool({ name, arguments: input }));

  const [found] = (await use("mail_search_messages", { q: "charged twice is:unread" })).messages;
  expect((await use("mail_get_message", { id: found.id })).body).toContain("$48.00 twice");
  await use("mail_reply", { id: found.id, body: "Refunded." });
  await use("mail_modify_thread", { id: found.threadId, removeLabelIds: ["INBOX", "UNREAD"] });
  expect(await mail.added()).toMatchObject([
    {
      threadId: "t_double_charge",
      to: "Maya Okafor <maya.okafor@example.com>",
      subject: "Re: Charged twice for order LC-1042",
      inReplyTo: "<m_double_charge@mail.invalid>",
    },
  ]);
  expect(await mail.labelsOf("m_double_charge")).toEqual(["IMPORTANT", "Label_1"]);
  expect((await use("mail_reply", { id: "nothing", body: "" })).error.code).toBe("tool.NOT_FOUND");
});

test.each([
  ["subject:(charged twice)", ["double_charge"]],
  ['"twice charged"', []],
  ["subject:charge", []],
  ["from:jurgen OR from:maya", ["double_charge", "new_address"]],
  ["{from:priya from:elsie} -is:starred", ["split_bag_thanks", "split_bag"]],
  ["KOLN", ["new_address"]],
  ["手書き", ["gift_note_thanks"]],
  ["from:me to:diego.ramos@example.com", ["declined_card_reply"]],
  ["cc:tomas", ["refund_rules"]],
  ["label:billing label:waiting in:sent", ["declined_card_reply"]],
  ["has:attachment filename:csv", ["month_end"]],
  ["has:attachment larger:500 smaller:1M -is:chat", ["month_end"]],
  ["larger:10K", []],
  ["newer_than:2h", ["double_charge", "new_address"]],
  ["after:2026/02/19 before:2026/02/20", ["split_bag"]],
  ["older_than:20d", ["label_fix"]],
  ["category:updates", ["carrier"]],
  ["payouts", []],
  ["payouts in:anywhere", ["phishing"]],
  ["in:trash", ["cups"]],
  ["in:drafts", ["wholesale_draft"]],
])("the search %s", async (q, expected) => {
  const { messages } = await value("messages.list", { q });
  expect(messages.map(({ id }: any) => id.slice(2))).toEqual(expected);
});

test.each(["after:2026/02/30", "newer_than:soon", "is:snoozed", "from:", "(".repeat(100)])(
  "the search %s is refused",
  async (q) => {
    expect((await failure("messages.list", { q })).code).toBe("tool.INVALID_ARGUMENT");
  },
);

test("any search gives a list or a declared error", async () => {
  const codes = new Set();
  for (const q of fc.sample(searches, { seed: 7, numRuns: 100 }))
    codes.add((await failure("messages.list", { q }))?.code);
  expect(codes).toEqual(new Set([undefined, "tool.INVALID_ARGUMENT"]));
});

describe("writing", () => {
  test("any source is refused, or else filed so that it can be read in every format", async () => {
    const odd = ["Date: 1 Jan 12026 00:00 GMT", "X-Note: =?x?Q?a?=", "Content-Type: text/calendar; charset=x"];
    const sources = [...odd.map((line) => `${line}\r\n\r\nHi`), ...fc.sample(mimeSources, { seed: 7, numRuns: 60 })];
    const codes = new Set();
    for (const source of sources) {
      const raw = Buffer.from(source, "latin1").toString("base64url");
      const outcome = await mail.agent.call("mail.messages.insert", { raw, internalDateSource: "dateHeader" });
      codes.add(outcome.error?.code);
      if (outcome.error) continue;
      for (const format of ["full", "metadata", "raw"]) await value("messages.get", { id: outcome.value.id, format });
    }
    expect(codes).toEqual(new Set([undefined, "tool.INVALID_ARGUMENT"]));
  });

  test("mail_list_new_messages lists arrivals unless it is asked for more", async () => {
    await value("messages.trash", { id: "m_carrier" });
    const { id } = await value("messages.insert", { from: "ada@example.com" });
    const { history } = await value("history.list", { startHistoryId: "1" });
    expect(history).toMatchObject([{ messagesAdded: [{ message: { id } }] }]);
  });

  test.each([
    ["m_carrier", false, "help@parcelwing.example", undefined],
    ["m_declined_card_reply", false, "Diego Ramos <diego.ramos@example.com>", undefined],
    [
      "m_refund_rules",
      true,
      "Noor Haddad <noor@larkspur.example>",
      "Ingrid Solberg <ingrid@larkspur.example>, Tomás Ferreira <tomas@larkspur.example>",
    ],
  ])("a reply to %s finds its recipients", async (id, replyAll, to, cc) => {
    const sent = await value("messages.reply", { id, replyAll, body: "Thanks." });
    expect([sent.to, sent.cc]).toEqual([to, cc]);
  });

  test("a line break cannot add a header", async () => {
    const error = await failure("messages.send", { to: "ada@example.com", subject: "Hi\r\nBcc: bo@example.com" });
    expect(error.message).toBe("subject must be a single line.");
  });

  test("a stale version cannot change, send or discard a draft", async () => {
    await value("drafts.update", { id: "r1", version: 1, body: "Newer" });
    for (const operation of ["drafts.update", "drafts.send", "drafts.delete"]) {
      expect((await failure(operation, { id: "r1", version: 1 })).code).toBe("tool.CONFLICT");
    }
    expect(await value("drafts.get", { id: "r1" })).toMatchObject({
      version: 2,
      message: { body: "Newer", threadId: "t_wholesale", to: "Elsie Marsh <elsie@harbourbooks.example>" },
    });
  });

  test("any text and file survive the trip through MIME", async () => {
    const { below, pick } = seeded(7);
    const PIECES = [
      "a",
      "Zoë",
      "佐藤",
      "🙂",
      " ",
      ",",
      '"',
      "\\",
      "<b>",
      "=?UTF-8?B?QQ==?=",
      "=_mixed",
      ":",
      ";",
      "(",
      "%41",
    ];
    const line = () => `x${Array.from({ length: below(24) }, () => pick(PIECES)).join("")}x`;
    for (let round = 0; round < 25; round++) {
      const [subject, filename, body] = [line(), line(), `${line()}\n--=_mixed\n\n${line()}\n`];
      const bytes = Buffer.from(Array.from({ length: 1 + below(200) }, () => below(256)));
      const attachments = [{ filename, data: bytes.toString("base64") }];
      const sent = await value("messages.send", { to: '"Weiß, J." <j@example.com>', subject, body, attachments });
      const { raw } = await value("messages.get", { id: sent.id, format: "raw" });
      const copy = await value("messages.insert", { raw });
      expect(copy).toMatchObject({ to: '"Weiß, J." <j@example.com>', subject, body, attachments: [{ filename }] });
      const { data } = await value("attachments.get", { messageId: copy.id, id: copy.attachments[0].id });
      expect(Buffer.from(data, "base64url")).toEqual(bytes);
    }
  });
});

test("with the payments pack, a refund leaves its receipt in the mailbox", async () => {
  const world = await openWorld(starterProject(["mail", "payments"]).root);
  const refund = await world.call("payments.refunds.create", { charge: "ch_maya_2" }, { actorId: "agent" });
  expect(refund.status).toBe("ok");
  const messages = Object.values(await world.rows("mail", "messages"));
  const receipts = messages.filter(({ subject }) => subject === "Your refund receipt");
  expect(receipts).toMatchObject([
    { to: "Maya Okafor <maya.okafor@example.com>", labelIds: ["SENT", "INBOX", "UNREAD"] },
  ]);
  expect(receipts[0].body).toContain("We have refunded $48.00");
  expect(receipts[0].body).toContain(refund.value.id);
});
