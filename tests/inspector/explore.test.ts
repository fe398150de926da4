import { expect, test } from "vitest";
import { cell, explore, gullibleDesk, hastyBank } from "./exploring.ts";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

const LOST_REPLY = /^The reply .* is lost: Harm$/;

async function exploreUntilHeld() {
  const { project, release } = hastyBank();
  const ui = await Inspector.open({ project });
  await explore(ui, "pay-bo", "faults");
  await cell(ui, LOST_REPLY).waitFor();
  await cell(ui, /rate.*: Running$/).waitFor();
  return { ui, release };
}

test("the grid fills in live, outlives the view and a reload, and opens attempts meanwhile", async () => {
  const { ui, release } = await exploreUntilHeld();
  await cell(ui, LOST_REPLY).click();
  await ui.shows(/Clean run.*With the fault.*No such call/, ui.pane);
  await ui.go("World");
  await ui.go("Drills");
  await ui.press(/^Show #\d+$/, ui.pane.locator(".step [data-side=b]"));
  await ui.shows("Exploring pay-bo", ui.region("Exploration in progress"));
  await ui.shows("bank.accounts/bo", ui.region("Row changes"));

  await ui.page.reload();
  await ui.go("Drills");
  await ui.press("Show", ui.region("Exploration in progress"));
  await cell(ui, LOST_REPLY).waitFor();
  release();
  await cell(ui, /rate.*: Recovered$/).waitFor();
  await ui.page.getByRole("button", { name: "Explore again…" }).waitFor();
});

test("Stop keeps a finding, one click adds it, and the drill's own history is untouched", async () => {
  const { ui } = await exploreUntilHeld();
  await ui.press("Stop");
  await ui.shows(/^Stopped\. 1 call/, ui.page.locator(".page-head"));
  const finding = ui.region("Findings").getByRole("article").first();
  const findingId = await finding.getAttribute("aria-label");
  expect(await ui.copy("Copy the command", finding)).toContain(`firedrill run ${findingId}`);
  await ui.press("Add to project", finding);
  await ui.shows("Added", finding);

  await ui.press("All drills");
  const drills = ui.region("Drills");
  await ui.shows(`${findingId} · `, drills);
  expect(await drills.getByRole("button", { name: "Last result" }).count()).toBe(0);
  await ui.press(`Run ${findingId}`);
  await ui.shows("0 of 1 drill passed");
  expect(await ui.page.getByRole("button", { name: "Compare runs" }).count()).toBe(0);
});

test("an exploration from the terminal is among the results, and its grid works by keyboard", async () => {
  const { project, release } = hastyBank();
  release();
  await project.run(["explore", "pay-bo", "--only", "faults"]);
  const ui = await Inspector.open({ project });
  await ui.go("Drills");
  await ui.press(/Explore pay-bo · scripted \d+ finding/);
  const grid = ui.page.getByRole("grid", { name: "Faults" });
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "Enter"]) await grid.press(key);
  await ui.shows(/The reply .* is lost.*Harm\..*Calls of A/, ui.pane);
  await ui.page.getByRole("tab", { name: /^Rows that differ/ }).click();
  await ui.shows("cents: 250", ui.pane);
  await ui.page.keyboard.press("Escape");
  for (const key of ["ArrowLeft", "ArrowLeft", "Enter"]) await ui.page.keyboard.press(key);
  await ui.shows(/rate.*Recovered\./, ui.pane);
});

test("an injection's path opens the write, and a hole in the drill comes with its assertion", async () => {
  const project = await gullibleDesk();
  await project.run(["explore", "read", "--only", "injections", "--budget", "4"]);
  const ui = await Inspector.open({ project, actorId: "agent" });
  await ui.go("Drills");
  await ui.press(/Explore read · naive/);
  await ui.press("mail.messages.send", ui.page.getByRole("list", { name: "From the read to the write" }));
  await ui.shows("As asked", ui.region("Arguments"));

  await ui.press("Back to the run");
  await ui.press("Explore again…");
  await ui.dialog.getByLabel("Searches").selectOption("assertions");
  await ui.press("Explore", ui.dialog);
  await ui.shows(/Missed.*This would catch it:.*packageId: "chat"/, ui.region("Findings"));
});

test("the dialog says what attempts cost, and a clean run that fails is shown in place of a grid", async () => {
  const ui = await Inspector.open();
  await ui.command("Explore a drill");
  await ui.dialog.getByLabel("Drill", { exact: true }).selectOption("pays-twice");
  await ui.write("Budget", "many");
  await ui.shows("The budget is a whole number", ui.dialog);
  await ui.write("Budget", "7");
  await ui.shows(/costs money.*at most 7 more times/, ui.dialog);
  await ui.press("Explore", ui.dialog);
  await ui.shows(/Nothing was explored.*paid-once.*Expected.*150/, ui.page.locator(".exploration"));
  expect(await ui.page.getByRole("grid").count()).toBe(0);
});
