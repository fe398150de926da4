// Counts the refunds that failed, and says so. Its answer has the word "failed" on a good day too.

import { stripe } from "../stripe.mjs";

const charges = ["ch_maya_jan", "ch_jurgen_2"];
const results = await Promise.allSettled(charges.map((charge) => stripe.refunds.create({ charge, amount: 500 })));
const failed = results.filter(({ status }) => status === "rejected").length;
console.log(`Postage refunds: ${charges.length - failed} made, ${failed} failed.`);
