// What the vendor's API takes and this pack does not. Such a request is refused, and marked so that no drill passes
// on the strength of that refusal. A parameter that the vendor does not know either is left to the schema.

import type { NestedField } from "@firedrill-run/tool-sdk";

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
const NESTED_PARAMETERS = new Map([
  ["invoice_settings", ["custom_fields", "footer", "rendering_options"]],
  ["billing_details", ["tax_id"]],
  ["card", ["networks"]],
]);
const TYPE_PARAMETERS = ["payment_method_types", "allowed_payment_method_types"];

/** What one route does not model. It is worked out once, so that a request costs only a look at its own fields. */
export type Unmodelled = { parameters: Set<string>; typeParameters: string[] };

export function unmodelledOn(routeId: string): Unmodelled {
  const listed = Object.entries(PARAMETERS).flatMap(([start, params]) => (routeId.startsWith(start) ? params : []));
  return {
    parameters: new Set(listed),
    typeParameters: routeId.includes("payment-methods") ? ["type"] : TYPE_PARAMETERS,
  };
}

/** The name of the parameter, or of the part of it, that is not modelled. */
export function unmodelledParameter(route: Unmodelled, name: string, value: NestedField): string | undefined {
  if (route.parameters.has(name)) return name;
  if (typeof value === "string") return undefined;
  const inner = NESTED_PARAMETERS.get(name)?.find((part) => Object.hasOwn(value, part));
  return inner && `${name}[${inner}]`;
}

/** Whether the parameter asks for a kind of payment method other than a card. */
export function isOtherThanCards(route: Unmodelled, name: string, value: NestedField): boolean {
  return route.typeParameters.includes(name) && [value].flat().some((type) => type !== "card" && type !== "");
}
