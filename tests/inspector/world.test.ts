import { expect, test } from "vitest";
import { Control, Project, send } from "../support/index.ts";
import { freePort } from "../window/driver.ts";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

const TOOL = "firedrill/tools/bank/bank.tool.yaml";

test("Reset acts at once, keeps the connection, and can be undone", async () => {
  const ui = await Inspector.open();
  await ui.pay(100);
  await ui.rows.first().click();
  await ui.command("Reset the world");
  await ui.row("transfers.create").waitFor({ state: "detached" });
  await ui.pane.waitFor({ state: "detached" });
  expect(await ui.cents("bo")).toBe(50);
  await ui.press("Undo");
  await ui.row("transfers.create").waitFor();
  expect((await ui.agent.value("bank.accounts.get", { id: "bo" })).cents).toBe(150);
});

test("one Tool is reset and the other is left", async () => {
  const ui = await Inspector.open();
  await ui.pay(100);
  await ui.go("World");
  await ui.press(`Reset ${ui.world.info.tools[0].title}`);
  await expect.poll(() => ui.cents("bo")).toBe(50);
  expect(Object.keys(await ui.world.rows("notices", "sent"))).toEqual(["n1"]);
  await ui.press("Go back");
  await expect.poll(() => ui.cents("bo")).toBe(150);
});

test("the clock lists what is pending, and advances by a duration or to the next event", async () => {
  const ui = await Inspector.open();
  await ui.pay(1, "later", { noticeAfterUs: 7_200e6 });
  await ui.go("World");
  const clock = ui.region("Clock");
  await ui.shows(/2026-01-01 00:00:00 UTC.*bank\.transfer\.settled.*in 2h/, clock);
  await ui.page.getByLabel("Duration").fill("90");
  await ui.press("Advance");
  await ui.shows("with its units", clock.getByRole("alert"));
  await ui.page.getByLabel("Duration").fill("1H, 30m");
  await ui.press("Advance");
  await ui.shows(/01:30:00 UTC.*in 30m/, clock);
  await ui.press("To the next event");
  await ui.shows(/02:00:00 UTC.*No event or callback is pending/, clock);
  await ui.go("Activity");
  await ui.row("transfer.settled").waitFor();
});

test("the scenario is switched with the same token", async () => {
  const ui = await Inspector.open();
  await ui.go("World");
  await ui.press("Switch to outage");
  await ui.shows(/outage.*bank\.outage on/, ui.page.getByRole("contentinfo"));
  expect((await ui.pay(1)).error.code).toBe("tool.UNAVAILABLE");
});

test("changed source is offered, never applied; a failed compile leaves the world alone", async () => {
  const ui = await Inspector.open();
  await ui.pay(100);
  ui.project.edit(TOOL, "fidelity: contract", "fidelity: contrakt");
  await ui.press("Reload");
  await ui.shows(/bank\.tool\.yaml:\d+:\d+.*contrakt/s, ui.dialog);
  await ui.press("Done");
  ui.project.edit(TOOL, "contrakt", "contract");
  ui.project.edit("firedrill/tools/bank/behavior.ts", "return { balance };", "return { balance, edited: true };");
  expect((await ui.pay(1)).value).toEqual({ balance: 899 });
  await ui.command("Reload source");
  await ui.shows("Reloaded.");
  expect((await ui.pay(2)).value).toEqual({ balance: 897, edited: true });
});

test("rows that no longer fit are named, and dropped only when asked", async () => {
  const ui = await Inspector.open();
  await ui.agent.call("bank.accounts.open", { id: "rich", owner: "R", cents: 9_000 });
  await ui.pay(100);
  ui.project.edit(TOOL, "cents: { type: integer, minimum: 0 }", "cents: { type: integer, minimum: 0, maximum: 5000 }");
  await ui.press("Reload");
  await ui.shows("bank.accounts/rich", ui.dialog);
  expect(await ui.cents("rich")).toBe(9_000);
  await ui.press("Reload", ui.dialog);
  await expect.poll(() => ui.cents("rich")).toBeUndefined();
  expect(await ui.cents("bo")).toBe(150);
  await ui.press("Go back");
  await expect.poll(() => ui.cents("rich")).toBe(9_000);
});

test("the world of a crashed process is resumed, with new credentials", async () => {
  const project = Project.copy();
  const crashed = await new Control().open(project.root, { keep: true });
  const before = await crashed.listen("teller");
  await before.call("bank.accounts.open", { id: "kept", owner: "K", cents: 3 });
  await crashed.control.process.stop("SIGKILL");
  const ui = await Inspector.open({ project });
  await send("GET", `${ui.agent.url}/v1/tools`, { token: before.token });
  await ui.row("Refused").waitFor();
  await ui.press("Resume");
  await ui.row("accounts.open").waitFor();
  await ui.shows("Listening as teller");
  await ui.follow();
  expect(ui.agent.token).not.toBe(before.token);
  expect((await ui.agent.value("bank.accounts.get", { id: "kept" })).cents).toBe(3);
});

test("Resume with nothing to resume says so, and leaves the world running", async () => {
  const ui = await Inspector.open();
  await ui.command("Resume");
  await ui.shows(/no earlier world/i, ui.region("Notifications"));
  expect(await ui.dialog.count()).toBe(0);
  expect((await ui.pay(1)).status).toBe("ok");
});

test("Resume listens as the same actors, and only once the old world has let go of its fixed port", async () => {
  const project = Project.copy();
  const earlier = await new Control().open(project.root, { keep: true });
  await earlier.call("bank.accounts.open", { id: "kept", owner: "K", cents: 3 }, { actorId: "teller" });
  await earlier.request("world.close");
  const ui = await Inspector.open({ project, flags: ["--port", String(await freePort())] });
  const { url } = ui.agent;
  await ui.go("Connect");
  await ui.press("Add an actor");
  await ui.press("Start listening");
  await ui.shows("Listening as teller, auditor");
  await ui.press("Resume");
  await ui.row("accounts.open").waitFor();
  await ui.shows("Listening as teller, auditor");
  await ui.follow();
  expect((await ui.world.request("world.bindings")).bindings[0].endpoints.http?.url).toBe(url);
});

test("a renamed actor is asked for again, and the same token then acts as the choice", async () => {
  const ui = await Inspector.open();
  ui.renameAuditor();
  await ui.go("Connect");
  await ui.press("Change actor");
  await ui.press("Change actor", ui.dialog);
  await ui.shows("Listening as auditor");
  expect((await ui.pay(1)).status).toBe("denied");

  await ui.press("Reload");
  await ui.shows("no longer has the actor auditor", ui.dialog);
  await ui.press("Cancel");
  await ui.press("The actor auditor is gone: choose another");
  await ui.page.getByRole("radio", { name: /teller/ }).check();
  await ui.press("Change actor", ui.dialog);
  await ui.shows("Listening as teller");
  expect((await ui.pay(1)).status).toBe("ok");
});

test("when the world's scenario was renamed, Reload asks which to take and keeps the rows", async () => {
  const ui = await Inspector.open({ scenario: "outage" });
  await ui.agent.call("bank.accounts.open", { id: "kept", owner: "K", cents: 3 });
  ui.project.edit("firedrill/scenarios/outage.scenario.yaml", "id: outage", "id: down");
  await ui.press("Reload");
  await ui.shows("no longer has the scenario outage", ui.dialog);
  await ui.page.getByRole("radio", { name: "down" }).check();
  await ui.press("Reload", ui.dialog);
  await ui.shows("down", ui.page.getByTitle("The scenario"));
  expect(await ui.cents("kept")).toBe(3);
});
