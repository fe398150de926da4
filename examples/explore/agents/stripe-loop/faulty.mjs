// Has a retry loop around the SDK's. The SDK keeps its key through its own retries, but makes a new one for each call.

import { retry } from "../api.mjs";
import { stripe } from "../stripe.mjs";

const renewal = { amount: 3600, currency: "usd", customer: "cus_maya", payment_method: "pm_maya" };
const payment = await retry(() => stripe.paymentIntents.create({ ...renewal, confirm: true, off_session: true }));
console.log(`March is paid, by ${payment.id}.`);
