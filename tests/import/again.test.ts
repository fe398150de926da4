// Importing again after the description has changed.
import { expect, test } from "vitest";
import { parse } from "yaml";
import { CANCEL, ORDERS, TEA } from "./orders.ts";
import { Api, crud, imported, importInto, MAPPING, refused, setIn, succeed, THING, text } from "./support.ts";

const FOLDER = "firedrill/tools/shop";
const HANDLER = `${FOLDER}/handlers/reports_revenue.ts`;

/** The orders API, changed. No two places in it share an object. */
function changed(change: (paths: any, whole: any) => unknown): object {
  const whole = JSON.parse(JSON.stringify(ORDERS));
  change(whole.paths, whole);
  return whole;
}
const grown = changed((paths) => {
  Object.assign(paths, crud("/coupons", THING));
  paths["/orders"].get.parameters.push({ name: "currency", in: "query", schema: text });
  delete paths["/orders/{id}"].put;
});

test("the same description changes nothing", async () => {
  const project = await imported(ORDERS);
  setIn(project, CANCEL);
  const before = [project.read(MAPPING), project.read("firedrill/world.yaml")];
  expect(await importInto(project, ORDERS)).toMatchObject({ isReimport: true, changes: [], stateful: 7 });
  expect([project.read(MAPPING), project.read("firedrill/world.yaml")]).toEqual(before);
});

test("edits, comments and handlers stay, the rest follows, and the changes are listed", async () => {
  const project = await imported(ORDERS);
  await succeed(project, "tool", "handler", "shop", "reports/revenue");
  project.write(HANDLER, "export default () => ({ cents: 42 });");
  setIn(project, { ...CANCEL, "resources.orders.filters.mood": "note", hosts: ["staging.shop.example"] });
  project.edit(MAPPING, "    list: GET /orders\n", "    # Ask the shop team.\n    list: GET /orders # paged soon\n");
  project.edit(MAPPING, "    delete: DELETE /orders/{id}\n", "");

  const { changes, hosts } = await importInto(project, grown);
  for (const part of ["oupons", "replaceOrders", "currency"]) expect(changes.join("\n")).toContain(part);
  expect(hosts).toEqual(["staging.shop.example"]);
  expect(project.read(MAPPING)).toContain("    # Ask the shop team.\n    list: GET /orders # paged soon\n");

  const api = await Api.open(project);
  const order = await api.ok("POST /orders", { ...TEA, note: "glad" });
  expect(await api.ok("GET /orders?mood=glad&currency=EUR")).toEqual([order]);
  expect(await api.ok("GET /orders?currency=USD")).toEqual([]);
  expect((await api.ok(`POST /orders/${order.id}/cancel`)).status).toBe("cancelled");
  expect(await api.ok("POST /reports/revenue")).toEqual({ cents: 42 });
  expect(await api.ok("POST /coupons", { name: "a" })).toEqual({ id: 1, name: "a" });
  expect(await api.status(`PUT /orders/${order.id}`, TEA)).toBe(405);
  expect(await api.status(`DELETE /orders/${order.id}`)).toBe(501);
});

test("a renamed resource keeps its name, and still follows", async () => {
  const project = await imported(ORDERS);
  project.edit(MAPPING, "  orders:\n", "  purchases:\n");
  await importInto(project, grown);
  const { resources } = parse(project.read(MAPPING));
  expect(Object.keys(resources).sort()).toEqual(["coupons", "purchases"]);
  expect(resources.purchases.filters).toEqual({ product: "product", currency: "currency" });
});

test("a mapping saved with CRLF keeps its comments", async () => {
  const project = await imported(ORDERS);
  project.edit(MAPPING, "    list: GET /orders\n", "    list: GET /orders # ours\n");
  project.write(MAPPING, `\ufeff${project.read(MAPPING).replaceAll("\n", "\r\n")}`);
  expect(await importInto(project, grown)).toMatchObject({ stateful: 11 });
  expect(project.read(MAPPING)).toContain("GET /orders # ours");
});

test("an edit that names an operation which is gone gets a warning", async () => {
  const project = await imported(ORDERS);
  setIn(project, CANCEL);
  const { warnings } = await importInto(
    project,
    changed((paths) => delete paths["/orders/{id}/cancel"]),
  );
  expect(warnings).toEqual([expect.stringContaining("/orders/{id}/cancel")]);
  expect(project.read(MAPPING)).toContain("cancelled_at");
  await succeed(project, "validate");
});

test("one that names a field which is gone stops the import, and nothing changes", async () => {
  const project = await imported(ORDERS);
  setIn(project, CANCEL);
  const files = () => [project.read(MAPPING), project.read(`${FOLDER}/openapi.json`)];
  const before = files();
  project.write("shop.json", JSON.stringify(grown).replaceAll("cancelled_at", "ended_at"));
  expect(await refused(project, "tool", "import", "shop.json")).toContain("cancelled_at");
  expect(files()).toEqual(before);
});

test("what was included stays the choice, until another is given", async () => {
  const project = await imported(ORDERS, "--include", "Orders");
  expect(await importInto(project, grown)).toMatchObject({ operations: 6, include: ["Orders"] });
  expect(await importInto(project, grown, "--include", "/coupons,/orders")).toMatchObject({ operations: 12 });
});

test("a sample is written again, unless it was edited", async () => {
  const sample = `${FOLDER}/sample.json`;
  const project = await imported(ORDERS, "--sample", "2");
  await importInto(project, grown);
  expect(Object.keys(await (await Api.open(project)).rows("coupons"))).toHaveLength(2);

  const edited = JSON.parse(project.read(sample));
  edited.state.find((row: any) => row.namespace === "orders").value.product = "Our own";
  project.write(sample, edited);
  await importInto(
    project,
    changed((paths) => Object.assign(paths, crud("/coupons", THING), crud("/gifts", THING))),
  );
  expect(JSON.parse(project.read(sample))).toEqual(edited);
});

test("a handler follows its operation's new name, and an action its new path", async () => {
  const project = await imported(ORDERS);
  await succeed(project, "tool", "handler", "shop", "reports/revenue");
  project.write(HANDLER, "export default () => ({ cents: 42 });");
  setIn(project, CANCEL);
  await importInto(
    project,
    JSON.parse(JSON.stringify(ORDERS).replace('"reports/revenue"', '"getRevenue"').replace("/cancel", "/void")),
  );

  const api = await Api.open(project);
  const { id } = await api.ok("POST /orders", TEA);
  expect((await api.ok(`POST /orders/${id}/void`)).status).toBe("cancelled");
  expect(await api.ok("POST /reports/revenue")).toEqual({ cents: 42 });
});

test("an import that breaks only starting rows is kept, and says what to mend", async () => {
  const project = await imported(ORDERS);
  project.write("firedrill/orders.csv", "id,product,quantity\nfirst,tea,1\n");
  const data = [{ packageId: "shop", namespace: "orders", file: "orders.csv", rowId: "id" }];
  setIn(project, { data }, "firedrill/world.yaml");
  const report = await importInto(project, JSON.parse(JSON.stringify(ORDERS).replaceAll('"quantity"', '"count"')));
  expect(JSON.stringify([report.warnings, report.notes])).toMatch(/orders\.csv/);
  project.edit("firedrill/orders.csv", "quantity", "count");
  expect(await (await Api.open(project)).ok("GET /orders/first")).toMatchObject({ count: 1 });
});
