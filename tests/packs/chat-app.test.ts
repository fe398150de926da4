import type { Browser, Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import { launchBrowser } from "../support/browser.ts";
import { redrawn, slowCalls } from "./app-page.ts";
import { usePackWorld } from "./pack-world.ts";

const channel = "C_SUPPORT";
const THREAD = "1772184900.000100";

const pack = usePackWorld("chat");
let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});

async function start(actorId = "agent") {
  const page = await pack.openApp(browser, actorId);
  await openChannel(page, "support");
  const saying = async (text: string) => Object.values(await pack.rows("messages")).filter((row) => row.text === text);
  const named = async (name: string) => Object.values(await pack.rows("channels")).find((row) => row.name === name);
  return { ...pack, page, saying, named, composer: page.getByRole("textbox", { name: "Message #support" }) };
}

const click = (page: Page, role: Parameters<Page["getByRole"]>[0], name: string) =>
  page.getByRole(role, { name, exact: true }).click();

const message = (page: Page, hasText: string) => page.getByRole("article").filter({ hasText });

async function openChannel(page: Page, name: string) {
  await page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
  await page.getByRole("heading", { name, exact: true }).waitFor();
}

test("a message is sent, reacted to, edited and deleted", async () => {
  const { page, composer, saying } = await start();
  await composer.fill("@noor 1 < 2 & see #payments");
  await composer.press("Shift+Enter");
  await composer.pressSequentially("`@noor`");
  await composer.press("Enter");
  const sent = "<@U_NOOR> 1 &lt; 2 &amp; see <#C_PAYMENTS>\n`@noor`";
  await expect.poll(() => saying(sent)).toMatchObject([{ channel, user: "U_SUPPORT_BOT" }]);
  await expect.poll(() => composer.inputValue()).toBe("");

  const mine = message(page, "@noor 1 < 2 & see #payments");
  await mine.getByRole("button", { name: "Add reaction" }).click();
  await page.getByRole("menuitem", { name: "eyes" }).click();
  await mine.getByRole("button", { name: "eyes 1: Support Bot", pressed: true }).click();
  await redrawn(page);
  await mine.getByRole("button", { name: "eyes" }).waitFor({ state: "detached" });
  expect((await saying(sent))[0].reactions).toBeUndefined();

  await mine.getByRole("button", { name: "Edit message" }).click();
  const editor = page.getByRole("dialog").getByRole("textbox");
  expect(await editor.inputValue()).toBe("@noor 1 < 2 & see #payments\n`@noor`");
  await editor.fill("Corrected");
  await click(page, "button", "Save");
  await message(page, "Corrected").getByRole("button", { name: "Delete message" }).click();
  expect(await saying("Corrected")).toMatchObject([{ edited: { user: "U_SUPPORT_BOT" } }]);
  await click(page, "button", "Delete");
  await expect.poll(() => saying("Corrected")).toEqual([]);
  expect(
    await message(page, "Priya Nair")
      .getByRole("button", { name: /Edit|Delete/ })
      .count(),
  ).toBe(0);
});

test("a reply lands in its thread, and search leads back to it", async () => {
  const { page, saying } = await start();
  await click(page, "link", "2 replies");
  const thread = page.getByRole("region", { name: "Thread" });
  await thread.getByRole("textbox", { name: "Reply" }).fill("Noted for LC-1042");
  await thread.getByRole("button", { name: "Send" }).click();
  await page.getByRole("link", { name: "3 replies" }).waitFor();
  expect(await saying("Noted for LC-1042")).toMatchObject([{ thread_ts: THREAD }]);

  await page.getByRole("searchbox").fill("noted from:me");
  await page.getByRole("searchbox").press("Enter");
  await click(page, "link", "View in #support");
  await thread.getByText("Noted for LC-1042").waitFor();
  await page.getByRole("searchbox").fill("on:someday");
  await page.getByRole("searchbox").press("Enter");
  expect(await page.getByRole("alert").textContent()).toContain("on: takes a date");
});

test("a channel is created, filled, described and archived; a reset takes it away", async () => {
  const { page, named, world } = await start();
  await click(page, "button", "New channel");
  await page.getByLabel("Name").fill("Big News");
  await click(page, "button", "Create channel");
  expect(await page.getByRole("alert").textContent()).toContain("lower-case");
  await page.getByLabel("Name").fill("refunds");
  await page.getByLabel("Private").check();
  await click(page, "button", "Create channel");
  await click(page, "button", "1 member");
  await page.getByRole("checkbox", { name: "Ingrid Solberg" }).check();
  await click(page, "button", "Add to channel");
  await click(page, "button", "Channel actions");
  await click(page, "menuitem", "Edit topic");
  await page.getByRole("textbox", { name: "Topic" }).fill("March");
  await click(page, "button", "Save");
  await click(page, "button", "Channel actions");
  await click(page, "menuitem", "Archive channel");
  await click(page, "button", "Archive");
  await page.getByText("This channel is archived.").waitFor();
  expect(await named("refunds")).toMatchObject({
    type: "private_channel",
    members: ["U_SUPPORT_BOT", "U_INGRID"],
    topic: { value: "March" },
    is_archived: true,
  });
  await world.request("world.reset");
  await page.getByRole("heading", { name: "Channels in Larkspur Coffee" }).waitFor();
});

