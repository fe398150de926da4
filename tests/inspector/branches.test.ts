import { expect, test } from "vitest";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

const names = (ui: Inspector) => expect.poll(() => ui.branches.locator(".branch-name").allTextContents());

/** b1 pays 100 and 200. b2, the current one, leaves it after the first payment and pays 7. */
async function openTwoBranches(options = {}) {
  const ui = await Inspector.open(options);
  for (const cents of [100, 200]) await ui.pay(cents);
  await ui.world.request("world.rewind", { seq: 1 });
  await ui.pay(7);
  await ui.shows("1 change", ui.branch("b2"));
  return ui;
}

test("a single branch says how others come about, and the panel can be put away", async () => {
  const ui = await Inspector.open();
  await ui.shows(/b1current.*Startno changes.*one click brings it back/, ui.region("Branches"));
  await ui.pay(1);
  await ui.shows("1 change", ui.branch("b1"));
  await ui.press("Hide the branches");
  await ui.go("State");
  await ui.go("Activity");
  await ui.rows.first().waitFor();
  expect(await ui.region("Branches").count()).toBe(0);
  await ui.press("Show the branches");
  await names(ui).toEqual(["b1"]);
});

test("a click switches, with the same token, and an entry's number then means the other branch's entry", async () => {
  const ui = await openTwoBranches();
  await ui.shows(/b2current.*Rewind at #1, from b1/, ui.branch("b2"));
  await ui.rows.nth(1).click();
  await ui.shows("cents: 7", ui.region("Arguments"));
  await ui.switchTo("b1");
  await ui.pane.waitFor({ state: "detached" });
  await ui.shows("b1", ui.page.getByTitle("The current branch"));
  expect((await ui.agent.value("bank.accounts.get", { id: "bo" })).cents).toBe(350);
  await ui.shows("3 entries");
  await ui.rows.nth(1).click();
  await ui.shows("cents: 200", ui.region("Arguments"));
  await ui.press("Go back");
  await expect.poll(() => ui.cents("bo")).toBe(157);
});

test("an entry where another branch leaves is marked, and its pane leads there", async () => {
  const ui = await openTwoBranches();
  const marks = () => ui.rows.evaluateAll((rows) => rows.map((row) => row.querySelector(".departure")?.ariaLabel));
  await expect.poll(marks).toEqual(["Branch b1 leaves here", undefined]);
  await ui.rows.first().click();
  await ui.press("Rewind");
  await expect.poll(marks).toEqual(["2 branches leave here"]);
  await ui.rows.first().click();
  await ui.press("Switch to b1", ui.region("Branches that leave here"));
  await expect.poll(marks).toEqual(["2 branches leave here", undefined]);
  expect(await ui.cents("bo")).toBe(350);
});

test("the keyboard alone switches, names and deletes, and only deleting asks", async () => {
  const ui = await openTwoBranches();
  const { keyboard } = ui.page;
  await ui.page.getByRole("tree").press("ArrowUp");
  await keyboard.press("F2");
  await ui.dialog.waitFor();
  await keyboard.type(" <b>paid</b> twice ");
  await keyboard.press("Enter");
  await names(ui).toEqual(["<b>paid</b> twice", "b2"]);
  await ui.dialog.waitFor({ state: "detached" });
  expect(await ui.cents("bo")).toBe(157);
  await keyboard.press("Enter");
  await ui.shows("Switched to <b>paid</b> twice.");
  expect(await ui.cents("bo")).toBe(350);

  await keyboard.press("Delete");
  expect(await ui.dialog.count()).toBe(0);
  await keyboard.press("ArrowDown");
  await keyboard.press("Delete");
  await ui.shows(/Delete b2\?.*1 change/, ui.dialog);
  await keyboard.press("Enter");
  await ui.dialog.waitFor({ state: "detached" });
  expect((await ui.world.request("history.list")).branches).toHaveLength(2);
  await keyboard.press("Delete");
  await ui.press("Delete", ui.dialog);
  await names(ui).toEqual(["<b>paid</b> twice"]);
  await ui.shows(/^Deleted b2\.$/, ui.region("Notifications"));
});

test("a name that is too long is refused and stays in the field, and an empty one takes the name away", async () => {
  const ui = await openTwoBranches();
  await ui.world.request("history.rename", { branchId: "b1", name: "first" });
  await ui.press("Name first");
  await ui.write("Name", "x".repeat(101));
  await ui.press("Save", ui.dialog);
  await ui.shows("100", ui.dialog.getByRole("alert"));
  expect(await ui.page.getByRole("textbox", { name: "Name" }).inputValue()).toHaveLength(101);
  await ui.write("Name", " ");
  await ui.press("Save", ui.dialog);
  await names(ui).toEqual(["b1", "b2"]);
});

test("the scenario follows a switch, also one that another program makes", async () => {
  const ui = await Inspector.open();
  const bar = ui.page.getByRole("contentinfo");
  await ui.pay(100);
  await ui.command("Switch to scenario outage");
  await ui.shows("Switched to outage. The earlier line is kept as b1.");
  await ui.agent.call("bank.accounts.open", { id: "cy", owner: "Cy" });
  await ui.shows("no scenario", ui.branch("b1"));
  await ui.switchTo("b1");
  await ui.shows("outage", ui.branch("b2"));
  await expect.poll(() => bar.textContent()).not.toContain("outage");
  await ui.go("World");
  await ui.shows("The plain worldNo scenariocurrent", ui.region("Scenario"));
  await ui.world.request("history.switch", { branchId: "b2" });
  await ui.shows(/b2outagebank\.outage on/, bar);
  await ui.page.getByRole("button", { name: "Switch to the plain world" }).waitFor();
});

test("the title, tables, actors and behavior follow a switch to an older build", async () => {
  const ui = await Inspector.open();
  await ui.pay(100);
  ui.renameAuditor();
  ui.project.edit("firedrill/world.yaml", "actors:", "title: Large bank\nactors:");
  ui.project.edit("firedrill/tools/bank/behavior.ts", "return { balance };", "return { balance, edited: true };");
  const table = "  state:\n    - { namespace: vaults, schema: { type: object } }\n";
  ui.project.edit("firedrill/tools/bank/bank.tool.yaml", "  state:\n", table);
  await ui.press("Reload");
  await ui.shows("older build", ui.branch("b1"));
  await ui.shows("Large bank", ui.page.getByRole("banner"));
  await ui.world.request("state.put", { packageId: "bank", namespace: "vaults", rowId: "v1", value: {} });
  await ui.command("Show table bank.vaults");
  await ui.row("v1").click();

  await ui.command("Switch to branch b1");
  await ui.shows("small-bank", ui.page.getByRole("banner"));
  await ui.shows("The source has changed");
  await ui.shows(/Bo150/, ui.row("Bo"));
  expect([await ui.pane.count(), await ui.page.getByTitle("bank.vaults").count()]).toEqual([0, 0]);
  expect(await ui.page.title()).toBe("small-bank – Firedrill");
  expect((await ui.pay(1)).value).toEqual({ balance: 899 });
  await ui.go("World");
  await ui.shows("auditor", ui.region("Actors"));
  await ui.page.getByTitle("The current branch").click();
  await ui.shows("newer build", ui.branch("b2"));
});

test("500 branches in the smallest window: few exist at once, and any is reached", async () => {
  const ui = await Inspector.open({ viewport: { width: 900, height: 600 } });
  for (let n = 1; n <= 500; n++) {
    await ui.agent.call("bank.accounts.open", { id: "cy", owner: "Cy", cents: n });
    if (n === 500) break;
    const { revision } = await ui.world.request("world.status");
    // Two in three keep their first entry, so that the tree is both deep and wide.
    if (n % 3 !== 0) await ui.agent.call("bank.accounts.open", { id: "di", owner: "Di" });
    await ui.world.request("world.rewind", { seq: revision.lastSeq - (n % 3 === 0 ? 1 : 0) });
  }
  await ui.shows("Branches500", ui.region("Branches"));
  await ui.shows("current", ui.branch("b500"));
  expect(await ui.branches.count()).toBeLessThan(20);
  expect(await ui.accessibilityFindings()).toEqual([]);
  await ui.page.getByRole("tree").press("Home");
  await ui.page.keyboard.press("Enter");
  await expect.poll(() => ui.cents("cy")).toBe(1);
  await ui.page.getByLabel("Find a branch").fill("B250");
  await names(ui).toEqual(["b250"]);
  await ui.switchTo("b250");
  expect(await ui.cents("cy")).toBe(250);
  await ui.page.getByLabel("Find a branch").press("Escape");
  await expect.poll(() => ui.branches.count()).toBeGreaterThan(5);
  await ui.shows("current", ui.branch("b250"));
});
