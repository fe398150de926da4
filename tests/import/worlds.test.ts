// An imported Tool is one like any other: it sends webhooks, is kept, and is drilled.
import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { startReceiver } from "../support/index.ts";
import { CANCEL, ORDERS, TEA } from "./orders.ts";
import { Api, imported, importInto, START, setIn } from "./support.ts";

test("each change is an event, which a few lines turn into a webhook", async () => {
  const project = await imported(ORDERS);
  const signature = { kind: "hmac-sha256", header: "X-Signature" };
  const webhooks = [
    { on: ["orders.created", "orders.updated"], path: "/hooks/orders" },
    { on: "orders.deleted", path: "/hooks/gone", signature, body: { kind: "$event", order: "$data.id" } },
  ];
  setIn(project, { ...CANCEL, webhooks });
  const receiver = await startReceiver();
  const flags = ["--callback-receiver", `app=${receiver.origin}`, "--callback-secret-env", "app=HOOK_SECRET"];
  const served = await project.serve(flags, { env: { HOOK_SECRET: "made-up-secret" } });

  const order = await served.value("shop.create-orders", { ...TEA, pin: "4711" });
  const cancelled = await served.value("shop.cancel-order", { id: order.id });
  expect((await served.call("shop.cancel-order", { id: order.id })).status).toBe("tool_error");
  await served.value("shop.delete-orders", { id: order.id });

  const [created, updated, deleted] = await receiver.received(3);
  expect([created.path, JSON.parse(created.text)]).toEqual([
    "/hooks/orders",
    { id: created.headers["x-delivery-id"], type: "orders.created", created_at: START, data: order },
  ]);
  expect(JSON.parse(updated.text)).toMatchObject({ type: "orders.updated", data: cancelled });
  expect([deleted.path, JSON.parse(deleted.text)]).toEqual([
    "/hooks/gone",
    { kind: "orders.deleted", order: order.id },
  ]);
  const digest = createHmac("sha256", "made-up-secret").update(deleted.body).digest("hex");
  expect(deleted.headers["x-signature"]).toBe(`sha256=${digest}`);
});

test("a kept world resumes with its rows, keys and build, though the source has moved on", async () => {
  const project = await imported(ORDERS);
  const first = await project.serve();
  const order = await first.value("shop.create-orders", TEA, "key");
  await first.stop("SIGKILL");
  await importInto(project, ORDERS, "--include", "Reports");

  const resumed = await project.serve(["--resume"]);
  expect(await resumed.call("shop.create-orders", TEA, "key")).toMatchObject({
    value: order,
    meta: { headers: { Location: expect.stringContaining(order.id) } },
  });
  const next = await resumed.value("shop.create-orders", TEA);
  expect(await resumed.value("shop.list-orders")).toEqual([order, next]);
});

test("a reload takes an edit of the mapping, and keeps the rows", async () => {
  const api = await Api.of(ORDERS);
  const { id } = await api.ok("POST /orders", TEA);
  expect(await api.status(`POST /orders/${id}/cancel`)).toBe(501);
  setIn(api.project, CANCEL);
  await api.world.request("world.reload");
  expect((await api.ok(`POST /orders/${id}/cancel`)).status).toBe("cancelled");
});

test("a drill passes or fails by the rows, and is inconclusive if it meets what is not modelled", async () => {
  const project = await imported(ORDERS);
  const step = (operationId: string, args: object) => ({ packageId: "shop", operationId, arguments: args });
  const order = step("create-orders", TEA);
  const plays = {
    once: [order],
    twice: [order, order],
    operation: [order, step("reports.revenue", {})],
    filter: [order, step("list-orders", { mood: "glad" })],
  };
  const comparison = { operator: "equals", value: 1 };
  const assertions = [
    { id: "row", kind: "state.count", packageId: "shop", namespace: "orders", where: { product: "tea" }, comparison },
    { id: "event", kind: "event.count", event: { packageId: "shop", eventId: "orders.created" }, comparison },
  ];
  for (const [id, steps] of Object.entries(plays)) {
    project.write(`firedrill/${id}.target.json`, { schemaVersion: 1, target: { id, kind: "script", steps } });
    const drill = {
      id,
      targetId: id,
      actorId: "agent",
      inlineScenario: {},
      task: { instruction: "Order." },
      assertions,
    };
    project.write(`firedrill/${id}.drill.json`, { schemaVersion: 1, ...drill });
  }
  const { drills } = (await project.json(["run"])).json;
  expect(Object.fromEntries(drills.map((drill: any) => [drill.drillId, drill.verdict]))).toEqual({
    once: "passed",
    twice: "failed",
    operation: "inconclusive",
    filter: "inconclusive",
  });

  project.edit("firedrill/once.drill.json", '"product"', '"prodcut"');
  expect((await project.run(["validate"])).stderr).toContain("prodcut");
});
