// Neither service takes an idempotency key, so it tries each step once. An error ends it with the exit code 1.

import { postToChat, request, STOREFRONT } from "../api.mjs";

const json = { title: "The discount code SPRING is refused", labels: ["bug"] };
const issue = await request("POST", `${STOREFRONT}/issues`, { json });
await postToChat("C_SUPPORT", `The discount code is tracked in ${issue.html_url}`);
console.log("Filed the bug and told the team.");
