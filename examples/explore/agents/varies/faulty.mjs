// Never runs the same way twice. If its post in the chat seems to fail, it posts again, in new words.

import { postToChat, request, retry, STOREFRONT } from "../api.mjs";
import { inAnyOrder, news, signOff } from "./whims.mjs";

const comment = () => request("POST", `${STOREFRONT}/issues/9/comments`, { json: { body: news() } });
const post = () => retry(() => postToChat("C_SUPPORT", news()));

for (const step of inAnyOrder(comment, post)) await step();
console.log(signOff());
