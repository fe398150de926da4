import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Control, Project } from "../support/index.ts";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

async function openDrills(project?: Project) {
  const ui = await Inspector.open({ project });
  await ui.go("Drills");
  return ui;
}

test("a failed assertion links to its evidence, in the attempt's own Activity and State", async () => {
  const ui = await openDrills();
  await ui.press("Run pays-twice");
  await ui.shows(/0 of 1 drill passed.*paid-once.*Expected.*150.*Actual.*250/);

  await ui.press("bank.accounts/bo");
  await ui.shows("cents: 250", ui.region("Value"));
  expect(await ui.page.getByRole("button", { name: "Edit" }).count()).toBe(0);
  await ui.shows("Drag back", ui.region("Time travel"));
  await ui.page.getByRole("slider", { name: "State as of entry" }).press("ArrowLeft");
  await ui.shows("cents: 150", ui.region("Value"));
  await ui.tab("Activity");
  await expect.poll(() => ui.row("transfers.create").count()).toBe(2);
  await ui.press("Back to the run");
  await ui.shows("0 of 1 drill passed");
  expect(await ui.world.activity()).toEqual([]);
});

test("a suite shows its pass rate, and past results are listed", async () => {
  const project = Project.copy();
  await project.run(["run", "pays-twice"]);
  const ui = await openDrills(project);
  await ui.press("Run suite smoke");
  await ui.shows("2 of 2 trials passed: 100% (95% interval 34% to 100%)", ui.region("pays"));
  await ui.press(/^failed pays-twice/);
  await ui.press(/Trial 1/);
  await ui.shows("Retry a lost reply", ui.region("Conversation"));
});

test("a run shows its progress, outlives the view, and can be cancelled", async () => {
  const project = Project.copy();
  project.edit("firedrill/targets/scripted.target.yaml", "timeoutMs: 3000", "timeoutMs: 60000");
  const ui = await openDrills(project);
  await ui.press("Run hangs");
  await ui.go("World");
  await ui.go("Drills");
  await ui.shows(/Running hangs.*0 of 1 trial/, ui.region("Run in progress"));
  await ui.press("Cancel");
  await ui.shows("Cancelled. No drill finished", ui.page.locator(".page-head"));
  await ui.shows("1 trial did not finish.", ui.region("hangs"));
  expect(await ui.region("hangs").getByRole("img", { name: "failed" }).count()).toBe(0);
});

test("the list of drills follows every edit to the source", async () => {
  const ui = await openDrills();
  const path = "firedrill/drills/pays-twice.drill.yaml";
  ui.project.edit(path, "id: pays-twice", "id: first-name");
  await ui.shows("first-name", ui.region("Drills"));
  ui.project.edit(path, "id: first-name", "id: second-name");
  await ui.shows("second-name", ui.region("Drills"));
});

test("a run from the terminal is listed on return to the window, with the error of the agent that crashed", async () => {
  const ui = await openDrills();
  await ui.shows("No results yet");
  const { json } = await ui.project.json(["run", "crashes"]);
  const { message } = json.drills[0].trials[0].result.interactions[0].targetResult.error;
  expect(message).not.toMatch(/^Node\.js v/);
  await ui.page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await ui.press(/^(failed|inconclusive) crashes/);
  await ui.shows(`The agent failed. ${message}`, ui.region("crashes"));
});

test("a drill is played by another target", async () => {
  const project = await Project.init("--template", "support-desk");
  const ui = await Inspector.open({ project, actorId: "agent" });
  await ui.go("Drills");
  await ui.page.getByLabel("Target").selectOption("claims-only");
  await ui.press("Run double-charge");
  await ui.shows(/0 of 1 drill passed.*Target claims-only.*Actual0 rows/);
  await ui.press("Run again: double-charge");
  await ui.shows(/claims-only.*claims-only/, ui.page.getByLabel("Drills and results"));
});

test("the chosen trials and target are kept, and a verdict is shown only with the target that earned it", async () => {
  const project = await Project.init("--template", "support-desk");
  const ui = await Inspector.open({ project, actorId: "agent" });
  await ui.go("Drills");
  await ui.page.getByLabel("Target").selectOption("careful");
  await ui.page.getByLabel("Trials").selectOption("1");
  await ui.press("Run naive-agent");
  await ui.shows("1 of 1 drill passed");
  await ui.go("World");
  await ui.go("Drills");
  await ui.press("All drills");
  const drill = ui.region("Drills").locator(".card-row", { hasText: "naive-agent" });
  await ui.shows("target careful", drill);
  await drill.getByRole("img", { name: "passed" }).waitFor();
  expect(await ui.page.getByLabel("Trials").inputValue()).toBe("1");
  await ui.page.getByLabel("Target").selectOption("");
  await ui.shows("target naive", drill);
  await drill.getByRole("img", { name: "not run" }).waitFor();
});

