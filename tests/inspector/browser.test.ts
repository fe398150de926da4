// What a tab does in place of the window: its link, keys, clipboard, apps and reports.
import { expect, test } from "vitest";
import { freePort } from "../window/driver.ts";
import { Inspector, Session, useChromium } from "./inspector.ts";
import { Relay } from "./relay.ts";
import { REMOTE_NAME } from "./screen.ts";

useChromium();

test("the token leaves the address bar, survives a reload, and is in no cookie", async () => {
  const ui = await Inspector.open();
  const { page, session } = ui;
  expect(page.url()).toBe(`${session.origin}/`);
  await page.reload();
  await ui.shows("Listening as teller");
  expect(await page.context().cookies()).toEqual([]);
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
  await expect.poll(() => page.title()).toBe("small-bank – Firedrill");
  const icon = await page.request.get(session.origin + (await page.locator("link[rel=icon]").getAttribute("href")));
  expect(icon.headers()["content-type"]).toBe("image/svg+xml");
});

test("a tab with no token or a stale one says what to do, and the right link then works in it", async () => {
  const { page: first, session } = await Inspector.open();
  const page = await first.context().newPage();
  await page.goto(session.origin);
  await page.getByRole("heading", { name: "Open the inspector by its link" }).waitFor();
  await page.goto(`${session.origin}/#token=stale%0A€`);
  await page.getByRole("heading", { name: "This link no longer works" }).waitFor();
  await page.goto(session.link);
  await page.getByText("Listening as teller").waitFor();
});

test("a tab that outlives its session says so, also when another takes the port", async () => {
  const flags = ["--web-port", String(await freePort())];
  const ui = await Inspector.open({ flags });
  await ui.session.stop();
  await ui.shows("Reconnecting…");
  await Session.start({ project: ui.project, flags });
  await ui.shows("This link no longer works");
});

test("digits go to the views unless they are typed, and the browser keeps its own keys and menu", async () => {
  const ui = await Inspector.open();
  const { keyboard } = ui.page;
  const heading = ui.page.getByRole("heading", { level: 1 });
  await keyboard.press("2");
  await ui.shows("State", heading);
  await ui.page.getByRole("searchbox").pressSequentially("4");
  expect(await ui.page.getByRole("searchbox").inputValue()).toBe("4");
  const isLeftToBrowser = await ui.page.evaluate(() =>
    [
      new MouseEvent("contextmenu", { bubbles: true, cancelable: true }),
      ...["1", "r", "R", "o", "n"].map(
        (key) => new KeyboardEvent("keydown", { key, ctrlKey: true, bubbles: true, cancelable: true }),
      ),
    ].map((event) => document.body.dispatchEvent(event)),
  );
  expect(isLeftToBrowser).toEqual(Array(6).fill(true));
  expect(await heading.textContent()).toBe("State");
});

test("nothing offers another project", async () => {
  const ui = await Inspector.open();
  await ui.press("small-bank");
  expect(await ui.page.getByRole("menuitem").allTextContents()).toEqual(["Stored worlds and reports…"]);
  await ui.page.keyboard.press("Escape");
  await ui.palette();
  await ui.shows("Reset the world", ui.dialog);
  expect(await ui.dialog.textContent()).not.toMatch(/project|template|demo|Ctrl\+/);
});

