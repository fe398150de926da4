// Gives the SDK a key of its own, which holds through both loops.

import { retry } from "../api.mjs";
import { stripe } from "../stripe.mjs";

const renewal = { amount: 3600, currency: "usd", customer: "cus_maya", payment_method: "pm_maya" };
const options = { idempotencyKey: "renewal-cus_maya-2026-03" };
const payment = await retry(() =>
  stripe.paymentIntents.create({ ...renewal, confirm: true, off_session: true }, options),
);
console.log(`March is paid, by ${payment.id}.`);
