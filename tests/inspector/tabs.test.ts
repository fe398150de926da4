// Several tabs, the terminal, and a connection that fails.
import { expect, test } from "vitest";
import { openWorld, Project } from "../support/index.ts";
import { Inspector, Session, useChromium } from "./inspector.ts";
import { Relay } from "./relay.ts";

useChromium();

const statusBar = (ui: Inspector) => ui.page.getByRole("contentinfo");

async function twoTabs(options?: Parameters<typeof Inspector.open>[0]) {
  const one = await Inspector.open(options);
  return [one, await one.newTab()];
}

/** Every page of a headless browser is in sight. */
function setHidden({ page }: Inspector, hidden: boolean) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

async function behindRelay() {
  const session = await Session.start();
  const relay = await Relay.to(session);
  const ui = await Inspector.on(session, {}, relay.link);
  await ui.pay(1);
  await ui.shows("1 entry");
  return { ui, relay };
}

async function projectWithStoredWorld() {
  const project = Project.copy();
  const earlier = await openWorld(project.root, { keep: true });
  await earlier.call("bank.accounts.open", { id: "kept", owner: "K", cents: 3 }, { actorId: "teller" });
  await earlier.request("world.close");
  return project;
}

test("each tab follows what the other does, and closing one closes nothing", async () => {
  const [one, other] = await twoTabs({ actorId: null });
  await other.shows("Choose an actor", other.dialog);
  await one.press("Start listening");
  await other.dialog.waitFor({ state: "detached" });
  await other.shows("Listening as teller");
  await one.follow();
  await one.pay(100);
  await other.row("transfers.create").waitFor();
  await other.command("Reset the world");
  await one.shows("No activity yet");
  await one.press("Name b1");
  await one.write("Name", "Paid");
  await one.press("Save", one.dialog);
  await other.branch("Paid").waitFor();
  await other.command("Switch to scenario outage");
  await one.shows(/outage.*bank\.outage on/, statusBar(one));
  one.project.edit("firedrill/world.yaml", "actors:", "title: Large bank\nactors:");
  await other.shows("The source has changed");
  await one.press("Reload");
  await expect.poll(() => other.page.title()).toBe("Large bank – Firedrill");
  await other.page.getByText("The source has changed").waitFor({ state: "detached" });
  await other.go("Connect");
  await other.press("Change actor");
  await other.press("Change actor", other.dialog);
  await one.shows("Listening as auditor");

  await other.page.close();
  await one.agent.call("bank.accounts.get", { id: "ada" });
  await one.shows("auditor", one.row("accounts.get"));
});

test("a tab follows to the world that the other resumes, once its typing is safe", async () => {
  const [one, other] = await twoTabs({ project: await projectWithStoredWorld() });
  const typing = await one.newTab();
  await typing.command("Save as scenario");
  await typing.write("Title (optional)", "Typed");
  await one.press("Resume");
  await other.row("accounts.open").waitFor();
  await other.shows("Listening as teller");
  await typing.shows("follows when you close the dialog");
  expect(await typing.page.getByLabel("Title (optional)").inputValue()).toBe("Typed");
  await typing.press("Cancel");
  await typing.row("accounts.open").waitFor();

  await one.follow();
  expect((await one.world.request("world.bindings")).bindings).toHaveLength(1);
  await one.pay(1);
  for (const tab of [one, other, typing]) {
    await tab.row("transfers.create").waitFor();
    expect(await tab.page.getByRole("alert").count()).toBe(0);
  }
});

test("a run of drills shows in the other tab, outlives its own, and can be cancelled there", async () => {
  const project = Project.copy();
  project.edit("firedrill/targets/scripted.target.yaml", "timeoutMs: 3000", "timeoutMs: 60000");
  const [one, other] = await twoTabs({ project });
  await other.go("Drills");
  await one.go("Drills");
  const results = other.page.getByRole("navigation", { name: "Drills and results" });
  await one.press("Run pays-twice");
  await other.shows("pays-twice", results);
  await one.press("All drills");
  await one.press("Run hangs");
  await other.shows("Running hangs", other.region("Run in progress"));
  await one.page.close();
  await other.press("Cancel");
  await other.shows(/cancelled/i, results);
  await other.region("Run in progress").waitFor({ state: "detached" });
});

test("a hidden tab catches up when it is shown", async () => {
  const [one, other] = await twoTabs({ project: await projectWithStoredWorld() });
  await setHidden(other, true);
  await one.press("Resume");
  await one.shows(/accounts\.open.*Listening as teller/);
  expect(await other.rows.count()).toBe(0);
  await setHidden(other, false);
  await other.shows(/accounts\.open.*Listening as teller/);
});

test("more windows than a browser has connections all work", async () => {
  const first = await Inspector.open();
  let last = first;
  for (let tabs = 1; tabs < 8; tabs++) last = await first.newTab();
  await first.pay(1);
  await last.shows("1 entry");
  await first.page.getByText("Not live").click();
  await first.shows("1 entry");
  await first.pay(2);
  await first.shows("2 entries");
});

test("what the terminal changes shows at once", async () => {
  const ui = await Inspector.open();
  await ui.shows("No activity yet");
  await ui.project.run(["world", "fault", "bank/outage", "on"]);
  await ui.shows("bank.outage on", statusBar(ui));
  await ui.project.run(["world", "clock", "advance", "1h"]);
  await ui.shows("01:00:00", statusBar(ui));
  await ui.project.run(["world", "reset"]);
  await ui.shows("No activity yet");
  await ui.shows("00:00:00", statusBar(ui));
  await ui.branch("b1").waitFor();
});

test("a dropped connection mends itself, with nothing missed and nothing done twice", async () => {
  const { ui, relay } = await behindRelay();
  relay.cut();
  await ui.shows("Reconnecting…");
  await ui.pay(2);
  await ui.world.listen("auditor");
  ui.project.edit("firedrill/world.yaml", "actors:", "title: Large bank\nactors:");
  await expect.poll(async () => (await ui.world.request("world.status")).sourceChanged).toBe(true);
  relay.mend();
  await ui.shows(/The source has changed.*2 entries.*Listening as teller, auditor/);
  await ui.page.getByText("Reconnecting…").waitFor({ state: "detached" });

  await ui.go("World");
  await ui.page.getByLabel("Duration").fill("1h");
  relay.losesAnswerTo = "clock.advance";
  await ui.press("Advance");
  await expect.poll(() => relay.lostAnswers).toBeGreaterThan(2);
  relay.losesAnswerTo = null;
  await ui.shows("The clock reads 2026-01-01 01:00:00");
  expect(await ui.world.activity({ kinds: ["clock"] })).toHaveLength(1);
  expect(await ui.page.getByRole("alert").count()).toBe(0);
});

test("a connection that goes silent is given up for a new one", async () => {
  const session = await Session.start();
  const relay = await Relay.to(session);
  const ui = await Inspector.on(session, {}, relay.link);
  await ui.page.clock.install();
  await ui.page.reload();
  await ui.shows("No activity yet");
  relay.silence();
  await ui.pay(1);
  await expect
    .poll(
      async () => {
        await ui.page.clock.fastForward(10_000);
        return ui.rows.count();
      },
      { interval: 250 },
    )
    .toBe(1);
});
