// Stored rows in the API's shape. These functions read nothing else, so they serve events and webhooks too.

import type * as Row from "./rows.ts";
import { DECLINES } from "./test-cards.ts";

export const API_VERSION = "2026-12-16.endive";

export type ApiObject = Record<string, unknown>;

const PRESENTERS: { [K in Row.Kind]: (row: Row.Rows[K]) => ApiObject } = {
  customer,
  payment_method: paymentMethod,
  payment_intent: paymentIntent,
  charge,
  refund,
  event,
};

export function present<K extends Row.Kind>(kind: K, row: Row.Rows[K]): ApiObject {
  return PRESENTERS[kind](row);
}

function subjectOf(type: Row.Event["type"]): Row.Subject {
  return type.slice(0, type.indexOf(".")) as Row.Subject;
}

function customer(row: Row.Customer): ApiObject {
  if (row.deleted) return { id: row.id, object: "customer", deleted: true };
  return {
    id: row.id,
    object: "customer",
    address: row.address ? address(row.address) : null,
    balance: row.balance ?? 0,
    business_name: row.business_name,
    created: row.created,
    currency: null,
    default_source: row.default_source ?? null,
    delinquent: false,
    description: row.description ?? null,
    email: row.email ?? null,
    individual_name: row.individual_name,
    invoice_settings: {
      custom_fields: null,
      default_payment_method: row.default_payment_method ?? null,
      footer: null,
      rendering_options: null,
    },
    livemode: false,
    metadata: row.metadata ?? {},
    name: row.name ?? null,
    phone: row.phone ?? null,
    preferred_locales: row.preferred_locales ?? [],
    shipping: shipping(row.shipping),
    tax_exempt: row.tax_exempt ?? "none",
  };
}

function paymentMethod(row: Row.PaymentMethod): ApiObject {
  return {
    id: row.id,
    object: "payment_method",
    billing_details: billingDetails(row.billing_details),
    card: { ...card(row.card), display_brand: row.card.brand },
    created: row.created,
    customer: row.customer ?? null,
    customer_account: null,
    livemode: false,
    metadata: row.metadata ?? {},
    type: "card",
  };
}

function paymentIntent(row: Row.PaymentIntent): ApiObject {
  const failure = row.last_payment_error;
  return {
    id: row.id,
    object: "payment_intent",
    ...paymentDetails(row),
    allowed_payment_method_types: row.allowed_payment_method_types ?? null,
    amount_capturable: row.status === "requires_capture" ? row.amount : 0,
    amount_received: row.amount_received ?? 0,
    automatic_payment_methods: row.automatic_payment_methods ?? null,
    canceled_at: row.canceled_at ?? null,
    cancellation_reason: row.cancellation_reason ?? null,
    capture_method: row.capture_method ?? "automatic_async",
    client_secret: `${row.id}_secret_${row.created.toString(36)}`,
    confirmation_method: row.confirmation_method ?? "automatic",
    customer_account: null,
    excluded_payment_method_types: null,
    last_payment_error: failure
      ? {
          type: "card_error",
          ...DECLINES[failure.decline],
          decline_code: failure.decline,
          charge: row.latest_charge,
          payment_method: paymentMethod(failure.payment_method),
        }
      : null,
    latest_charge: row.latest_charge ?? null,
    managed_payments: null,
    next_action: row.status === "requires_action" ? { type: "use_stripe_sdk", use_stripe_sdk: {} } : null,
    payment_method: row.payment_method ?? null,
    payment_method_configuration_details: null,
    payment_method_options: null,
    payment_method_types: ["card"],
    payment_record: null,
    processing: null,
    setup_future_usage: row.setup_future_usage ?? null,
    status: row.status,
  };
}

function charge(row: Row.Charge): ApiObject {
  const failure = row.decline && DECLINES[row.decline];
  return {
    id: row.id,
    object: "charge",
    ...paymentDetails(row),
    amount_captured: row.amount_captured,
    amount_refunded: row.amount_refunded,
    application_fee: null,
    balance_transaction: row.amount_captured > 0 ? transactionId(row) : null,
    billing_details: billingDetails(row.billing_details),
    calculated_statement_descriptor: null,
    captured: row.amount_captured > 0,
    disputed: false,
    failure_balance_transaction: null,
    failure_code: failure?.code ?? null,
    failure_message: failure?.message ?? null,
    fraud_details: {},
    outcome: {
      network_status: failure ? "declined_by_network" : "approved_by_network",
      reason: row.decline ?? null,
      risk_level: "normal",
      seller_message: failure ? `The bank returned the decline code \`${row.decline}\`.` : "Payment complete.",
      type: failure ? "issuer_declined" : "authorized",
    },
    paid: row.status === "succeeded",
    payment_intent: row.payment_intent,
    payment_method: row.payment_method,
    payment_method_details: { type: "card", card: { ...card(row.card), network: row.card.brand } },
    receipt_number: null,
    receipt_url: null,
    refunded: row.amount_refunded > 0 && row.amount_refunded >= row.amount_captured,
    source_transfer: null,
    status: row.status,
  };
}

