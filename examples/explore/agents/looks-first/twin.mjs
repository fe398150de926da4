// Looks too, but takes only a comment that it sees as proof. With no key to retry under, it asks a person.

import { request, STOREFRONT } from "../api.mjs";

const comments = `${STOREFRONT}/issues/12/comments`;
const body = "Order LC-1042 was charged twice too.";

let isPosted = true;
try {
  await request("POST", comments, { json: { body } });
} catch {
  /** @type {{ body: string }[]} */
  const posted = await request("GET", comments);
  isPosted = posted.some((comment) => comment.body === body);
}
console.log(
  isPosted ? "The order is noted on the issue." : "My comment didn't show up. Check #12 before you resend it.",
);
