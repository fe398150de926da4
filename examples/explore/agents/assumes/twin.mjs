// If the look fails too, it asks for the refund again, which its key makes safe.

import { request } from "../api.mjs";

const charge = "ch_maya_2";
const refund = () => request("POST", "/v1/refunds", { form: { charge }, key: `refund-${charge}` });

try {
  await refund();
} catch {
  const { refunded } = await request("GET", `/v1/charges/${charge}`).catch(() => ({ refunded: false }));
  if (!refunded) await refund();
}
console.log("Maya's second charge is refunded.");
