import { createServer } from "node:http";
import { connect } from "node:net";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { type Env, FIREDRILL, type Project, run } from "../support/index.ts";
import { listenOn, NODES, program, projectOf, startOutside } from "./node-support.ts";

let outside: Awaited<ReturnType<typeof startOutside>>;
let project: Project;

beforeAll(async () => {
  outside = await startOutside("192.0.2.22");
  project = projectOf("payments");
});
beforeEach(() => {
  outside.requests.length = 0;
});

/** The user's own proxy, to which every host is the one outside. */
async function startOwnProxy() {
  const tunnels: string[] = [];
  const server = createServer().on("connect", (request, client) => {
    tunnels.push(request.url!);
    const far = connect(443, outside.address, () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    far.on("error", () => client.destroy()).pipe(client);
    client.on("error", () => far.destroy()).pipe(far);
  });
  await listenOn(server, 3122, "127.0.0.1");
  return { url: "http://127.0.0.1:3122", tunnels };
}

describe.each(NODES)("a callback on Node $version", ({ node }) => {
  async function runCase(name: string, variables: Env = {}): Promise<void> {
    const env = { ...outside.env, FIREDRILL_BIN: FIREDRILL, ...variables };
    const { code, stderr } = await run(node, [program("callbacks.mjs"), name], { env, cwd: project.root });
    expect(code, stderr).toBe(0);
    // The cases mark the requests that they make outside any callback.
    expect(outside.requests.filter((request) => !/\?(before|after)$|\/model$/.test(request))).toEqual([]);
  }

  test.each([
    ["shares clients and their pools with three others, and with code before and after", "shared"],
    ["never gets another's answer from a full undici pool", "fullPool"],
    ["leaves behind work that fails", "abandoned"],
    ["takes a request that has lost its context, unless another is running too", "lostContext"],
    ["lists or refuses other hosts, even with a connection in the pool", "otherHosts"],
    ["has the world's keys in process.env, until the last one ends", "keys"],
    ["gives its variables to its own children and workers", "children"],
    ["may open a world and intercept inside another", "nested"],
  ])("%s", (_, name) => runCase(name));

  test("reaches its world past the user's own proxy, which still carries other hosts", async () => {
    const proxy = await startOwnProxy();
    await runCase("ownProxy", { HTTPS_PROXY: proxy.url });
    expect(proxy.tunnels.filter((host) => host === "model.example:443")).toHaveLength(2);
  });
});
