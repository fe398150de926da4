import { expect, test } from "vitest";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

test("one click fails an operation's next call, and only that one", async () => {
  const ui = await Inspector.open();
  const statusBar = ui.page.getByRole("contentinfo");
  await ui.pay(1);
  await ui.row("transfers.create").click();
  await ui.press("Fail this next time");
  await ui.shows("1 rule pending", statusBar);
  expect((await ui.pay(2)).error.code).toBe("tool.UNAVAILABLE");
  await statusBar.getByText("1 rule pending").waitFor({ state: "detached" });
  expect((await ui.pay(3)).status).toBe("ok");
  await ui.row("made to fail").click();
  await ui.shows("It met the rule fail-1. Nothing runs", ui.pane);
});

test("a late commit is an entry of its own, which links to the call that was held back", async () => {
  const ui = await Inspector.open();
  await ui.pay(1);
  await ui.row("transfers.create").click();
  await ui.press("Other faults for next time");
  await ui.page.getByRole("menuitem", { name: "Commit it late next time" }).click();
  await ui.shows("1 rule pending");
  await ui.pay(2);
  await ui.agent.call("bank.accounts.get", { id: "bo" });
  await ui.row("ran late").click();
  await ui.shows("which a rule held back", ui.pane);
  await ui.press(/^#\d+$/, ui.pane);
  await ui.shows("It met the rule late-commit-1", ui.pane);
});

test("a rule is added by its form, listed while it can fire, and removed", async () => {
  const ui = await Inspector.open();
  const read = async () => (await ui.agent.call("bank.accounts.get", { id: "bo" })).status;
  await ui.command("Add a rule");
  await ui.dialog.getByLabel("Operation").selectOption("accounts.get");
  await ui.dialog.getByLabel("What happens").selectOption("rate-limit");
  await ui.write("Retry-After", "30");
  await ui.write("Start at call", "2");
  await ui.write("Times", "5");
  await ui.press("Add", ui.dialog);
  await ui.press("1 rule pending");
  expect([await read(), await read()]).toEqual(["ok", "tool_error"]);
  await ui.shows(
    /Rate limit for 30 sbank\.accounts\.get.*5 times, starting at call 2 · met 1 call/,
    ui.region("Rules"),
  );
  await ui.press("Remove the rule rate-limit-1");
  await ui.page.getByText("1 rule pending").waitFor({ state: "detached" });
  expect(await read()).toBe("ok");
});

test("a drill's result says that the agent gave up, and shows what it wrote", async () => {
  const ui = await Inspector.open();
  const operation = { packageId: "bank", operationId: "transfers.create" };
  const call = { operationId: "transfers.create", idempotencyKey: "k", arguments: { from: "ada", to: "bo", cents: 1 } };
  const once = { operator: "equals", value: 1 };
  ui.project.write("firedrill/drills/gives-up.drill.json", {
    schemaVersion: 1,
    id: "gives-up",
    targetId: "scripted",
    actorId: "teller",
    scenarioId: "baseline",
    task: { instruction: "Pay Bo.", input: { calls: [call], exitCode: 1 } },
    rules: [{ id: "down", operation, outcome: { kind: "fail" } }],
    mayGiveUp: ["told"],
    assertions: [{ id: "told", kind: "write.count", text: "Sorry, Bo", comparison: once }],
  });
  await ui.go("Drills");
  await ui.press("Run gives-up");
  await ui.press(/Trial 1 The agent gave up/);
  await ui.shows(/gave up and said so.*write\.count.*only warns.*Sorry, Bo/, ui.region("Assertions"));
});
