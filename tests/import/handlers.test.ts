import { join } from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { type Project, REPO, run } from "../support/index.ts";
import { ORDERS, TEA } from "./orders.ts";
import { Api, imported, importInto, refused, setIn, succeed } from "./support.ts";

const pathOf = (id: string) => `firedrill/tools/shop/handlers/${id}.ts`;
const typeCheck = (project: Project) => run(join(REPO, "node_modules/.bin/tsc"), ["-p", project.path("firedrill")]);

const BODIES = {
  "create-orders": `
    if (input.quantity > 20) context.fail({ code: "INVALID", message: "At most 20." });
    const order = context.builtIn({ ...input, product: input.product.toUpperCase() }, { total: input.quantity * 300 });
    if (input.note === "declined") context.fail({ code: "PAYMENT_REQUIRED", message: "Declined.", details: { hint: "Try cash." } });
    context.state.put("audit", order.id, { by: context.actor.id });
    return order;`,
  "cancel-order": `
    const row = context.state.get("orders", input.id);
    if (!row) return context.fail({ code: "NOT_FOUND", message: "No such order." });
    const order = { ...row, status: "cancelled" } as Output<"cancel-order">;
    context.state.put("orders", input.id, order);
    return order;`,
  "list-orders": `
    const { mood, ...others } = input;
    return context.builtIn(others).filter((order) => mood === undefined || order.note === mood);`,
};

let api: Api;
beforeAll(async () => {
  const project = await imported(ORDERS);
  // Each way to name an operation, and one handler that stays a skeleton.
  for (const name of ["createOrders", "POST /orders/{id}/cancel", "list-orders", "reports/revenue"]) {
    await succeed(project, "tool", "handler", "shop", name);
  }
  for (const [id, body] of Object.entries(BODIES)) {
    const head = `import type { Handler, Output } from "../types";`;
    project.write(
      pathOf(id),
      `${head}\nconst handler: Handler<"${id}"> = (input, context) => {${body}\n};\nexport default handler;`,
    );
  }
  setIn(project, { state: [{ namespace: "audit", schema: { type: "object" } }] });
  api = await Api.open(project);
});
beforeEach(() => api.reset());

test("one wraps the built-in behavior, whose status and headers stay", async () => {
  const { status, json, headers } = await api.send("POST /orders", TEA);
  expect([status, json.product]).toEqual([201, "TEA"]);
  expect(await api.ok(`GET ${headers.location}`)).toEqual(json);
  expect(await api.rows("audit")).toEqual({ [json.id]: { by: "agent" } });
});

test("the server's fields that it sets are in the answer, the row and the event", async () => {
  const order = await api.ok("POST /orders", TEA);
  expect([order.total, (await api.rows("orders"))[order.id].total]).toEqual([600, 600]);
  const [{ detail }] = await api.world.activity();
  expect(detail?.events).toMatchObject([{ payload: order }]);
});

test("its failure has the described status and body, and undoes the built-in write", async () => {
  const many = await api.send("POST /orders", { ...TEA, quantity: 21 });
  expect([many.status, many.json.error.message]).toEqual([422, "At most 20."]);
  const declined = await api.send("POST /orders", { ...TEA, note: "declined" });
  expect([declined.status, declined.json.error]).toMatchObject([402, { message: "Declined.", hint: "Try cash." }]);
  expect(await api.rows("orders")).toEqual({});
});

test("one models an action, with no event unless it emits one, and no write-only field", async () => {
  const { id } = await api.ok("POST /orders", { ...TEA, pin: "4711" });
  const cancelled = await api.ok(`POST /orders/${id}/cancel`);
  expect([cancelled.status, cancelled.pin]).toEqual(["cancelled", undefined]);
  expect(await api.ok(`GET /orders/${id}`)).toEqual(cancelled);
  expect(await api.status("POST /orders/nothing/cancel")).toBe(404);
  expect(JSON.stringify(await api.world.activity()).match(/orders\.(created|updated)/g)).toEqual(["orders.created"]);
});

test("one applies a filter that was refused", async () => {
  await api.ok("POST /orders", TEA);
  const glad = await api.ok("POST /orders", { ...TEA, note: "glad" });
  expect(await api.ok("GET /orders?mood=glad")).toEqual([glad]);
});

test("a skeleton refuses until it is written", async () => {
  const { status, text } = await api.send("POST /reports/revenue");
  expect([status, text]).toEqual([501, expect.stringContaining("reports_revenue.ts")]);
  expect(await importInto(api.project, ORDERS, "--dry-run")).toMatchObject({ handled: 3 });
});

test("the command overwrites no handler, and suggests the nearest operation", async () => {
  const written = api.project.read(pathOf("cancel-order"));
  await api.project.run(["tool", "handler", "shop", "cancelOrder"]);
  expect(api.project.read(pathOf("cancel-order"))).toBe(written);
  expect(await refused(api.project, "tool", "handler", "shop", "cancelOrdr")).toMatch(/cancel-?order/i);
});

test("the types pass tsc, catch a wrong field, and follow the description", async () => {
  const { project } = api;
  expect(await typeCheck(project)).toMatchObject({ code: 0, stdout: "" });
  await importInto(project, JSON.parse(JSON.stringify(ORDERS).replaceAll('"quantity"', '"count"')));
  expect((await typeCheck(project)).stdout).toMatch(/^[^\n]*create-orders\.ts.*'quantity'/);
});
