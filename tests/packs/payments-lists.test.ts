// Lists and searches against the plain answer: every row, sorted and filtered here.
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { openWorld, type World } from "../support/index.ts";
import { paymentsProject } from "./payments-world.ts";

const NOW = 1772442000;
const seeded = { seed: 12, numRuns: 100 };

/** Newest first. The ids with `0Q` are those of a stored world, which count down. */
const STORED: [id: string, created: number][] = [
  ["ch_0Qx7iep1aaaaaa", NOW],
  ["ch_0Qx7iep2zzzzzz", NOW],
  ["ch_0Qx7iep3aaaaaa", NOW],
  ["ch_0Qx7iep4mmmmmm", NOW],
  ["ch_007", NOW],
  ["ch_0Qx7iep5aaaaaa", NOW - 1],
  ["ch_zoe", NOW - 2],
  ["ch_0Qx7iep6aaaaaa", NOW - 2],
  ["ch_0Qx7iep7aaaaaa", NOW - 2],
  ["ch_b", NOW - 3],
  ["ch_a", NOW - 3],
  ["a_first_by_id", NOW - 4],
];

function storedCharge([rowId, created]: [string, number], at: number) {
  const value = {
    created,
    amount: 100 * (1 + (at % 3)),
    amount_captured: 100,
    amount_refunded: at % 4 === 0 ? 100 : 0,
    currency: at % 2 ? "usd" : "eur",
    status: at % 5 ? "succeeded" : "failed",
    customer: at % 3 ? "cus_maya" : undefined,
    payment_intent: "pi_maya_1",
    payment_method: "pm_maya",
    card: { brand: at % 2 ? "Visa" : "amex", funding: "credit", last4: "4242", exp_month: 8, exp_year: 2028 },
    metadata: at % 2 ? { order_id: `LC-${at % 4}`, "a.b": "x" } : undefined,
  };
  return upsert("charges", rowId, value);
}

function upsert(namespace: string, rowId: string, value: object) {
  return { action: "upsert", packageId: "payments", namespace, rowId, value };
}

let world: World;
let charges: any[];
const made: string[] = [];
const ids = (objects: any[]) => objects.map(({ id }) => id);

async function call(name: string, input: object = {}) {
  const { value, error } = await world.call(`payments.${name}`, input, { actorId: "agent" });
  expect(error).toBeUndefined();
  return value;
}

beforeAll(async () => {
  const project = paymentsProject();
  const dispute = {
    type: "charge.dispute.created",
    created: 1,
    object: { ...storedCharge(["", 1], 1).value, id: "x" },
  };
  const state = [
    ...STORED.map(storedCharge),
    upsert("customers", "cus_zoe", { created: NOW, name: "Zoë Müller-Groß™ 김하나" }),
    upsert("events", "evt_dispute", dispute),
  ];
  project.write("firedrill/mixed.scenario.json", { schemaVersion: 1, id: "mixed", state });
  world = await openWorld(project.root, { scenario: "mixed" });
  for (let count = 0; count < 4; count++) {
    made.unshift((await call("charges.create", { amount: 200, currency: "usd", source: "tok_visa" })).id);
  }
  charges = (await call("charges.list", { limit: 100 })).data;
});

test("new, stored and seeded rows are listed newest first", async () => {
  expect(ids(charges).slice(0, 17)).toEqual([...made, ...STORED.map(([id]) => id), "ch_maya_2"]);
  const { id } = await call("customers.create");
  expect(ids((await call("customers.list", { limit: 2 })).data)).toEqual([id, "cus_zoe"]);
});

test("any page of a filtered list, in either direction, is that part of the whole", async () => {
  const page = fc.record({
    limit: fc.integer({ min: 1, max: 6 }),
    at: fc.nat(17),
    cursor: fc.constantFrom("starting_after", "ending_before"),
    customer: fc.constantFrom(undefined, "cus_maya"),
    created: fc.constantFrom<any>(undefined, NOW, { lt: NOW }, { gte: NOW - 2 }),
  });
  const anyPage = fc.asyncProperty(page, async ({ limit, at, cursor, customer, created }) => {
    const isForwards = cursor === "starting_after";
    const isInTime = (time: number) =>
      typeof created === "number" ? time === created : time < (created?.lt ?? Infinity) && time >= (created?.gte ?? 0);
    const beyond = (isForwards ? charges.slice(at + 1) : charges.slice(0, at)).filter(
      (charge) => (!customer || charge.customer === customer) && isInTime(charge.created),
    );
    const { data, has_more } = await call("charges.list", { limit, customer, created, [cursor]: charges[at].id });
    expect(ids(data)).toEqual(ids(isForwards ? beyond.slice(0, limit) : beyond.slice(-limit)));
    expect(has_more).toBe(beyond.length > limit);
  });
  await fc.assert(anyPage, { ...seeded, numRuns: 200 });
});

