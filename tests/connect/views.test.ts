// Which tools an MCP client is shown, and what it is told of each.
import { expect, test } from "vitest";
import { Project } from "../support/index.ts";
import { connectMcp, resultJson } from "../support/mcp.ts";
import { echoProject, names, publish } from "./support.ts";

const listed = async (env: Record<string, string>, query = "") =>
  (await (await connectMcp(env, query)).listTools()).tools;

test("a tool has a title, and says whether it only reads", async () => {
  const project = Project.copy();
  const declared = "- id: accounts.list\n      title: List accounts\n      readOnly: true";
  project.edit("firedrill/tools/bank/bank.tool.yaml", "- id: accounts.list", declared);
  const { env } = (await publish(project)).listeners;
  for (const query of ["", "?names=portable"]) {
    const tools = await listed(env, query);
    expect(
      [/accounts.list/, /transfers.create/].map((name) => tools.find((tool) => name.test(tool.name))),
    ).toMatchObject([
      { title: "List accounts", annotations: { readOnlyHint: true } },
      { title: "bank: transfers.create", annotations: { readOnlyHint: false } },
    ]);
  }
});

test("a Tool that has no capability to write only reads", async () => {
  const { env } = await echoProject({ shop: [{ id: "quote" }] }).serve();
  expect(await listed(env)).toMatchObject([{ annotations: { readOnlyHint: true } }]);
});

test("`tool` chooses several Tools", async () => {
  const { env } = await echoProject({ a: [{ id: "x" }], b: [{ id: "x" }], c: [{ id: "x" }] }).serve();
  expect(names(await listed(env, "?tool=a,c"))).toEqual(["a.x", "c.x"]);
});

test("the portable view lists only what the actor is granted, and follows a change of actor", async () => {
  const { world, listeners } = await publish(Project.copy(), "auditor");
  expect(names(await listed(listeners.env, "?names=portable"))).toEqual(["GetAccount_v2"]);
  await world.request("world.rebind", { bindingId: listeners.binding.bindingId, actorId: "teller" });
  expect(await listed(listeners.env, "?names=portable")).toHaveLength(8);
});

test("a recipe may ask for its own Tool's view", async () => {
  const project = Project.copy();
  project.edit("firedrill/tools/notices/notices.tool.json", '"protocol": "mcp",', '"protocol": "mcp", "view": "tool",');
  const { NOTICES_URL, API_TOKEN } = (await publish(project)).listeners.recipe("notices", "mcp-client");
  const env = { FIREDRILL_MCP_URL: NOTICES_URL, FIREDRILL_MCP_TOKEN: API_TOKEN };
  expect(names(await listed(env))).toEqual(["notices.list", "notices.time"]);
});

test("a wrong enum value is told every option", async () => {
  const options = ["pending", "paid", "failed", "refunded", "disputed", "void"];
  const inputSchema = { type: "object", properties: { status: { enum: options } } };
  const mcp = await connectMcp((await echoProject({ shop: [{ id: "find", inputSchema }] }).serve()).env);
  const { error } = resultJson(await mcp.callTool({ name: "shop.find", arguments: { status: "done" } }));
  for (const option of options) expect(JSON.stringify(error)).toContain(option);
});
