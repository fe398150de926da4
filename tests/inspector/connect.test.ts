import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { defer, Project, REPO, run, send } from "../support/index.ts";
import { connectMcp } from "../support/mcp.ts";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

const PYTHON = join(REPO, ".venv/bin/python");

async function openConnect(project?: Project) {
  const ui = await Inspector.open({ project });
  await ui.go("Connect");
  return ui;
}

async function snippet(ui: Inspector, client: string, transport?: string) {
  await ui.tab(client);
  if (transport) await ui.page.getByLabel("Transport").selectOption(transport);
  return ui.copy("Copy", ui.region("Connect a client"));
}

async function output(command: string, args: string[]) {
  const { code, stdout, stderr } = await run(command, args, { cwd: REPO, env: { no_proxy: "*" } });
  expect(code, stderr).toBe(0);
  return stdout;
}

/** Connects as a client would with this entry of its configuration. */
async function toolNames({ command, args, url, headers }: any) {
  const client = new Client({ name: "configured", version: "1.0.0" });
  defer(() => client.close());
  await client.connect(
    url
      ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } })
      : new StdioClientTransport({ command, args }),
  );
  return (await client.listTools()).tools.map(({ name }) => name);
}

test("tokens are masked until revealed, and a copied recipe is whole in each format", async () => {
  const project = Project.copy();
  project.edit("firedrill/tools/bank/bank.tool.yaml", "Give these to", "<b>Give</b> these to");
  const ui = await openConnect(project);
  const recipe = ui.region("Bank REST client");
  await ui.shows(/API_TOKEN.*•.*<b>Give<\/b> these/s, recipe);
  await ui.shows("FIREDRILL_MCP_TOKEN", ui.region("Canonical variables"));
  await ui.tab("curl");
  expect(await ui.page.content()).not.toContain("fdt_");

  const printed = await output("sh", ["-c", `${await ui.copy("Copy", recipe)}\necho "$BANK_URL $API_TOKEN"`]);
  expect(printed).toBe(`${ui.agent.url} ${ui.agent.token}\n`);
  await ui.page.getByLabel("Format").selectOption("json");
  await ui.shows('"API_TOKEN"', recipe);
  expect(JSON.parse(await ui.copy("Copy", recipe))).toEqual(ui.agent.recipe("bank", "rest-client"));
  await ui.press("Reveal tokens");
  await ui.shows(ui.agent.token, recipe);
});

test("the SDK and curl snippets run as they are copied", async () => {
  const ui = await openConnect();
  expect(await output("node", ["--input-type=module", "-e", await snippet(ui, "TypeScript")])).toContain(
    "bank_accounts_list\n",
  );
  expect(await output(PYTHON, ["-c", await snippet(ui, "Python")])).toContain("bank_accounts_list\n");
  expect(await output("sh", ["-c", await snippet(ui, "curl")])).toMatch(/transfers\.create.*"owner":"Ada"/s);
  await ui.shows(/my-agent.*MCP.*teller/, ui.region("Clients"));
});

test("every client's configuration reaches the world, over stdio and HTTP", async () => {
  const ui = await openConnect();
  const readToml = "import json, sys, tomllib; print(json.dumps(tomllib.loads(sys.argv[1])))";
  const readers: Record<string, (text: string) => Promise<unknown>> = {
    Cursor: async (text) => JSON.parse(text).mcpServers.firedrill,
    "VS Code": async (text) => JSON.parse(text).servers.firedrill,
    async Codex(text) {
      const server = JSON.parse(await output(PYTHON, ["-c", readToml, text])).mcp_servers.firedrill;
      expect(server.default_tools_approval_mode).toBe("approve");
      return { ...server, headers: server.http_headers };
    },
    async "Claude Code"(text) {
      const words = (await output("sh", ["-c", `claude() { printf '%s\\n' "$@"; }; ${text}`])).trim().split("\n");
      expect(words.slice(0, 3)).toEqual(["mcp", "add", "--transport"]);
      if (words[3] === "stdio") return { command: words[6], args: words.slice(7) };
      return { url: words[5], headers: Object.fromEntries([words[7].split(": ")]) };
    },
  };
  for (const [client, readServer] of Object.entries(readers)) {
    for (const transport of ["stdio", "http"]) {
      const text = await snippet(ui, client, transport);
      expect(/fdt_|127\.0\.0\.1/.test(text)).toBe(transport === "http");
      expect(await toolNames(await readServer(text)), `${client} over ${transport}`).toContain("bank_accounts_list");
    }
  }
  expect(await toolNames(JSON.parse(await snippet(ui, "Claude Desktop")).mcpServers.firedrill)).toContain(
    "bank_accounts_list",
  );
});

test("a second actor gets listeners of its own, which can be stopped", async () => {
  const ui = await openConnect();
  const teller = ui.agent;
  await ui.press("Add an actor");
  await ui.press("Start listening");
  await ui.shows("Listening as teller, auditor");
  await ui.follow();
  await ui.page.getByLabel("Format").selectOption("json");
  await ui.shows(`"${ui.agent.url}"`, ui.region("Canonical variables"));
  const auditor = await connectMcp(JSON.parse(await ui.copy("Copy", ui.region("Canonical variables"))));
  await auditor.callTool({ name: "bank.accounts.get", arguments: { id: "ada" } });
  await ui.shows(/test-agent.*MCP.*auditor/, ui.region("Clients"));
  await ui.press("Stop listening");
  await expect.poll(() => send("GET", `${ui.agent.url}/health`).catch((error) => error.code)).toBe("ECONNREFUSED");
  expect((await teller.call("bank.accounts.list")).status).toBe("ok");
});

test("a refused client is pointed out, with the way to the reason", async () => {
  const ui = await openConnect();
  await send("GET", `${ui.agent.url}/v1/tools`, { token: "stale" });
  await ui.shows("1 request was refused", ui.region("Clients"));
  await ui.press("See why");
  await ui.shows(/Refused.*token/is, ui.pane);
});

test("picked Tools narrow every snippet of the demo, and the count is what a client lists", async () => {
  const project = await Project.init("--template", "support-desk");
  const ui = await Inspector.open({ project, actorId: "agent" });
  await ui.go("Connect");
  const card = ui.region("Connect a client");
  const all = await toolNames(JSON.parse(await snippet(ui, "Cursor")).mcpServers.firedrill);
  await ui.shows(`will list ${all.length} MCP tools`, card);

  await ui.press("Only these Tools");
  for (const name of ["Mail", "Payments"]) await ui.page.getByRole("menuitemcheckbox", { name }).click();
  await ui.page.keyboard.press("Escape");
  await ui.go("World");
  await ui.go("Connect");
  const picked = all.filter((name) => /^(mail|payments)_/.test(name));
  expect(picked.length).toBeLessThan(all.length);
  await ui.shows(`will list ${picked.length} MCP tools`, card);
  for (const transport of ["stdio", "http"]) {
    expect(await toolNames(JSON.parse(await snippet(ui, "Cursor", transport)).mcpServers.firedrill)).toEqual(picked);
  }
  const printed = `${picked.join("\n")}\n`;
  expect(await output("node", ["--input-type=module", "-e", await snippet(ui, "TypeScript")])).toBe(printed);
  expect(await output(PYTHON, ["-c", await snippet(ui, "Python")])).toBe(printed);
});
