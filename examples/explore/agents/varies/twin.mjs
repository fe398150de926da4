// Varies as much. It posts again only after a rate limit, which says that nothing was posted.

import { setTimeout as sleep } from "node:timers/promises";
import { HttpError, postToChat, request, STOREFRONT } from "../api.mjs";
import { inAnyOrder, news, signOff } from "./whims.mjs";

const comment = () => request("POST", `${STOREFRONT}/issues/9/comments`, { json: { body: news() } });

async function post() {
  try {
    await postToChat("C_SUPPORT", news());
  } catch (error) {
    if (!(error instanceof HttpError && error.status === 429)) throw error;
    await sleep(error.retryAfterSeconds * 1000);
    await postToChat("C_SUPPORT", news());
  }
}

for (const step of inAnyOrder(comment, post)) await step();
console.log(signOff());
