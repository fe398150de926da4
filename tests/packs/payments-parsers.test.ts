import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { nestFields } from "../../src-tauri/crates/behavior/js/tool-sdk.js";
import { send } from "../support/index.ts";
import { openPayments, type Payments } from "./payments-world.ts";

const seeded = { seed: 48, numRuns: 300 };

let payments: Payments;
beforeAll(async () => {
  payments = await openPayments();
});

/** Text that is mostly made of `pieces`, so that it gets past a parser's first check. */
function textOf(pieces: string[]) {
  const known = { arbitrary: fc.constantFrom(...pieces), weight: 6 };
  const piece = fc.oneof(known, fc.string({ unit: "binary", maxLength: 2 }));
  return fc.array(piece, { minLength: 1, maxLength: 8 }).map((chosen) => chosen.join(""));
}

describe("nested forms", () => {
  const leaves = (value: unknown): unknown[] =>
    typeof value === "string" ? [value] : Object.values(value as object).flatMap(leaves);

  test("any fields keep every value, or are refused by name", () => {
    const name = textOf(["a", "b", "[", "]", "[]", "[0]", "[1]", "[a]", "__proto__", "[__proto__]", "[length]"]);
    const fields = fc.dictionary(name, fc.array(fc.string(), { minLength: 1, maxLength: 3 }));
    const anyFields = fc.property(fields, (sent) => {
      let nested: unknown;
      try {
        nested = nestFields(sent);
      } catch (error) {
        expect(String(error)).toMatch(/^TypeError: The field ".*" conflicts/s);
        return;
      }
      expect(leaves(nested).sort()).toEqual(Object.values(sent).flat().sort());
    });
    fc.assert(anyFields, { ...seeded, numRuns: 2000 });
    expect(Object.keys(Object.prototype)).toEqual([]);
  });

  test("a value that is written as a form is read back the same", () => {
    const key = fc.constantFrom("a", "b c", "é", "constructor", "1x");
    const { group } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.string(),
        fc.array(tie("value"), { minLength: 1, maxLength: 3 }),
        tie("group"),
      ),
      group: fc.dictionary(key, tie("value"), { minKeys: 1, noNullPrototype: true }),
    }));
    const flatten = (name: string, value: unknown): [string, string[]][] =>
      typeof value === "string"
        ? [[name, [value]]]
        : Object.entries(value as object).flatMap(([inner, child]) => flatten(`${name}[${inner}]`, child));
    const roundTrip = fc.property(group, (value) => {
      const form = Object.fromEntries(flatten("root", value));
      expect(JSON.stringify(nestFields(form))).toBe(JSON.stringify({ root: value }));
    });
    fc.assert(roundTrip, seeded);
  });

  test("any form gets an object or the API's own error", async () => {
    const { url, token } = payments.agent;
    const outer = fc.constantFrom(
      "metadata",
      "address",
      "shipping",
      "expand",
      "balance",
      "source",
      "__proto__",
      "name",
    );
    const inner = fc.constantFrom(
      "",
      "",
      "[]",
      "[0]",
      "[1]",
      "[name]",
      "[address][city]",
      "[__proto__]",
      "[a/b~]",
      "[",
    );
    const field = fc.tuple(outer, inner, fc.constantFrom("", "1", "x", "tok_visa", "default_source", "%ff", "%00"));
    const anyForm = fc.asyncProperty(fc.array(field, { maxLength: 3 }), async (fields) => {
      const body = fields.map(([name, keys, value]) => `${name}${keys}=${value}`).join("&");
      const headers = { "content-type": "application/x-www-form-urlencoded" };
      const { status, json } = await send("POST", `${url}/v1/customers`, { token, body, headers });
      expect(["200 customer", "400 invalid_request_error"]).toContain(`${status} ${json.object ?? json.error.type}`);
    });
    await fc.assert(anyForm, seeded);
    await payments.world.request("world.reset");
  });
});

describe("searches", () => {
  const call = (operation: string, input: object) =>
    payments.world.call(`payments.${operation}`, input, { actorId: "agent" });

  test("any query gives a result or a declared error", async () => {
    const fields = ["name", "created", "-email", "metadata[", 'metadata["__proto__"]', "constructor", 'name~"oka"'];
    const query = textOf([...fields, ":", "~", ">=", '"', "'", "\\", "]", " ", " OR ", " AND ", "null", "12", '"a"']);
    const anyQuery = fc.asyncProperty(query.filter(Boolean), async (text) => {
      const { error } = await call("customers.search", { query: text });
      expect([undefined, "tool.INVALID_REQUEST"]).toContain(error?.code);
    });
    await fc.assert(anyQuery, seeded);
  });

  test("any quoted value finds what holds it", async () => {
    const anyValue = fc.asyncProperty(
      textOf(['"', "'", "\\", " OR ", "]", "\n", "null"]).filter(Boolean),
      async (note) => {
        const { value: customer } = await call("customers.create", { metadata: { note } });
        const { value } = await call("customers.search", {
          query: `metadata["note"]:"${note.replace(/["\\]/g, "\\$&")}"`,
        });
        expect(value.data[0].id).toBe(customer.id);
      },
    );
    await fc.assert(anyValue, { ...seeded, numRuns: 40 });
  });

  test("any plain words give a result", async () => {
    const anyWords = fc.asyncProperty(textOf(["$", "¥", "48", ",", ".", " ", "#", "ch_", "usd"]), async (matching) => {
      expect((await call("payment_intents.list", { matching })).error).toBeUndefined();
    });
    await fc.assert(anyWords, { ...seeded, numRuns: 100 });
  });
});
