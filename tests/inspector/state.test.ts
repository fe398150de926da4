import { expect, test } from "vitest";
import { openWorld, Project, send } from "../support/index.ts";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

const ids = (ui: Inspector) => expect.poll(() => ui.column(0));

async function openState(project?: Project) {
  const ui = await Inspector.open({ project });
  await ui.go("State");
  await ui.rows.first().waitFor();
  return ui;
}

test("rows are live, marked against the baseline, and gathered under All changes", async () => {
  const ui = await openState();
  expect(await ui.page.getByRole("columnheader").allTextContents()).toEqual(["Row", "owner", "cents", "version"]);
  await ui.pay(100);
  await ui.agent.call("bank.accounts.open", { id: "cy", owner: "Cy" });
  await ui.agent.call("bank.accounts.close", { id: "zoë" });
  await ids(ui).toEqual(["changed ada", "changed bo", "added cy", "deleted zoë"]);
  await ui.press(/^All changes/);
  await ui.shows("5 rows");
  await ui.shows("cents: 50 → 150", ui.row("cents: 50"));
  await ui.row("cents: 50").click();
  await ui.shows(/cents50150/, ui.region("Since the baseline"));
  await ui.press(/^#1 /, ui.region("History"));
  await ui.shows(/#1.*transfers\.create/, ui.page.getByRole("complementary", { name: "Entry" }));
});

test("a long table pages, sorts and searches with true totals, and its starting rows are not activity", async () => {
  const project = Project.copy();
  const row = (n: number) =>
    `  - { action: upsert, packageId: bank, namespace: accounts, rowId: r${n}, value: { version: 1, owner: Owner ${n}, cents: ${n} } }\n`;
  const many = Array.from({ length: 2_500 }, (_, n) => row(n + 2_000));
  project.write("firedrill/world.yaml", project.read("firedrill/world.yaml") + many.join(""));
  const ui = await openState(project);
  await ui.shows("2,503 rows");
  await ui.page.getByRole("grid").press("End");
  await ui.shows('owner: "Zoë"', ui.pane);
  await ui.page.getByRole("grid").press("Home");
  await ui.shows('owner: "Ada"', ui.pane);
  await ui.press("Close details");
  await ui.press("cents", ui.page.getByRole("grid"));
  await expect.poll(async () => (await ui.column(0)).slice(0, 4)).toEqual(["zoë", "bo", "ada", "r2000"]);
  await ui.press("cents", ui.page.getByRole("grid"));
  await expect.poll(async () => (await ui.column(0))[0]).toBe("r4499");
  await ui.page.getByRole("searchbox").fill("owner 312");
  await ui.shows("10 rows");
  await ui.go("Activity");
  await ui.shows("No activity yet");
});

test("nested values are readable in a cell, and a new field gets a column", async () => {
  const ui = await openState();
  const value = { to: { name: "Bo", tags: ["a", "b"] } };
  await ui.world.request("state.put", { packageId: "notices", namespace: "sent", rowId: "x", value });
  await ui.press(/^sent/);
  await ui.shows("name: Bo, tags: [a, b]", ui.row("Bo,"));
  await ui.world.request("state.put", { packageId: "notices", namespace: "sent", rowId: "y", value: { later: "Yes" } });
  await ui.row("Yes").waitFor();
});

test("an edit is checked against the schema, journalled, and never silently overwrites a call", async () => {
  const ui = await openState();
  await ui.row("Bo").click();
  await ui.press("Edit");
  await ui.write("Value", { owner: "Bo", cents: -1, version: 1 });
  // The editor's own remarks come and go a moment later, and move the buttons.
  const remarks = ui.dialog.locator(".editor-problems");
  await ui.shows(/cents/, remarks);
  await ui.press("Save", ui.dialog);
  await ui.shows(/cents/, ui.dialog.getByRole("alert"));
  expect(await ui.cents("bo")).toBe(50);

  await ui.write("Value", { owner: "Bo", cents: 77, version: 1 });
  await ui.shows(/^$/, remarks);
  await ui.pay(1);
  await ui.dialog.getByRole("button", { name: "Save" }).dblclick({ delay: 200 });
  await ui.shows("This row changed while you were editing (cents, version)", ui.dialog);
  expect(await ui.cents("bo")).toBe(51);
  await ui.press("Save", ui.dialog);
  await ui.shows("cents: 77", ui.region("Value"));
  expect((await ui.world.activity()).at(-1)).toMatchObject({ kind: "edit", via: "operator" });
});

test("a row is added, deleted and brought back", async () => {
  const ui = await openState();
  await ui.press("Add row");
  await ui.page.getByLabel("Row id").fill(" ");
  await ui.write("Value", { owner: "Dee", cents: 4, version: 1 });
  await ui.press("Save", ui.dialog);
  await ui.shows("an id that is more than spaces", ui.dialog);
  await ui.page.getByLabel("Row id").fill("ada ");
  await ui.press("Save", ui.dialog);
  await ui.shows("There is already a row ada.", ui.dialog);
  await ui.page.getByLabel("Row id").fill("adb");
  await ui.press("Save", ui.dialog);
  await ui.shows('owner: "Dee"', ui.pane);
  await ui.press("Delete");
  await expect.poll(() => ui.cents("adb")).toBeUndefined();
  await ui.press("Undo");
  await expect.poll(() => ui.cents("adb")).toBe(4);
});

test("time travel shows an earlier state, saves it as a scenario, and rewinds to it", async () => {
  const ui = await openState();
  for (const cents of [100, 200, 300]) await ui.pay(cents);
  await ui.shows("650", ui.row("Bo"));
  await ui.shows("Drag back", ui.region("Time travel"));
  await ui.page.getByRole("slider", { name: "State as of entry" }).press("Home");
  await ids(ui).toEqual(["ada", "bo", "zoë"]);
  await ui.press("One entry later");
  await ui.shows(/Bo150/, ui.row("Bo"));

  await ui.press("Save as scenario");
  await ui.shows(/Not saved.*idempotency keys/, ui.dialog);
  await ui.page.getByLabel("Id").fill("paid-once");
  await ui.press("Save", ui.dialog);
  await ui.shows(/Saved .*paid-once/);
  const saved = await openWorld(ui.project.root, { scenario: "paid-once" });
  expect((await saved.rows("bank", "accounts")).bo.cents).toBe(150);

  await ui.press("Rewind");
  await ui.shows("The world is back at #1. The earlier line is kept as b1.");
  await expect.poll(() => ui.cents("bo")).toBe(150);
  expect(await ui.pay(200)).toMatchObject({ status: "ok", value: { balance: 700 } });
  await ui.shows(/Bo350/, ui.row("Bo"));
  await ui.go("Activity");
  await ui.shows("2 entries");
});

test("after a reset, time travel starts at the new baseline", async () => {
  const ui = await openState();
  for (const cents of [1, 2, 3]) await ui.pay(cents);
  await ui.command("Reset the world");
  await ui.shows("back at its baseline");
  const slider = ui.page.getByRole("slider", { name: "State as of entry" });
  await expect.poll(() => slider.isDisabled()).toBe(true);
  for (const cents of [100, 200]) await ui.pay(cents);
  await ui.shows("350", ui.row("Bo"));
  await ui.press("One entry earlier");
  await ui.shows(/Bo150/, ui.row("Bo"));
  await ui.press("One entry earlier");
  await ui.shows("The baseline", ui.region("Time travel"));
  await ui.press("Rewind");
  await expect.poll(() => ui.cents("bo")).toBe(50);
});

test("a table taller than a browser allows scrolls by true rows, and to both its ends", async () => {
  const project = Project.copy();
  const state = Array.from({ length: 150_000 }, (_, n) => ({
    action: "upsert",
    packageId: "notices",
    namespace: "sent",
    rowId: String(100_000 + n),
    value: {},
  }));
  project.write("firedrill/scenarios/tall.scenario.json", JSON.stringify({ schemaVersion: 1, id: "tall", state }));
  const ui = await Inspector.open({ project, scenario: "tall" });
  await ui.go("State");
  await ui.press(/^sent/);
  await ui.shows("150,000 rows");
  const grid = ui.page.getByRole("grid");
  const top = () => expect.poll(async () => Number((await ui.column(0))[0]));
  await grid.hover();
  await ui.page.mouse.wheel(0, 28 * 1_000);
  await top().toBe(101_000);
  await grid.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await expect.poll(async () => (await ui.column(0)).at(-1)).toBe("249999");
  await grid.press("Home");
  await top().toBe(100_000);
});

test("the slider steps over the numbers of entries that were dropped", async () => {
  const ui = await openState();
  await ui.pay(100);
  for (let n = 0; n < 1_200; n++) await send("GET", `${ui.agent.url}/nowhere-${n}`, { token: ui.agent.token });
  const kept = await ui.world.activity();
  expect(kept[1].seq).toBeGreaterThan(2);
  const slider = ui.page.getByRole("slider", { name: "State as of entry" });
  await expect.poll(() => slider.getAttribute("max")).toBe(String(kept.length));
  await slider.press("Home");
  await slider.press("ArrowRight");
  await ui.shows("As of #1 bank.transfers.create", ui.region("Time travel"));
  await slider.press("ArrowRight");
  await ui.shows(`As of #${kept[1].seq} Refused`, ui.region("Time travel"));
  await ui.press("One entry earlier");
  await ui.shows("As of #1 ", ui.region("Time travel"));
});
