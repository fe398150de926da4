import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import type { Interception } from "../../sdk/typescript/src/index.ts";
import { type Env, openWorld, Project, run, scratchDir, type World } from "../support/index.ts";
import { NODES, program, projectOf, startOutside } from "./node-support.ts";

let outside: Awaited<ReturnType<typeof startOutside>>;
let world: World;
let interception: Interception;

const interceptionWith = (more = {}) => world.request("world.intercept", { environment: outside.env, ...more });
const egress = async () =>
  (await world.activity({ kinds: ["egress"] })).map(({ operationId, status }) => `${operationId} ${status}`);

beforeAll(async () => {
  outside = await startOutside("192.0.2.20");
  world = await openWorld(projectOf("payments").root);
  await world.listen("agent");
  interception = await interceptionWith();
});
beforeEach(async () => {
  outside.requests.length = 0;
  await world.request("world.reset");
});

describe.each(NODES)("the preload on Node $version", ({ node }) => {
  async function runCase(args: string[], variables: Env = interception.environment): Promise<string> {
    const env = { ...outside.env, OUTSIDE_CERTIFICATE: outside.certificate, ...variables };
    const { code, stdout, stderr } = await run(node, [program("preloaded.mjs"), ...args], { env, cwd: scratchDir() });
    expect(code, stderr).toBe(0);
    return stdout;
  }

  test("every kind of client reaches the world, with no lookup", async () => {
    await runCase(["clients"]);
    expect(await egress()).toEqual([]);
  });

  test("a client with roots of its own trusts the world, and no more than before", async () => {
    await runCase(["trust"]);
    expect(outside.requests).toEqual([`${outside.address}/own`, `${outside.address}/extra`]);
    expect(await egress()).toEqual(Array(3).fill(`${outside.address}:443 ok`));
  });

  test("other protocols pass through whole, and their errors say why", () => runCase(["sockets"]));

  test("loopback and Unix sockets are left alone", async () => {
    await runCase(["local"]);
    expect(await egress()).toEqual([]);
  });

  test("children and workers are intercepted, whatever environment they are given", () => runCase(["children"]));

  test("a host that is not allowed is refused with the proxy's reason", async () => {
    const { environment } = await interceptionWith({ allowHosts: ["model.example"] });
    const printed = await runCase(["refused", `https://${outside.address}/`], environment);
    expect(printed.match(/Firedrill did not connect to 192.0.2.20:443: .*?allow/gi)).toHaveLength(2);
    expect(await egress()).toEqual(Array(2).fill(`${outside.address}:443 denied`));
    expect(outside.requests).toEqual([]);
  });

  test("with the proxy gone, or the credential unknown, nothing connects directly", async () => {
    const urls = ["refused", `https://${outside.address}/`, "https://api.stripe.com/"];
    const withProxy = (url: string) => runCase(urls, { ...interception.environment, FIREDRILL_PROXY: url });
    expect((await withProxy("http://firedrill:x@127.0.0.1:9")).match(/does not answer/g)).toHaveLength(4);
    const unknown = await withProxy(interception.proxy.url.replace("//", "//firedrill:x@"));
    expect(unknown.match(/Firedrill did not connect/g)).toHaveLength(4);
    expect(outside.requests).toEqual([]);
  });

  test("it loads neither tls nor http at the start", async () => {
    const project = new Project({ "loaded.cjs": "console.log(process.moduleLoadList.join())" });
    const { stdout } = await run(node, [project.path("loaded.cjs")], { env: interception.environment });
    expect(stdout.match(/NativeModule (net|tls|http|crypto)\b/g)).toEqual(["NativeModule net"]);
  });
});
