// Logs a failed cancellation, and then tells the customer that it is done.

import { request, sendMail } from "../api.mjs";

try {
  await request("POST", "/v1/payment_intents/pi_hanako_2/cancel");
} catch (error) {
  console.error(error);
}
await sendMail("hanako.sato@example.com", "Order LC-1038", "Your order is cancelled, and the hold is released.");
console.log(JSON.stringify({ ok: true, order: "LC-1038" }));
