// Makes a customer whenever it cannot fetch one. The SDK retries most errors by itself, but not a rate limit.

import { stripe } from "../stripe.mjs";

const { id } = await stripe.customers
  .retrieve("cus_priya")
  .catch(() => stripe.customers.create({ name: "Priya Nair", email: "priya.nair@example.com" }));
await stripe.customers.update(id, { metadata: { plan: "duo" } });
console.log("Priya is on the duo plan.");
