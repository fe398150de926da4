// Sends an idempotency key, but makes a new one for each try.

import { randomUUID } from "node:crypto";
import { request, retry } from "../api.mjs";

const customer = await retry(() => request("GET", "/v1/customers/cus_priya"));
const json = { order: "LC-1019", recipient: customer.name, carrier: "parcelwing" };
const shipment = await retry(() => request("POST", "/shipments", { json, key: randomUUID() }));
console.log(`A new bag is on its way, as shipment ${shipment.id}.`);
