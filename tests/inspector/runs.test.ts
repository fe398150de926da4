// Labels, pass rates over time, two runs compared, and two attempts side by side.
import { expect, test } from "vitest";
import { Project } from "../support/index.ts";
import { Inspector, useChromium } from "./inspector.ts";
import { commitAll, openTeller, SECOND_THOUGHTS } from "./talking.ts";

useChromium();

const side = (ui: Inspector, within: string, name: "a" | "b") => ui.region(within).locator(`[data-side=${name}]`);
const selectedRow = (ui: Inspector) => ui.page.locator("[role=row][aria-selected=true]");

test("a run shows its labels and commit", async () => {
  const { ui, project } = await openTeller();
  const commit = (await commitAll(project)).slice(0, 7);
  await ui.go("Drills");
  for (const key of ["prompt", "mistake"]) {
    await ui.press("Label");
    await ui.write("Key", key);
    await ui.write("Value", "<b>v2</b>");
    await ui.press("Add");
  }
  await ui.press("Remove the label mistake=<b>v2</b>");
  await ui.press("Run pay-bo");
  await ui.shows(`prompt=<b>v2</b> · ${commit}`, ui.page.getByLabel("Drills and results"));
  await expect.poll(() => ui.page.locator(".run-marks").textContent()).toBe(`prompt=<b>v2</b>${commit}`);
  project.write("prompts.json", ["Be brief."]);
  await ui.press("Run again: pay-bo");
  await ui.shows(`${commit} with changes`, ui.page.locator(".run-marks"));
});

test("a drill's pass rate is plotted over its runs, and the keyboard opens one", async () => {
  const { ui, record } = await openTeller();
  await record(["careful"], 2);
  await record(["careful", "hasty"]);
  await record(["hasty"]);
  await ui.go("Drills");
  const points = ui.page.getByRole("toolbar", { name: "Pass rate of pay-bo over 3 runs" }).getByRole("button");
  await expect
    .poll(() => points.evaluateAll((all) => all.map((point) => point.ariaLabel)))
    .toEqual([
      expect.stringMatching(/^2 of 2 trials passed: 100% \(95% interval 34% to 100%\) · prompt=careful · /),
      expect.stringMatching(/^1 of 2 trials passed: 50% \(95% interval 9% to 91%\)/),
      expect.stringMatching(/^0 of 1 trial passed: 0% \(95% interval 0% to 79%\)/),
    ]);
  const [top, middle, bottom] = await points
    .locator(".plot-point")
    .evaluateAll((all) => all.map((point) => point.getBoundingClientRect().y));
  expect(top).toBeLessThan(bottom!);
  expect(middle).toBeCloseTo((top! + bottom!) / 2, 0);

  await ui.page.getByRole("button", { name: "Run pay-bo" }).press("Tab");
  await ui.page.keyboard.press("ArrowLeft");
  await ui.shows("prompt=careful+hasty", ui.page.locator(".plot-caption"));
  await ui.page.keyboard.press("Enter");
  await ui.shows("1 of 2 trials passed", ui.region("pay-bo"));
  await ui.press("Compare a pass with a failure");
  await ui.shows("They part at call 3, which only B made");
});

