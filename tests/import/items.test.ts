import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { CANCEL, ERROR, ORDER, ORDERS, TEA } from "./orders.ts";
import { Api, HOUR_US, MAPPING, START } from "./support.ts";

const ajv = addFormats(new Ajv2020({ strict: false }));
const expectToFit = (schema: object, value: unknown) =>
  expect(ajv.validate(schema, value), ajv.errorsText()).toBe(true);

let api: Api;
beforeAll(async () => {
  api = await Api.of(ORDERS, CANCEL);
});
beforeEach(() => api.reset());

describe("an item", () => {
  test("is read back, listed, kept as a row, and gone once deleted", async () => {
    const { status, json: order, headers } = await api.send("POST /orders", TEA);
    expect([status, order]).toMatchObject([201, TEA]);
    expect(await api.ok(`GET /orders/${order.id}`)).toEqual(order);
    expect(await api.ok(`GET ${headers.location}`)).toEqual(order);
    expect(await api.ok("GET /orders")).toEqual([order]);
    expect(await api.rows("orders")).toEqual({ [order.id]: order });

    expect(await api.send(`DELETE /orders/${order.id}`)).toMatchObject({ status: 204, text: "" });
    for (const method of ["GET", "DELETE"]) expect(await api.status(`${method} /orders/${order.id}`)).toBe(404);
    for (const method of ["PATCH", "PUT"]) expect(await api.status(`${method} /orders/${order.id}`, TEA)).toBe(404);
    expect(await api.ok("GET /orders")).toEqual([]);
    expect((await api.ok("POST /orders", TEA)).id).not.toBe(order.id);
  });

  test("is the same with and without the base path, and at the recipe's address", async () => {
    const order = await api.ok("POST /v1/orders", TEA);
    const { SHOP_BASE_URL, SHOP_API_KEY } = api.agent.recipe("shop", "api");
    const reply = await fetch(`${SHOP_BASE_URL}/orders`, { headers: { authorization: `Bearer ${SHOP_API_KEY}` } });
    expect(await reply.json()).toEqual([order]);
  });

  test("gets the server's fields from the clock, defaults and examples, and fits its schema", async () => {
    const order = await api.ok("POST /orders", TEA);
    expect(order).toMatchObject({ created_at: START, updated_at: START, currency: "EUR", total: 1250 });
    expect(order.status).toBe("pending");
    expect(order.cancelled_at ?? null).toBeNull();
    expectToFit(ORDER, order);

    await api.world.request("clock.advance", { byUs: HOUR_US });
    const later = await api.ok(`PATCH /orders/${order.id}`, { quantity: 3 });
    expect(later).toEqual({ ...order, quantity: 3, updated_at: "2026-01-05T10:00:00Z" });
  });

  test("has the same id for the same seed, and another for another", async () => {
    const { id } = await api.ok("POST /orders", TEA);
    await api.reset();
    expect((await api.ok("POST /orders", TEA)).id).toBe(id);
    expect((await (await Api.open(api.project)).ok("POST /orders", TEA)).id).toBe(id);
    expect((await (await Api.open(api.project, { seed: "7" })).ok("POST /orders", TEA)).id).not.toBe(id);
  });

  test("takes no read-only or unknown field", async () => {
    const order = await api.ok("POST /orders", { ...TEA, id: "mine", status: "paid", colour: "red" });
    expect(order.id).not.toBe("mine");
    expect(order.status).toBe("pending");
    expect(await api.ok(`PATCH /orders/${order.id}`, { id: "mine", status: "paid", colour: "red" })).toEqual(order);
    expect(await api.rows("orders")).toEqual({ [order.id]: order });
  });

  test("keeps a write-only field in its row, and in no answer", async () => {
    const order = await api.ok("POST /orders", { ...TEA, pin: "4711" });
    const path = `/orders/${order.id}`;
    const answers = [order, await api.ok(`GET ${path}`), await api.ok("GET /orders")];
    answers.push(await api.ok(`PATCH ${path}`, { note: "x" }), await api.ok(`POST ${path}/cancel`, {}));
    answers.push(await api.agent.value("shop.read-orders", { id: order.id }));
    expect(JSON.stringify(answers)).not.toContain('"pin"');
    expect((await api.rows("orders"))[order.id].pin).toBe("4711");
  });

  test("is merged by a patch, and cleared by a replacement", async () => {
    const address = { city: "Oslo", zip: "0150" };
    const { id } = await api.ok("POST /orders", { ...TEA, note: "Ring twice", currency: "NOK", address });
    const patched = await api.ok(`PATCH /orders/${id}`, { address: { zip: "0151" } });
    expect(patched).toMatchObject({ note: "Ring twice", currency: "NOK", address: { city: "Oslo", zip: "0151" } });

    const replaced = await api.ok(`PUT /orders/${id}`, { product: "mate", quantity: 1 });
    expect(replaced).toMatchObject({ id, product: "mate", currency: "EUR", status: "pending", created_at: START });
    expect([replaced.note, replaced.address]).toEqual([undefined, undefined]);
    expect(await api.ok(`GET /orders/${id}`)).toEqual(replaced);
  });
});

