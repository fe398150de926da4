import { expect, test } from "vitest";
import { stringify } from "yaml";
import { Project, send } from "../support/index.ts";
import { MCP_TOOLS, shopApi } from "./descriptions.ts";
import { FakeWindow } from "./fakeWindow.ts";
import { projectWith, upload } from "./importing.ts";
import { Inspector, useChromium } from "./inspector.ts";
import type { Screen } from "./screen.ts";

useChromium();

async function openDialog(project?: Project) {
  const ui = await Inspector.open({ project: project ?? (await Project.init()), actorId: null });
  await ui.go("Tools");
  await ui.press("Import API");
  return ui;
}

const coverage = (ui: Screen) => ui.page.getByRole("status", { name: "Coverage" });

/** The shop, with its schemas in a second file. */
function inTwoFiles(schemasPath: string) {
  const api = shopApi();
  const schemas = stringify(api.components.schemas, { aliasDuplicateObjects: false }).replaceAll(
    "#/components/schemas/",
    "#/",
  );
  delete api.components.schemas;
  return { main: JSON.stringify(api).replaceAll("#/components/schemas/", `${schemasPath}#/`), schemas };
}

test("a description is looked at, imported with sample rows, and then serves", async () => {
  const ui = await openDialog();
  await upload(ui, { "shop.json": shopApi() });
  await ui.shows("12 of 13 operations stateful (92%)", coverage(ui));
  await ui.shows(/Shop API.*api\.shop\.example.*\/v1/, ui.dialog);
  await ui.shows(/\/orders\/\{orderId\}\/notesidordersdatacursor/, ui.row(/notes/));
  await ui.row(/^orders\//).click();
  await ui.shows(/\/orders\/\{id\}.*The query parameters near/s, ui.region("The selected row"));
  await ui.tab("Not modelled (1)");
  await ui.row("POST /orders/{id}/recalculate").click();
  await ui.shows(/Why not.*action.*recalculateOrder/, ui.region("The selected row"));
  expect(ui.project.exists("firedrill/tools/shop")).toBe(false);

  await ui.write("Tool id", "store");
  await ui.write("Sample rows", "3");
  await ui.press("Import");
  await ui.shows(/12 of 13.*firedrill\/tools\/store\/store\.tool\.yaml/, ui.region("Next steps"));
  const mapping = ui.project.path("firedrill/tools/store/store.tool.yaml");
  expect(await ui.copy("Copy the file's path")).toBe(mapping);
  expect(ui.project.exists(mapping)).toBe(true);
  await ui.press("Show its rows");
  await ui.shows("3 rows");
  await ui.follow();
  const customers = await send("GET", `${ui.agent.url}/v1/customers`, { token: ui.agent.token });
  expect(customers.json.data).toHaveLength(3);
  await ui.go("Tools");
  await ui.press("Connect an agent");
  await ui.shows("api.shop.example", ui.region("Run your agent unchanged"));
});

test("with the keyboard alone, tags and paths narrow what is imported, and the coverage follows", async () => {
  const ui = await Inspector.open();
  const { keyboard } = ui.page;
  const opened = ui.page.waitForEvent("filechooser");
  await ui.command("import api");
  await ui.shows("Choose files", ui.dialog);
  await keyboard.press("Enter");
  const picker = await opened;
  ui.project.write("shop.json", shopApi());
  await picker.setFiles(ui.project.path("shop.json"));
  await ui.shows("12 of 13", coverage(ui));
  for (const _ of ["folder", "id", "sample rows", "tags"]) await keyboard.press("Tab");
  await keyboard.type("cust");
  await keyboard.press("Enter");
  await ui.shows("4 of 4 operations stateful (100%)", coverage(ui));
  await keyboard.press("Escape");
  await keyboard.type("/orders");
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await ui.shows("8 of 8", coverage(ui));
  for (const _ of ["everything", "sample rows"]) await keyboard.press("Shift+Tab");
  await keyboard.press("Enter");
  await ui.shows("8 of 8", ui.region("Next steps"));
  await keyboard.press("Enter");
  await ui.shows("No rows");
  const { tools } = await ui.world.request("world.describe");
  const shop = tools.find(({ packageId }: any) => packageId === "shop");
  expect(shop.manifest.operations.map(({ id }: any) => id)).not.toContain("create-order");
  expect(shop.manifest.operations).toHaveLength(8);
});

test("importing again says what changed, and starts from the earlier choice", async () => {
  const project = await Project.init();
  project.write("shop.json", shopApi());
  await project.run(["tool", "import", "shop.json", "--include", "Customers"]);
  const ui = await openDialog(project);
  const api = shopApi();
  delete api.paths["/customers/{id}"].delete;
  await upload(ui, { "shop.json": api });
  await ui.shows(/delete.?customer|DELETE \/customers/i, ui.region("Changes"));
  expect(await ui.page.getByRole("option", { selected: true }).allTextContents()).toEqual(["Customers3"]);
  await ui.page.getByRole("option", { name: "/orders", exact: true }).click();
  await ui.shows("11 of 12", coverage(ui));
  await ui.press("Import again");
  await ui.shows("Imported again: 11 of 12", ui.region("Next steps"));
});

test("a bad file, id or number is explained, and what was chosen stays", async () => {
  const ui = await Inspector.open();
  const alert = ui.dialog.getByRole("alert");
  await ui.command("import api");
  await upload(ui, { "huge.json": '"'.repeat(9 * 2 ** 20) });
  await ui.shows(/18\.0 MiB to send.*firedrill tool import/, alert);
  await upload(ui, { "shop.json": '{"openapi": "3.0.3",\n "paths": {' });
  await ui.shows(/shop\.json/, alert);
  expect(await ui.dialog.getByRole("button", { name: "Import", exact: true }).isDisabled()).toBe(true);

  await upload(ui, { "shop.json": shopApi() });
  await ui.page.getByRole("option", { name: /^Customers/ }).click();
  await ui.write("Tool id", "bank");
  await ui.shows("bank", alert);
  await ui.write("Tool id", "shop");
  await ui.shows("4 of 4", coverage(ui));
  await ui.write("Sample rows", "a few");
  await ui.press("Import");
  await ui.shows("takes a whole number", alert);
  await ui.page.keyboard.press("Escape");
  await ui.press("Keep editing");
  expect(ui.project.exists("firedrill/tools/shop")).toBe(false);
  await ui.write("Sample rows", "");
  await ui.press("Import");
  await ui.shows("4 of 4", ui.region("Next steps"));
});

test("a reload that fails for another reason says that the import was written", async () => {
  const ui = await Inspector.open();
  await ui.command("import api");
  await upload(ui, { "shop.json": shopApi() });
  await ui.write("Tool id", "store");
  await ui.shows("12 of 13", coverage(ui));
  ui.project.edit("firedrill/tools/bank/bank.tool.yaml", "fidelity: contract", "fidelity: contrakt");
  await ui.press("Import");
  await ui.shows(/does not compile.*contrakt/, ui.dialog);
  await ui.shows("Wrote firedrill/tools/store/store.tool.yaml", ui.region("Notifications"));
  ui.project.edit("firedrill/tools/bank/bank.tool.yaml", "contrakt", "contract");
  await ui.press("Done");
  await ui.command("reload source");
  await ui.go("Tools");
  await ui.shows("13 operations", ui.region("Shop API"));
});

test("several files are taken in any order, and as Windows saves them", async () => {
  const ui = await openDialog();
  const { main, schemas } = inTwoFiles("parts.yaml");
  await upload(ui, { "parts.yaml": `\uFEFF${schemas}`, "shop.json": Buffer.from(`\uFEFF${main}`, "utf16le") });
  await ui.shows(/shop\.jsonand 1 other file.*12 of 13/, ui.dialog);
});

test("a folder is searched for its descriptions, whose references reach into its subfolders", async () => {
  const ui = await openDialog();
  const { main, schemas } = inTwoFiles("parts/all.yaml");
  const folder = new Project({
    "api/shop.json": main,
    "api/parts/all.yaml": schemas,
    "api/old/first.json": { ...shopApi(), info: { title: "The first shop", version: "0" } },
    "node_modules/other/openapi.json": shopApi(),
    "logo.png": new Uint8Array([137, 80]),
  });
  const [picker] = await Promise.all([ui.page.waitForEvent("filechooser"), ui.press("Choose a folder…")]);
  await picker.setFiles(folder.root);
  await ui.shows(/and 2 other files.*Shop API.*12 of 13/, ui.dialog);
  await ui.dialog.getByLabel("The description").selectOption("my project/api/old/first.json");
  await ui.shows("The first shop", ui.dialog);
  await ui.dialog.getByLabel("The description").selectOption("my project/api/shop.json");
  await ui.press("Import");
  await ui.row("create-order").click();
  await ui.shows(/item: string/, ui.region("Input"));
});

test("the window gives the core a path, beside which it finds the other files", async () => {
  const { main, schemas } = inTwoFiles("parts/all.yaml");
  const folder = new Project({ "shop.json": main, "parts/all.yaml": schemas });
  const ui = await FakeWindow.open();
  await ui.command("import api");
  await ui.press("Choose a file…");
  await expect.poll(() => ui.asked.pick_description).toHaveLength(1);
  ui.shell.pick_description = () => folder.path("shop.json");
  await ui.press("Choose a file…");
  await ui.press("Import");
  await ui.shows("12 of 13", ui.region("Next steps"));
});

test("a saved tools/list answer is imported in the same dialog", async () => {
  const ui = await openDialog(await projectWith());
  await upload(ui, { "wiki.json": MCP_TOOLS });
  await ui.shows("2 MCP tools", coverage(ui));
  expect((await ui.dialog.getByRole("row").allTextContents()).join()).toMatch(/find_page/);
  expect(await ui.dialog.getByLabel("Sample rows").count()).toBe(0);
  await ui.page.getByRole("option", { name: "find_page" }).click();
  await ui.shows("1 MCP tool,", coverage(ui));
  await ui.press("Import");
  await ui.shows("Write its handlers", ui.region("Next steps"));
  await ui.row(/find.page/).click();
  await ui.shows(/Not modelled.*MCP aliasfind_page.*title: string/, ui.pane);
  expect(await ui.pane.getByRole("button", { name: "Write a handler" }).count()).toBe(0);
});
