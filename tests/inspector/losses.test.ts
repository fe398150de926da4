// Nothing that was typed or done is lost unasked.
import { expect, test } from "vitest";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

const QUESTION = "Discard what you typed?";

async function selectBo() {
  const ui = await Inspector.open();
  await ui.go("State");
  await ui.row("Bo").click();
  return ui;
}

test("Escape in the row editor asks, however often it is pressed, and closes an untouched one", async () => {
  const ui = await selectBo();
  const { keyboard } = ui.page;
  await ui.press("Edit");
  await ui.page.getByRole("textbox", { name: "Value" }).waitFor();
  await keyboard.press("Escape");
  await ui.dialog.waitFor({ state: "detached" });

  await ui.press("Edit");
  await ui.write("Value", { owner: "Bo", cents: 77, version: 1 });
  // The first press may only end a completion, and each later one asks or answers no.
  for (let presses = 0; presses < 5; presses++) await keyboard.press("Escape");
  if (!(await ui.dialog.getByText(QUESTION).isVisible())) await keyboard.press("Escape");
  await ui.shows(QUESTION, ui.dialog);
  await keyboard.press("Enter");
  await keyboard.press("Control+Enter");
  await expect.poll(() => ui.cents("bo")).toBe(77);
});

test("every dialog that holds typing asks before its close button drops it", async () => {
  const ui = await selectBo();
  const dialogs: [open: () => Promise<void>, field: string][] = [
    [() => ui.press("Add row"), "Row id"],
    [() => ui.press("Save as scenario"), "Title (optional)"],
    [() => ui.command("Save as drill"), "Instruction"],
    [() => ui.command("Try bank.probe"), "Arguments"],
  ];
  for (const [open, field] of dialogs) {
    await open();
    await ui.write(field, "123");
    await ui.press("Close", ui.dialog);
    await ui.shows(QUESTION, ui.dialog);
    await ui.press("Discard");
    await ui.dialog.waitFor({ state: "detached" });
  }
});

test("Undo of a reset keeps what was done since, and offers the way back to it", async () => {
  const ui = await Inspector.open();
  await ui.pay(100);
  await ui.command("Reset the world");
  await ui.shows("back at its baseline. The earlier line is kept as b1.");
  await ui.pay(7);
  await ui.press("Undo");
  await ui.shows("The reset was undone. The earlier line is kept as b2.");
  expect(await ui.cents("bo")).toBe(150);
  await ui.press("Go back");
  await expect.poll(() => ui.cents("bo")).toBe(57);
});

test("Undo waits while a dialog is open, and goes when it can no longer work", async () => {
  const ui = await Inspector.open();
  const offers = () => expect.poll(() => ui.page.locator(".toast", { hasText: "Undo" }).count());
  await ui.pay(100);
  await ui.go("World");
  await ui.command("Reset the world");
  await offers().toBe(1);
  await ui.press("Save as scenario");
  await offers().toBe(0);
  await ui.press("Cancel");
  await offers().toBe(1);
  await ui.world.request("world.switchScenario", { scenario: "outage" });
  await offers().toBe(0);
});

test("a double click on Delete deletes once", async () => {
  const ui = await selectBo();
  await ui.page.getByRole("button", { name: "Delete" }).dblclick();
  await ui.shows("Deleted bo.");
  await ui.shows("Last value", ui.pane);
  expect(await ui.world.activity()).toHaveLength(1);
  expect(await ui.page.getByRole("alert").count()).toBe(0);
});

test("Undo of a deletion asks before it writes over what a call has written since", async () => {
  const ui = await selectBo();
  await ui.press("Delete");
  await ui.press("Restore");
  await ui.press("Save", ui.dialog);
  await expect.poll(() => ui.cents("bo")).toBe(50);
  await ui.pay(100);
  await ui.press("Undo");
  await ui.shows(/written since you deleted it.*cents15050/, ui.dialog);
  expect(await ui.cents("bo")).toBe(150);
  await ui.press("Write over it");
  await expect.poll(() => ui.cents("bo")).toBe(50);
});

test("Undo of a deletion is not offered after a reset", async () => {
  const ui = await selectBo();
  await ui.press("Delete");
  await ui.shows("Deleted bo.");
  await ui.world.request("world.reset");
  await expect.poll(() => ui.region("Notifications").textContent()).toBe("");
});

test.each(["Reset", "Reload"])("after Reset and then %s, Undo brings the work back", async (second) => {
  const ui = await Inspector.open();
  await ui.pay(100);
  if (second === "Reset") {
    await ui.page.getByRole("button", { name: "Reset", exact: true }).dblclick();
    await expect.poll(() => ui.answered["world.reset"]).toBe(2);
  } else {
    await ui.press("Reset");
    await ui.shows("back at its baseline");
    await ui.command("Reload source");
    await ui.shows("Reloaded.");
  }
  await ui.press("Undo");
  await expect.poll(() => ui.cents("bo")).toBe(150);
});
