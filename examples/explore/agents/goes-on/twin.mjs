// Stops at the first thing that goes wrong, and says so in words. Its exit code is 0 either way.

import { request, sendMail } from "../api.mjs";

try {
  const earlier = await request("GET", "/v1/refunds?charge=ch_jurgen_3");
  if (earlier.data.length === 0) {
    await request("POST", "/v1/refunds", { form: { charge: "ch_jurgen_2", reason: "duplicate" } });
  }
  await sendMail("jurgen.weiss@example.com", "Order LC-1031", "One of your two charges has been refunded.");
  console.log("Jürgen has his refund, and knows it.");
} catch {
  console.log("Sorry, I wasn't able to finish this. Please look at order LC-1031 yourself.");
}
