import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { defer, REPO, run, scratchDir } from "../support/index.ts";
import { echoProject } from "./support.ts";

// ./dev test puts Node 22 here.
const NODE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "firedrill/node/bin/node");
const SUITE = join(REPO, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
const [HANDSHAKE, STATELESS] = ["2025-11-25", "2026-07-28"];

const SCENARIOS: Record<string, string[]> = {
  "server-initialize": [HANDSHAKE],
  ping: [HANDSHAKE],
  "tools-list": [HANDSHAKE, STATELESS],
  "tools-call-simple-text": [HANDSHAKE, STATELESS],
  "tools-call-error": [HANDSHAKE, STATELESS],
  "json-schema-2020-12": [HANDSHAKE, STATELESS],
  "dns-rebinding-protection": [HANDSHAKE, STATELESS],
  "server-stateless": [STATELESS],
  "http-header-validation": [STATELESS],
  "http-custom-header-server-validation": [STATELESS],
  caching: [STATELESS],
};

/** The checks, within those scenarios, that need something a tools-only server does not have. */
const CANNOT_PASS: Record<string, string[]> = {
  // A tool that needs a capability of the client, such as sampling.
  "server-stateless": ["sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400"],
};

const text = { type: "string" };
const SCHEMA_2020_12 = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  $defs: { address: { $anchor: "addressDef", type: "object", properties: { street: text, city: text } } },
  properties: { name: text, address: { $ref: "#/$defs/address" }, contactMethod: text, phone: text, email: text },
  allOf: [{ anyOf: [{ required: ["phone"] }, { required: ["email"] }] }],
  if: { properties: { contactMethod: { const: "phone" } }, required: ["contactMethod"] },
  // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
  then: { required: ["phone"] },
  else: { required: ["email"] },
  additionalProperties: false,
};
const named = (name: string, more = {}) => ({ id: name, mcp: { name }, ...more });

let url: string;

beforeAll(async () => {
  const { env } = await echoProject({
    suite: [
      named("test_simple_text"),
      named("test_error_handling", { declaredErrors: ["BROKEN"] }),
      named("test_logging_tool"),
      named("test_streaming_elicitation"),
      named("json_schema_2020_12_tool", { inputSchema: SCHEMA_2020_12 }),
      named("with_header", {
        inputSchema: { type: "object", properties: { region: { ...text, "x-mcp-header": "Region" } } },
      }),
    ],
  }).serve();

  // The suite cannot send a token. This adds one, and leaves every other header as it came.
  const relay = createServer((incoming, outgoing) => {
    const headers = [...incoming.rawHeaders, "Authorization", `Bearer ${env.FIREDRILL_MCP_TOKEN}`];
    const onward = request(env.FIREDRILL_MCP_URL, { method: incoming.method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.rawHeaders)),
    );
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  defer(() => relay.close().closeAllConnections());
  url = `http://127.0.0.1:${(relay.address() as AddressInfo).port}/mcp`;
});

const runs = Object.entries(SCENARIOS).flatMap(([scenario, revisions]) => revisions.map((one) => [scenario, one]));

test.each(runs)("%s, under %s", async (scenario, revision) => {
  const output = scratchDir();
  const flags = ["--url", url, "--scenario", scenario, "--spec-version", revision, "--output-dir", output];
  const { stderr } = await run(NODE, [SUITE, "server", ...flags]);
  const [folder] = readdirSync(output);
  expect(folder, stderr).toBeDefined();
  const checks: any[] = JSON.parse(readFileSync(join(output, folder, "checks.json"), "utf8"));
  const faults = checks.filter(({ status }) => status === "FAILURE" || status === "WARNING");
  const excused = CANNOT_PASS[scenario] ?? [];
  expect(faults.filter(({ id }) => !excused.includes(id)).map(({ id, errorMessage }) => [id, errorMessage])).toEqual(
    [],
  );
  expect(faults.map(({ id }) => id)).toEqual(excused);
  expect(checks.filter(({ id, status }) => status === "SUCCESS" && !id.startsWith("wire-"))).not.toEqual([]);
});

test("docs/connecting.md accounts for every scenario of the suite", async () => {
  const { stdout } = await run(NODE, [SUITE, "list", "--server"]);
  const all = [...stdout.matchAll(/^ {2}- (\S+)/gm)].map(([, name]) => name);
  const section = readFileSync(join(REPO, "docs/connecting.md"), "utf8").split("## MCP conformance")[1];
  const [passing, others] = section.split("| Scenarios |");
  const quoted = (part: string) => [...part.matchAll(/`([a-z0-9*-]+)`/g)].map(([, name]) => name);
  const explained = quoted(others).map((name) => new RegExp(`^${name.replace("*", ".*")}$`));
  expect(quoted(passing)).toEqual(expect.arrayContaining(Object.keys(SCENARIOS)));
  const unexplained = all.filter((name) => !explained.some((pattern) => pattern.test(name)));
  expect(unexplained.sort()).toEqual(Object.keys(SCENARIOS).sort());
});
