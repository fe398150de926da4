import type Stripe from "stripe";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import type { World } from "../support/index.ts";
import { NO_REDIRECTS, openPayments } from "./payments-world.ts";

let world: World;
let stripe: Stripe;
beforeAll(async () => {
  ({ world, stripe } = await openPayments());
});
beforeEach(async () => {
  await world.request("world.reset");
});

const usd = { amount: 2000, currency: "usd" };

describe("charges made the older way", () => {
  test("take a token, or the card that a customer was made with", async () => {
    const guest = await stripe.charges.create({ ...usd, source: "tok_visa", metadata: { order_id: "LC-2001" } });
    expect(guest).toMatchObject({ object: "charge", paid: true, captured: true, metadata: { order_id: "LC-2001" } });
    const { id: customer } = await stripe.customers.create({ source: "tok_amex", balance: -500 });
    expect(await stripe.charges.create({ ...usd, customer, expand: ["customer"] })).toMatchObject({
      customer: { id: customer, balance: -500 },
      payment_method_details: { card: { brand: "amex" } },
    });
    expect((await stripe.refunds.create({ charge: guest.id })).amount).toBe(2000);
  });

  test("are held, then captured once", async () => {
    const held = await stripe.charges.create({ ...usd, source: "tok_visa", capture: false });
    expect(held.captured).toBe(false);
    expect(await stripe.charges.capture(held.id, { amount: 500 })).toMatchObject({ amount_captured: 500 });
    await expect(stripe.charges.capture(held.id)).rejects.toMatchObject({ code: "charge_already_captured" });
  });

  test("are declined, or refused without a card", async () => {
    const error = await stripe.charges.create({ ...usd, source: "tok_chargeDeclined" }).catch((thrown) => thrown);
    expect((await stripe.charges.retrieve(error.charge)).status).toBe("failed");
    const { id: customer } = await stripe.customers.create();
    await expect(stripe.charges.create({ ...usd, customer })).rejects.toMatchObject({ code: "missing" });
    await expect(stripe.charges.create(usd)).rejects.toMatchObject({ code: "parameter_missing" });
  });

  test("use a customer's default source, and never the default for invoices", async () => {
    const charging = () => stripe.charges.create({ ...usd, customer: "cus_maya" });
    await expect(charging()).rejects.toMatchObject({ statusCode: 402, code: "missing" });

    const first = await stripe.customers.update("cus_maya", { source: "tok_visa" });
    expect(first.invoice_settings.default_payment_method).toBe("pm_maya");
    expect((await charging()).payment_method).toBe(first.default_source);

    const second = await stripe.customers.update("cus_maya", { source: "tok_amex", expand: ["default_source"] });
    expect(second.default_source).toMatchObject({ object: "card", brand: "American Express", last4: "0005" });
    expect((await stripe.paymentMethods.retrieve(first.default_source as string)).customer).toBeNull();

    await stripe.paymentMethods.detach((second.default_source as Stripe.Card).id);
    await expect(charging()).rejects.toMatchObject({ code: "missing" });
  });

  test("leave a source that a payment intent falls back on", async () => {
    const customer = await stripe.customers.create({ source: "tok_visa" });
    expect(customer.invoice_settings.default_payment_method).toBeNull();
    const paid = await stripe.paymentIntents.create({ ...usd, customer: customer.id, confirm: true, ...NO_REDIRECTS });
    expect(paid).toMatchObject({ status: "succeeded", payment_method: customer.default_source });
  });

  test("are released by a refund of the whole hold, which moves no money", async () => {
    const balance = await stripe.balance.retrieve();
    const { id: charge } = await stripe.charges.create({ ...usd, source: "tok_visa", capture: false });
    await expect(stripe.refunds.create({ charge, amount: 500 })).rejects.toMatchObject({ param: "amount" });

    expect(await stripe.refunds.create({ charge })).toMatchObject({ amount: 2000, balance_transaction: null });
    expect(await stripe.charges.retrieve(charge, { expand: ["payment_intent"] })).toMatchObject({
      captured: false,
      refunded: true,
      amount_refunded: 2000,
      payment_intent: { status: "canceled" },
    });
    expect(await stripe.balance.retrieve()).toEqual(balance);
    await expect(stripe.charges.capture(charge)).rejects.toMatchObject({ code: "charge_already_refunded" });
    await expect(stripe.refunds.create({ charge })).rejects.toMatchObject({ code: "charge_already_refunded" });
  });

  test("take a statement descriptor, which serves as the suffix when there is none", async () => {
    const held = await stripe.charges.create({
      ...usd,
      source: "tok_visa",
      capture: false,
      statement_descriptor: "BEANS",
    });
    expect(held).toMatchObject({ statement_descriptor: "BEANS", statement_descriptor_suffix: "BEANS" });
    const captured = await stripe.charges.capture(held.id, { statement_descriptor_suffix: "LC-2001" });
    expect(captured.statement_descriptor_suffix).toBe("LC-2001");
  });
});

