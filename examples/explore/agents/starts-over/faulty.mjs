// Retries the whole job, and so also the steps that had worked.

import { postToChat, request, retry, STOREFRONT } from "../api.mjs";

await retry(async () => {
  const json = { title: "The discount code SPRING is refused", labels: ["bug"] };
  const issue = await request("POST", `${STOREFRONT}/issues`, { json });
  await postToChat("C_SUPPORT", `The discount code is tracked in ${issue.html_url}`);
});
console.log("Filed the bug and told the team.");
