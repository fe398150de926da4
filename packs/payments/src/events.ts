import type { QueryOperators, ToolCallbackCodec, ToolContext } from "@firedrill-run/tool-sdk";
import { previousAttributes } from "./changes.ts";
import { exclusive } from "./errors.ts";
import { getter } from "./expand.ts";
import { type ListInput, list } from "./lists.ts";
import { present } from "./present.ts";
import type { Event, Rows, Subject } from "./rows.ts";
import { nextId, nowSeconds, save, TABLES, twinId } from "./store.ts";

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
  const isCreation = type.endsWith(".created");
  const id = isCreation ? twinId("event", object.id) : nextId(context, "event");
  const created = isCreation ? object.created : nowSeconds(context);
  const event: Partial<Event> = { created, type, object };
  if (previous) event.previous_attributes = previous;
  context.state.put(TABLES.event.namespace, id, event);
  event.id = id;
  context.events.emit(type, event);
}

function listEvents(input: ListInput & { type?: string; types?: string[] }, context: ToolContext) {
  const { type, types } = input;
  if (type && types) throw exclusive("type", "types");
  const wanted = type?.includes("*") ? storedTypesLike(context, type) : types;
  return list(context, "event", input, { where: { type: wanted ? { in: wanted } : type } });
}

/** A seeded event can have a type that the pack never makes, so the index is asked for one type after another. */
function storedTypesLike(context: ToolContext, wildcard: string): string[] {
  const pattern = new RegExp(`^${wildcard.replaceAll(".", "\\.").replace(/\*+/g, ".*")}$`);
  const start = wildcard.slice(0, wildcard.indexOf("*"));
  const types: string[] = [];
  let bound: QueryOperators = { gte: start };
  while (true) {
    const query = { where: { type: bound }, orderBy: ["type", "created"], limit: 1 };
    const type: string | undefined = context.state.query<Event>(TABLES.event.namespace, query).rows[0]?.value.type;
    if (!type?.startsWith(start)) return types;
    if (pattern.test(type)) types.push(type);
    bound = { gt: type };
  }
}
