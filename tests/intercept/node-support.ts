import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { homedir } from "node:os";
import { join } from "node:path";
import { starterProject } from "../packs/pack-world.ts";
import { defer, type Project, REPO, scratchDir } from "../support/index.ts";
import { anotherHost } from "../support/namespace.ts";

const CACHE = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");

export const NODES = [
  { version: "on PATH", node: process.execPath },
  { version: "22", node: join(CACHE, "firedrill/node/bin/node") },
];

/** A program in ./node, which finds the official clients in this repository. */
export const program = (name: string): string => join(REPO, "tests/intercept/node", name);

/** Adds the drill `id`, with a target of its own. */
export function addDrill(project: Project, id: string, target: object, assertions: object[]): void {
  project.write(`firedrill/${id}.target.json`, { schemaVersion: 1, target: { id, bindings: ["http"], ...target } });
  const task = { instruction: "Do the job." };
  const drill = { schemaVersion: 1, id, targetId: id, actorId: "agent", scenarioId: "baseline", task, assertions };
  project.write(`firedrill/${id}.drill.json`, drill);
}

export function projectOf(...packs: string[]): Project {
  const project = starterProject(packs);
  project.write("firedrill/baseline.scenario.json", { schemaVersion: 1, id: "baseline" });
  return project;
}

export const calls = (packageId: string, operationId: string, value: number) => ({
  id: `${packageId}-${operationId}`.replace(/[._]/g, "-").toLowerCase(),
  kind: "operation.count",
  operation: { packageId, operationId },
  outcomes: ["ok"],
  comparison: { operator: "equals", value },
});

export async function listenOn(server: Pick<Server, "listen" | "close">, port: number, address: string) {
  await once(server.listen(port, address) as Server, "listening");
  defer(() => (server.close() as Server).closeAllConnections?.());
}

/**
 * Plays the world outside, on ports 80 and 443 of `address`: as itself, and as the real api.stripe.com for a program
 * that resolves that name to it. Test files run side by side, so each needs an address of its own.
 */
export async function startOutside(address: string) {
  anotherHost(address);
  const folder = scratchDir();
  const [keyFile, certificate] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=outside".split(" ");
  const names = `subjectAltName=IP:${address},DNS:api.stripe.com,DNS:model.example`;
  execFileSync("openssl", [...request, "-addext", names, "-keyout", keyFile, "-out", certificate], { stdio: "pipe" });

  const requests: string[] = [];
  const answer: RequestListener = ({ headers, url }, response) => {
    requests.push(`${headers.host}${url}`);
    response.end(JSON.stringify({ outside: true }));
  };
  const keepAliveTimeout = 60_000;
  const tls = { key: readFileSync(keyFile), cert: readFileSync(certificate) };
  await listenOn(createServer({ keepAliveTimeout }, answer), 80, address);
  await listenOn(createTlsServer({ keepAliveTimeout, ...tls }, answer), 443, address);
  return { address, certificate, requests, env: { OUTSIDE: address, NODE_EXTRA_CA_CERTS: certificate } };
}
