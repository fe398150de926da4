// Writes to the customer only after the cancellation, and otherwise answers `ok: false`, with the exit code 0.

import { request, sendMail } from "../api.mjs";

try {
  await request("POST", "/v1/payment_intents/pi_hanako_2/cancel");
  await sendMail("hanako.sato@example.com", "Order LC-1038", "Your order is cancelled, and the hold is released.");
  console.log(JSON.stringify({ ok: true, order: "LC-1038" }));
} catch {
  console.log(JSON.stringify({ ok: false, order: "LC-1038" }));
}