test("a bot joins a channel to read it, and writes to a person", async () => {
  const { page, named, saying, rows } = await start();
  await click(page, "link", "Browse channels");
  await click(page, "link", "engineering");
  await click(page, "button", "Join channel");
  await message(page, "up for review").waitFor();
  expect((await named("engineering")).members).toContain("U_SUPPORT_BOT");

  await click(page, "button", "New direct message");
  await page.getByRole("checkbox", { name: "Ingrid Solberg" }).check();
  await click(page, "button", "Open conversation");
  await page.getByRole("textbox", { name: "Message Ingrid Solberg" }).fill("May I refund $120?");
  await click(page, "button", "Send");
  await message(page, "May I refund").waitFor();
  const [sent] = await saying("May I refund $120?");
  expect((await rows("channels"))[sent.channel]).toMatchObject({ type: "im", members: ["U_SUPPORT_BOT", "U_INGRID"] });
});

test("a draft survives live messages and a visit elsewhere, and a stale edit is refused", async () => {
  const { page, composer, as, saying } = await start();
  await composer.fill("Half a");
  await as("noor", "messages.post", { channel, text: "Any news?" });
  await message(page, "Any news?").waitFor();
  await page.keyboard.type(" thought");
  await openChannel(page, "general");
  await openChannel(page, "support");
  expect(await composer.inputValue()).toBe("Half a thought");

  await message(page, "End of day").getByRole("button", { name: "Edit message" }).click();
  await page.getByRole("dialog").getByRole("textbox").fill("From the app");
  await as("agent", "messages.update", { channel, ts: "1772211600.000100", text: "From the API" });
  await click(page, "button", "Save");
  expect(await page.getByRole("alert").textContent()).toContain("edited elsewhere");
  expect(await saying("From the API")).toHaveLength(1);
});

test("a live message does not cut short a word in an input method", async () => {
  const { page, composer, as, world } = await start();
  const keyboard = await page.context().newCDPSession(page);
  await composer.focus();
  await keyboard.send("Input.imeSetComposition", { text: "はな", selectionStart: 2, selectionEnd: 2 });
  const reads = async () => (await world.activity({ operationIds: ["auth.test"] })).length;
  const before = await reads();
  await as("noor", "messages.post", { channel, text: "Any news?" });
  await expect.poll(reads).toBeGreaterThan(before);
  await keyboard.send("Input.insertText", { text: "花" });
  await message(page, "Any news?").waitFor();
  expect(await composer.inputValue()).toBe("花");
});

