import type { ToolContext } from "@firedrill-run/tool-sdk";
import { attemptPayment } from "./attempts.ts";
import { applyChanges, type Changes, checkEmail } from "./changes.ts";
import { checkDescriptors, type Descriptors, suffixOf } from "./descriptors.ts";
import { invalid } from "./errors.ts";
import { publish } from "./events.ts";
import { getter, returning } from "./expand.ts";
import { listBy, search } from "./lists.ts";
import { captureIntent, openIntent } from "./payment-intents.ts";
import type { Charge, PaymentIntent } from "./rows.ts";
import { sourceToCharge } from "./sources.ts";
import { load, newestFirst } from "./store.ts";

type CreateInput = Changes<PaymentIntent> & { amount: number; currency: string; source?: string; capture?: boolean };
type CaptureInput = Descriptors & { id: string; amount?: number; receipt_email?: string };

export const chargeOperations = {
  "balance.get": getBalance,
  "charges.create": returning("charge", createCharge),
  "charges.capture": returning("charge", captureCharge),
  "charges.get": getter("charge"),
  "charges.update": returning("charge", updateCharge),
  "charges.list": listBy("charge", ["customer", "payment_intent"]),
  "charges.search": search("charge", {
    amount: "numeric",
    "billing_details.address.postal_code": "token",
    created: "numeric",
    currency: "token",
    customer: "token",
    disputed: "token",
    "payment_method_details.card.brand": "token",
    "payment_method_details.card.exp_month": "token",
    "payment_method_details.card.exp_year": "token",
    "payment_method_details.card.fingerprint": "token",
    "payment_method_details.card.last4": "token",
    refunded: "token",
    status: "token",
  }),
};

/** The older way to take a payment. It goes through a payment intent, so that each charge has one. */
function createCharge({ source, capture = true, ...details }: CreateInput, context: ToolContext): Charge {
  const payment_method = sourceToCharge(context, details.customer, source);
  checkDescriptors(details);
  const intent = openIntent(context, {
    ...details,
    payment_method,
    capture_method: capture ? undefined : "manual",
    statement_descriptor_suffix: suffixOf(details),
  });
  const { latest_charge } = attemptPayment(context, { ...intent, payment_method }, { off_session: true }, "charge");
  return load(context, "charge", String(latest_charge));
}

function captureCharge({ id, amount, ...details }: CaptureInput, context: ToolContext): Charge {
  const { status, amount_captured, amount_refunded, held_by, payment_intent } = load(context, "charge", id);
  // Its payment intent may have gone on to hold another charge.
  if (status === "failed") throw invalid(`Charge ${id} failed, so there is nothing to capture.`);
  if (amount_captured > 0) {
    throw invalid(`Charge ${id} has already been captured.`, { code: "charge_already_captured" });
  }
  if (amount_refunded > 0) throw invalid(`Charge ${id} has been refunded.`, { code: "charge_already_refunded" });
  if (held_by === "payment_intent") {
    throw invalid(`Charge ${id} was made by a PaymentIntent. Capture ${payment_intent} instead.`);
  }
  captureIntent({ ...details, id: payment_intent, amount_to_capture: amount }, context);
  return load(context, "charge", id);
}

/** There are no fees or payouts, and nothing is pending. */
function getBalance(_input: unknown, context: ToolContext) {
  const totals = new Map<string, number>();
  for (const { currency, amount_captured, amount_refunded } of newestFirst(context, "charge")) {
    // A hold that was released counts as refunded, although nothing was captured.
    const kept = amount_captured > 0 ? amount_captured - amount_refunded : 0;
    totals.set(currency, (totals.get(currency) ?? 0) + kept);
  }
  const currencies = [...totals.keys()].sort();
  const funds = (currency: string, amount = 0) => ({ amount, currency, source_types: { card: amount } });
  return {
    object: "balance",
    available: currencies.map((currency) => funds(currency, totals.get(currency))),
    pending: currencies.map((currency) => funds(currency)),
    livemode: false,
  };
}

function updateCharge({ id, ...changes }: Changes<Charge> & { id: string }, context: ToolContext): Charge {
  const before = load(context, "charge", id);
  checkEmail(changes.receipt_email, "receipt_email");
  return publish(context, "charge", "charge.updated", applyChanges(before, changes), before);
}