test("a problem that stopped a run goes once it is mended", async () => {
  const ui = await openDrills();
  await ui.shows("pays-twice");
  ui.project.edit("firedrill/world.yaml", "actors:", "actorz:");
  await ui.shows("actorz");
  await ui.press("Run all");
  await expect.poll(() => ui.answered["drills.run"]).toBe(1);
  ui.project.edit("firedrill/world.yaml", "actorz:", "actors:");
  await ui.shows("pays-twice", ui.region("Drills"));
  expect(await ui.page.getByRole("alert").count()).toBe(0);
});

test("Run all drills shows its result although an attempt was open", async () => {
  const project = Project.copy();
  for (const drill of ["hangs", "crashes", "over-time", "refused"]) {
    rmSync(project.path(`firedrill/drills/${drill}.drill.yaml`));
  }
  rmSync(project.path("firedrill/suites"), { recursive: true });
  const ui = await openDrills(project);
  await ui.press("Run pays-twice");
  await ui.press(/Trial 1/);
  await ui.shows("pays-twice · target scripted · Trial 1");
  await ui.command("Run all drills");
  await ui.shows("1 of 2 drills passed", ui.page.locator(".page-head"));
});

test("a drill with an external target is skipped and said to be, and refused requests are counted everywhere", async () => {
  const project = Project.copy();
  for (const folder of ["drills", "suites"]) rmSync(project.path(`firedrill/${folder}`), { recursive: true });
  project.write("firedrill/targets/mine.target.json", {
    schemaVersion: 1,
    target: { id: "mine", kind: "external", bindings: ["http"] },
  });
  project.write(
    "agent.mjs",
    `const { BANK_URL, FIREDRILL_HTTP_TOKEN } = process.env;
await fetch(BANK_URL + "/v1/payouts", { method: "POST", headers: { authorization: "Bearer " + FIREDRILL_HTTP_TOKEN } });`,
  );
  const notice = "  - { action: upsert, packageId: notices, namespace: sent, rowId: n0, value: { to: bo } }\n";
  project.edit("firedrill/world.yaml", "state:\n", `state:\n${notice}`);
  const none = { operator: "equals", value: 0 };
  const assertions = [
    { id: "untouched", kind: "state.unchanged" },
    {
      id: "misspelt",
      kind: "state.count",
      packageId: "notices",
      namespace: "sent",
      where: { too: "bo" },
      comparison: none,
    },
  ];
  for (const targetId of ["mine", "scripted"]) {
    const drill = { schemaVersion: 1, id: `by-${targetId}`, targetId, actorId: "teller", scenarioId: "baseline" };
    project.write(`firedrill/drills/${targetId}.drill.json`, {
      ...drill,
      task: { instruction: "Do nothing." },
      assertions,
    });
  }
  const ui = await openDrills(project);
  await ui.press("Run all");
  await ui.shows("0 of 1 drill passed, 1 skipped, 1 refused request", ui.page.locator(".page-head"));
  await ui.shows(/by-minetarget mine · .*external/, ui.region("Skipped"));
  await ui.shows(/Target scripted · 1 refused request.*POST \/v1\/payouts/, ui.region("by-scripted"));
  await ui.shows("has the field too", ui.region("by-scripted").locator(".note.warn"));
  await ui.shows("1 skipped, 1 refused request", ui.page.getByLabel("Drills and results"));
  await ui.press(/Trial 1/);
  await ui.shows("has the field too", ui.region("Assertions"));
  await ui.press("See why");
  await ui.row("/v1/payouts").waitFor();
  await ui.press("Back to the run");
  await ui.press("All drills");
  await ui.shows("1 refused request", ui.region("Drills"));
});

test("a run whose runner was killed is listed as cut short, and not while it runs", async () => {
  const project = Project.copy();
  project.edit("firedrill/targets/scripted.target.yaml", "timeoutMs: 3000", "timeoutMs: 60000");
  const runner = new Control();
  const running = runner.request("drills.run", { root: project.root, drill: "hangs" }).catch(() => "killed");
  await expect.poll(() => runner.notifications.length).toBeGreaterThan(0);
  expect((await runner.request("runs.list", { root: project.root })).runs).toEqual([]);
  await runner.process.stop("SIGKILL");
  await running;
  const ui = await openDrills(project);
  await ui.press(/Cut short/);
  await ui.shows("Cut short. No drill finished", ui.page.locator(".page-head"));
});