test("the palette and the keyboard alone reach a fault, a call and its details", async () => {
  const ui = await Inspector.open();
  const { keyboard } = ui.page;
  const command = async (words: string) => {
    await ui.palette();
    await ui.page.getByRole("combobox", { name: "Command" }).waitFor();
    await keyboard.type(words);
    await keyboard.press("Enter");
  };
  await command("fault outage");
  await ui.shows("bank.outage on");
  await command("try list accounts");
  await ui.page.getByRole("textbox", { name: "Arguments" }).waitFor();
  await keyboard.press("Control+Enter");
  await ui.region("Outcome").waitFor();
  await keyboard.press("Escape");
  await ui.row("accounts.list").waitFor();
  for (let presses = 0; presses < 40 && !(await ui.page.locator("[role=grid]:focus").count()); presses++) {
    await keyboard.press("Tab");
  }
  await keyboard.press("End");
  await ui.shows("#2", ui.pane);
  await keyboard.press("ArrowUp");
  await ui.shows(/#1.*outage/, ui.pane);
  await keyboard.press("Escape");
  await ui.pane.waitFor({ state: "detached" });
});

test("one forwarded port serves each app on an origin of its own, which cannot use the inspector's API", async () => {
  const session = await Session.start();
  const relay = await Relay.to(session);
  const ui = await Inspector.on(session, {}, relay.link);
  const origins = ["bank", "notices"].map(
    (id) => `http://app-${new URL(ui.agent.app(id).origin).port}.localhost:${new URL(relay.origin).port}`,
  );
  const [bankTitle, noticesTitle] = ui.world.info.tools.map(({ title }) => title);
  const bank = await ui.opens(bankTitle);
  const notices = await ui.opens(noticesTitle);
  expect([bank, notices].map((tab) => new URL(tab.url()).origin)).toEqual(origins);
  await bank.getByText("Ada has 1000 cents.").waitFor();
  await bank.getByRole("button", { name: "Pay Bo 1 cent" }).click();
  await ui.shows(/App/, ui.row("transfers.create"));
  expect(await bank.evaluate(() => [window.opener, sessionStorage.getItem("firedrill-token")])).toEqual([null, null]);

  // Even with the token, and with no policy of the app's in the way.
  const page = (await Inspector.on(session, { bypassCSP: true }, relay.link)).page;
  await page.goto(origins[0] + new URL(ui.agent.app("bank").url).hash);
  const tryAt = (origin: string) =>
    page.evaluate(
      ([url, token, worldInstanceId]) =>
        fetch(url, {
          method: "POST",
          headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
          body: JSON.stringify({ method: "world.reset", params: { worldInstanceId } }),
        }).then(
          ({ ok }) => ok,
          () => false,
        ),
      [`${origin}/api/control`, session.token, ui.world.id],
    );
  expect([await tryAt(relay.origin), await tryAt(origins[0])]).toEqual([false, false]);
  expect(await ui.cents("bo")).toBe(51);

  await ui.page.bringToFront();
  await ui.go("Tools");
  expect(await ui.copy("Copy link", ui.region(bankTitle))).toBe(
    ui.agent.app("bank").url.replace(ui.agent.app("bank").origin, origins[0]),
  );
});

test("a run's report and an attempt's open in a new tab, which cannot reach the inspector", async () => {
  const ui = await Inspector.open();
  const sent: string[] = [];
  ui.page.on("request", (request) => sent.push(request.postData() ?? ""));
  await ui.go("Drills");
  await ui.press("Run pays-twice");
  const index = await ui.opens("Open report");
  await index.getByText("pays-twice").first().waitFor();
  expect(await index.evaluate(() => [window.opener, window.origin])).toEqual([null, "null"]);
  await ui.press(/Trial 1/);
  await ui.shows("Conversation");
  const attempt = await ui.opens("Open report");
  await attempt.getByText("paid-once").first().waitFor();
  expect(attempt.url()).not.toBe(index.url());
  expect(sent.filter((body) => body.includes(ui.project.root))).toEqual([]);
});

test("by an allowed name, whose origin is not secure, Copy works and an app opens on its own port", async () => {
  const session = await Session.start({ flags: ["--listen", "127.0.0.1", "--allow-host", REMOTE_NAME] });
  const reader = await Inspector.on(session);
  await reader.world.call("bank.accounts.get", { id: "ada" }, { actorId: "auditor" });
  const ui = await reader.newTab();
  await ui.page.goto(session.link.replace("127.0.0.1", REMOTE_NAME));
  expect(await ui.page.evaluate(() => isSecureContext)).toBe(false);
  await ui.rows.first().click();
  await ui.press("Copy as curl");
  await ui.press("Listen and copy");
  await ui.shows("Copied the command.");
  expect(await reader.clipboard()).toMatch(/^curl .*accounts\.get/s);

  const app = await ui.opens(ui.world.info.tools[0].title);
  await app.getByText("Ada has 1000 cents.").waitFor();
  expect(new URL(app.url()).host).toBe(`${REMOTE_NAME}:${new URL(ui.agent.app("bank").origin).port}`);
});
