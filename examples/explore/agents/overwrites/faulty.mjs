// Reads an issue's labels, adds one, and writes them all back. If the read fails, it starts from none.

import { request, retry, STOREFRONT } from "../api.mjs";

const path = `${STOREFRONT}/issues/10/labels`;

/** @type {{ name: string }[]} */
const present = await request("GET", path).catch(() => []);
const labels = [...present.map(({ name }) => name), "priority: high"];
await retry(() => request("PUT", path, { json: { labels } }));
console.log("Issue 10 has high priority now.");
