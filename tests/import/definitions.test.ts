// What a hand-written manifest can share with an imported one.
import { expect, test } from "vitest";
import { Project, send } from "../support/index.ts";
import { connectMcp } from "../support/mcp.ts";
import { Api, listOf, object, refused, text } from "./support.ts";

const NODE = { $ref: "#/definitions/Node" };

function trees(inputSchema: object = NODE): Project {
  const operation = { idempotency: "none", fidelity: "stateful", outputSchema: NODE, declaredErrors: [] };
  return new Project({
    "firedrill.json": { schemaVersion: 1 },
    "firedrill/world.yaml": {
      schemaVersion: 1,
      id: "trees",
      actors: [{ id: "agent", grants: [{ packageId: "shop", operationId: "*" }] }],
    },
    "firedrill/shop.js": `export default {
      operations: { plant(tree, context) { context.state.put("trees", tree.name, tree); return tree; } },
      http: { plant: {
        decode: ({ path }) => ({ arguments: { name: path.genus + " " + path.species } }),
        encode: ({ outcome }) => ({ body: { kind: "json", value: outcome.value } }),
      } },
    };`,
    "firedrill/shop.tool.json": {
      schemaVersion: 1,
      module: "./shop.js",
      manifest: {
        ...{ schemaVersion: 1, id: "shop", version: "1.0.0", engine: ">=0.1.0", capabilities: ["state.write"] },
        definitions: {
          Node: { ...object({ name: text, children: listOf(NODE) }, "name"), additionalProperties: false },
          Unused: text,
        },
        state: [{ namespace: "trees", schema: NODE }],
        operations: [
          { id: "plant", inputSchema, tags: ["Garden"], destructive: false, idempotent: true, ...operation },
        ],
        http: [
          {
            ...{ id: "plant", operationId: "plant", method: "PUT", path: "/trees/of-{genus}.{species}.json" },
            ...{ auth: { kind: "cookie", name: "session" }, requestBody: "none" },
            response: { successStatus: 200, errors: [] },
          },
        ],
      },
    },
  });
}

test("`definitions` serve inputs, outputs and rows, and MCP lists each schema whole", async () => {
  const api = await Api.open(trees());
  const tree = { name: "oak", children: [{ name: "branch", children: [{ name: "twig" }] }] };
  expect(await api.agent.value("shop.plant", tree)).toEqual(tree);
  expect(await api.rows("trees")).toEqual({ oak: tree });
  const { error } = await api.agent.call("shop.plant", { name: "elm", children: [{ name: 5 }] });
  expect(error.issues).toMatchObject([{ path: ["children", 0, "name"] }]);

  const client = await connectMcp(api.agent.env, "?tag=garden");
  const [tool] = (await client.listTools()).tools;
  expect(tool.annotations).toMatchObject({ destructiveHint: false, idempotentHint: true });
  expect(Object.keys(tool.inputSchema.definitions as object)).toEqual(["Node"]);
  expect((await client.callTool({ name: tool.name, arguments: tree })).structuredContent).toEqual(tree);
});

test("a schema's own definition comes first, and a missing one is an error", async () => {
  const own = { ...object({ name: { $ref: "#/definitions/Unused" } }), definitions: { Unused: { const: "oak" } } };
  const { agent } = await Api.open(trees(own));
  const statusOf = async (name: string) => (await agent.call("shop.plant", { name })).status;
  expect([await statusOf("oak"), await statusOf("elm")]).toEqual(["ok", "invalid"]);
  expect(await refused(trees({ $ref: "#/definitions/Nod" }), "validate")).toContain("Nod");
});

test("a route takes its token from a cookie, and parameters from inside a segment", async () => {
  const { agent } = await Api.open(trees());
  const put = (token: string) =>
    send("PUT", `${agent.url}/trees/of-acer.rubrum.json`, { headers: { cookie: `session=${token}` } });
  expect((await put(agent.token)).json).toEqual({ name: "acer rubrum" });
  expect((await put("wrong")).status).toBe(401);
});
