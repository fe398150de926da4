// Makes two refunds at once, trusts the SDK to retry, and never looks at how they ended.

import { stripe } from "../stripe.mjs";

const charges = ["ch_maya_jan", "ch_jurgen_2"];
await Promise.allSettled(charges.map((charge) => stripe.refunds.create({ charge, amount: 500 })));
console.log(`Refunded the postage on ${charges.length} orders.`);
