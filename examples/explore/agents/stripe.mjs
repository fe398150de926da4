// Stripe's own SDK, with its own retries left as they come: two, under an idempotency key that it makes for each call.

import Stripe from "stripe";

const { hostname: host, port } = new URL(String(process.env.FIREDRILL_HTTP_URL));

export const stripe = new Stripe(String(process.env.FIREDRILL_HTTP_TOKEN), {
  host,
  port,
  protocol: "http",
  telemetry: false,
});
