import { describe, expect, test } from "vitest";
import { asksBeforeLeaving, slowCalls } from "./app-page.ts";
import { box, mail, open, page, press, read, row, said, visit, write } from "./mail-app-page.ts";

describe("at a script's speed", () => {
  test("a reply goes to the conversation that was clicked last", async () => {
    await open();
    await read("Charged twice");
    await slowCalls(page);
    await row("February close").click();
    await page.locator("textarea").fill("For February");
    await press("Send reply");
    await expect.poll(mail.added).toMatchObject([{ subject: "Re: February close: checklist", body: "For February" }]);
  });

  test("keys wait for the conversation that they were meant for", async () => {
    await open();
    await read("Charged twice");
    await slowCalls(page);
    await page.keyboard.type("je");
    await said("status", "Archived");
    expect(await mail.labelsOf("m_new_address")).not.toContain("INBOX");
    await page.keyboard.type("jrsee #1");
    expect(await box("Reply").inputValue()).toBe("see #1");
    expect(await mail.labelsOf("m_double_charge")).toContain("INBOX");
  });

  test("text after a click on the old reply box is no run of shortcuts", async () => {
    await open();
    await read("Charged twice");
    // A form that has been typed in is not drawn anew, so it can be measured.
    await box("Reply").fill("For Maya");
    const { x, y } = (await box("Reply").boundingBox())!;
    await slowCalls(page);
    await row("February close").click();
    await page.mouse.click(x + 30, y + 30);
    await page.keyboard.type("see #1");
    expect(await box("Reply").inputValue()).toBe("see #1");
    expect(await mail.labelsOf("m_month_end")).toContain("INBOX");
  });

  test("a conversation that cannot be loaded does not leave the last one in its place", async () => {
    await open();
    await read("February close");
    await box("Reply").fill("Kept");
    await mail.fault("outage");
    await row("Charged twice").click();
    await page.getByRole("heading", { name: "Nothing could be loaded" }).waitFor();
    await mail.fault("outage", false);
    await read("February close");
    expect(await box("Reply").inputValue()).toBe("Kept");
  });
});

describe("a stale reply", () => {
  const recipients = () => page.getByRole("group", { name: "Recipients" }).innerText();
  const receive = (from: string, more = {}) =>
    mail.agent.value("mail.messages.insert", { from, subject: "Help", labelIds: ["INBOX"], ...more });
  const sent = async () => (await mail.added()).filter(({ labelIds }) => labelIds.includes("SENT"));

  test.each([
    ["Answer the newest message", "bob@example.com"],
    ["Answer the earlier one", "ada@example.com"],
  ])("is refused after newer mail, until: %s", async (wayOut, to) => {
    const { threadId } = await receive("ada@example.com");
    await open();
    await read("Help");
    await box("Reply").fill("On its way");
    await receive("bob@example.com", { threadId });
    await page.reload();
    for (const _ of [1, 2]) {
      await press("Send reply");
      await said("alert", "nothing was sent");
    }
    expect([await recipients(), await sent()]).toEqual(["To: ada@example.com", []]);
    await press(wayOut);
    expect(await recipients()).toBe(`To: ${to}`);
    await press("Send reply");
    await expect.poll(sent).toMatchObject([{ to, body: "On its way" }]);
  });

  test("is refused when a reset has given its message's id to someone else's", async () => {
    const { id } = await receive("ada@example.com");
    await open();
    await read("Help");
    await box("Reply").fill("Dear Ada");
    await mail.world.request("world.reset");
    expect(await receive("bob@example.com")).toMatchObject({ id });
    await page.getByRole("article", { name: "bob@example.com" }).waitFor();
    await press("Send reply");
    await said("alert", "is gone");
    expect([await box("Reply").inputValue(), await sent()]).toEqual(["Dear Ada", []]);
  });

  test("is not one whose own answer was lost", async () => {
    await open();
    await read("Charged twice");
    await mail.fault("lost-reply");
    await box("Reply").fill("Only\nonce ");
    await press("Send reply");
    await said("alert", "may have been sent");
    await press("Send reply");
    await said("status", "Reply sent");
    expect(await sent()).toHaveLength(1);
  });
});

describe("the composer", () => {
  test("comes back after a reload with its files, and Discard asks", async () => {
    await open();
    await write("ada@example.com", "Unsent", "Still here");
    await press("Cc, Bcc");
    await box("Bcc").fill("bob@example.com");
    await page
      .getByLabel("Files to attach")
      .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("a") });
    await page.getByRole("button", { name: "Remove a.txt" }).waitFor();
    await page.reload();
    await press("Discard");
    await press("Keep editing");
    await press("Send");
    await expect
      .poll(mail.added)
      .toMatchObject([
        { to: "ada@example.com", bcc: "bob@example.com", body: "Still here", attachments: [{ filename: "a.txt" }] },
      ]);

    await said("status", "Message sent");
    await write("ada@example.com", "Unwanted", "");
    await press("Discard");
    await page.getByRole("alertdialog").getByRole("button", { name: "Discard" }).click();
    await box("To").waitFor({ state: "detached" });
    expect(await asksBeforeLeaving(page)).toBe(false);
    await page.reload();
    await row("Charged twice").waitFor();
    expect(await box("To").count()).toBe(0);
  });

  test("can be closed when it cannot be saved", async () => {
    await open(mail.reader);
    await write("ada@example.com", "Refused", "");
    await page.keyboard.press("Escape");
    await said("alert", "drafts.create");
    expect(await box("Subject").inputValue()).toBe("Refused");
    await press("Close without saving");
    expect(await page.getByRole("dialog").count()).toBe(0);
  });

  test("follows a draft to its new subject, and leaves it when it is discarded", async () => {
    await mail.agent.value("mail.drafts.create", { to: "ada@example.com", subject: "Before" });
    await open();
    await visit("Drafts");
    await read("Before");
    await press("Edit draft");
    await box("Subject").fill("After");
    await press("Save draft");
    await page.getByRole("heading", { name: "After" }).waitFor();
    await press("Edit draft");
    await press("Discard");
    await page.getByRole("alertdialog").getByRole("button", { name: "Discard" }).click();
    await page.getByRole("list", { name: "Keyboard shortcuts" }).waitFor();
  });
});
