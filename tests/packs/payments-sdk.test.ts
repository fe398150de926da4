import type Stripe from "stripe";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { seeded, type World } from "../support/index.ts";
import { changedRows, NO_REDIRECTS, openPayments } from "./payments-world.ts";

let world: World;
let stripe: Stripe;
beforeAll(async () => {
  ({ world, stripe } = await openPayments());
});
beforeEach(async () => {
  await world.request("world.reset");
});

const ids = ({ data }: { data: { id: string }[] }) => data.map(({ id }) => id);
const pay = (payment_method: string, more: Partial<Stripe.PaymentIntentCreateParams> = {}) =>
  stripe.paymentIntents.create({
    amount: 2000,
    currency: "usd",
    payment_method,
    confirm: true,
    ...NO_REDIRECTS,
    ...more,
  });

describe("customers", () => {
  test("are created, changed field by field, and deleted", async () => {
    const created = await stripe.customers.create({
      name: "Zoë & 李 +1 100%",
      email: "zoe+shop@example.com",
      address: { line1: "1 Quay", postal_code: "01234" },
      preferred_locales: ["fr"],
      metadata: { tier: "gold", limit: "5" },
    });
    expect(created).toMatchObject({
      id: expect.stringMatching(/^cus_\w{14}$/),
      object: "customer",
      created: 1772442000,
      name: "Zoë & 李 +1 100%",
      email: "zoe+shop@example.com",
      address: { line1: "1 Quay", line2: null, postal_code: "01234" },
      preferred_locales: ["fr"],
      metadata: { tier: "gold", limit: "5" },
    });
    expect(created.lastResponse.requestId).toMatch(/^req_/);

    const { id } = created;
    const updated = await stripe.customers.update(id, { address: "", metadata: { tier: "", seats: 3 } });
    expect(updated).toMatchObject({ name: created.name, address: null });
    expect(updated.metadata).toEqual({ limit: "5", seats: "3" });
    expect((await stripe.customers.update(id, { metadata: "" })).metadata).toEqual({});

    expect(await stripe.customers.del(id)).toEqual({ id, object: "customer", deleted: true });
    expect(await stripe.customers.retrieve(id)).toEqual({ id, object: "customer", deleted: true });
    expect(ids(await stripe.customers.list())).not.toContain(id);
  });

  test("keep metadata keys that look like list indexes or object internals", async () => {
    const numbered = await stripe.customers.create({ metadata: { 0: "a", 1: "b" } });
    expect(numbered.metadata).toEqual({ 0: "a", 1: "b" });
    const odd = await stripe.customers.create({ metadata: { constructor: "c", toString: "t", amount: "007" } });
    expect({ ...odd.metadata }).toEqual({ constructor: "c", toString: "t", amount: "007" });
  });

  test("are listed newest first in both directions, although the clock stands still", async () => {
    const made: string[] = [];
    for (let count = 0; count < 15; count++) made.unshift((await stripe.customers.create()).id);
    const all = [...made, "cus_diego", "cus_hanako", "cus_priya", "cus_jurgen", "cus_maya"];

    expect(await stripe.customers.list()).toMatchObject({ object: "list", has_more: true, url: "/v1/customers" });
    const forwards = await stripe.customers.list({ limit: 4 }).autoPagingToArray({ limit: 100 });
    expect(ids({ data: forwards })).toEqual(all);
    const backwards = stripe.customers.list({ limit: 3, ending_before: "cus_maya" });
    expect(ids({ data: await backwards.autoPagingToArray({ limit: 100 }) })).toEqual(all.slice(0, -1).reverse());
    const lastYear = await stripe.customers.list({ created: { lt: Date.UTC(2026, 0, 1) / 1000 } });
    expect(ids(lastYear)).toEqual(["cus_priya", "cus_jurgen", "cus_maya"]);
  });

  test.each([
    ['email:"MAYA.okafor@example.com"', ["cus_maya"]],
    ["name~'weiß'", ["cus_jurgen"]],
    ['name:"佐藤"', ["cus_hanako"]],
    ['metadata["plan"]:"solo" AND -name~"priya"', ["cus_jurgen"]],
    ['metadata["plan"]:null', ["cus_diego", "cus_hanako"]],
    ['name~"oka" OR created>1771000000', ["cus_diego", "cus_maya"]],
  ])("are found by %s, a page at a time", async (query, expected) => {
    const found = await stripe.customers.search({ query, limit: 1 }).autoPagingToArray({ limit: 10 });
    expect(ids({ data: found })).toEqual(expected);
  });

  test("save cards, and lose the default one when it is detached", async () => {
    const card = { number: "5555 5555 5555 4444", exp_month: 12, exp_year: 2030, cvc: "123" };
    const { id } = await stripe.paymentMethods.create({ type: "card", card });
    await stripe.paymentMethods.attach(id, { customer: "cus_maya" });
    const customer = await stripe.customers.update("cus_maya", {
      invoice_settings: { default_payment_method: id },
      expand: ["invoice_settings.default_payment_method"],
    });
    expect(customer.invoice_settings.default_payment_method).toMatchObject({
      card: { brand: "mastercard", last4: "4444", exp_year: 2030 },
    });
    expect(ids(await stripe.customers.listPaymentMethods("cus_maya"))).toEqual([id, "pm_maya"]);

    await stripe.paymentMethods.detach(id);
    expect(await stripe.customers.retrieve("cus_maya")).toMatchObject({
      invoice_settings: { default_payment_method: null },
    });
    await expect(pay(id)).rejects.toThrow(/cannot be used again/);
  });
});

