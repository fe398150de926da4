import type { Binding, Endpoint, WorldInfo } from "../../host/api";
import { curl, operationAsCurl } from "../../lib/curl";
import { withDefinitions } from "../../lib/definitions";
import { pretty } from "../../lib/json";
import { SchemaView } from "../../lib/schema";
import { commandLine } from "../../lib/shell";
import { mayCall } from "../../world/actors";

export type Transport = "stdio" | "http";
export type Snippet = { where: string; text: string };
export type Target = {
  info: WorldInfo;
  binding: Binding;
  mcp: Endpoint;
  http: Endpoint;
  /** The Tools that an MCP client sees. Empty means all of them. */
  packageIds: string[];
  /** Of those, the operations with one of these tags. Empty means all of them. */
  tags: string[];
};
export type McpClient = { id: string; title: string } & Partial<Record<Transport, (target: Target) => Snippet>>;

const NAME = "firedrill";
const quoted = JSON.stringify;

/** Model APIs refuse dots in a tool's name, so every client is given the portable names. */
function stdioServer({ info, packageIds, tags }: Target) {
  const only = [...packageIds.flatMap((id) => ["--tool", id]), ...tags.flatMap((tag) => ["--tag", tag])];
  return { command: info.cliPath, args: ["world", "mcp", "--root", info.root, "--names", "portable", ...only] };
}

function httpServer({ mcp, packageIds, tags }: Target) {
  const only = (name: string, values: string[]) =>
    values.length > 0 ? `&${name}=${values.map(encodeURIComponent).join(",")}` : "";
  return {
    url: `${mcp.url}?names=portable${only("tool", packageIds)}${only("tag", tags)}`,
    headers: { Authorization: `Bearer ${mcp.token}` },
  };
}

function jsonFile(where: string, key: string, server: object): Snippet {
  const text = pretty({ [key]: { [NAME]: server } });
  // A list of arguments reads best on one line.
  return {
    where,
    text: text.replace(
      /\[\n(.+\n)+? *\]/,
      (list) =>
        `[${list
          .split("\n")
          .slice(1, -1)
          .map((line) => line.trim())
          .join(" ")}]`,
    ),
  };
}

const IN_TERMINAL = "Run this in a terminal, in the folder where you use Claude Code.";
const CURSOR_FILE = "Add this to `.cursor/mcp.json` in your project, or to `~/.cursor/mcp.json`.";
const VS_CODE_FILE = "Add this to `.vscode/mcp.json` in your workspace. VS Code allows 128 tools, counting its own.";

/** Unless its tools are approved in advance, a Codex that nobody attends cancels each call. */
function codexFile(settings: string[]): Snippet {
  const lines = [`[mcp_servers.${NAME}]`, ...settings, 'default_tools_approval_mode = "approve"'];
  return { where: "Add this to `~/.codex/config.toml`.", text: lines.join("\n") };
}

export const CLIENTS: McpClient[] = [
  {
    id: "claude-code",
    title: "Claude Code",
    stdio(target) {
      const { command, args } = stdioServer(target);
      return {
        where: IN_TERMINAL,
        text: commandLine(["claude", "mcp", "add", "--transport", "stdio", NAME, "--", command, ...args]),
      };
    },
    http(target) {
      const { url, headers } = httpServer(target);
      const header = `Authorization: ${headers.Authorization}`;
      return {
        where: IN_TERMINAL,
        text: commandLine(["claude", "mcp", "add", "--transport", "http", NAME, url, "--header", header]),
      };
    },
  },
  {
    id: "claude-desktop",
    title: "Claude Desktop",
    stdio: (target) =>
      jsonFile(
        "Add this to `claude_desktop_config.json` (Settings, Developer, Edit Config), then restart Claude Desktop.",
        "mcpServers",
        stdioServer(target),
      ),
  },
  {
    id: "cursor",
    title: "Cursor",
    stdio: (target) => jsonFile(CURSOR_FILE, "mcpServers", { type: "stdio", ...stdioServer(target) }),
    http: (target) => jsonFile(CURSOR_FILE, "mcpServers", httpServer(target)),
  },
  {
    id: "vs-code",
    title: "VS Code",
    stdio: (target) => jsonFile(VS_CODE_FILE, "servers", { type: "stdio", ...stdioServer(target) }),
    http: (target) => jsonFile(VS_CODE_FILE, "servers", { type: "http", ...httpServer(target) }),
  },
  {
    id: "codex",
    title: "Codex",
    stdio(target) {
      const { command, args } = stdioServer(target);
      const list = args.map((arg) => quoted(arg)).join(", ");
      return codexFile([`command = ${quoted(command)}`, `args = [${list}]`]);
    },
    http(target) {
      const { url, headers } = httpServer(target);
      const table = `{ Authorization = ${quoted(headers.Authorization)} }`;
      return codexFile([`url = ${quoted(url)}`, `http_headers = ${table}`]);
    },
  },
  { id: "typescript", title: "TypeScript", http: typescriptSdk },
  { id: "python", title: "Python", http: pythonSdk },
  { id: "curl", title: "curl", http: curlCommands },
];

function typescriptSdk(target: Target): Snippet {
  const { url, headers } = httpServer(target);
  const text = `import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const url = new URL(${quoted(url)});
const headers = { Authorization: ${quoted(headers.Authorization)} };

const client = new Client({ name: "my-agent", version: "1.0.0" });
await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));
const { tools } = await client.listTools();
for (const tool of tools) console.log(tool.name);
await client.close();`;
  return { where: "With the official MCP SDK: `npm install @modelcontextprotocol/client`", text };
}

function pythonSdk(target: Target): Snippet {
  const { url, headers } = httpServer(target);
  const text = `import asyncio

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

URL = ${quoted(url)}
HEADERS = {"Authorization": ${quoted(headers.Authorization)}}


async def main():
    async with httpx2.AsyncClient(headers=HEADERS, trust_env=False) as http:
        async with Client(streamable_http_client(URL, http_client=http)) as client:
            for tool in (await client.list_tools()).tools:
                print(tool.name)


asyncio.run(main())`;
  return { where: 'With the official MCP SDK: `pip install "mcp>=2"`', text };
}

/** A call that this actor may make, and that needs neither a key nor arguments. One that only reads is preferred. */
function simplestCall({ info, binding, http }: Target): string | undefined {
  const actor = info.actors.find(({ id }) => id === binding.actorId);
  const call = info.tools
    .flatMap(({ packageId, manifest }) =>
      manifest.operations.map((operation) => ({ packageId, manifest, ...operation })),
    )
    .filter(({ idempotency, unmodelled }) => idempotency === "none" && unmodelled === undefined)
    .sort((a, b) => Number(b.readOnly ?? false) - Number(a.readOnly ?? false))
    .find(({ packageId, manifest, id, inputSchema }) => {
      if (!actor || !mayCall(actor, { packageId, operationId: id })) return false;
      return !new SchemaView(withDefinitions(inputSchema, manifest)).fields.some(({ required }) => required);
    });
  return call && operationAsCurl(http, call.packageId, call.id, "{}");
}

/** Lists the Tools, then makes a call. */
function curlCommands(target: Target): Snippet {
  const { http } = target;
  const call = simplestCall(target);
  const list = curl({
    method: "GET",
    url: `${http.url}/v1/tools`,
    headers: [["Authorization", `Bearer ${http.token}`]],
  });
  return { where: "Plain HTTP, with no MCP. Run this in a terminal.", text: call ? `${list}\n\n${call}` : list };
}
