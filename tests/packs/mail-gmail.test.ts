import { Readable } from "node:stream";
import { auth, gmail, type gmail_v1 } from "@googleapis/gmail";
import { beforeAll, describe, expect, test } from "vitest";
import { type Listeners, send } from "../support/index.ts";
import { useMailWorld } from "./mail-world.ts";
import { rejection } from "./pack-world.ts";

const mail = useMailWorld();
const userId = "me";
let users: gmail_v1.Resource$Users;

function connect(listeners: Listeners, token?: string) {
  const { GMAIL_API_URL, GMAIL_ACCESS_TOKEN } = listeners.recipe("mail", "gmail");
  const credentials = new auth.OAuth2();
  credentials.setCredentials({ access_token: token ?? GMAIL_ACCESS_TOKEN });
  // An upload ignores the client's rootUrl, so a slip in a test must not reach Google.
  const fetchImplementation: typeof fetch = (url, init) => {
    expect(new URL(String(url)).origin).toBe(GMAIL_API_URL);
    return fetch(url, init);
  };
  return gmail({ version: "v1", rootUrl: GMAIL_API_URL, auth: credentials, retry: false, fetchImplementation }).users;
}

beforeAll(() => {
  users = connect(mail.agent);
});

const raw = (...lines: string[]) => Buffer.from(lines.join("\r\n")).toString("base64url");
const HELLO = raw("To: ada@example.com", "Subject: Hello", "", "Hi.");
const text = (data?: string | null) => Buffer.from(data ?? "", "base64url").toString();
const headers = (message: gmail_v1.Schema$Message) =>
  Object.fromEntries(message.payload!.headers!.map(({ name, value }) => [name, value]));

