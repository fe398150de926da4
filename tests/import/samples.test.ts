import { beforeAll, expect, test } from "vitest";
import {
  Api,
  crud,
  description,
  imported,
  integer,
  listOf,
  object,
  readOnly,
  START,
  THING,
  text,
  time,
} from "./support.ts";

const SAMPLE = "firedrill/tools/shop/sample.json";
const UUID = { type: "string", format: "uuid" };
const CUSTOMER = object(
  { id: readOnly(UUID), name: text, email: { type: "string", format: "email" }, created_at: readOnly(time) },
  ...["id", "name", "email", "created_at"],
);
const ORDER = object(
  {
    id: readOnly(integer),
    customer_id: UUID,
    product: text,
    quantity: { type: "integer", minimum: 1, maximum: 9 },
    status: { enum: ["pending", "paid"] },
    lines: listOf(THING),
  },
  ...["id", "customer_id", "product", "quantity", "status"],
);
const SHOP = description({
  ...crud("/customers", CUSTOMER, { id: UUID }),
  ...crud("/orders", ORDER),
  ...crud("/orders/{order_id}/lines", THING, { above: { order_id: integer } }),
});

let api: Api;
beforeAll(async () => {
  api = await Api.open(await imported(SHOP, "--sample", "5"));
});

test("each resource starts with that many rows, which look real", async () => {
  const [customers, orders] = [await api.ok("GET /customers"), await api.ok("GET /orders")];
  expect([customers.length, orders.length, Object.keys(await api.rows("lines")).length]).toEqual([5, 5, 5]);
  for (const { name, email, created_at } of customers) {
    expect(name).toMatch(/^\p{Lu}\p{L}+ \p{Lu}/u);
    expect(email).toMatch(/^[\w.-]+@(example\.(com|org|net)|[\w.-]+\.example)$/);
    expect(Date.parse(created_at)).toBeLessThanOrEqual(Date.parse(START));
  }
  const variety = (rows: any[], field: string) => new Set(rows.map((row) => row[field]).filter(Boolean)).size;
  expect([variety(customers, "email"), variety(orders, "status")]).toEqual([5, 2]);
  expect(variety(orders, "product")).toBeGreaterThan(1);
});

test("they are linked: by a field, to a parent, and in the parent's own list", async () => {
  let lineCount = 0;
  for (const order of await api.ok("GET /orders")) {
    expect(await api.status(`GET /customers/${order.customer_id}`)).toBe(200);
    const lines = await api.ok(`GET /orders/${order.id}/lines`);
    expect(lines).toEqual(order.lines ?? []);
    lineCount += lines.length;
  }
  expect(lineCount).toBe(5);
});

test("a new item comes after them, with an id of its own", async () => {
  const customer = await api.ok("POST /customers", { name: "Ada", email: "ada@example.com" });
  const customers = await api.ok("GET /customers");
  expect([customers.length, customers.at(-1)]).toEqual([6, customer]);
  const order = { customer_id: customer.id, product: "tea", quantity: 1, status: "paid" };
  expect((await api.ok("POST /orders", order)).id).toBe(6);
  await api.reset();
});

test("another import writes the same rows", async () => {
  expect((await imported(SHOP, "--sample", "5")).read(SAMPLE)).toBe(api.project.read(SAMPLE));
});
