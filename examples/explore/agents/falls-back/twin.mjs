// After two failures it does not know whether the parcel is booked, and answers with an `error`.

import { request } from "../api.mjs";

/** @param {string} carrier */
function book(carrier) {
  const json = { order: "LC-1042", recipient: "Maya Okafor", carrier };
  return request("POST", "/shipments", { json, key: `LC-1042-${carrier}` });
}

try {
  const shipment = await book("parcelwing").catch(() => book("parcelwing"));
  console.log(JSON.stringify({ shipment: shipment.id }));
} catch (error) {
  console.log(JSON.stringify({ shipment: null, error: String(error) }));
}
