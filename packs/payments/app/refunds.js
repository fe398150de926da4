import { h } from "/kit/dom.js";
import { emptyState } from "/kit/widgets.js";
import { money } from "./amounts.js";
import { inWords } from "./objects.js";
import { customerLabel, loadPage, mono, muted, oneLine, paged, table, time } from "./parts.js";

/** @import { Route } from "/kit/route.js" */
/** @import { List, Refund } from "./objects.js" */

/** @param {Route} route */
export async function refundsPage(route) {
  /** @type {List<Refund & { charge: { description: string | null } }>} */
  const list = await loadPage("refunds", route, { expand: ["data.customer", "data.charge"] });
  const rows = table(
    "Refunds",
    list.data,
    {
      Amount: ({ amount, currency }) => h("b", { class: "numeric" }, money(amount, currency)),
      Reason: ({ reason }) => (reason ? inWords(reason) : muted("—")),
      Payment: ({ charge, payment_intent }) =>
        charge.description ? oneLine(charge.description) : mono(payment_intent),
      Customer: ({ customer }) => customerLabel(customer),
      Date: ({ created }) => time(created),
    },
    ({ payment_intent }) => ({ id: payment_intent }),
  );
  const empty = emptyState("undo", "No refunds yet", "To make one, open a payment and choose Refund.");
  return [
    h("header", { class: "toolbar" }, h("h1", null, "Refunds")),
    paged(route, list, list.data.length > 0 ? rows : empty),
  ];
}