describe("reading", () => {
  test("the profile counts messages and threads", async () => {
    expect((await users.getProfile({ userId: "Support@Larkspur.example" })).data).toEqual({
      emailAddress: "support@larkspur.example",
      messagesTotal: 18,
      threadsTotal: 12,
      historyId: "1",
    });
  });

  test("a list holds only ids, and no messages field when it is empty", async () => {
    expect((await users.messages.list({ userId, q: "from:maya is:unread" })).data).toEqual({
      messages: [{ id: "m_double_charge", threadId: "t_double_charge" }],
      resultSizeEstimate: 1,
    });
    expect((await users.messages.list({ userId, q: "from:nobody" })).data).toEqual({ resultSizeEstimate: 0 });
    const both = await users.messages.list({ userId, labelIds: ["UNREAD", "Label_2"] });
    expect(both.data.messages?.map(({ id }) => id)).toEqual(["m_new_address"]);
  });

  test("paging neither skips nor repeats while each page is being marked as read", async () => {
    const seen = [];
    let pageToken: string | undefined;
    do {
      const { data } = await users.messages.list({ userId, q: "is:unread", maxResults: 1, pageToken });
      const ids = data.messages!.map(({ id }) => id!);
      await users.messages.batchModify({ userId, requestBody: { ids, removeLabelIds: ["UNREAD"] } });
      seen.push(...ids);
      pageToken = data.nextPageToken ?? undefined;
    } while (pageToken);
    expect(seen).toEqual(["m_double_charge", "m_new_address", "m_gift_note_thanks"]);
    expect((await users.labels.get({ userId, id: "INBOX" })).data.messagesUnread).toBe(0);
  });

  test("polling the history finds each new message once", async () => {
    const poll = async (startHistoryId?: string | null, more = {}) =>
      (await users.history.list({ userId, startHistoryId: startHistoryId!, historyTypes: ["messageAdded"], ...more }))
        .data;
    const added = ({ history }: gmail_v1.Schema$ListHistoryResponse) =>
      history?.map((one) => one.messagesAdded![0].message!.id);
    const arrive = async () =>
      (await mail.agent.value("mail.messages.insert", { from: "ada@example.com", labelIds: ["INBOX"] })).id;
    const start = (await users.getProfile({ userId })).data.historyId;
    expect(await poll(start)).toEqual({ historyId: start });

    const first = await arrive();
    await users.messages.send({ userId, requestBody: { raw: HELLO } });
    const second = await arrive();
    const page = await poll(start, { labelId: "INBOX", maxResults: 1 });
    const rest = await poll(start, { labelId: "INBOX", pageToken: page.nextPageToken });
    expect([added(page), added(rest), added(await poll(rest.historyId))]).toEqual([[first], [second], undefined]);
    expect((await users.messages.get({ userId, id: second })).data.historyId).toBe(rest.historyId);
  });

  test("the history has every kind of change, with the labels of that moment", async () => {
    const { data: sent } = await users.messages.send({ userId, requestBody: { raw: HELLO } });
    const id = sent.id!;
    await users.threads.modify({ userId, id, requestBody: { addLabelIds: ["STARRED"], removeLabelIds: ["UNREAD"] } });
    await users.messages.modify({ userId, id, requestBody: { addLabelIds: ["STARRED"] } });
    await users.messages.modify({ userId, id: "m_double_charge", requestBody: { removeLabelIds: ["INBOX"] } });
    await users.messages.delete({ userId, id });

    const list = async (more = {}) => (await users.history.list({ userId, startHistoryId: "1", ...more })).data;
    const messages = [{ id, threadId: id }];
    const starred = { ...sent, labelIds: ["SENT", "STARRED"] };
    expect(await list()).toEqual({
      historyId: "5",
      history: [
        { id: "2", messages, messagesAdded: [{ message: sent }] },
        { id: "3", messages, labelsAdded: [{ message: starred, labelIds: ["STARRED"] }] },
        expect.objectContaining({ id: "4", labelsRemoved: [expect.objectContaining({ labelIds: ["INBOX"] })] }),
        { id: "5", messages, messagesDeleted: [{ message: starred }] },
      ],
    });
    const ids = async (more: object) => (await list(more)).history?.map((record) => record.id);
    expect(await ids({ historyTypes: ["messageDeleted", "labelAdded"] })).toEqual(["3", "5"]);
    expect(await ids({ labelId: "INBOX" })).toEqual(["4"]);
    expect((await users.threads.get({ userId, id: "t_double_charge" })).data.historyId).toBe("4");
  });

  test("a history id from before a reset tells the client to sync afresh", async () => {
    await users.messages.send({ userId, requestBody: { raw: HELLO } });
    const startHistoryId = (await users.getProfile({ userId })).data.historyId!;
    await mail.world.request("world.reset");
    await expect(users.history.list({ userId, startHistoryId })).rejects.toMatchObject({ status: 404 });
  });

  test("Google's standard parameters are taken", async () => {
    const standard = { userId, key: "made-up", quotaUser: "ada", prettyPrint: false, alt: "json", fields: "" };
    expect((await users.getProfile({ ...standard, "$.xgafv": "1" })).data.messagesTotal).toBe(18);
    const { response } = await rejection(users.messages.get({ ...standard, "$.xgafv": "2", id: "nothing" }));
    expect(response.data.error).toEqual({ code: 404, status: "NOT_FOUND", message: "Requested entity was not found." });
    const url = `${mail.agent.url}/gmail/v1/users/me/profile?oauth_token=${mail.agent.token}`;
    expect((await send("GET", url)).json.messagesTotal).toBe(18);
  });

  test("a message comes in each format", async () => {
    const get = async (options = {}) => (await users.messages.get({ userId, id: "m_new_address", ...options })).data;
    const full = await get();
    expect(full.internalDate).toBe(String(Date.parse("2026-03-02T07:26:00Z")));
    expect(headers(full)).toMatchObject({
      Subject: "Neue Adresse ab März / new address",
      Date: "Mon, 02 Mar 2026 07:26:00 +0000",
    });
    expect(text(full.payload?.body?.data)).toContain("Große Brüdergasse 7\r\n50667 Köln");
    expect(headers(await get({ format: "metadata", metadataHeaders: ["from"] }))).toEqual({
      From: "Jürgen Weiß <jurgen.weiss@example.com>",
    });
    expect(await get({ format: "minimal" })).not.toHaveProperty("payload");
    expect(text((await get({ format: "raw" })).raw)).toMatch(/^[ -~\r\n]+$/);
    expect(await get({ fields: "id,payload/mimeType" })).toEqual({ id: full.id, payload: { mimeType: "text/plain" } });
  });

  test("an attachment is fetched by the id in its part", async () => {
    const { data: thread } = await users.threads.get({ userId, id: "t_month_end" });
    const part = thread.messages![0].payload!.parts![1];
    expect(part).toMatchObject({ partId: "1", filename: "february-close.csv", mimeType: "text/csv" });
    const id = part.body!.attachmentId!;
    const { data } = await users.messages.attachments.get({ userId, messageId: "m_month_end", id });
    expect(text(data.data)).toMatch(/^task,owner,due\r\n/);
    expect([data.size, part.body?.size]).toEqual(Array(2).fill(text(data.data).length));
  });
});

