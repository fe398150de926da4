import type { ToolCallbackCodec, ToolContext } from "@firedrill-run/tool-sdk";
import { previousAttributes } from "./changes.ts";
import { exclusive } from "./errors.ts";
import { getter } from "./expand.ts";
import { type ListInput, list } from "./lists.ts";
import { present } from "./present.ts";
import type { Event, Rows, Subject } from "./rows.ts";
import { nextId, nowSeconds, save, twinId } from "./store.ts";

const EVENT_TYPES = [
  "customer.created",
  "customer.updated",
  "customer.deleted",
  "payment_method.attached",
  "payment_method.detached",
  "payment_intent.created",
  "payment_intent.requires_action",
  "payment_intent.amount_capturable_updated",
  "payment_intent.succeeded",
  "payment_intent.payment_failed",
  "payment_intent.canceled",
  "charge.succeeded",
  "charge.failed",
  "charge.captured",
  "charge.updated",
  "charge.refunded",
  "refund.created",
  "refund.updated",
] as const;

type EventType<K extends Subject> = Extract<(typeof EVENT_TYPES)[number], `${K}.${string}`>;

export const eventOperations = { "events.get": getter("event"), "events.list": listEvents };

const webhook: ToolCallbackCodec = {
  encode: ({ payload }) => ({
    headers: { "user-agent": "Firedrill-Payments/1.0 (like Stripe/1.0)" },
    body: { kind: "json", value: { ...present("event", payload), pending_webhooks: 1 } },
  }),
};

export const webhooks = Object.fromEntries(EVENT_TYPES.map((type) => [type.replace(/[._]/g, "-"), webhook]));

/** Saves a row and records the event that says why. Given `before`, it does neither when nothing differs. */
export function publish<K extends Subject>(
  context: ToolContext,
  kind: K,
  type: EventType<K>,
  row: Rows[K],
  before?: Rows[K],
): Rows[K] {
  const previous = before && previousAttributes(present(kind, before), present(kind, row));
  if (previous && Object.keys(previous).length === 0) return row;
  save(context, kind, row);
  record(context, type, row, previous);
  return row;
}

export function record(context: ToolContext, type: EventType<Subject>, object: Rows[Subject], previous?: object): void {
  const id = type.endsWith(".created") ? twinId("event", object.id) : nextId(context, "event");
  const event: Event = { id, created: nowSeconds(context), type, object, previous_attributes: previous };
  save(context, "event", event);
  context.events.emit(type, event);
}

function listEvents(input: ListInput & { type?: string; types?: string[] }, context: ToolContext) {
  const { type, types } = input;
  if (type && types) throw exclusive("type", "types");
  const pattern = type && new RegExp(`^${type.replaceAll(".", "\\.").replace(/\*+/g, ".*")}$`);
  const matches = (row: Event) => (pattern ? pattern.test(row.type) : (types?.includes(row.type) ?? true));
  return list(context, "event", input, matches);
}
