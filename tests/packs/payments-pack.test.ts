import { expect, test } from "vitest";
import { startReceiver } from "../support/index.ts";
import { connectMcp, resultJson } from "../support/mcp.ts";
import { NO_REDIRECTS, openPayments, paymentsProject, stripeFor } from "./payments-world.ts";

const SECRET = "whsec_for_tests";

test("the SDK's verifier accepts webhooks sent under serve, and only with the right secret and body", async () => {
  const receiver = await startReceiver();
  const flags = ["--callback-receiver", `payments=${receiver.origin}`, "--callback-secret-env", "payments=SECRET"];
  const stripe = stripeFor(await paymentsProject().serve(["--actor", "agent", ...flags], { env: { SECRET } }));
  const refund = await stripe.refunds.create({ charge: "ch_hanako_1", metadata: { note: "返金" } });

  const deliveries = await receiver.received(2);
  const verify = ({ body, headers }: (typeof deliveries)[number], secret = SECRET) =>
    stripe.webhooks.constructEvent(body, headers["stripe-signature"]!, secret);
  const events = deliveries.map((delivery) => verify(delivery)).sort((a, b) => a.type.localeCompare(b.type));
  expect(events).toMatchObject([
    { type: "charge.refunded", data: { object: { id: "ch_hanako_1", refunded: true } } },
    { type: "refund.created", data: { object: { id: refund.id, amount: 6400, metadata: { note: "返金" } } } },
  ]);
  expect((await stripe.events.retrieve(events[0].id)).data).toEqual(events[0].data);
  expect(deliveries[0].path).toBe("/webhooks/payments");
  expect(deliveries[0].headers["user-agent"]).toMatch(/^Firedrill-Payments\//);
  expect(() => verify(deliveries[0], "whsec_other")).toThrow(/No signatures found/);
  const tampered = { ...deliveries[0], body: Buffer.from(deliveries[0].text.replace("6400", "6401")) };
  expect(() => verify(tampered)).toThrow(/No signatures found/);
});

test("a declined payment is announced too, and a refused webhook comes again a minute later", async () => {
  const receiver = await startReceiver(({ text }) => (JSON.parse(text).type === "charge.failed" ? 500 : 200));
  const { world, stripe } = await openPayments({
    callbacks: { payments: { origin: receiver.origin, secret: SECRET } },
  });
  const params = {
    amount: 900,
    currency: "usd",
    payment_method: "pm_card_chargeDeclined",
    confirm: true,
    ...NO_REDIRECTS,
  };
  await expect(stripe.paymentIntents.create(params)).rejects.toThrow("Your card was declined.");

  const events = async (count: number) => (await receiver.received(count)).map(({ text }) => JSON.parse(text));
  const first = await events(3);
  const types = ["charge.failed", "payment_intent.created", "payment_intent.payment_failed"];
  expect(first.map(({ type }) => type).sort()).toEqual(types);
  const dueTimes = async () => (await world.request("clock.pending")).callbacks.map(({ dueUs }) => dueUs);
  await expect.poll(dueTimes).toEqual([1772442060_000_000]);
  await world.request("clock.advance", { byUs: 60_000_000 });
  expect((await events(4))[3]).toEqual(first.find(({ type }) => type === "charge.failed"));
});

test("an MCP client finds and refunds a charge through the payments_ aliases", async () => {
  const { world, agent } = await openPayments();
  const client = await connectMcp(agent.env, "?tool=payments&names=portable");
  const query = 'metadata["order_id"]:"LC-1042"';
  const { data } = resultJson(await client.callTool({ name: "payments_search_charges", arguments: { query } }));
  const refund = () => client.callTool({ name: "payments_create_refund", arguments: { charge: data[0].id } });
  expect((await refund()).structuredContent).toMatchObject({ amount: 4800, charge: "ch_maya_2" });
  expect(resultJson(await refund()).error.details.code).toBe("charge_already_refunded");
  expect((await world.rows("payments", "charges")).ch_maya_2.amount_refunded).toBe(4800);
});

test("the starter's charges, refunds and payment intents agree with each other", async () => {
  const { stripe } = await openPayments();
  const expand = ["data.refunds", "data.payment_intent", "data.customer"];
  const charges: any[] = (await stripe.charges.list({ limit: 100, expand })).data;
  expect(charges).toHaveLength(12);
  for (const { amount_captured, amount_refunded, refunds, payment_intent, customer } of charges) {
    expect(refunds.data.reduce((sum: number, { amount }: any) => sum + amount, 0)).toBe(amount_refunded);
    expect(payment_intent).toMatchObject({ amount_received: amount_captured, customer: customer.id });
  }
});