describe("payments", () => {
  test("go from creation through confirmation to a charge", async () => {
    const intent = await stripe.paymentIntents.create({
      amount: 1999,
      currency: "EUR",
      customer: "cus_jurgen",
      automatic_payment_methods: { enabled: true, allow_redirects: "never" },
      metadata: { order_id: "LC-2000" },
    });
    expect(intent).toMatchObject({ status: "requires_payment_method", currency: "eur", amount_received: 0 });
    const ready = await stripe.paymentIntents.update(intent.id, { amount: 2100, payment_method: "pm_jurgen" });
    expect(ready.status).toBe("requires_confirmation");

    const paid = await stripe.paymentIntents.confirm(intent.id, { expand: ["latest_charge.customer"] });
    expect(paid).toMatchObject({ status: "succeeded", amount_received: 2100 });
    expect(paid.latest_charge).toMatchObject({
      paid: true,
      amount_captured: 2100,
      customer: { name: "Jürgen Weiß" },
      payment_method_details: { card: { last4: "4444" } },
    });
    const charges = await stripe.charges.search({ query: 'metadata["order_id"]:"LC-2000"' });
    expect(charges.data.map(({ payment_intent }) => payment_intent)).toEqual([intent.id]);
  });

  test.each([
    ["pm_card_chargeDeclined", "card_declined", "generic_decline"],
    ["pm_card_visa_chargeDeclinedInsufficientFunds", "card_declined", "insufficient_funds"],
    ["pm_card_radarBlock", "card_declined", "fraudulent"],
    ["pm_card_chargeDeclinedExpiredCard", "expired_card", "expired_card"],
    ["pm_card_chargeDeclinedIncorrectCvc", "incorrect_cvc", "incorrect_cvc"],
  ])("with %s are declined, stay on record, and can be paid with another card", async (card, code, decline_code) => {
    const error = await pay(card).catch((thrown) => thrown);
    expect(error).toMatchObject({ type: "StripeCardError", statusCode: 402, code, decline_code });

    const { id } = error.payment_intent;
    expect(await stripe.paymentIntents.retrieve(id)).toMatchObject({
      status: "requires_payment_method",
      last_payment_error: { code, decline_code, charge: error.charge },
    });
    const paid = await stripe.paymentIntents.confirm(id, { payment_method: "pm_card_visa" });
    expect(paid).toMatchObject({ status: "succeeded", last_payment_error: null });
    expect((await stripe.charges.list({ payment_intent: id })).data).toMatchObject([
      { status: "succeeded" },
      { id: error.charge, status: "failed", paid: false, failure_code: code },
    ]);
  });

  test("wait for authentication, unless nobody is there to give it", async () => {
    expect(await pay("pm_card_authenticationRequired")).toMatchObject({
      status: "requires_action",
      next_action: { type: "use_stripe_sdk" },
    });
    await expect(pay("pm_card_authenticationRequired", { off_session: true })).rejects.toMatchObject({
      code: "authentication_required",
    });
  });

  test("can be held, then captured in part or canceled", async () => {
    const held = await pay("pm_card_visa", { capture_method: "manual" });
    expect(held).toMatchObject({ status: "requires_capture", amount_capturable: 2000, amount_received: 0 });
    const captured = await stripe.paymentIntents.capture(held.id, { amount_to_capture: 1500 });
    expect(captured).toMatchObject({ status: "succeeded", amount_capturable: 0, amount_received: 1500 });
    expect((await stripe.refunds.create({ payment_intent: held.id })).amount).toBe(1500);

    const canceled = await stripe.paymentIntents.cancel("pi_hanako_2", { cancellation_reason: "abandoned" });
    expect(canceled).toMatchObject({ status: "canceled", canceled_at: 1772442000, amount_capturable: 0 });
  });

  test("save the card when asked to", async () => {
    const { payment_method } = await pay("pm_card_amex", { customer: "cus_diego", setup_future_usage: "off_session" });
    const again = await pay(payment_method as string, { customer: "cus_diego", off_session: true });
    expect(again.status).toBe("succeeded");
  });
});

