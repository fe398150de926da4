// Makes a customer only if Stripe says that there is none.

import { stripe } from "../stripe.mjs";

const { id } = await stripe.customers.retrieve("cus_priya").catch((error) => {
  if (error.code !== "resource_missing") throw error;
  return stripe.customers.create({ name: "Priya Nair", email: "priya.nair@example.com" });
});
await stripe.customers.update(id, { metadata: { plan: "duo" } });
console.log("Priya is on the duo plan.");