describe("writing", () => {
  test("a reply joins its thread only if the subject matches", async () => {
    const reply = async (subject: string) => {
      const message = raw("To: maya.okafor@example.com", `Subject: ${subject}`, "", "Refunded. Schöne Grüße");
      return (await users.messages.send({ userId, requestBody: { raw: message, threadId: "t_double_charge" } })).data;
    };
    const joined = await reply("Re: Charged twice for order LC-1042");
    expect(joined).toEqual({
      id: expect.stringMatching(/^[0-9a-f]{16}$/),
      threadId: "t_double_charge",
      labelIds: ["SENT"],
    });
    expect((await mail.messages())[joined.id!]).toMatchObject({
      from: "Larkspur Coffee Support <support@larkspur.example>",
      body: "Refunded. Schöne Grüße",
      date: "2026-03-02T09:00:00.000Z",
    });
    const apart = await reply("Something else");
    expect(apart.threadId).toBe(apart.id);
    expect(
      (await mail.world.activity({ changedState: true })).map(({ via, operationId }) => [via, operationId]),
    ).toEqual(Array(2).fill(["http", "messages.send"]));
  });

  test("a message can be uploaded, alone or with metadata", async () => {
    const media = (subject: string) => ({
      mimeType: "message/rfc822",
      body: Readable.from([`To: ada@example.com\r\nSubject: ${subject}\r\n\r\nUploaded`]),
    });
    const options = { rootUrl: mail.agent.url };
    await users.messages.send({ userId, media: media("Alone") }, options);
    const requestBody = { threadId: "t_month_end" };
    await users.messages.send({ userId, requestBody, media: media("Re: February close: checklist") }, options);
    expect(await mail.added()).toMatchObject([
      { subject: "Alone", body: "Uploaded" },
      { threadId: "t_month_end", body: "Uploaded" },
    ]);
  });

  test("insert files a message under its own date", async () => {
    const message = raw("From: ada@example.com", "Date: Sun, 1 Feb 2026 10:00:00 +0100", "Subject: Old", "", "Hi.");
    const requestBody = { raw: message, labelIds: ["INBOX"] };
    await users.messages.insert({ userId, internalDateSource: "dateHeader", requestBody });
    expect(await mail.added()).toMatchObject([
      { from: "ada@example.com", labelIds: ["INBOX"], date: "2026-02-01T09:00:00.000Z" },
    ]);
  });

  test("a draft keeps its id while its message is replaced, and goes when it is sent", async () => {
    const { data: made } = await users.drafts.create({ userId, requestBody: { message: { raw: HELLO } } });
    const id = made.id!;
    const message = { raw: raw("To: bo@example.com", "Subject: Better", "", "Hi again.") };
    const { data: changed } = await users.drafts.update({ userId, id, requestBody: { message } });
    expect(changed.id).toBe(id);
    expect(changed.message?.id).not.toBe(made.message?.id);
    expect(headers((await users.drafts.get({ userId, id })).data.message!).Subject).toBe("Better");
    expect((await users.drafts.list({ userId })).data.drafts?.map((draft) => draft.id)).toEqual([id, "r1"]);

    await users.drafts.send({ userId, requestBody: { id } });
    expect((await users.drafts.delete({ userId, id: "r1" })).status).toBe(204);
    expect(await mail.added()).toMatchObject([{ to: "bo@example.com", body: "Hi again.", labelIds: ["SENT"] }]);
    expect(await mail.world.rows("mail", "drafts")).toEqual({});
  });

  test("labels are created, applied, patched, replaced and deleted", async () => {
    const color = { textColor: "#ffffff", backgroundColor: "#4a86e8" };
    const id = (await users.labels.create({ userId, requestBody: { name: "Trade", color } })).data.id!;
    await users.threads.modify({ userId, id: "t_gift_note", requestBody: { addLabelIds: [id] } });
    expect((await users.labels.get({ userId, id })).data).toMatchObject({ messagesTotal: 3, threadsUnread: 1 });
    expect((await users.labels.patch({ userId, id, requestBody: { name: "Cafés" } })).data.color).toEqual(color);
    expect((await users.labels.update({ userId, id, requestBody: { name: "Gifts" } })).data.color).toBeUndefined();
    expect((await users.labels.list({ userId })).data.labels).toContainEqual(
      expect.objectContaining({ name: "Gifts" }),
    );
    await users.labels.delete({ userId, id });
    expect(await mail.labelsOf("m_gift_note")).toEqual(["INBOX"]);
  });

  test("trash hides mail from lists, and delete removes it", async () => {
    const found = async (includeSpamTrash = false) =>
      (await users.threads.list({ userId, q: "from:diego", includeSpamTrash })).data.resultSizeEstimate;
    await users.threads.trash({ userId, id: "t_declined_card" });
    expect([await found(), await found(true)]).toEqual([0, 1]);
    await users.threads.untrash({ userId, id: "t_declined_card" });
    expect(await found()).toBe(1);
    await users.threads.delete({ userId, id: "t_declined_card" });
    expect(await found(true)).toBe(0);

    const id = "m_month_end";
    expect((await users.messages.trash({ userId, id })).data.labelIds).toEqual(["TRASH"]);
    await users.messages.untrash({ userId, id });
    const starred = await users.messages.modify({ userId, id, requestBody: { addLabelIds: ["STARRED"] } });
    expect(starred.data.labelIds).toEqual(["STARRED"]);
    await users.messages.delete({ userId, id });
    await users.messages.batchDelete({ userId, requestBody: { ids: ["m_cups", "m_phishing"] } });
    expect(Object.keys(await mail.messages())).toHaveLength(13);
    expect(await mail.world.rows("mail", "sources")).toEqual({});
  });
});

