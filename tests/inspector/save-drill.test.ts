import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Project } from "../support/index.ts";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

async function fillIn(ui: Inspector, id: string) {
  await ui.command("Save as drill");
  await ui.dialog.getByLabel("Id", { exact: true }).fill(id);
  await ui.dialog.getByLabel("Instruction").fill("Do it: once.");
  await ui.dialog.getByRole("checkbox").first().waitFor();
}

async function demoAfterSample() {
  const project = await Project.init("--template", "support-desk");
  const ui = await Inspector.open({ project, actorId: "agent" });
  await ui.world.request("sample.play", { pauseMs: 0 });
  return ui;
}

test("the target is asked for, the ticked assertions are written, and an agent that does nothing fails them", async () => {
  const project = Project.copy();
  for (const folder of ["drills", "suites"]) rmSync(project.path(`firedrill/${folder}`), { recursive: true });
  const ui = await Inspector.open({ project });
  await ui.go("Drills");
  await ui.shows("No drills yet");
  await ui.pay(100);
  await fillIn(ui, "pays-bo");
  const boxes = ui.dialog.getByRole("checkbox");
  for (const box of await boxes.all()) await box.check();
  await boxes.last().uncheck();
  const ticked = (await boxes.count()) - 1;
  await ui.press("Save", ui.dialog);
  await ui.dialog.locator("select:invalid:focus").waitFor();
  await ui.dialog.getByLabel("Target").selectOption("scripted");
  await ui.press("Save", ui.dialog);
  await ui.shows(new RegExp(`pays-bo.*target scripted · ${ticked} assertions`), ui.region("Drills"));
  await ui.press("Run all");
  await ui.shows("0 of 1 drill passed");
});

test("with the default ticks, what the sample agent did twice is saved as a drill that it passes", async () => {
  const ui = await demoAfterSample();
  await ui.world.request("sample.play", { pauseMs: 0 });
  await fillIn(ui, "as-sampled");
  await expect.poll(() => ui.dialog.getByLabel("Target").inputValue()).toBe("sample");
  await ui.shows("Only its first play counts", ui.dialog);
  await ui.press("Save", ui.dialog);
  await ui.shows("passes with these calls and fails with none", ui.region("Notifications"));
  expect((await ui.project.json(["run", "as-sampled"])).json.verdict).toBe("passed");
});

test("a drill that an idle agent would pass is saved only on a second press", async () => {
  const ui = await Inspector.open();
  await ui.agent.call("bank.accounts.list");
  await fillIn(ui, "reads");
  await ui.dialog.getByLabel("Target").selectOption("scripted");
  for (const box of await ui.dialog.getByRole("checkbox").all()) await box.uncheck();
  await ui.dialog.getByRole("checkbox", { name: /No row changes/ }).check();
  await ui.press("Save", ui.dialog);
  await ui.shows(/Not saved yet.*(idle|nothing)/, ui.dialog.getByRole("alert"));
  expect(ui.answered["drills.save"]).toBeUndefined();
  await ui.press("Save anyway");
  await ui.shows(/Saved .*reads.*(idle|nothing)/, ui.region("Notifications"));
});

test("an error is in view, however many proposals there are", async () => {
  const ui = await demoAfterSample();
  await fillIn(ui, "double-charge");
  await ui.press("Save", ui.dialog);
  const alert = ui.dialog.getByRole("alert");
  await ui.shows("double-charge", alert);
  const { y, height } = (await alert.boundingBox())!;
  expect(y + height).toBeLessThan((await ui.dialog.getByRole("button", { name: "Cancel" }).boundingBox())!.y);
});

test("the operator's own calls are not offered as the agent's", async () => {
  const ui = await Inspector.open();
  await ui.world.call("bank.accounts.open", { id: "cy", owner: "Cy" }, { actorId: "teller" });
  await ui.command("Save as drill");
  await ui.shows("No agent has called", ui.dialog);
  expect(await ui.dialog.getByRole("checkbox", { name: /accounts\.open/ }).count()).toBe(0);
});
