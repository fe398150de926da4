// An imported API's operations as MCP tools.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { beforeAll, expect, test } from "vitest";
import { defer, FIREDRILL, hostEnv, type Project, type Served } from "../support/index.ts";
import { connectMcp, resultJson } from "../support/mcp.ts";
import { ORDERS, TEA } from "./orders.ts";
import { crud, imported, integer, object, readOnly, ref, setIn, THING, text } from "./support.ts";

const WIDE = object({
  ...THING.properties,
  ...Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`field${n}`, text])),
});
const SHOP = {
  ...ORDERS,
  paths: {
    ...ORDERS.paths,
    ...crud("/forms", ref("Wide")),
    ...crud("/links", object({ id: readOnly(integer), name: text }, "id"), { create: { query: { name: text } } }),
  },
  components: { ...ORDERS.components, schemas: { ...ORDERS.components.schemas, Wide: WIDE } },
};

let project: Project;
let served: Served;
beforeAll(async () => {
  project = await imported(SHOP);
  setIn(project, { aliases: { deleteLinks: "unlink" }, ignore: ["name"] });
  served = await project.serve();
});

async function toolsOf(client: Client): Promise<Record<string, any>> {
  return Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool]));
}

test("each is listed under its operationId as written, with annotations", async () => {
  const tools = await toolsOf(await connectMcp(served.env));
  expect(Object.keys(tools)).toEqual(expect.arrayContaining(["reports/revenue", "shop.reports.revenue", "unlink"]));
  expect(tools.listOrders.annotations).toMatchObject({ readOnlyHint: true });
  expect(tools.createOrders.annotations).toMatchObject({
    readOnlyHint: false,
    destructiveHint: false,
    idempotentHint: false,
  });
  expect(tools.deleteOrders.annotations).toMatchObject({
    readOnlyHint: false,
    destructiveHint: true,
    idempotentHint: true,
  });
  expect(tools.createOrders.inputSchema.required.sort()).toEqual(["product", "quantity"]);
  expect(tools.createOrders.inputSchema.properties.status).toBeUndefined();
});

test("a large output schema is not listed", async () => {
  const tools = await toolsOf(await connectMcp(served.env));
  expect(tools.readOrders.outputSchema.required).toContain("total");
  expect(tools.readForms.outputSchema).toBeUndefined();
});

test.each(["", "?names=portable"])("the official client works with flat arguments at /mcp%s", async (query) => {
  const client = await connectMcp(served.env, query);
  // Having the list makes the client check each result against its output schema.
  await client.listTools();
  const call = (name: string, args: Record<string, unknown>): Promise<any> =>
    client.callTool({ name, arguments: args });

  const created = await call("createOrders", TEA);
  const { id } = created.structuredContent;
  expect(JSON.parse(created.content[1].text)).toEqual({ headers: { Location: expect.stringContaining(id) } });
  const changed = resultJson(await call("updateOrders", { id, quantity: 5 }));
  expect(changed).toMatchObject({ id, product: "tea", quantity: 5 });
  expect(resultJson(await call("listOrders", { product: "tea" }))).toEqual([changed]);
  expect(resultJson(await call("cancelOrder", { id })).error.code).toBe("tool.NOT_MODELLED");
  expect((await call("deleteOrders", { id })).isError).toBeFalsy();
  expect(resultJson(await call("readOrders", { id })).error.code).toBe("tool.NOT_FOUND");
});

test("a body whose names clash with a parameter's is `body`", async () => {
  expect(await served.value("shop.create-links", { name: "query", body: { name: "a" } })).toEqual({ id: 1, name: "a" });
});

test("`tag=` narrows a view, in any letter case, for calls too", async () => {
  const reports = await connectMcp(served.env, "?names=portable&tag=REPORTS");
  expect(Object.keys(await toolsOf(reports))).toEqual(["reports_revenue"]);
  await expect(reports.callTool({ name: "listOrders", arguments: {} })).rejects.toThrow(/listOrders/);
  const both = await connectMcp(served.env, "?names=portable&tool=shop&tag=orders,reports");
  expect(Object.keys(await toolsOf(both))).toHaveLength(8);
  await expect(connectMcp(served.env, "?tag=ordrs")).rejects.toThrow(/ordrs.*orders/);
});

test("so does `world mcp --tag`", async () => {
  const client = new Client({ name: "test-agent", version: "1.0.0" });
  const args = ["world", "mcp", "--root", project.root, "--names", "portable", "--tag", "Reports"];
  await client.connect(new StdioClientTransport({ command: FIREDRILL, args, env: hostEnv() }));
  defer(() => client.close());
  expect(Object.keys(await toolsOf(client))).toEqual(["reports_revenue"]);
});

test("a name that another Tool has gets an alias, and both work", async () => {
  const shared = await imported(ORDERS);
  const { code, stderr } = await shared.run(["tool", "import", "shop.json", "--id", "outlet"]);
  expect(code, stderr).toBe(0);
  const client = await connectMcp((await shared.serve()).env, "?names=portable");
  const creates = Object.keys(await toolsOf(client)).filter((name) => /create/i.test(name));
  expect(creates).toEqual(expect.arrayContaining(["createOrders", expect.stringContaining("outlet")]));
  for (const name of creates) expect(resultJson(await client.callTool({ name, arguments: TEA }))).toMatchObject(TEA);
});