const CLAUSES: Record<string, (charge: any) => boolean> = {
  "amount:200": ({ amount }) => amount === 200,
  "amount>100": ({ amount }) => amount > 100,
  "amount<=300": ({ amount }) => amount <= 300,
  "amount:null": () => false,
  [`created>=${NOW - 2}`]: ({ created }) => created >= NOW - 2,
  [`created:${NOW}`]: ({ created }) => created === NOW,
  [`created<${"9".repeat(400)}`]: () => true,
  'currency:"EUR"': ({ currency }) => currency === "eur",
  'currency:"usd"': ({ currency }) => currency === "usd",
  'customer:"CUS_MAYA"': ({ customer }) => customer === "cus_maya",
  "customer:null": ({ customer }) => customer === null,
  'status:"failed"': ({ status }) => status === "failed",
  'refunded:"true"': ({ refunded }) => refunded,
  "disputed:false": () => true,
  'payment_method_details.card.brand:"visa"': (charge) => /visa/i.test(charge.payment_method_details.card.brand),
  "payment_method_details.card.exp_month:8": (charge) => charge.payment_method_details.card.exp_month === 8,
  "payment_method_details.card.exp_month:08": () => false,
  'payment_method_details.card.fingerprint:"test_amex_4242"': (charge) =>
    charge.payment_method_details.card.fingerprint === "test_amex_4242",
  'metadata["order_id"]:"lc-1"': ({ metadata }) => metadata.order_id === "LC-1",
  'metadata["order_id"]:null': ({ metadata }) => !metadata.order_id,
  'metadata["a.b"]:"x"': ({ metadata }) => metadata["a.b"] === "x",
};

test("any search finds, page by page, what its clauses say", async () => {
  const clause = fc.tuple(fc.constantFrom("", "-"), fc.constantFrom(...Object.keys(CLAUSES)));
  const clauses = fc.array(clause, { minLength: 1, maxLength: 3 });
  const anySearch = fc.asyncProperty(clauses, fc.constantFrom("AND", "OR"), async (chosen, joiner) => {
    const query = chosen.map((parts) => parts.join("")).join(` ${joiner} `);
    const expected = charges.filter((charge) => {
      const answers = chosen.map(([sign, text]) => CLAUSES[text](charge) !== (sign === "-"));
      return joiner === "AND" ? answers.every(Boolean) : answers.some(Boolean);
    });
    const found: string[] = [];
    let page: string | undefined;
    do {
      const result = await call("charges.search", { query, limit: 5, page, expand: page ? [] : ["total_count"] });
      if (!page) expect(result.total_count).toBe(expected.length);
      found.push(...ids(result.data));
      page = result.next_page ?? undefined;
    } while (page);
    expect(found).toEqual(ids(expected));
  });
  await fc.assert(anySearch, seeded);
});

test("a group of event types takes in those that only a seed has", async () => {
  const types = async (type: string) => [
    ...new Set((await call("events.list", { type, limit: 100 })).data.map((event: any) => event.type)),
  ];
  expect(await types("charge.*")).toEqual(["charge.succeeded", "charge.dispute.created"]);
  expect(await types("*.dispute.*")).toEqual(["charge.dispute.created"]);
  expect(await types("invoice.*")).toEqual([]);
});

test.each([
  ["zoe mull", ["cus_zoe"]],
  ["MÜLLER", ["cus_zoe"]],
  ["ller", []],
  ["GROSS 하나", ["cus_zoe"]],
  ["maya.oka", ["cus_maya"]],
  ["cus_zoe müller", ["cus_zoe"]],
  ["cus_zoe maya", []],
])("the plain words %s find customers by how their words start", async (matching, expected) => {
  expect(ids((await call("customers.list", { matching })).data)).toEqual(expected);
});

test("a word that very many customers have still finds all their payments, and no others", async () => {
  const intents: string[] = [];
  for (let count = 0; count < 55; count++) {
    const { id: customer } = await call("customers.create", { name: `Common ${count}` });
    intents.unshift((await call("payment_intents.create", { amount: 500 + count, currency: "usd", customer })).id);
  }
  expect(ids((await call("payment_intents.list", { matching: "common", limit: 100 })).data)).toEqual(intents);
  expect(ids((await call("payment_intents.list", { matching: "common $5.00" })).data)).toEqual(intents.slice(-1));
});
