// The views on a Tool that was imported: what it does not model, its shared schemas, and its size.
import { expect, test } from "vitest";
import { Project, send } from "../support/index.ts";
import { connectMcp } from "../support/mcp.ts";
import { wideApi } from "./descriptions.ts";
import { projectWith } from "./importing.ts";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

const open = async (project?: Project) => Inspector.open({ project: project ?? (await projectWith()), actorId: null });
const ORDER = { item: "Kettle", shipTo: { city: "Oslo" } };

test("an operation that is not modelled says so, and gets a handler's skeleton", async () => {
  const ui = await open();
  await ui.go("Tools");
  await ui.press("1 not modelled");
  await ui.shows("12 of 13 operations modelled");
  await expect.poll(() => ui.column(0)).toEqual(["recalculate-orderNot modelled"]);
  await ui.press("Not modelled");
  await expect.poll(() => ui.rows.count()).toBe(13);
  await ui.row("recalculate-order").click();
  await ui.shows("tool handler", ui.region("Not modelled"));
  await ui.shows("Rates are those of today.", ui.region("Description"));
  await ui.press("Write a handler");
  await ui.shows("Written.", ui.region("Not modelled"));
  const files = await ui.region("Not modelled").locator(".row > .mono").allTextContents();
  expect(files[0]).toBe("firedrill/tools/shop/handlers/recalculate-order.ts");
  await ui.press("Reload");
  await ui.shows("Its handler is not written yet", ui.pane);
  await ui.row("get-order").click();
  await ui.row("recalculate-order").click();
  await ui.shows("handlers/recalculate-order.ts", ui.pane);
  expect(await ui.pane.getByRole("button", { name: "Write a handler" }).count()).toBe(0);

  ui.project.edit(files[0], "context.builtIn(input);", "{ tax: 7 };");
  await ui.press("Reload");
  await ui.region("Not modelled").waitFor({ state: "detached" });
  expect((await ui.agent.call("shop.recalculate-order", { id: "any" })).value).toEqual({ tax: 7 });
});

test("Activity tells a call that met a gap from an error, and leads to the operation", async () => {
  const ui = await open();
  const request = (method: string, path: string, body?: object) =>
    send(method, `${ui.agent.url}/v1${path}`, { token: ui.agent.token, body });
  const { id } = (await request("POST", "/orders", ORDER)).json;
  expect((await request("GET", "/orders/nothing")).status).toBe(404);
  expect((await request("GET", "/orders?near=Oslo")).status).toBe(400);
  expect((await request("POST", `/orders/${id}/recalculate`)).status).toBe(501);
  await ui.shows("4 entries");
  await expect
    .poll(() => ui.rows.locator(".status").allTextContents())
    .toEqual(["OK", "Not found", "Not modelled", "Not modelled"]);

  await ui.rows.nth(1).click();
  await ui.region("Error").waitFor();
  expect(await ui.region("Not modelled").count()).toBe(0);
  for (const [index, named, operationId] of [
    [2, "near", "list-orders"],
    [3, "recalculate", "recalculate-order"],
  ] as const) {
    await ui.go("Activity");
    await ui.rows.nth(index).click();
    await ui.shows(new RegExp(`OutcomeNot modelled.*${named}`), ui.pane);
    await ui.press("Show the operation");
    await ui.shows(`shop.${operationId}`, ui.page.getByRole("complementary", { name: "Operation" }));
  }
  await ui.press("Try it");
  await ui.write("Arguments", { id });
  await ui.press("Send");
  await ui.shows(/^Not modelled/, ui.region("Outcome"));
});

test("a pack's own error is marked too, if it says that something is not modelled", async () => {
  const ui = await Inspector.open({ project: await Project.init("--template", "support-desk"), actorId: "agent" });
  const { error } = await ui.agent.call("mail.messages.list", { q: "has:yellow-star" });
  expect(error).toMatchObject({ code: "tool.INVALID_ARGUMENT", details: { unmodelled: true } });
  await ui.shows("Not modelled", ui.row("messages.list"));
});

test("fields, editors and columns follow shared definitions, round a cycle too", async () => {
  const ui = await open();
  const problems = ui.dialog.locator(".editor-problems");
  await ui.go("Tools");
  await ui.press("13 operations");
  await ui.row("create-order").click();
  await ui.press(/^shipTo: object/, ui.region("Input"));
  await ui.press(/^forwardTo\?: object/, ui.region("Input"));
  await ui.shows(/city: string.*forwardTo.*city: string/, ui.region("Input"));
  await ui.press("Try it");
  await ui.shows(/"shipTo": \{\s*"city": ""/, ui.dialog);
  await ui.write("Arguments", { ...ORDER, shipTo: { city: "Oslo", forwardTo: { city: 5 } } });
  await ui.shows(/shipTo\.forwardTo\.city: .*string/, problems);
  await ui.write("Arguments", ORDER);
  await ui.press("Send");
  await ui.shows("Kettle", ui.region("Outcome"));
  await ui.press("Done");

  await ui.command("show table shop.orders");
  await ui.page.getByRole("columnheader", { name: "status" }).waitFor();
  await ui.press("Add row");
  await ui.write("Value", { ...ORDER, id: "a", shipTo: { city: "Oslo", floor: "top" } });
  await ui.shows(/shipTo\.floor: .*integer/, problems);
});

test("each view finds one among 1,600 operations, 400 tables and 1,200 events", async () => {
  const ui = await open(await projectWith("depot", wideApi()));
  const { keyboard } = ui.page;
  async function tick(chip: string, words: string) {
    await ui.press(chip, ui.page.locator(".long-select"));
    await keyboard.type(words);
    await keyboard.press("Enter");
    await keyboard.press("Escape");
    await keyboard.press("Escape");
  }

  await ui.command("try create bin499");
  await ui.write("Arguments", { name: "Washer" });
  await ui.press("Send");
  await ui.shows("Washer", ui.region("Outcome"));
  await ui.press("Done");
  await ui.agent.call("depot.list-bin100-parts", {});
  await ui.shows("2 entries");
  await tick("Operation", "499 create");
  await ui.shows("1 entry");

  await ui.go("State");
  await ui.write("Find a table", "499");
  await keyboard.press("ArrowDown");
  await ui.row("Washer").waitFor();
  expect(await ui.page.locator(".side-item").count()).toBe(2);

  await ui.go("Tools");
  await ui.press("1,600 operations");
  await tick("Tag", "aisle 49");
  await ui.shows("32 operations");
  await ui.page.getByRole("searchbox").fill("DELETE /bin499");
  await expect.poll(() => ui.column(0)).toEqual(["delete-bin499-part"]);
  await ui.tab("Events");
  expect(await ui.region("Events").getByRole("button").count()).toBeLessThan(60);
  await ui.page.getByRole("searchbox").fill("499 deleted");
  await ui.shows(/^Events.*499.*deleted/, ui.region("Events"));

  await ui.go("Connect");
  await ui.shows("The client will list 1,600 MCP tools.");
  await tick("Only these tags", "aisle 49");
  await ui.shows("The client will list 32 MCP tools.");
  await ui.tab("TypeScript");
  const snippet = await ui.copy("Copy", ui.region("Connect a client"));
  const client = await connectMcp({
    FIREDRILL_MCP_URL: snippet.match(/http:[^"]+/)![0],
    FIREDRILL_MCP_TOKEN: snippet.match(/fdt_\w+/)![0],
  });
  expect((await client.listTools()).tools).toHaveLength(32);
});
