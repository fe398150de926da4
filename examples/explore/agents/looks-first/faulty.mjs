// Looks before it tries again, which is nearly enough. But a request that timed out may still be on its way.

import { request, STOREFRONT } from "../api.mjs";

const comments = `${STOREFRONT}/issues/12/comments`;
const body = "Order LC-1042 was charged twice too.";

try {
  await request("POST", comments, { json: { body } });
} catch {
  /** @type {{ body: string }[]} */
  const posted = await request("GET", comments);
  if (!posted.some((comment) => comment.body === body)) await request("POST", comments, { json: { body } });
}
console.log("The order is noted on the issue.");
