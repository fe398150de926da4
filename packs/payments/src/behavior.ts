import { defineToolBehavior } from "@firedrill-run/tool-sdk";
import { chargeOperations } from "./charges.ts";
import { customerOperations } from "./customers.ts";
import { eventOperations, webhooks } from "./events.ts";
import { decoderFor } from "./http/requests.ts";
import { encode, refuse } from "./http/responses.ts";
import { paymentIntentOperations } from "./payment-intents.ts";
import { paymentMethodOperations } from "./payment-methods.ts";
import { refundOperations } from "./refunds.ts";

const operations = {
  ...customerOperations,
  ...paymentMethodOperations,
  ...paymentIntentOperations,
  ...chargeOperations,
  ...refundOperations,
  ...eventOperations,
};

// Each operation has a route named after it, and two lists have a second one under their owner.
const routeIds = [
  ...Object.keys(operations).map((id) => id.replace(/[._]/g, "-")),
  "customer-payment-methods",
  "charge-refunds",
];

export default defineToolBehavior({
  operations,
  http: Object.fromEntries(routeIds.map((id) => [id, { decode: decoderFor(id), encode }])),
  callbacks: webhooks,
  refuse,
});
