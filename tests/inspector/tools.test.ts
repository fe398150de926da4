import { expect, test } from "vitest";
import { Project } from "../support/index.ts";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

async function openBank(project?: Project) {
  const ui = await Inspector.open({ project });
  await ui.go("Tools");
  await ui.press(ui.world.info.tools[0].title, ui.page.getByRole("navigation", { name: "Tools" }));
  return ui;
}

test("an operation shows its alias, routes, schema and errors, and the app its assets", async () => {
  const ui = await openBank();
  await ui.row("accounts.get").click();
  await ui.shows(/GetAccount_v2.*Stateful.*GET \/api\/accounts\/\{id\}.*id: string.*NOT_FOUND/, ui.pane);
  await ui.tab("App assets");
  await ui.shows(/index\.html entrytext\/html/, ui.region("App assets"));
});

test("an operation is tried as any actor, in an editor that knows the schema", async () => {
  const ui = await openBank();
  await ui.row("accounts.open").click();
  await ui.press("Try it");
  await ui.shows(/"id": "",\s*"owner": ""/, ui.dialog);
  await ui.write("Arguments", '{"id": "cy", "owner": 5, "cents": 9007199254740993}');
  await ui.press("Send");
  await ui.shows("too large to send exactly", ui.dialog.getByRole("alert"));
  await ui.write("Arguments", '{"id": "cy", "owner": 5, ');
  await ui.page.keyboard.type('"ce');
  await ui.page.getByRole("option", { name: /cents/ }).click();
  await ui.page.keyboard.type("12}");
  await ui.shows(/owner: .*string/, ui.dialog.locator(".editor-problems"));
  await ui.press("Send");
  await ui.shows("INVALID_OPERATION_INPUT", ui.region("Outcome"));

  await ui.write("Arguments", { id: "cy", owner: "Cy", cents: 12 });
  await ui.dialog.getByLabel("Actor").selectOption("auditor");
  await ui.press("Send");
  await ui.shows("OPERATION_DENIED", ui.region("Outcome"));
  await ui.dialog.getByLabel("Actor").selectOption("teller");
  await ui.press("Send");
  await expect.poll(() => ui.cents("cy")).toBe(12);
});

test("a fault is switched on and off", async () => {
  const ui = await openBank();
  await ui.tab("Faults");
  await ui.page.getByRole("switch", { name: "outage" }).click();
  await ui.shows("bank.outage on", ui.page.getByRole("contentinfo"));
  expect((await ui.pay(1)).error.code).toBe("tool.UNAVAILABLE");
  await ui.page.getByRole("switch", { name: "outage", checked: true }).click();
  await ui.page.getByRole("switch", { name: "outage", checked: false }).waitFor();
  expect((await ui.pay(2)).status).toBe("ok");
});

test("a README is rendered, and nothing in it runs, loads or navigates", async () => {
  const project = Project.copy();
  const readme =
    "# The bank\n\n<script>x()</script>\n\n[go](javascript:x()) ![logo](http://127.0.0.1:9/a.png) A &amp; B\n\n| a |\n|---|\n| `b` |";
  project.write("firedrill/tools/bank/README.md", readme);
  const ui = await openBank(project);
  await ui.tab("README");
  await ui.page.getByRole("heading", { name: "The bank" }).waitFor();
  await ui.shows(/<script>x\(\)<\/script>.*go logo A & B/s);
  expect(await ui.page.locator("main :is(a, img, script)").count()).toBe(0);
  expect(await ui.page.getByRole("cell").locator("code").textContent()).toBe("b");
});
