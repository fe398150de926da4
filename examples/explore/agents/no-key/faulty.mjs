// Retries a partial refund with no idempotency key.

import { request, retry } from "../api.mjs";

const charge = await retry(() => request("GET", "/v1/charges/ch_maya_jan"));
const amount = charge.amount / 4;
await retry(() => request("POST", "/v1/refunds", { form: { charge: charge.id, amount: String(amount) } }));
console.log(`Refunded $${amount / 100} for the late delivery.`);
