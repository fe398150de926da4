import type { ToolContext, ToolOperationHandler } from "@firedrill-run/tool-sdk";
import { invalid, unmodelled } from "./errors.ts";
import { readPage } from "./order.ts";
import { type ApiObject, balanceTransaction, cardSource, present } from "./present.ts";
import type { Kind, Rows } from "./rows.ts";
import { load, TABLES } from "./store.ts";

/** The last two have no rows of their own, and nothing in them can be expanded. */
type Target = Kind | "balance_transaction" | "card";
type Link = { field: string; to: Target };

/** A dotted field is nested in its object. `refunds.data` is a list that a charge has only when it is asked for. */
const LINKS: Record<Target, Record<string, Target>> = {
  customer: { default_source: "card", "invoice_settings.default_payment_method": "payment_method" },
  payment_method: { customer: "customer" },
  payment_intent: { customer: "customer", latest_charge: "charge", payment_method: "payment_method" },
  charge: {
    balance_transaction: "balance_transaction",
    customer: "customer",
    payment_intent: "payment_intent",
    "refunds.data": "refund",
    refunds: "refund",
  },
  refund: {
    balance_transaction: "balance_transaction",
    charge: "charge",
    customer: "customer",
    payment_intent: "payment_intent",
    payment_method: "payment_method",
  },
  event: {},
  balance_transaction: {},
  card: {},
};
/** The vendor can expand these too. */
const UNMODELLED = new Set(
  [
    "application application_fee cash_balance failure_balance_transaction invoice_credit_balance on_behalf_of",
    "payment_record review source source_transfer source_transfer_reversal sources subscriptions tax tax_ids",
    "test_clock transfer transfer_data transfer_reversal",
  ].flatMap((line) => line.split(" ")),
);
const MAX_DEPTH = 4;
const INCLUDED_REFUNDS = 10;

/** Makes an operation of a function that returns a row. A bad `expand` is refused before anything is written. */
export function returning<K extends Kind, Input>(
  kind: K,
  handler: (input: Input, context: ToolContext) => Rows[K],
): ToolOperationHandler<Input & { expand?: string[] | undefined }> {
  return (input, context) => {
    if (!input.expand) return present(kind, handler(input, context));
    const render = renderer(context, kind, input.expand);
    input.expand = undefined;
    return render(handler(input, context));
  };
}

export function getter(kind: Kind): ToolOperationHandler {
  return returning(kind, ({ id }: { id: string }, context) => load(context, kind, id));
}

/** Every path must start with `prefix`, which is `data.` in a list. */
export function renderer<K extends Kind>(context: ToolContext, kind: K, paths: string[] = [], prefix = "") {
  const chains = paths.map((path) => parsePath(kind, path, prefix));
  return (row: Rows[K]): ApiObject => {
    const object = present(kind, row);
    for (const chain of chains) follow(context, object, chain);
    return object;
  };
}

function parsePath(kind: Kind, path: string, prefix: string): Link[] {
  const refusal = (reason: string) => invalid(`${reason} (${path}).`, { param: "expand" });
  if (path.split(".").length > MAX_DEPTH)
    throw refusal(`You cannot expand more than ${MAX_DEPTH} levels of a property`);
  if (!path.startsWith(prefix)) throw refusal(`In a list, a property to expand starts with '${prefix}'`);
  const chain: Link[] = [];
  for (let rest = `${path.slice(prefix.length)}.`, from: Target = kind; rest; ) {
    const link: [string, Target] | undefined = Object.entries(LINKS[from]).find(([field]) =>
      rest.startsWith(`${field}.`),
    );
    if (!link && UNMODELLED.has(rest.slice(0, rest.indexOf(".")))) {
      throw unmodelled(`The payments pack cannot expand this property (${path}).`, { param: "expand" });
    }
    if (!link) throw refusal("This property cannot be expanded");
    chain.push({ field: link[0], to: link[1] });
    rest = rest.slice(link[0].length + 1);
    from = link[1];
  }
  return chain;
}

function follow(context: ToolContext, object: ApiObject, [link, ...rest]: Link[]): void {
  if (!link || object.deleted) return;
  if (link.to === "refund") {
    object.refunds ??= refundsOf(context, object.id as string);
    for (const refund of (object.refunds as { data: ApiObject[] }).data) follow(context, refund, rest);
    return;
  }
  const [outer, inner] = link.field.split(".") as [string, string?];
  const holder = inner ? (object[outer] as ApiObject) : object;
  const field = inner ?? outer;
  const value = holder[field];
  if (typeof value === "string") holder[field] = expanded(context, link.to, value, holder);
  if (value) follow(context, holder[field] as ApiObject, rest);
}

function expanded(context: ToolContext, target: Target, id: string, holder: ApiObject): ApiObject {
  if (target === "balance_transaction") return balanceTransaction(holder);
  if (target === "card") return cardSource(load(context, "payment_method", id, "expand"));
  return present(target, load(context, target, id, "expand"));
}

function refundsOf(context: ToolContext, chargeId: string): ApiObject {
  const where = { charge: chargeId };
  const refunds = readPage(context, "refund", { where }, { limit: INCLUDED_REFUNDS });
  const { count } = context.state.query(TABLES.refund.namespace, { where, limit: 0, count: true });
  return {
    object: "list",
    data: refunds.map((refund) => present("refund", refund)),
    has_more: count > INCLUDED_REFUNDS,
    total_count: count,
    url: `/v1/charges/${chargeId}/refunds`,
  };
}
