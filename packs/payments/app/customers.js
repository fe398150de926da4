import { call } from "/kit/api.js";
import { h } from "/kit/dom.js";
import { icon } from "/kit/icons.js";
import { perform } from "/kit/overlays.js";
import { link, navigate } from "/kit/route.js";
import { avatar, badge, button, emptyState, iconButton, searchBox } from "/kit/widgets.js";
import { addCard, deleteCustomer, editCustomer, newCustomer, removeCard } from "./customer-dialogs.js";
import { cardName, customerName, quoted } from "./objects.js";
import {
  customerLabel,
  detailPage,
  facts,
  loadPage,
  metadataSection,
  muted,
  oneLine,
  PAGE_SIZE,
  paged,
  section,
  table,
  time,
} from "./parts.js";
import { newPayment } from "./payment-dialogs.js";
import { PAYMENT_EXPANSIONS, paymentsTable } from "./payments.js";

/** @import { Route } from "/kit/route.js" */
/** @import { Customer, List, Payment, PaymentMethod } from "./objects.js" */

const ALL_CUSTOMERS = { view: "customers" };

/** @param {Route} route */
export async function customersPage(route) {
  const { q } = route;
  /** @type {List<Customer>} */
  const list = await loadPage("customers", route);
  const search = searchBox({
    label: "Search customers",
    placeholder: "Name, email, phone or id",
    value: q,
    search: (text) => navigate({ ...ALL_CUSTOMERS, q: text }),
  });
  const rows = table(
    "Customers",
    list.data,
    {
      Name: (customer) => h("b", null, customerLabel(customer)),
      Email: ({ email }) => oneLine(email),
      Place: ({ address }) => oneLine([address?.city, address?.country].filter(Boolean).join(", ")),
      Created: ({ created }) => time(created),
    },
    ({ id }) => ({ ...route, id }),
  );
  const empty = q
    ? emptyState("search", "No customers match", "Try part of a name or an email address.")
    : emptyState("users", "No customers yet", "Add one with New customer, or let an agent do it.");
  return [
    h(
      "header",
      { class: "toolbar" },
      h("h1", { class: "grow" }, "Customers"),
      search,
      button("New customer", { icon: "plus", variant: "primary", onclick: newCustomer }),
    ),
    paged(route, list, list.data.length > 0 ? rows : empty),
  ];
}

/** @param {string} id @param {Route} list The list that it was opened from. */
export async function customerPage(id, list) {
  /** @type {Customer} */
  const customer = await call("customers.get", { id });
  const back = /** @type {[string, Route]} */ (["Customers", list]);
  if (customer.deleted) {
    return detailPage({ back, id }, emptyState("trash", "This customer was deleted", "Their payments remain."));
  }
  /** @type {[List<PaymentMethod>, List<Payment>]} */
  const [cards, payments] = await Promise.all([
    call("payment_methods.list", { customer: id, limit: 100 }),
    call("payment_intents.list", { customer: id, limit: PAGE_SIZE, expand: PAYMENT_EXPANSIONS }),
  ]);
  const actions = [
    iconButton("trash", "Delete customer", { onclick: () => deleteCustomer(customer) }),
    button("Edit", { icon: "edit", onclick: () => editCustomer(customer) }),
    button("New payment", { icon: "plus", variant: "primary", onclick: () => newPayment(customer) }),
  ];
  const name = customerName(customer);
  const { email, phone, description, address, created } = customer;
  const details = facts({
    Email: email,
    Phone: phone,
    Address: address && addressLines(address),
    Description: description,
    Created: time(created),
  });
  return detailPage(
    { back, id, actions },
    h("header", { class: "row identity" }, avatar(name), h("h1", { class: "figure truncate" }, name)),
    h(
      "div",
      { class: "columns" },
      section("Details", details),
      h("div", { class: "stack" }, cardsSection(customer, cards.data), metadataSection(customer.metadata)),
    ),
    section(
      "Payments",
      payments.data.length > 0 ? paymentsTable(payments.data, { ofOneCustomer: true }) : muted("No payments yet."),
      payments.has_more && link({ q: `customer:${quoted(id)}` }, null, "See all"),
    ),
  );
}

/** @param {Customer} customer @param {PaymentMethod[]} methods */
function cardsSection(customer, methods) {
  const items = methods.map((method) => {
    const { id, card } = method;
    const makeDefault = () =>
      perform("customers.update", { id: customer.id, invoice_settings: { default_payment_method: id } });
    return h(
      "li",
      { class: "row" },
      icon("card"),
      h("span", { class: "grow truncate" }, cardName(card), " ", muted(`expires ${card.exp_month}/${card.exp_year}`)),
      id === customer.invoice_settings.default_payment_method
        ? badge("Default", "accent")
        : iconButton("star", `Make ${cardName(card)} the default`, { key: `default:${id}`, onclick: makeDefault }),
      iconButton("trash", `Remove ${cardName(card)}`, { key: `remove:${id}`, onclick: () => removeCard(method) }),
    );
  });
  return section(
    "Cards",
    items.length > 0 ? h("ul", { class: "plain-list" }, items) : muted("No saved cards."),
    button("Add card", { icon: "plus", variant: "quiet", onclick: () => addCard(customer) }),
  );
}

/** @param {Record<string, string | null>} address */
function addressLines({ line1, line2, city, state, postal_code, country }) {
  const place = [city, state, postal_code].filter(Boolean).join(" ");
  return [line1, line2, place, country].filter(Boolean).join("\n");
}