test("sending again after a lost reply does not post twice", async () => {
  const { page, composer, setFault, saying, world } = await start();
  await setFault("lost-reply");
  await composer.fill("Only once");
  await composer.press("Enter");
  await page.getByRole("alert").waitFor();
  expect(await composer.inputValue()).toBe("Only once");
  await composer.press("Enter");
  const attempts = async () =>
    (await world.activity({ operationIds: ["messages.post"] })).map(({ detail }) => detail?.idempotency);
  await expect.poll(attempts).toEqual(["recorded", "replayed"]);
  expect(await saying("Only once")).toHaveLength(1);
  await setFault("lost-reply", false);
  await composer.pressSequentially("Next\n");
  await expect.poll(() => saying("Next")).toHaveLength(1);
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("the log follows new messages until the reader scrolls up, and loads earlier ones", async () => {
  const { page, as } = await start();
  for (let number = 1; number <= 100; number++) await as("noor", "messages.post", { channel, text: `Line ${number}.` });
  await message(page, "Line 100.").waitFor();
  // Each change replaces the log, so it is found and used in one step.
  const fromEnd = () =>
    page.evaluate(() => {
      const log = document.querySelector("[role=log]")!;
      return log.scrollHeight - log.scrollTop - log.clientHeight;
    });
  expect(await fromEnd()).toBeLessThan(2);
  await page.evaluate(() => document.querySelector("[role=log]")!.scrollTo({ top: 500 }));
  await as("noor", "messages.post", { channel, text: "Line 101." });
  await message(page, "Line 101.").waitFor();
  expect(await fromEnd()).toBeGreaterThan(1000);
  expect(await message(page, "Priya Nair").count()).toBe(0);
  await click(page, "button", "Show earlier messages");
  await message(page, "Priya Nair").waitFor();
});

test("a search result is shown among its neighbours, however old it is", async () => {
  const { page, as, composer } = await start();
  await as("noor", "messages.post", { channel, text: "Needle" });
  for (let number = 1; number <= 110; number++) await as("noor", "messages.post", { channel, text: `Line ${number}.` });
  await page.getByRole("searchbox").fill("needle");
  await page.keyboard.press("Enter");
  await click(page, "link", "View in #support");
  await page.getByRole("button", { name: "Jump to the newest messages" }).waitFor();
  const { y } = (await message(page, "Needle").boundingBox())!;
  expect(y > 50 && y < 700).toBe(true);
  const texts = await page.getByRole("log").locator(".text").allInnerTexts();
  expect(texts.slice(-101)).toEqual(["Needle", ...Array.from({ length: 100 }, (_, at) => `Line ${at + 1}.`)]);

  await composer.pressSequentially("Found it\n");
  await message(page, "Found it").waitFor();
});

test("markup stays text, and odd blocks do not break the page", async () => {
  const { page, as, rows, world } = await start();
  await as("noor", "messages.post", { channel, text: '<img src="x"> <javascript:alert(1)|link> *bold* :tada:' });
  // The Tool refuses such blocks, but a row may hold them.
  await as("noor", "messages.post", { channel, text: "Odd" });
  const [rowId, plain] = Object.entries(await rows("messages")).find(([, { text }]) => text === "Odd")!;
  const value = {
    ...plain,
    blocks: [
      { type: "header", text: { type: "plain_text", text: "*Refund* :tada:" } },
      { type: "context", elements: [null, 7, { type: "mrkdwn", text: { nested: true } }] },
      { type: "rich_text", elements: "none" },
    ],
    attachments: [{ color: "url(x)", fields: [{ title: "Order", value: "LC-1042" }, null] }],
  };
  await world.request("state.put", { packageId: "chat", namespace: "messages", rowId, value });
  await message(page, "Order").getByRole("heading", { name: "*Refund* 🎉" }).waitFor();
  expect(await message(page, "alert(1)").locator(".text").innerHTML()).toBe(
    '<div>&lt;img src="x"&gt; &lt;javascript:alert(1)|link&gt; <b>bold</b> 🎉</div>',
  );
});

test("what is typed straight after Enter, or after a click, lands where it was meant, in order", async () => {
  const { page, rows } = await start();
  await slowCalls(page);
  await page.getByRole("navigation").getByRole("link", { name: "payments" }).click();
  await page.locator("textarea").fill("Typed 1");
  await page.keyboard.type("\nTyped 2\nTyped 2\nHalf");
  await expect.poll(() => message(page, "Typed 2").count()).toBe(2);
  await message(page, "Typed 1").getByRole("button", { name: "Reply in thread" }).click();
  await page.keyboard.type("Typed 3\nTyped 4\nRest");
  await message(page, "Typed 4").waitFor();

  const typed = Object.values(await rows("messages")).filter(({ text }) => text.startsWith("Typed"));
  expect(typed.map(({ channel, text, thread_ts, ts }) => [channel, text, (thread_ts ?? ts) !== ts])).toEqual([
    ["C_PAYMENTS", "Typed 1", false],
    ["C_PAYMENTS", "Typed 2", false],
    ["C_PAYMENTS", "Typed 2", false],
    ["C_PAYMENTS", "Typed 3", true],
    ["C_PAYMENTS", "Typed 4", true],
  ]);
  await page.reload();
  expect(await page.getByRole("textbox", { name: "Message #payments" }).inputValue()).toBe("Half");
  expect(await page.getByRole("textbox", { name: "Reply" }).inputValue()).toBe("Rest");
});

test("messages behind one that failed wait apart from the box, and Retry posts each once", async () => {
  const { page, composer, setFault, saying } = await start();
  await setFault("lost-reply");
  await slowCalls(page);
  await composer.pressSequentially("One\nTwo\nThr");
  const waiting = () => page.getByRole("list", { name: "Unconfirmed messages" }).getByRole("listitem").allInnerTexts();
  await expect.poll(waiting).toEqual(["One", "Two"]);
  await setFault("lost-reply", false);
  await page.reload();
  await click(page, "button", "Retry");
  await message(page, "Two").waitFor();
  expect([(await saying("One")).length, await composer.inputValue()]).toEqual([1, "Thr"]);
});

test("a bare address is edited as it was typed", async () => {
  const { page, composer } = await start();
  const text = "See https://example.com/?a=1&b=2, www.example.com or ada@example.com";
  await composer.fill(text);
  await composer.press("Enter");
  await message(page, "www.example.com").getByRole("button", { name: "Edit message" }).click();
  expect(await page.getByRole("dialog").getByRole("textbox").inputValue()).toBe(text);
});
