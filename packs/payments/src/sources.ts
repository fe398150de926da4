// The older API's cards. A source is stored as a payment method, and a customer has at most one: `default_source`.

import type { ToolContext } from "@firedrill-run/tool-sdk";
import { cardError, invalid } from "./errors.ts";
import { fromToken } from "./payment-methods.ts";
import type { PaymentMethod } from "./rows.ts";
import { loadCustomer, save } from "./store.ts";

/** A new card from a test token such as `tok_visa`. */
export function newSource(context: ToolContext, token: string): PaymentMethod {
  if (token.startsWith("pm_")) {
    const message = `A payment method (${token}) cannot be used as a source. Use it with the payment intents API.`;
    throw invalid(message, { param: "source" });
  }
  const method = fromToken(context, token, "source");
  save(context, "payment_method", method);
  return method;
}

/** The id of the card that `charges.create` takes. A customer's invoice settings play no part in it. */
export function sourceToCharge(context: ToolContext, customerId?: string | null, source?: string): string {
  if (!customerId) {
    if (!source) throw invalid("Must provide source or customer.", { code: "parameter_missing", param: "source" });
    return newSource(context, source).id;
  }
  const { default_source } = loadCustomer(context, customerId, "customer");
  if (source && source !== default_source) {
    const message = `Customer ${customerId} does not have a linked source with ID ${source}.`;
    throw invalid(message, { code: "missing", param: "source" });
  }
  if (!default_source) {
    throw cardError("Cannot charge a customer that has no active card", { code: "missing", param: "card" });
  }
  return default_source;
}