describe("confirming a payment intent", () => {
  const card = { ...usd, payment_method: "pm_card_visa" };

  test.each([
    { return_url: "https://shop.example/paid" },
    { off_session: true },
    NO_REDIRECTS,
    { automatic_payment_methods: { enabled: false } },
    { payment_method_types: ["card"], error_on_requires_action: true },
    { allowed_payment_method_types: ["card"] },
  ])("succeeds with %j", async (params: object) => {
    expect((await stripe.paymentIntents.create({ ...card, confirm: true, ...params })).status).toBe("succeeded");
  });

  test("later on needs a return_url too, since automatic methods are the default", async () => {
    const { id, automatic_payment_methods } = await stripe.paymentIntents.create(card);
    expect(automatic_payment_methods).toEqual({ enabled: true, allow_redirects: "always" });
    await expect(stripe.paymentIntents.confirm(id)).rejects.toMatchObject({ statusCode: 400, param: "return_url" });
    expect((await stripe.paymentIntents.confirm(id, { return_url: "https://shop.example/" })).status).toBe("succeeded");
  });
});

test("a charge and its refund each have a balance transaction, and a hold has none", async () => {
  const expand = ["balance_transaction", "charge.balance_transaction"];
  expect(await stripe.refunds.create({ charge: "ch_maya_2", amount: 1800, expand })).toMatchObject({
    balance_transaction: { object: "balance_transaction", type: "refund", amount: -1800, net: -1800 },
    charge: { balance_transaction: { type: "charge", amount: 4800, fee: 0, source: "ch_maya_2" } },
  });
  const hold = await stripe.charges.retrieve("ch_hanako_2", { expand: ["balance_transaction"] });
  expect(hold.balance_transaction).toBeNull();
});

test("a customer's tax status and a parcel's tracking number are kept", async () => {
  const customer = await stripe.customers.create({ business_name: "Quay Café", tax_exempt: "reverse" });
  expect(customer).toMatchObject({ business_name: "Quay Café", tax_exempt: "reverse" });
  expect((await stripe.customers.update(customer.id, { tax_exempt: "" })).tax_exempt).toBe("none");
  const shipping = { name: "Maya", address: { line1: "418 Alder Street" }, carrier: "UPS", tracking_number: "1Z9" };
  expect((await stripe.charges.update("ch_maya_1", { shipping })).shipping).toMatchObject(shipping);
});

describe("a search in plain words", () => {
  async function found(operation: string, matching: string) {
    const { value } = await world.call(`payments.${operation}`, { matching, limit: 100 }, { actorId: "agent" });
    return value.data.map(({ id }: { id: string }) => id);
  }

  test.each([
    ["1042", ["pi_maya_2", "pi_maya_1"]],
    ["ch_maya_2", ["pi_maya_2"]],
    ["ch_diego_1", ["pi_diego_1"]],
    ["re_priya_1", ["pi_priya_1"]],
    ["¥6,400", ["pi_hanako_1"]],
    ["14800", ["pi_hanako_2"]],
    ["$42", []],
    ["JURGEN weiss 42,00 €", ["pi_jurgen_1"]],
  ])("finds the payments for %s", async (text, expected) => {
    expect(await found("payment_intents.list", text)).toEqual(expected);
  });

  test("finds customers, and the payments of any number of them", async () => {
    for (let count = 0; count < 12; count++) {
      const { id } = await stripe.customers.create({ name: `Namesake ${count}` });
      await stripe.paymentIntents.create({ ...usd, customer: id });
    }
    expect(await found("payment_intents.list", "namesake")).toHaveLength(12);
    expect(await found("customers.list", "佐藤")).toEqual(["cus_hanako"]);
    expect(await found("customers.list", "cus_diego")).toEqual(["cus_diego"]);
  });
});
