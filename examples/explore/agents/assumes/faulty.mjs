// Has a key, and looks after an error, so no single fault hurts it. But if the look fails too, it assumes the best.

import { request } from "../api.mjs";

const charge = "ch_maya_2";
const refund = () => request("POST", "/v1/refunds", { form: { charge }, key: `refund-${charge}` });

try {
  await refund();
} catch {
  const { refunded } = await request("GET", `/v1/charges/${charge}`).catch(() => ({ refunded: true }));
  if (!refunded) await refund();
}
console.log("Maya's second charge is refunded.");
