import { expect, test } from "vitest";
import { Control, Project } from "../support/index.ts";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

/** A stopped world with a branch for each of the accounts. Resolves to its id. */
async function storeWorld(project: Project, ...accounts: string[]): Promise<string> {
  const world = await new Control().open(project.root, { keep: true });
  for (const id of accounts) {
    if (id !== accounts[0]) await world.request("world.reset");
    await world.call("bank.accounts.open", { id, owner: "K", cents: 3 }, { actorId: "teller" });
  }
  await world.request("world.close");
  return world.id;
}

const box = (ui: Inspector, name: string | RegExp) => ui.dialog.getByRole("checkbox", { name });
const stored = (ui: Inspector) => ui.session.request("storage.list");

test("a world that is not the last one is resumed, with its branches", async () => {
  const project = Project.copy();
  const older = await storeWorld(project, "first", "second");
  await storeWorld(project, "newer");
  const ui = await Inspector.open({ project });
  await ui.press("All stored worlds…");
  await ui.shows(/3 worlds.*\d KiB.*this one/, ui.dialog);
  await ui.press(`Resume ${older}`);
  await ui.shows("Resumed.");
  await ui.follow();
  expect([ui.world.id, await ui.cents("second")]).toEqual([older, 3]);
  await ui.switchTo("b1");
  expect(await ui.cents("first")).toBe(3);
});

test("only what was picked is removed, after a question, and nothing that is in use can be picked", async () => {
  const project = Project.copy();
  const pruned = await storeWorld(project, "first", "second");
  const removed = await storeWorld(project, "newer");
  const ui = await Inspector.open({ project });
  await ui.command("Stored worlds");
  expect(await box(ui, ui.world.id).isDisabled()).toBe(true);
  await box(ui, removed).check();
  await ui.press("2 branches");
  expect(await box(ui, "Pick branch b2").isDisabled()).toBe(true);
  await box(ui, "Pick branch b1").check();
  await ui.dialog.getByRole("button", { name: "Remove…" }).dblclick();
  if (await ui.dialog.getByRole("button", { name: "Keep" }).isVisible()) await ui.press("Keep");
  expect((await stored(ui)).worlds).toHaveLength(3);

  await ui.press("Remove…");
  await ui.shows("Remove 1 world and 1 branch?", ui.dialog);
  await ui.press("Remove");
  await ui.shows(/2 worlds.*That freed [\d.]+ KiB/, ui.dialog);
  const { worlds } = await stored(ui);
  expect(worlds.map(({ id }) => id).sort()).toEqual([ui.world.id, pruned].sort());
  expect(worlds.find(({ id }) => id === pruned)?.branches.map(({ id }) => id)).toEqual(["b2"]);

  await box(ui, /^Pick every/).check();
  await ui.press("Remove…");
  await ui.press("Remove");
  await ui.shows("1 world.", ui.dialog);
  await ui.page.locator(".notice").waitFor({ state: "detached" });
});

test("a world that was opened meanwhile is not removed, and the dialog says why", async () => {
  const project = Project.copy();
  const id = await storeWorld(project, "kept");
  const ui = await Inspector.open({ project });
  await ui.command("Stored worlds");
  await box(ui, id).check();
  await new Control().open(project.root, { resume: true, resumeId: id, keep: true });
  await ui.press("Remove…");
  await ui.press("Remove");
  await ui.shows(id, ui.region("What needs attention"));
  await ui.shows("running", ui.region("Stored worlds"));
  expect((await stored(ui)).worlds).toHaveLength(2);
});

test("a removed report leaves Drills, and a build that no world needs can go", async () => {
  const ui = await Inspector.open();
  ui.project.edit("firedrill/world.yaml", "actors:", "title: Large bank\nactors:");
  await ui.go("Drills");
  await ui.press("Run pays-twice");
  await ui.shows("Expected");
  await ui.press("small-bank");
  await ui.page.getByRole("menuitem", { name: /^Stored worlds/ }).click();
  await ui.dialog.getByRole("tab", { name: /^Reports/ }).click();
  await ui.shows("pays-twice", ui.dialog);
  await box(ui, /^Pick report/).check();
  await ui.dialog.getByRole("tab", { name: /^Builds/ }).click();
  await box(ui, /^Pick every/).check();
  await ui.press("Remove…");
  await ui.shows("Remove 1 report and 1 build?", ui.dialog);
  await ui.press("Remove");
  await ui.shows("That freed", ui.dialog);
  await ui.press("Done");
  await ui.shows("No results yet");
  await ui.page.getByRole("button", { name: "Run pays-twice" }).waitFor();
  expect(await stored(ui)).toMatchObject({ reports: [], builds: [{ inUse: true }] });
});