test("the balance follows captures and refunds in each currency", async () => {
  const balance = async () =>
    Object.fromEntries((await stripe.balance.retrieve()).available.map(({ currency, amount }) => [currency, amount]));
  const before = await balance();
  expect(before).toMatchObject({ eur: 4200, jpy: 6400 });
  await pay("pm_card_visa");
  await pay("pm_card_visa", { capture_method: "manual" });
  await stripe.refunds.create({ charge: "ch_hanako_1", amount: 400 });
  expect(await balance()).toEqual({ ...before, usd: before.usd + 2000, jpy: 6000 });
});

describe("refunds", () => {
  test("take part of a charge, then the rest", async () => {
    const part = await stripe.refunds.create({ charge: "ch_maya_2", amount: 1800, reason: "duplicate" });
    expect(part).toMatchObject({ amount: 1800, status: "succeeded", payment_intent: "pi_maya_2", reason: "duplicate" });
    expect(await stripe.charges.retrieve("ch_maya_2")).toMatchObject({ amount_refunded: 1800, refunded: false });

    const rest = await stripe.refunds.create({ payment_intent: "pi_maya_2", expand: ["charge"] });
    expect(rest).toMatchObject({ amount: 3000, charge: { amount_refunded: 4800, refunded: true } });
    const charge = await stripe.charges.retrieve("ch_maya_2", { expand: ["refunds"] });
    expect(ids(charge.refunds!)).toEqual([rest.id, part.id]);
    expect((await world.rows("payments", "charges")).ch_maya_1.amount_refunded).toBe(0);
  });

  test("never add up to more than was charged", async () => {
    const random = seeded(6);
    let left = 4800;
    for (let round = 0; round < 30; round++) {
      const amount = 1 + random.below(700);
      const refunded = await stripe.refunds.create({ charge: "ch_maya_1", amount }).then(Boolean, () => false);
      expect(refunded).toBe(amount <= left);
      if (refunded) left -= amount;
    }
    const refunds = await stripe.refunds.list({ charge: "ch_maya_1", limit: 100 });
    expect(refunds.data.reduce((sum, { amount }) => sum + amount, 0)).toBe(4800 - left);
    expect((await stripe.charges.retrieve("ch_maya_1")).amount_refunded).toBe(4800 - left);
  });
});

describe("events", () => {
  test("come newest first, with each object as it was then", async () => {
    const { id } = await pay("pm_card_visa");
    await stripe.refunds.create({ payment_intent: id, amount: 500 });
    const { data } = await stripe.events.list({ created: { gte: 1772442000 } });
    expect(data).toMatchObject([
      {
        type: "charge.refunded",
        data: { object: { amount_refunded: 500 }, previous_attributes: { amount_refunded: 0 } },
      },
      { type: "refund.created" },
      { type: "payment_intent.succeeded" },
      { type: "charge.succeeded", data: { object: { amount_refunded: 0 } } },
      { type: "payment_intent.created", data: { object: { id, status: "requires_confirmation" } } },
    ]);
    expect(await stripe.events.retrieve(data[0].id)).toEqual(data[0]);
    expect(ids(await stripe.events.list({ type: "charge.*" }))).toEqual([data[0].id, data[3].id]);
    expect(ids(await stripe.events.list({ types: ["charge.succeeded"] }))).toEqual([data[3].id]);
  });

  test("are not made by an update that changes nothing", async () => {
    await stripe.customers.update("cus_maya", { name: "Maya Okafor", metadata: { plan: "duo" } });
    expect(await changedRows(world)).toBe(0);
  });
});

test("the same calls give the same ids after a reset", async () => {
  const first = await pay("pm_card_visa");
  await world.request("world.reset");
  expect(await pay("pm_card_visa")).toEqual(first);
});