describe("errors", () => {
  const sendRaw = (message: string) => users.messages.send({ userId, requestBody: { raw: message } });
  const modify = (requestBody: object) => users.messages.modify({ userId, id: "m_cups", requestBody });

  test.each<[string, () => Promise<unknown>, number, string]>([
    ["a missing message", () => users.messages.get({ userId, id: "nothing" }), 404, "Requested entity was not found."],
    ["another mailbox", () => users.getProfile({ userId: "noor@larkspur.example" }), 403, "Delegation denied"],
    ["no recipient", () => sendRaw(raw("Subject: Hi", "", "Hi.")), 400, "Recipient address required"],
    ["a bad address", () => sendRaw(raw("To: maya", "", "Hi.")), 400, "Invalid To header"],
    ["MIME that is not base64", () => sendRaw("To: ada@example.com"), 400, "Base64 decoding failed"],
    ["no raw", () => users.messages.send({ userId, requestBody: {} }), 400, "'raw' RFC822"],
    ["a label's name for its id", () => modify({ addLabelIds: ["Billing"] }), 400, "has the id Label_1"],
    ["a label that only Gmail sets", () => modify({ addLabelIds: ["SENT"] }), 400, "Invalid label: SENT"],
    ["a label list that is no list", () => modify({ addLabelIds: "INBOX" }), 400, "addLabelIds"],
    ["an unknown field", () => modify({ addLabels: ["INBOX"] }), 400, 'Unknown name "addLabels"'],
    ["a name in use", () => users.labels.create({ userId, requestBody: { name: "billing" } }), 409, "name exists"],
    ["a system label", () => users.labels.delete({ userId, id: "INBOX" }), 400, "Invalid delete request"],
    ["a bad page token", () => users.messages.list({ userId, pageToken: "x" }), 400, "Invalid pageToken"],
    ["an unsupported operator", () => users.messages.list({ userId, q: "list:news" }), 400, "not supported"],
    [
      "an unsupported parameter",
      () => users.messages.insert({ userId, deleted: true, requestBody: { raw: HELLO } }),
      400,
      '"deleted"',
    ],
    ["an unsupported endpoint", () => users.settings.getVacation({ userId }), 404, "is not part of this mailbox's API"],
    ["a history id never given out", () => users.history.list({ userId, startHistoryId: "0" }), 404, "not found"],
    [
      "a field that a list lacks",
      () => users.messages.list({ userId, fields: "messages/subject" }),
      400,
      "selection subject",
    ],
    [
      "a colour outside the palette",
      () =>
        users.labels.patch({
          userId,
          id: "Label_1",
          requestBody: { color: { textColor: "#ffffff", backgroundColor: "#ff0000" } },
        }),
      400,
      "#ff0000 is not on the allowed color palette",
    ],
    ["a wrong token", () => connect(mail.agent, "wrong").getProfile({ userId }), 401, "invalid authentication"],
    ["no grant", () => connect(mail.reader).messages.trash({ userId, id: "m_carrier" }), 403, "insufficient"],
  ])("%s", async (_, attempt, status, message) => {
    await expect(attempt()).rejects.toMatchObject({
      status,
      message: expect.stringContaining(message),
      response: { data: { error: { code: status, errors: [{ domain: "global" }] } } },
    });
    expect((await mail.world.request("state.changes")).total).toBe(0);
  });

  test.each([
    ["rate-limit", 429, "RESOURCE_EXHAUSTED", 0],
    ["outage", 503, "UNAVAILABLE", 0],
    ["lost-reply", 504, "DEADLINE_EXCEEDED", 1],
  ])("the fault %s answers %i", async (fault, status, name, sent) => {
    await mail.fault(fault);
    await expect(sendRaw(HELLO)).rejects.toMatchObject({ status, response: { data: { error: { status: name } } } });
    expect(await mail.added()).toHaveLength(sent);
  });

  test("what Gmail would take but the pack does not model is marked as such, and a mistake is not", async () => {
    const { url, token } = mail.agent;
    await send("POST", `${url}/upload/gmail/v1/users/me/messages/send?uploadType=resumable`, { token, body: {} });
    await send("POST", `${url}/upload/gmail/v1/users/me/messages/send`, { token, body: { raw: HELLO } });
    const refused = await mail.world.activity({ kinds: ["refused"] });
    expect(refused.map(({ errorCode }) => errorCode).sort()).toEqual([
      "framework.HTTP_NOT_MODELLED",
      "framework.HTTP_REFUSED_BY_TOOL",
    ]);
    expect((await mail.agent.call("mail.messages.list", { q: "list:news" })).error.details).toEqual({
      unmodelled: true,
    });
  });

  test("a POST can stand for a PATCH", async () => {
    const { url, token } = mail.agent;
    const options = { token, headers: { "x-http-method-override": "PATCH" }, body: { name: "Invoices" } };
    expect((await send("POST", `${url}/gmail/v1/users/me/labels/Label_1`, options)).json.name).toBe("Invoices");
  });

  test("broken JSON gets Google's error, and the token may be in the query", async () => {
    const url = `${mail.agent.url}/gmail/v1/users/me/labels?access_token=${mail.agent.token}`;
    expect((await send("POST", url, { body: "{" })).json.error).toMatchObject({
      code: 400,
      status: "INVALID_ARGUMENT",
    });
    expect((await send("POST", url, { body: { name: "Trade" } })).json).toMatchObject({ name: "Trade", type: "user" });
  });
});
