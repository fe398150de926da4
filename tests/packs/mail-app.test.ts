import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { redrawn } from "./app-page.ts";
import { arrive, box, mail, open, page, press, read, row, rows, said, visit, write } from "./mail-app-page.ts";

describe("reading", () => {
  test("a large inbox says that there is more than it counted", async () => {
    for (let count = 0; count < 101; count++) {
      await mail.agent.value("mail.messages.insert", { from: "ada@example.com", labelIds: ["INBOX", "UNREAD"] });
    }
    await open();
    await page.getByText("100+ conversations").waitFor();
    expect(await page.getByRole("navigation").getByRole("link", { name: "Inbox" }).textContent()).toBe("Inbox99+");
    await expect.poll(() => page.title()).toBe("Mail (99+)");
  });

  test("a conversation is read, answered, archived and brought back", async () => {
    await open();
    await read("Charged twice");
    await expect.poll(() => mail.labelsOf("m_double_charge")).not.toContain("UNREAD");
    await box("Reply").fill("We have refunded it.");
    await press("Send reply");
    await page.getByRole("article").filter({ hasText: "We have refunded it." }).waitFor();
    await expect.poll(() => box("Reply").inputValue()).toBe("");
    expect(await mail.added()).toMatchObject([{ threadId: "t_double_charge", labelIds: ["SENT"] }]);
    expect(await mail.world.activity({ operationIds: ["messages.reply"] })).toMatchObject([{ via: "app" }]);

    await press("Archive");
    await redrawn(page);
    await row("Charged twice").waitFor({ state: "detached" });
    expect(await mail.labelsOf("m_double_charge")).not.toContain("INBOX");
    await press("Undo");
    await row("Charged twice").waitFor();
    expect(await mail.added()).toMatchObject([{ labelIds: ["SENT"] }]);

    await visit("All mail");
    await read("Charged twice");
    await press("Archive");
    await read("Charged twice");
    await press("Move to inbox");
    await expect.poll(() => mail.labelsOf("m_double_charge")).toContain("INBOX");
    expect(await mail.added()).toMatchObject([{ labelIds: ["SENT"] }]);
  });

  test("search finds mail, says what it cannot do, and survives a reload", async () => {
    await open();
    const search = async (q: string) => {
      await page.getByRole("searchbox", { name: "Search mail" }).fill(q);
      await page.keyboard.press("Enter");
    };
    await search("list:news");
    await said("alert", "not supported");
    await search("from:priya");
    await row("A bag split").waitFor();
    await page.reload();
    await expect.poll(() => rows().allInnerTexts()).toEqual([expect.stringContaining("A bag split")]);
  });

  test("labels are made, applied, renamed and deleted", async () => {
    await open();
    await read("February close");
    await press("Labels");
    await page.getByRole("menuitem", { name: "New label…" }).click();
    await box("Name").fill("Billing");
    await press("Create");
    await said("alert", "Label name exists");
    await box("Name").fill("Finance");
    await press("Create");
    await expect.poll(() => mail.labelsOf("m_month_end")).toEqual(["INBOX", "Label_5"]);

    await visit("Finance");
    await press("Label options");
    await page.getByRole("menuitem", { name: "Rename" }).click();
    await box("Name").fill("Books");
    await press("Rename");
    await page.getByRole("heading", { name: "Books" }).waitFor();
    await press("Label options");
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await press("Delete label");
    await page.getByRole("heading", { name: "Inbox" }).waitFor();
    expect(await mail.labelsOf("m_month_end")).toEqual(["INBOX"]);
  });

  test("keys open, star and trash a conversation, and the trash deletes it for good", async () => {
    await open();
    await page.keyboard.press("j");
    await page.keyboard.press("j");
    await page.getByRole("heading", { name: "Neue Adresse" }).waitFor();
    await page.keyboard.press("s");
    await expect.poll(() => mail.labelsOf("m_new_address")).toContain("STARRED");
    await page.keyboard.press("#");
    await expect.poll(() => mail.labelsOf("m_new_address")).toEqual(["Label_2", "STARRED", "TRASH"]);
    await said("status", "Moved to the trash");
    await visit("Trash");
    await page.getByRole("heading", { name: "Trash" }).waitFor();
    await read("Neue Adresse");
    await press("Delete forever");
    await page.getByRole("dialog").getByRole("button", { name: "Delete forever" }).click();
    await expect.poll(() => mail.labelsOf("m_new_address")).toBeUndefined();
  });

  test("a long list comes in pages", async () => {
    for (let number = 0; number < 45; number++) {
      await mail.agent.value("mail.messages.insert", { from: "ada@example.com", labelIds: ["INBOX"] });
    }
    await open();
    expect(await rows().count()).toBe(50);
    await page.getByRole("link", { name: "Older" }).click();
    await expect.poll(() => rows().count()).toBe(3);
  });

  test("markup in a message stays text", async () => {
    await open();
    await arrive("<img src=x>", "<b>bold</b>");
    await read("<img src=x>");
    expect(await page.getByRole("article").innerText()).toContain("<b>bold</b>");
    expect(await page.locator("img").count()).toBe(0);
  });

  test("an actor who may only read can, and is told why a change fails", async () => {
    await open(mail.reader);
    await read("Charged twice");
    await press("Archive");
    await said("alert", "threads.modify");
    expect((await mail.world.request("state.changes")).total).toBe(0);
  });
});

