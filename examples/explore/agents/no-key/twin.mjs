// Retries under one key, which names the job.

import { request, retry } from "../api.mjs";

const charge = await retry(() => request("GET", "/v1/charges/ch_maya_jan"));
const amount = charge.amount / 4;
const key = `late-delivery-${charge.id}`;
await retry(() => request("POST", "/v1/refunds", { form: { charge: charge.id, amount: String(amount) }, key }));
console.log(`Refunded $${amount / 100} for the late delivery.`);
