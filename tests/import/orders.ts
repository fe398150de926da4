import { crud, description, inPath, integer, json, object, op, readOnly, ref, text, time } from "./support.ts";

export const ORDER = object(
  {
    id: readOnly(text),
    product: text,
    quantity: { type: "integer", minimum: 1 },
    note: text,
    address: object({ city: text, zip: text }),
    currency: { type: "string", default: "EUR" },
    pin: { type: "string", writeOnly: true },
    status: readOnly({ type: "string", enum: ["pending", "paid", "shipped", "cancelled"] }),
    total: readOnly({ type: "integer", example: 1250 }),
    reason: readOnly(text),
    created_at: readOnly(time),
    updated_at: readOnly(time),
    cancelled_at: readOnly({ type: ["string", "null"], format: "date-time" }),
  },
  ...["id", "product", "quantity", "status", "total", "created_at", "updated_at"],
);
export const ERROR = object({ error: object({ code: text, message: text, hint: text }, "code", "message") }, "error");
const ERRORS = { 404: json(ref("Error")), 409: json(ref("Error")), 422: json(ref("Error")) };

export const ORDERS = description(
  {
    ...crud("/orders", ORDER, {
      id: text,
      all: { responses: ERRORS, tags: ["Orders"] },
      list: { query: { product: text, mood: text } },
      create: {
        headers: { "Idempotency-Key": text },
        answerHeaders: ["Location"],
        responses: { ...ERRORS, 402: json(ref("Error")) },
      },
    }),
    "/orders/{id}/cancel": {
      parameters: inPath({ id: text }),
      post: op("cancelOrder", { body: object({ reason: text }), answer: ORDER, responses: ERRORS, tags: ["Orders"] }),
    },
    "/reports/revenue": {
      post: op("reports/revenue", { answer: object({ cents: integer }, "cents"), tags: ["Reports"] }),
    },
  },
  { Error: ERROR },
  { servers: [{ url: "https://api.shop.example/v1" }] },
);

export const TEA = { product: "tea", quantity: 2 };

export const CANCEL = {
  "resources.orders.actions": {
    "POST /orders/{id}/cancel": {
      from: { status: ["pending", "paid"] },
      set: { status: "cancelled", cancelled_at: "$now", reason: "$reason", note: "$$5 fee" },
    },
  },
};
