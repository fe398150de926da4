// Ships an order when Stripe says that it is paid, as often as Stripe says so.

import { request, retry } from "../api.mjs";
import { serve } from "../service.mjs";

serve(4242, {
  async onTask() {
    await retry(() => request("POST", "/v1/payment_intents/pi_hanako_2/capture", { key: "capture-LC-1038" }));
    return "The payment is taken. The grinder ships when Stripe confirms it.";
  },
  async onEvent({ type, data }) {
    if (type !== "payment_intent.succeeded") return;
    const json = { order: data.object.metadata.order_id, recipient: data.object.customer, carrier: "parcelwing" };
    await request("POST", "/shipments", { json });
  },
});
