// A Tool from an MCP server's list of tools.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Project, REPO, run } from "../support/index.ts";
import { connectMcp, resultJson } from "../support/mcp.ts";
import { imported, importInto, integer, object, refused, setIn, succeed, text } from "./support.ts";

const TOOLS = [
  {
    name: "addContact",
    title: "Add a contact",
    description: "Stores a contact.",
    inputSchema: {
      ...object({ email: { $ref: "#/$defs/Email" } }, "email"),
      $defs: { Email: { ...text, minLength: 3 } },
    },
    outputSchema: object({ count: integer }, "count"),
    annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true },
  },
  {
    name: "contacts.find-all",
    description: "Lists contacts.",
    inputSchema: { $schema: "http://json-schema.org/draft-07/schema#", ...object({}), additionalProperties: false },
    annotations: { readOnlyHint: true },
  },
];
const HANDLER = "firedrill/tools/shop/handlers/add-contact.ts";
const WRITTEN = `import type { Handler } from "../types";
const handler: Handler<"add-contact"> = ({ email }, context) => {
  context.state.put("contacts", email.toLowerCase(), { email });
  return { count: context.state.scan("contacts").length };
};
export default handler;`;

const typeCheck = (project: Project) => run(join(REPO, "node_modules/.bin/tsc"), ["-p", project.path("firedrill")]);
const namesOf = (report: any) => report.endpoints.map((endpoint: any) => endpoint.name);

describe("a saved answer", () => {
  test.each([
    ["the result", { tools: TOOLS }],
    ["the whole message", { jsonrpc: "2.0", id: 1, result: { tools: TOOLS } }],
    ["only the list", TOOLS],
  ])("may be %s", async (_, saved) => {
    const report = await importInto(new Project(), saved);
    expect(report).toMatchObject({ kind: "mcp", operations: 2, stateful: 0, handled: 0 });
    expect(namesOf(report)).toEqual(["addContact", "contacts.find-all"]);
  });

  test("gives exactly those names, schemas and annotations, and typed handlers that refuse", async () => {
    const project = await imported({ tools: TOOLS });
    expect(await typeCheck(project)).toMatchObject({ code: 0, stdout: "" });
    const client = await connectMcp((await project.serve()).env);
    const { tools } = await client.listTools();
    for (const original of TOOLS) {
      const listed = tools.find(({ name }) => name === original.name)!;
      expect(listed).toMatchObject({ description: original.description, annotations: original.annotations });
      expect([listed.inputSchema, listed.outputSchema]).toEqual([original.inputSchema, original.outputSchema]);
    }
    const { error } = resultJson(await client.callTool({ name: "addContact", arguments: { email: "a@b" } }));
    expect(error).toMatchObject({ code: "tool.NOT_MODELLED", message: expect.stringContaining("add-contact.ts") });
  });

  test("a written handler works on its own rows, and outlives the next import", async () => {
    const project = await imported({ tools: TOOLS }, "--include", "addContact");
    project.write(HANDLER, WRITTEN);
    setIn(project, { state: [{ namespace: "contacts", schema: { type: "object" } }] });
    const report = await importInto(project, { tools: TOOLS }, "--include", "addContact,contacts.find-all");
    expect(report).toMatchObject({
      operations: 2,
      handled: 1,
      changes: expect.arrayContaining([expect.stringMatching(/^New.*contacts\.find-all/)]),
    });
    expect(await typeCheck(project)).toMatchObject({ code: 0, stdout: "" });

    const client = await connectMcp((await project.serve()).env);
    const add = async (email: string) =>
      resultJson(await client.callTool({ name: "addContact", arguments: { email } }));
    expect([await add("a@b"), await add("c@d")]).toEqual([{ count: 1 }, { count: 2 }]);
    expect((await add("x")).status).toBe("invalid");
  });
});

describe("a server on stdio", () => {
  const command = (...args: string[]) => ["tool", "import", "--id", "shop", "--json", "--", ...args];
  const sdk = (path: string) => JSON.stringify(import.meta.resolve(`@modelcontextprotocol/sdk/${path}`));

  test("is asked for every page", async () => {
    const project = new Project({
      "server.mjs": `import { Server } from ${sdk("server/index.js")};
        import { StdioServerTransport } from ${sdk("server/stdio.js")};
        import { ListToolsRequestSchema } from ${sdk("types.js")};
        const [first, second] = ${JSON.stringify(TOOLS)};
        const server = new Server({ name: "crm", version: "1" }, { capabilities: { tools: {} } });
        server.setRequestHandler(ListToolsRequestSchema, ({ params }) =>
          params?.cursor ? { tools: [second] } : { tools: [first], nextCursor: "more" });
        console.log("Servers often print a greeting.");
        await server.connect(new StdioServerTransport());`,
    });
    const { stdout, stderr } = await project.run(command(process.execPath, "server.mjs"));
    expect(namesOf(JSON.parse(stdout)), stderr).toEqual(["addContact", "contacts.find-all"]);
    await succeed(project, "tool", "validate", "shop");
  });

  test.each([
    ["that does not exist", ["no-such-server"], "no-such-server"],
    ["that fails", [process.execPath, "-e", "console.error('Set CRM_KEY'); process.exit(3)"], "Set CRM_KEY"],
  ])("one %s is reported, and nothing is written", async (_, server, cause) => {
    const project = new Project();
    expect(await refused(project, ...command(...server))).toContain(cause);
    expect(project.exists("firedrill.json")).toBe(false);
  });
});
