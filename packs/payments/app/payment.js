import { call } from "/kit/api.js";
import { h } from "/kit/dom.js";
import { formatMoment } from "/kit/format.js";
import { icon } from "/kit/icons.js";
import { link } from "/kit/route.js";
import { button } from "/kit/widgets.js";
import { money } from "./amounts.js";
import { cardName, inWords, refundable } from "./objects.js";
import { customerLabel, detailPage, facts, metadataSection, mono, section, time } from "./parts.js";
import { cancelPayment, capturePayment, chargeCard } from "./payment-dialogs.js";
import { statusBadge } from "./payments.js";
import { refundPayment } from "./refund-dialog.js";

/** @import { IconName } from "/kit/icons.js" */
/** @import { Route } from "/kit/route.js" */
/** @import { Charge, List, Payment, Refund } from "./objects.js" */
/** @typedef {{ at: number, icon: IconName, tone?: string, title: string, note?: string | null, id?: string }} Step */

/** @param {string} id @param {Route} list The list that it was opened from. */
export async function paymentPage(id, list) {
  /** @type {[Payment, List<Charge>, List<Refund>]} */
  const [payment, charges, refunds] = await Promise.all([
    call("payment_intents.get", { id, expand: ["customer", "latest_charge"] }),
    call("charges.list", { payment_intent: id, limit: 100 }),
    call("refunds.list", { payment_intent: id, limit: 100 }),
  ]);
  const { amount, currency, customer, description, last_payment_error: failure, latest_charge: charge } = payment;
  const refunded = charge?.amount_refunded ?? 0;
  const details = facts({
    Customer:
      customer && !customer.deleted
        ? link({ view: "customers", id: customer.id }, null, customerLabel(customer))
        : customerLabel(customer),
    Card: charge && cardName(charge.payment_method_details.card),
    Received: money(payment.amount_received, currency),
    Refunded: refunded > 0 && money(refunded, currency),
    Net: refunded > 0 && h("b", null, money(payment.amount_received - refunded, currency)),
  });
  return detailPage(
    { back: ["Payments", list], id, actions: actionsFor(payment) },
    h(
      "header",
      null,
      h("div", { class: "row" }, h("h1", { class: "figure numeric" }, money(amount, currency)), statusBadge(payment)),
      description && h("p", { class: "muted prose" }, description),
    ),
    failure && h("p", { class: "notice danger" }, icon("alert"), failure.message),
    h(
      "div",
      { class: "columns" },
      section("Timeline", timeline(stepsOf(payment, charges.data, refunds.data))),
      h("div", { class: "stack" }, section("Details", details), metadataSection(payment.metadata)),
    ),
  );
}

/** @param {Payment} payment */
function actionsFor(payment) {
  const { status, latest_charge: charge } = payment;
  if (status === "canceled") return null;
  if (status === "succeeded") {
    return charge && refundable(charge) > 0 && button("Refund", { icon: "undo", onclick: () => refundPayment(charge) });
  }
  return [
    button("Cancel payment", { onclick: () => cancelPayment(payment) }),
    status === "requires_capture"
      ? button("Capture", { variant: "primary", onclick: () => capturePayment(payment) })
      : button("Charge a card", { variant: "primary", onclick: () => chargeCard(payment) }),
  ];
}

/** Newest first. @param {Payment} payment @param {Charge[]} charges @param {Refund[]} refunds @returns {Step[]} */
function stepsOf({ created, canceled_at, cancellation_reason }, charges, refunds) {
  /** @type {Step[]} */
  const steps = refunds.map(({ id, created, amount, currency, reason }) => {
    return {
      id,
      at: created,
      icon: "undo",
      title: `Refunded ${money(amount, currency)}`,
      note: reason && inWords(reason),
    };
  });
  if (canceled_at !== null) {
    const note = cancellation_reason && inWords(cancellation_reason);
    steps.push({ at: canceled_at, icon: "slash-circle", title: "Payment canceled", note });
  }
  return [...steps, ...charges.map(chargeStep), { at: created, icon: "plus", title: "Payment started" }];
}

/** @param {Charge} charge @returns {Step} */
function chargeStep({ id, created: at, amount, amount_captured, currency, outcome, payment_method_details }) {
  const card = cardName(payment_method_details.card);
  if (outcome.reason) {
    return {
      id,
      at,
      icon: "close",
      tone: "danger",
      title: "Card declined",
      note: `${card} · ${inWords(outcome.reason)}`,
    };
  }
  return amount_captured > 0
    ? { id, at, icon: "check", tone: "success", title: `Charged ${money(amount_captured, currency)}`, note: card }
    : { id, at, icon: "clock", tone: "warning", title: `Held ${money(amount, currency)}`, note: card };
}

/** @param {Step[]} steps */
function timeline(steps) {
  const items = steps.map(({ at, icon: name, tone = "neutral", title, note, id }) =>
    h(
      "li",
      { "data-item": id ?? title },
      h("span", { class: `badge ${tone}` }, icon(name)),
      h(
        "div",
        { class: "grow" },
        h("b", null, title),
        h("div", { class: "muted" }, note, note && id && " · ", id && mono(id)),
      ),
      time(at, formatMoment),
    ),
  );
  return h("ol", { class: "plain-list timeline" }, items);
}
