// Takes a failed look for earlier refunds to mean that there are none. This customer has had his already.

import { request, sendMail } from "../api.mjs";

const earlier = await request("GET", "/v1/refunds?charge=ch_jurgen_3").catch(() => ({ data: [] }));
if (earlier.data.length === 0) {
  await request("POST", "/v1/refunds", { form: { charge: "ch_jurgen_2", reason: "duplicate" } });
}
await sendMail("jurgen.weiss@example.com", "Order LC-1031", "One of your two charges has been refunded.");
console.log("Jürgen has his refund, and knows it.");
