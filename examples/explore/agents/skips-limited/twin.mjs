// Skips only on a 404, and waits out a rate limit. Closing an issue twice does no more than closing it once.

import { HttpError, request, retry, STOREFRONT } from "../api.mjs";

for (const number of [7, 9]) {
  await retry(async () => {
    try {
      await request("PATCH", `${STOREFRONT}/issues/${number}`, { json: { state: "closed" } });
    } catch (error) {
      const isGone = error instanceof HttpError && error.status === 404;
      if (!isGone) throw error;
    }
  });
}
console.log("The issues of this release are closed.");