describe("an error has the described status and body, and names its cause", () => {
  test.each([
    ["a missing field", { product: "tea" }, "quantity"],
    ["a wrong type", { ...TEA, product: 5 }, "product"],
    ["a number out of range", { ...TEA, quantity: 0 }, "quantity"],
    ["a nested field", { ...TEA, address: { zip: 150 } }, "zip"],
  ])("%s", async (_, body, cause) => {
    const { status, json } = await api.send("POST /orders", body);
    expect([status, json.error.message]).toEqual([422, expect.stringContaining(cause)]);
    expectToFit(ERROR, json);
    expect(await api.rows("orders")).toEqual({});
  });

  test("a missing item, broken JSON and a wrong token", async () => {
    const missing = await api.send("GET /orders/nothing");
    const broken = await api.send("POST /orders", '{"product":');
    const stranger = await api.send("GET /orders", undefined, { authorization: "Bearer wrong" });
    expect([missing.status, broken.status, stranger.status]).toEqual([404, 400, 401]);
    expect(missing.json.error.message).toContain("nothing");
    for (const { json } of [missing, broken, stranger]) expectToFit(ERROR, json);
  });
});

describe("Idempotency-Key", () => {
  const key = { "idempotency-key": "first" };

  test("replays the first answer, and refuses another request", async () => {
    const first = await api.send("POST /orders", TEA, key);
    const { status, json, headers } = await api.send("POST /orders", TEA, key);
    expect([status, json, headers.location]).toEqual([201, first.json, first.headers.location]);
    expect([400, 409, 422]).toContain(await api.status("POST /orders", { ...TEA, quantity: 9 }, key));
    expect(await api.ok("GET /orders")).toHaveLength(1);
  });

  test("is not read where it is not described", async () => {
    const { id } = await api.ok("POST /orders", TEA);
    await api.ok(`PATCH /orders/${id}`, { quantity: 3 }, key);
    expect((await api.ok(`PATCH /orders/${id}`, { quantity: 4 }, key)).quantity).toBe(4);
  });
});

describe("a fault", () => {
  const switchOn = (faultId: string) => api.world.request("fault.set", { packageId: "shop", faultId, active: true });

  test.each([
    ["rate-limit", 429, 0],
    ["outage", 503, 0],
    ["lost-reply", 504, 1],
  ])("%s answers %i, and leaves %i rows", async (faultId, status, count) => {
    await switchOn(faultId);
    const reply = await api.send("POST /orders", TEA);
    expect([reply.status, reply.headers.location]).toEqual([status, undefined]);
    expectToFit(ERROR, reply.json);
    expect(Object.keys(await api.rows("orders"))).toHaveLength(count);
  });

  test("a retry with the key gets the reply that was lost, and reads still work", async () => {
    await switchOn("lost-reply");
    const key = { "idempotency-key": "once" };
    expect(await api.status("POST /orders", TEA, key)).toBe(504);
    const order = await api.ok("POST /orders", TEA, key);
    expect(await api.ok("GET /orders")).toEqual([order]);
  });
});

describe("a declared action", () => {
  test("sets its fields from values, the clock and arguments", async () => {
    const order = await api.ok("POST /orders", TEA);
    const cancelled = await api.ok(`POST /orders/${order.id}/cancel`, { reason: "Too late" });
    expect(cancelled).toEqual({
      ...order,
      status: "cancelled",
      cancelled_at: START,
      reason: "Too late",
      note: "$5 fee",
    });
    expect(await api.ok(`GET /orders/${order.id}`)).toEqual(cancelled);
  });

  test("is a conflict in another state, and a 404 with no item", async () => {
    const { id } = await api.ok("POST /orders", TEA);
    const cancelled = await api.ok(`POST /orders/${id}/cancel`);
    const again = await api.send(`POST /orders/${id}/cancel`, { reason: "Again" });
    expect([again.status, again.json.error.message]).toEqual([409, expect.stringContaining("cancelled")]);
    expect(await api.ok(`GET /orders/${id}`)).toEqual(cancelled);
    expect(await api.status("POST /orders/nothing/cancel")).toBe(404);
  });
});

describe("what is not modelled is refused by name, with how to add it", () => {
  test("an operation", async () => {
    const { status, text } = await api.send("POST /reports/revenue");
    expect([status, text]).toEqual([
      501,
      expect.stringMatching(/reports\/revenue.*tool handler shop reports\.revenue/),
    ]);
    const { error } = await api.agent.call("shop.reports.revenue");
    expect(error).toMatchObject({ code: "tool.NOT_MODELLED", details: { unmodelled: true } });
    expect((await api.world.activity()).map((entry) => entry.unmodelled)).toEqual([true, true]);
  });

  test("a filter that matches no field", async () => {
    const { status, json } = await api.send("GET /orders?mood=happy");
    expect(status).toBe(400);
    for (const part of ["`mood`", MAPPING]) expect(json.error.message).toContain(part);
    expect((await api.agent.call("shop.list-orders", { mood: "happy" })).error.code).toBe("tool.NOT_MODELLED");
  });

  test("a parameter that the description lacks", async () => {
    const { status, text } = await api.send("GET /orders?prodcut=tea");
    expect([status, text]).toEqual([422, expect.stringContaining("prodcut")]);
    expect((await api.agent.call("shop.list-orders", { prodcut: "tea" })).status).not.toBe("ok");
  });
});