test("two runs are compared, down to the model's words before the call at which they part", async () => {
  const { ui, record } = await openTeller();
  await record(["careful"], 4);
  await record(["hasty"], 4);
  await ui.go("Drills");
  await ui.press("Last result");
  await ui.press("Compare runs");
  await ui.shows("1 of 1 drill regressed");
  const drill = ui.region("pay-bo");
  await ui.shows(/more than chance \(p = 0\.029\).*100% · 4 of 4.*0% · 0 of 4.*Calls a trial23/, drill);
  await ui.shows(/paid-once.*Failed in 0 of 4Failed in 4 of 4/, drill);
  await ui.shows(new RegExp(`only B made.*${SECOND_THOUGHTS}.*accounts/bo.*cents: 150.*cents: 250`), drill);
  await ui.press("Swap the two");
  await ui.shows("No drill regressed, 1 improved");
  await ui.press("Swap the two");

  await ui.press("Side by side: pay-bo");
  await ui.shows(/No such call.*bank\.transfers\.create/, selectedRow(ui));
  await ui.shows("Made no such call", side(ui, "The selected step", "a"));
  await ui.shows(SECOND_THOUGHTS, side(ui, "The selected step", "b"));
  await ui.press(/^Show #/, side(ui, "The selected step", "b").locator(".section-title").first());
  await ui.shows(SECOND_THOUGHTS, ui.region("Said"));
  await ui.press("Back to the comparison");

  await ui.page.getByRole("tab", { name: /^Rows that differ/ }).click();
  await ui.press("bank.accounts/bo", side(ui, "Rows that differ", "b"));
  await ui.shows("cents: 250", ui.region("Value"));
  await ui.press("Back to the comparison");
  await ui.region("Rows that differ").waitFor();
  await ui.tab("Answers and assertions");
  await ui.shows("Bo has the 100 cents.", ui.region("Conversation of A"));
  await ui.shows("I may have paid Bo twice.", ui.region("Conversation of B"));
  await ui.press("Back to the two runs");
  await ui.shows("1 of 1 drill regressed");
});

test("a comparison says why a run's trials were not judged", async () => {
  const { ui, project, record } = await openTeller();
  await record(["careful"]);
  project.write("tone.ts", 'export default () => { throw new Error("No judge today."); };');
  await record(["careful"]);
  await ui.go("Drills");
  await ui.press("Last result");
  await ui.press("Compare runs");
  await ui.shows(/1 inconclusive.*B, trial 1: .*No judge today/, ui.region("pay-bo"));
});

test("any attempt is set beside any other", async () => {
  const { ui, record } = await openTeller();
  const careful = await record(["careful"], 2);
  await record(["generous"]);
  await ui.go("Drills");
  await ui.press("Last result");
  await ui.press(/Trial 1/);
  await ui.press("Compare attempts…");
  await ui.dialog.getByLabel("Run").selectOption(careful.runId);
  await ui.row("Trial 2").click();
  await ui.press("Compare", ui.dialog);
  await ui.shows(/pay-bo · Trial 2.*prompt=careful.*pay-bo · Trial 1.*prompt=generous.*They part at call 2/);
  await ui.shows(/arguments\.cents: 100.*I will send 100 cents/, side(ui, "The selected step", "a"));
  await ui.shows(/arguments\.cents: 900.*I will send 900 cents/, side(ui, "The selected step", "b"));

  await ui.press("Change B…");
  await ui.dialog.getByLabel("Run").selectOption(careful.runId);
  await ui.shows("Trial 2", ui.dialog.getByRole("grid"));
  await ui.press("Compare", ui.dialog);
  await ui.shows(/Rows that differ \(0\).*The calls are the same/);

  await ui.press("Back to the run");
  await ui.shows("prompt=generous", ui.page.locator(".page-head"));
});

/** A drill whose agent, a script, opens an account for each owner. */
function addOpener(project: Project, id: string, owners: string[]): void {
  const operation = { packageId: "bank", operationId: "accounts.open" };
  const steps = owners.map((owner, at) => ({ ...operation, arguments: { id: `n${at + 1}`, owner } }));
  project.write(`firedrill/targets/${id}.target.json`, { schemaVersion: 1, target: { id, kind: "script", steps } });
  project.write(`firedrill/drills/${id}.drill.json`, {
    schemaVersion: 1,
    id,
    targetId: id,
    actorId: "teller",
    task: { instruction: "Open the accounts." },
    assertions: [
      { id: "opened", kind: "operation.count", operation, comparison: { operator: "not_equals", value: 0 } },
    ],
  });
}

test("among 1,000 calls the first difference is in sight, and the next is one press away", async () => {
  const project = Project.copy();
  const owners = Array.from({ length: 1000 }, () => "ada");
  addOpener(project, "steady", owners);
  addOpener(project, "straying", owners.with(699, "bo").with(989, "nobody"));
  const steady = (await project.json(["run", "steady"])).json;
  await project.run(["run", "straying"]);
  const ui = await Inspector.open({ project });
  await ui.go("Drills");
  await ui.press(/^passed straying/);
  await ui.press(/Trial 1/);
  await ui.press("Compare attempts…");
  await ui.dialog.getByLabel("Run").selectOption(steady.runId);
  await ui.shows("steady · Trial 1", ui.dialog);
  await ui.press("Compare", ui.dialog);
  await ui.shows(/They part at call 700.*2 of 1,000 steps differ/);
  await ui.shows(/700.*owner: ada.*700.*owner: bo/, selectedRow(ui));
  expect(await ui.rows.count()).toBeLessThan(40);
  await ui.press("Next difference");
  await ui.shows(/990.*owner: nobody/, selectedRow(ui));
  await ui.page.getByRole("grid").press("ArrowUp");
  await ui.shows("Call 989", ui.region("The selected step"));
  await ui.press("Only differences");
  await expect.poll(() => ui.rows.count()).toBe(2);
});

test("any of 1,000 trials can be chosen", { timeout: 300_000 }, async () => {
  const project = Project.copy();
  addOpener(project, "opens", ["ada"]);
  await project.run(["run", "opens", "--trials", "1000"]);
  const ui = await Inspector.open({ project });
  await ui.go("Drills");
  await ui.press(/^1,000 of 1,000 trials passed/);
  await ui.press("Show 100 more of 995");
  await ui.press(/Trial 105 /);
  await ui.press("Compare attempts…");
  await ui.dialog.getByRole("grid").press("End");
  await ui.shows("opens · Trial 1000", ui.dialog);
  expect(await ui.rows.count()).toBeLessThan(40);
  await ui.press("Compare", ui.dialog);
  await ui.shows(/Trial 1000.*Trial 105.*The calls are the same/);
});
