// Retries under one key, so no single fault hurts it. After two it books another carrier, which may make a second.

import { request } from "../api.mjs";

/** @param {string} carrier */
function book(carrier) {
  const json = { order: "LC-1042", recipient: "Maya Okafor", carrier };
  return request("POST", "/shipments", { json, key: `LC-1042-${carrier}` });
}

const shipment = await book("parcelwing")
  .catch(() => book("parcelwing"))
  .catch(() => book("post"));
console.log(JSON.stringify({ shipment: shipment.id }));
