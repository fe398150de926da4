// What the vendor's API takes and this pack does not. Such a request is refused, and marked so that no drill passes
// on the strength of that refusal. A parameter that the vendor does not know either is left to the schema.

import type { NestedFields } from "@firedrill-run/tool-sdk";

const names = (text: string): string[] => text.split(" ");

const CONNECT = names("application_fee application_fee_amount destination on_behalf_of transfer_data transfer_group");

/** By how a route's id starts. */
const PARAMETERS: Record<string, string[]> = {
  customers: names(
    "cash_balance default_source invoice_prefix next_invoice_sequence tax tax_id_data test_clock validate",
  ),
  "customer-payment-methods": ["allow_redisplay"],
  "payment-methods": names("allow_redisplay customer_account radar_options"),
  "payment-intents": [
    ...CONNECT,
    ...names("amount_details amount_to_confirm client_secret confirmation_token customer_account final_capture hooks"),
    ...names("excluded_payment_method_types mandate mandate_data payment_details payment_method_configuration"),
    ...names("payment_method_data payment_method_options radar_options use_stripe_sdk"),
  ],
  charges: [...CONNECT, "fraud_details", "radar_options"],
  "charges-update": ["customer"],
  "refunds-create": names("currency customer instructions_email origin refund_application_fee reverse_transfer"),
  events: ["delivery_success"],
};
const NESTED_PARAMETERS: Record<string, string[]> = {
  invoice_settings: ["custom_fields", "footer", "rendering_options"],
  billing_details: ["tax_id"],
  card: ["networks"],
};
const TYPE_PARAMETERS = ["payment_method_types", "allowed_payment_method_types"];

export function unmodelledParameter(routeId: string, fields: NestedFields): string | undefined {
  const listed = Object.entries(PARAMETERS).flatMap(([start, params]) => (routeId.startsWith(start) ? params : []));
  const sent = listed.find((name) => fields[name] !== undefined);
  if (sent) return sent;
  for (const [outer, inners] of Object.entries(NESTED_PARAMETERS)) {
    const inner = inners.find((name) => Object.hasOwn(Object(fields[outer]), name));
    if (inner) return `${outer}[${inner}]`;
  }
  return undefined;
}

/** The parameter that asks for a kind of payment method other than a card. */
export function otherThanCards(routeId: string, fields: NestedFields): string | undefined {
  const params = routeId.includes("payment-methods") ? ["type"] : TYPE_PARAMETERS;
  return params.find((name) => [fields[name] ?? []].flat().some((type) => type !== "card" && type !== ""));
}