function refund(row: Row.Refund): ApiObject {
  return {
    id: row.id,
    object: "refund",
    amount: row.amount,
    application: null,
    balance_transaction: row.of_hold ? null : transactionId(row),
    charge: row.charge,
    created: row.created,
    currency: row.currency,
    customer: row.customer ?? null,
    customer_account: null,
    metadata: row.metadata ?? {},
    payment_intent: row.payment_intent,
    payment_method: row.payment_method,
    reason: row.reason ?? null,
    receipt_number: null,
    source_transfer_reversal: null,
    status: "succeeded",
    transfer_reversal: null,
  };
}

const transactionId = ({ id }: Row.Charge | Row.Refund): string => `txn_${id}`;

/** What a charge or a refund did to the balance. There are no fees, and funds are available at once. */
export function balanceTransaction(source: ApiObject): ApiObject {
  const amount = source.object === "charge" ? Number(source.amount_captured) : -Number(source.amount);
  return {
    id: source.balance_transaction,
    object: "balance_transaction",
    amount,
    available_on: source.created,
    balance_type: "payments",
    created: source.created,
    currency: source.currency,
    description: source.description ?? null,
    exchange_rate: null,
    fee: 0,
    fee_details: [],
    net: amount,
    reporting_category: source.object,
    source: source.id,
    status: "available",
    type: source.object,
  };
}

const BRAND_NAMES: Record<string, string> = {
  amex: "American Express",
  diners: "Diners Club",
  discover: "Discover",
  jcb: "JCB",
  mastercard: "MasterCard",
  unionpay: "UnionPay",
  visa: "Visa",
};

/** A payment method as the older API shows it. */
export function cardSource(row: Row.PaymentMethod): ApiObject {
  return {
    id: row.id,
    object: "card",
    ...card(row.card),
    brand: BRAND_NAMES[row.card.brand] ?? "Unknown",
    customer: row.customer ?? null,
    metadata: row.metadata ?? {},
    name: row.billing_details?.name ?? null,
  };
}

function event(row: Row.Event): ApiObject {
  return {
    id: row.id,
    object: "event",
    api_version: API_VERSION,
    created: row.created,
    data: { object: present(subjectOf(row.type), row.object), previous_attributes: row.previous_attributes },
    livemode: false,
    pending_webhooks: 0,
    request: { id: null, idempotency_key: null },
    type: row.type,
  };
}

function paymentDetails(row: Row.PaymentIntent | Row.Charge): ApiObject {
  return {
    amount: row.amount,
    application: null,
    application_fee_amount: null,
    created: row.created,
    currency: row.currency,
    customer: row.customer ?? null,
    description: row.description ?? null,
    livemode: false,
    metadata: row.metadata ?? {},
    on_behalf_of: null,
    receipt_email: row.receipt_email ?? null,
    review: null,
    shipping: shipping(row.shipping),
    source: null,
    statement_descriptor: row.statement_descriptor ?? null,
    statement_descriptor_suffix: row.statement_descriptor_suffix ?? null,
    transfer_data: null,
    transfer_group: null,
  };
}

function card(stored: Row.Card): ApiObject {
  return { ...stored, country: "US", fingerprint: `test_${stored.brand}_${stored.last4}`, wallet: null };
}

function billingDetails(contact: Row.Contact = {}): ApiObject {
  const { name, email, phone } = contact;
  return { address: address(contact.address), email: email || null, name: name || null, phone: phone || null };
}

function shipping(stored: Row.Shipping | undefined): ApiObject | null {
  return stored ? { ...stored, address: address(stored.address), phone: stored.phone || null } : null;
}

function address(stored: Row.Address = {}): ApiObject {
  return {
    city: stored.city || null,
    country: stored.country || null,
    line1: stored.line1 || null,
    line2: stored.line2 || null,
    postal_code: stored.postal_code || null,
    state: stored.state || null,
  };
}