describe("writing", () => {
  test("a bad address keeps the form, and a corrected one is sent with its file", async () => {
    await open();
    await write("ada", "Grüße", "Line one\nLine two");
    const file = { name: "größe.bin", mimeType: "application/octet-stream", buffer: Buffer.from([0, 251, 255, 254]) };
    await page.getByLabel("Files to attach").setInputFiles(file);
    await page.getByRole("button", { name: "Remove größe.bin" }).waitFor();
    await press("Send");
    await said("alert", "Invalid To header");
    await box("To").fill("ada@example.com");
    await press("Send");
    await said("status", "Message sent");
    expect(await mail.added()).toMatchObject([{ to: "ada@example.com", subject: "Grüße", body: "Line one\nLine two" }]);

    await visit("Sent");
    await read("Grüße");
    const downloading = page.waitForEvent("download");
    await page.getByRole("button", { name: "größe.bin" }).click();
    expect(readFileSync(await (await downloading).path())).toEqual(file.buffer);
  });

  test("a reply goes to everyone, or waits as a draft in its thread", async () => {
    await open();
    await read("How we handle");
    await box("Reply").fill("Understood.");
    await press("Reply to all");
    await said("status", "Reply sent");
    await box("Reply").fill("One question");
    await press("Save as draft");
    await page.getByRole("article", { name: "Draft" }).waitFor();
    const to = "Noor Haddad <noor@larkspur.example>";
    expect(await mail.added()).toMatchObject([
      { to, cc: expect.stringContaining("ingrid@larkspur.example"), labelIds: ["SENT"] },
      {
        to,
        cc: expect.stringContaining("ingrid@larkspur.example"),
        body: "One question",
        threadId: "t_refund_rules",
        labelIds: ["DRAFT"],
      },
    ]);
  });

  test("a forward carries the attachment, and closing it keeps a draft", async () => {
    await open();
    await read("February close");
    await press("Forward");
    await box("To").fill("noor@larkspur.example");
    await press("Save and close");
    await said("status", "Draft saved");
    expect(await mail.added()).toMatchObject([
      {
        subject: "Fwd: February close: checklist",
        labelIds: ["DRAFT"],
        attachments: [{ filename: "february-close.csv" }],
      },
    ]);
  });

  test("new mail, a reset and a look elsewhere leave unsaved text alone", async () => {
    await open();
    await read("February close");
    await box("Reply").fill("Half a");
    await arrive("Newcomer");
    await page.keyboard.type(" thought");
    await read("Newcomer");
    await read("February close");
    await write("ada@example.com", "Unsent", "Still here");
    await mail.world.request("world.reset");
    await row("Newcomer").waitFor({ state: "detached" });
    expect([await box("Reply").inputValue(), await box("Message").inputValue()]).toEqual([
      "Half a thought",
      "Still here",
    ]);
    await press("Send");
    await expect.poll(mail.added).toMatchObject([{ subject: "Unsent" }]);
  });

  test.each([
    ["Load the latest", [{ body: "Theirs", labelIds: ["SENT"] }]],
    [
      "Keep mine as a new message",
      [
        { body: "Theirs", labelIds: ["DRAFT"] },
        { body: "Mine", labelIds: ["SENT"], threadId: "t_wholesale" },
      ],
    ],
  ])("a stale draft is refused, then: %s", async (wayOut, expected) => {
    await open();
    await read("Wholesale");
    await press("Edit draft");
    await box("Message").fill("Mine");
    await mail.agent.value("mail.drafts.update", { id: "r1", body: "Theirs" });
    await press("Send");
    await said("alert", "changed elsewhere");
    expect(await box("Message").inputValue()).toBe("Mine");
    expect(await mail.added()).toMatchObject([{ body: "Theirs", labelIds: ["DRAFT"] }]);
    await press(wayOut);
    await press("Send");
    await expect.poll(mail.added).toMatchObject(expected);
  });

  test("sending again after a lost reply reuses the key, and a new message gets a new one", async () => {
    const sends = async () =>
      (await mail.world.activity({ operationIds: ["messages.send"] })).map((call) => call.detail!);
    await open();
    await mail.fault("lost-reply");
    await write("ada@example.com", "Once", "Only once.");
    await press("Send");
    await said("alert", "may have been sent");
    await page.reload();
    await press("Send");
    await said("status", "Message sent");
    expect(await sends()).toMatchObject([{ idempotency: "recorded" }, { idempotency: "replayed" }]);
    expect(await mail.added()).toHaveLength(1);

    await mail.fault("lost-reply", false);
    await write("ada@example.com", "Once", "Only once.");
    await press("Send");
    await expect.poll(mail.added).toHaveLength(2);
  });

  test("an outage shows above the last view, and Retry repeats the action once it is over", async () => {
    await open();
    await read("February close");
    await mail.fault("outage");
    await page.getByRole("button", { name: "Try again" }).waitFor();
    await press("Archive");
    await page.getByRole("button", { name: "Retry" }).waitFor();
    await mail.fault("outage", false);
    await press("Retry");
    await redrawn(page);
    await row("February close").waitFor({ state: "detached" });
    const [first, second] = await mail.world.activity({ operationIds: ["threads.modify"] });
    expect([first.status, second.status]).toEqual(["tool_error", "ok"]);
    expect(second.detail?.idempotencyKey).toBe(first.detail?.idempotencyKey ?? "missing");
    expect(await page.getByRole("alert").count()).toBe(0);
  });
});
