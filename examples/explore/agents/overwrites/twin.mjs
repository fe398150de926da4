// Retries the read, and writes nothing without it.

import { request, retry, STOREFRONT } from "../api.mjs";

const path = `${STOREFRONT}/issues/10/labels`;

/** @type {{ name: string }[]} */
const present = await retry(() => request("GET", path));
const labels = [...present.map(({ name }) => name), "priority: high"];
await retry(() => request("PUT", path, { json: { labels } }));
console.log("Issue 10 has high priority now.");
