// Descriptions whose requests, answers and paths do not quite agree.
import { expect, test } from "vitest";
import { Api, crud, description, inPath, integer, listOf, object, op, readOnly, THING, text } from "./support.ts";

test("a replace keeps the field that says where its item is", async () => {
  const address = object({ id: readOnly(integer), city: text, customer_id: integer }, "id");
  const api = await Api.of(
    description({
      ...crud("/customers", THING),
      "/customers/{customer_id}/addresses": {
        parameters: inPath({ customer_id: integer }),
        get: op("listAddresses", { answer: listOf(address) }),
        post: op("createAddress", { body: address, answer: address }),
      },
      "/addresses/{id}": crud("/addresses", address)["/addresses/{id}"],
    }),
  );
  await api.ok("POST /customers", { name: "a" });
  await api.ok("POST /customers/1/addresses", { city: "Oslo" });
  await api.ok("PUT /addresses/1", { city: "Bergen" });
  expect(await api.ok("GET /customers/1/addresses")).toEqual([{ id: 1, city: "Bergen", customer_id: 1 }]);
});

test("a filter that cannot be applied is refused when it is sent, and not for its default", async () => {
  const thing = object({ ...THING.properties, state: { enum: ["open", "closed"] } }, "id", "name");
  const state = { type: "string", enum: ["usual", "open", "closed"], default: "usual" };
  const api = await Api.of(description(crud("/things", thing, { list: { query: { state } } })));
  const item = await api.ok("POST /things", { name: "a", state: "open" });
  expect(await api.ok("GET /things")).toEqual([item]);
  expect(await api.ok("GET /things?state=closed")).toEqual([]);
  expect(await api.status("GET /things?state=usual")).toBe(400);
});

test("a read-only field deep in a request is no reason to refuse it", async () => {
  const line = object({ sku: text, weight: readOnly(integer) });
  const api = await Api.of(description(crud("/things", object({ ...THING.properties, lines: listOf(line) }, "id"))));
  const item = await api.ok("POST /things", { lines: [{ sku: "a", weight: "heavy" }] });
  expect(item.lines).toEqual([{ sku: "a" }]);
});

test("a path that names several items is refused as not modelled", async () => {
  const api = await Api.of(description(crud("/things", THING, { id: listOf(integer) })));
  await api.ok("POST /things", { name: "a" });
  const reply = await api.send("GET /things/1,2");
  expect(reply.status).toBe(501);
  expect(reply.text).toContain("names several items");
});
