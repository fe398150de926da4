import { expect, test } from "vitest";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

/** Waits until the comparison has these two ends, and Bo's balance differs like this. */
async function differs(ui: Inspector, from: string, to: string, cents: string) {
  await ui.shows(`From ${from}To ${to}`, ui.page.locator(".comparison"));
  await ui.shows(`accountsbocents: ${cents}`, ui.page.getByRole("grid", { name: "Differences" }));
}

test("an entry is compared with now, which follows the world, and with another entry", async () => {
  const ui = await Inspector.open();
  for (const cents of [100, 200, 300]) await ui.pay(cents);
  await ui.shows("3 entries");
  await ui.rows.first().click();
  await ui.press("Compare with now");
  await differs(ui, "#1", "Now", "150 → 650");
  await ui.row("150 → 650").click();
  await ui.pay(1);
  await ui.shows("cents150651", ui.region("Changed fields"));
  await ui.press("Swap the two");
  await ui.shows("cents651150", ui.region("Changed fields"));
  await ui.shows("cents: 651", ui.region("From: Now"));

  await ui.page.getByRole("grid").press("Escape");
  await ui.page.keyboard.press("Escape");
  await ui.shows("4 entries");
  await ui.rows.nth(2).click();
  await ui.rows.nth(1).click({ modifiers: ["Shift"] });
  await differs(ui, "#2", "#3", "350 → 650");
});

test("any point of any branch is compared with any other, and the world stays where it is", async () => {
  const ui = await Inspector.open();
  for (const cents of [100, 200]) await ui.pay(cents);
  await ui.world.request("world.reset");
  await ui.pay(7);
  await ui.press("Compare b1 with now");
  await differs(ui, "Tip of b1", "Now", "350 → 57");

  await ui.press(/^From /);
  await ui.dialog.getByRole("row", { name: /^1 / }).click();
  await ui.press("Compare", ui.dialog);
  await differs(ui, "#1 of b1", "Now", "150 → 57");
  await ui.press(/^To /);
  await ui.press("Its start");
  await ui.press("Compare", ui.dialog);
  await differs(ui, "#1 of b1", "Start of b2", "150 → 50");
  await ui.press(/^To /);
  await ui.dialog.getByLabel("Branch", { exact: true }).selectOption("b1");
  await ui.press("Compare", ui.dialog);
  await differs(ui, "#1 of b1", "Tip of b1", "150 → 350");
  expect(await ui.cents("bo")).toBe(57);

  await ui.press("Delete b1");
  await ui.press("Delete", ui.dialog);
  await ui.shows("1 entry");
});

test("two points with the same rows say so", async () => {
  const ui = await Inspector.open();
  await ui.agent.call("bank.accounts.list");
  await ui.rows.first().click();
  await ui.press("Compare with…");
  await ui.press("Its start");
  await ui.press("Compare", ui.dialog);
  await ui.shows(/From #1To Start.*No row differs/);
});

test("long lists of differences and of entries are paged to their ends", async () => {
  const ui = await Inspector.open();
  for (let n = 1_000; n < 1_500; n++) await ui.agent.call("bank.accounts.open", { id: `r${n}`, owner: "R", cents: n });
  await ui.world.request("world.reset");
  await ui.press("Compare b1 with now");
  await ui.shows("500 rows differ");
  const grid = ui.page.getByRole("grid", { name: "Differences" });
  await grid.press("End");
  await ui.shows(/r1499deleted.*cents: 1499/, ui.pane);
  await grid.evaluate((element) => element.scrollTo(0, 0));
  await ui.row("r1000").waitFor();
  await ui.shows("r1499", ui.pane);

  await ui.press(/^From /);
  await ui.dialog.getByRole("grid").press("End");
  await ui.shows("#500 of b1", ui.dialog);
  await ui.page.keyboard.press("ArrowUp");
  await ui.press("Compare", ui.dialog);
  await ui.shows("499 rows differ");
  await ui.press(/^From /);
  await ui.shows(/^499/, ui.dialog.getByRole("row", { selected: true }));
});

test("the entries of a drill's attempt are compared too", async () => {
  const ui = await Inspector.open();
  await ui.go("Drills");
  await ui.press("Run pays-twice");
  await ui.press(/Trial 1/);
  await ui.tab("Activity");
  await ui.row("transfers.create").first().click();
  await ui.press("Compare with the end");
  await ui.shows("To The end");
  await ui.shows("cents: 150 → 250", ui.page.getByRole("grid", { name: "Differences" }));
  expect(await ui.region("Branches").count()).toBe(0);
});
