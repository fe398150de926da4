// examples/compose, with no Docker: each service gets namespaces of its own, and a veth pair joins the two.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { mirror } from "../format/mirror.ts";
import { toolFiles } from "../format/tools.ts";
import {
  BIN_DIR,
  FIREDRILL,
  type Finished,
  Process,
  Project,
  REPO,
  Served,
  type StartOptions,
  scratchDir,
} from "../support/index.ts";

const EXAMPLE = join(REPO, "examples/compose");
const TOKEN = "a-token-that-the-user-chose";
const WORLD_ADDRESS = "192.0.2.10";
const AGENT_ADDRESS = "192.0.2.11";

const composeText = readFileSync(join(EXAMPLE, "compose.yaml"), "utf8");
const { services } = parse(composeText.replace(/\$\{FIREDRILL_TOKEN:\?.*\}/, TOKEN));
const agentEnv: Record<string, string> = services.agent.environment;
const HTTP_URL = agentEnv.FIREDRILL_HTTP_URL;
const [publishedAddress, , inspectorPort] = services.world.ports[0].split(":");
const BEARER = ["--header", `Authorization: Bearer ${TOKEN}`];

type Reply = { status: number; text: string };

/** A network and an /etc/hosts of its own, in which the world has its service's name, and one that is not allowed. */
class Container {
  private constructor(readonly pid: string) {}

  static async create(): Promise<Container> {
    const hosts = join(scratchDir(), "hosts");
    writeFileSync(hosts, `127.0.0.1 localhost\n${WORLD_ADDRESS} world stranger\n`);
    const script = 'mount --bind "$0" /etc/hosts && ip link set lo up && echo $$ && exec cat';
    return new Container(await new Process("unshare", ["--net", "--mount", "sh", "-c", script, hosts]).line());
  }

  start(command: string[], { cwd = REPO, env }: StartOptions = {}): Process {
    const enter = ["--target", this.pid, "--net", "--mount", `--wd=${cwd}`];
    return new Process("nsenter", [...enter, ...command], { env });
  }

  run(command: string[], options?: StartOptions): Promise<Finished> {
    const running = this.start(command, options);
    running.child.stdin.end();
    return running.finished;
  }

  async output(command: string[], options?: StartOptions): Promise<string> {
    const { code, stdout, stderr } = await this.run(command, options);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }

  async curl(url: string, ...args: string[]): Promise<Reply> {
    const printed = await this.output([
      "curl",
      "--silent",
      "--show-error",
      "--write-out",
      "%{http_code}",
      ...args,
      url,
    ]);
    return { status: Number(printed.slice(-3)), text: printed.slice(0, -3) };
  }
}

let world: Container;
let agent: Container;

beforeAll(async () => {
  world = await Container.create();
  agent = await Container.create();
  await world.output(["ip", "link", "add", "eth0", "type", "veth", "peer", "name", "eth0", "netns", agent.pid]);
  await world.output(["sh", "-c", `ip address add ${WORLD_ADDRESS}/24 dev eth0 && ip link set eth0 up`]);
  await agent.output(["sh", "-c", `ip address add ${AGENT_ADDRESS}/24 dev eth0 && ip link set eth0 up`]);
});

/** The example's commands, with scratch paths in place of its secret and its volume. */
function exampleCommands() {
  const folder = scratchDir();
  const volume = join(folder, "interception");
  mkdirSync(volume);
  writeFileSync(join(folder, "token"), `${TOKEN}\n`);
  const mount = (word: string) => word.replace("/run/secrets", folder).replace("/interception", volume);
  const serve: string[] = services.world.command.map(mount);
  const agent: string[] = services.agent.command.map(mount);
  return { serve, agent, volume };
}

const without = (args: string[], flags: RegExp) => args.filter((argument) => !flags.test(argument));

/** The image's project, and a route at /open that declares `auth: none`. */
async function demo(): Promise<Project> {
  const project = await Project.init("--template", "support-desk");
  for (const [path, content] of Object.entries(toolFiles(mirror({ open: { path: "/open" } })))) {
    project.write(path, content);
  }
  project.edit("firedrill/world.yaml", "grants:\n", 'grants:\n      - { packageId: mirror, operationId: "*" }\n');
  return project;
}

function serve(project: Project, args: string[], env = {}): Promise<Served> {
  return Served.from(world.start([FIREDRILL, ...args, "--json"], { cwd: project.root, env }));
}

/** `firedrill world ...args` in the agent's container, which has the variables but no project. */
const agentCli = (args: string[], env = {}) =>
  agent.run([FIREDRILL, "world", ...args], { cwd: scratchDir(), env: { ...agentEnv, ...env } });

describe.each(["a file", "a variable"])("with the token in %s", (source) => {
  beforeAll(async () => {
    const { serve: args } = exampleCommands();
    const byVariable = [...without(args, /^--token-file/), "--token-env=MY_TOKEN"];
    const served = await serve(await demo(), source === "a file" ? args : byVariable, { MY_TOKEN: TOKEN });
    // The next world needs the same ports.
    return () => served.stop();
  });

  test("a vendor's route answers over HTTP", async () => {
    const { status, text } = await agent.curl(`${HTTP_URL}/v1/charges/ch_maya_2`, ...BEARER);
    expect(status).toBe(200);
    expect(JSON.parse(text)).toMatchObject({ id: "ch_maya_2", amount: 4800 });
  });

  test("the official MCP client calls a tool", async () => {
    const program = `
      import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
      const client = new Client({ name: "agent", version: "1" });
      const requestInit = { headers: { authorization: "Bearer " + process.env.FIREDRILL_MCP_TOKEN } };
      await client.connect(new StreamableHTTPClientTransport(new URL(process.env.FIREDRILL_MCP_URL), { requestInit }));
      const { tools } = await client.listTools();
      const { name } = tools.find((tool) => /^mail.threads.get$/.test(tool.name));
      console.log((await client.callTool({ name, arguments: { id: "t_double_charge" } })).content[0].text);
      await client.close();`;
    const command = [process.execPath, "--input-type=module", "--eval", program];
    expect(await agent.output(command, { env: agentEnv })).toContain("Charged twice");
  });

  test("`firedrill world call` calls an operation", async () => {
    const called = await agentCli(["call", "mail", "threads.get", "--input", '{"id": "t_double_charge"}']);
    expect(called).toMatchObject({ code: 0, stdout: expect.stringContaining("Charged twice") });
  });

  test("a wrong token opens none of the three", async () => {
    const wrong = ["--header", `Authorization: Bearer ${TOKEN}x`];
    expect((await agent.curl(`${HTTP_URL}/v1/charges/ch_maya_2`, ...wrong)).status).toBe(401);
    expect((await agent.curl(agentEnv.FIREDRILL_MCP_URL, "--json", "{}", ...wrong)).status).toBe(401);
    expect((await agentCli(["tools"])).code).toBe(0);
    expect((await agentCli(["tools"], { FIREDRILL_CLI_TOKEN: `${TOKEN}x` })).code).not.toBe(0);
  });
});

describe("the example", () => {
  let example: ReturnType<typeof exampleCommands>;
  let project: Project;
  let served: Served;

  beforeAll(async () => {
    example = exampleCommands();
    project = await demo();
    served = await serve(project, example.serve);
    return () => served.stop();
  });

  /** A shell command in the agent's container, after the world's env.sh. */
  const intercepted = (command: string, env = {}) =>
    agent.run(["sh", "-c", `. ${example.volume}/env.sh && ${command}`], { env: { ...agentEnv, ...env } });

  test("passes the image's health check, which fails where no world runs", async () => {
    const [, words] = readFileSync(join(REPO, "Dockerfile"), "utf8").match(/^HEALTHCHECK[^[]*(\[.*\])/m)!;
    const env = { PATH: BIN_DIR + delimiter + process.env.PATH };
    const check = (cwd: string) => world.run(JSON.parse(words), { cwd, env });
    expect((await check(project.root)).code).toBe(0);
    expect((await check((await demo()).root)).code).not.toBe(0);
  });

  test("answers /health with no token", async () => {
    expect((await agent.curl(`${HTTP_URL}/health`)).status).toBe(200);
  });

  test("refuses a name that is not allowed, even with the token", async () => {
    for (const url of [`${HTTP_URL}/v1/charges`, agentEnv.FIREDRILL_MCP_URL, agentEnv.FIREDRILL_CLI_URL]) {
      const { status, text } = await agent.curl(url.replace("world", "stranger"), ...BEARER);
      // MCP's specification asks for 403.
      expect(status, url).toBe(url.endsWith("/mcp") ? 403 : 421);
      expect(text).toContain("stranger");
    }
  });

  test("asks for the token on a route with `auth: none`", async () => {
    expect((await agent.curl(`${HTTP_URL}/open`)).status).toBe(401);
    // Any client can claim to have called loopback.
    expect((await agent.curl(`${HTTP_URL}/open`, "--header", "Host: 127.0.0.1:7400")).status).toBe(401);
    expect((await agent.curl(`${HTTP_URL}/open`, ...BEARER)).status).toBe(200);
  });

  test("names the host that the client used in links", async () => {
    const path = "/repos/larkspur/storefront/issues?per_page=1";
    const local = HTTP_URL.replace("world", "localhost");
    expect((await agent.curl(HTTP_URL + path, "--include", ...BEARER)).text).toContain(`<${HTTP_URL}/repos/`);
    expect((await world.curl(local + path, "--include", ...BEARER)).text).toContain(`<${local}/repos/`);
  });

  test("serves the inspector at its published port, to its own credential alone", async () => {
    const link = new URL(served.ready.inspectorUrl);
    expect(link.host).toBe(`${publishedAddress}:${inspectorPort}`);
    expect(publishedAddress).toBe("127.0.0.1");
    // As through a published port: the browser names loopback, and the connection comes from outside.
    const published = ["--connect-to", `::${WORLD_ADDRESS}:`];
    const launch = (token: string) =>
      agent.curl(`${link.origin}/api/launch`, ...published, "--json", "{}", "--oauth2-bearer", token);

    expect((await agent.curl(`${link.origin}/`, ...published)).text).toMatch(/<html/i);
    const { text } = await launch(link.hash.replace("#token=", ""));
    expect(JSON.parse(text).result.world.worldInstanceId).toBe(served.ready.worldInstanceId);
    expect((await launch(TOKEN)).status).toBe(401);
  });

  test("lets an unchanged curl reach the world as api.stripe.com", async () => {
    const curl = "curl --silent --show-error --user sk_live_made_up: https://api.stripe.com/v1/charges/ch_maya_1";
    const { stdout, stderr } = await intercepted(curl);
    expect(stderr).toBe("");
    expect(JSON.parse(stdout)).toMatchObject({ id: "ch_maya_1", amount: 4800 });
    expect((await intercepted(curl, { FIREDRILL_TOKEN: `${TOKEN}x` })).stderr).toContain("407");
  });

  test("lets its agent refund with Stripe's own client", async () => {
    const env = { ...agentEnv, PATH: join(REPO, ".venv/bin") + delimiter + process.env.PATH };
    const printed = await agent.output(example.agent, { cwd: join(EXAMPLE, "agent"), env });
    expect(printed).toBe("Refunded 4800 cents of ch_maya_2\n");
    const { text } = await agent.curl(`${HTTP_URL}/v1/charges/ch_maya_2`, ...BEARER);
    expect(JSON.parse(text).refunded).toBe(true);
  });

  test("fills the volume with files that another user can read, and no secret", () => {
    const paths = readdirSync(example.volume, { recursive: true, encoding: "utf8" });
    expect(paths).toContain("env.sh");
    for (const path of paths.map((path) => join(example.volume, path))) {
      const stats = statSync(path);
      expect(stats.mode & 0o004, path).not.toBe(0);
      if (stats.isFile()) expect(readFileSync(path, "utf8"), path).not.toMatch(new RegExp(`${TOKEN}|PRIVATE KEY`));
    }
  });
});

test("without --listen, no port can be reached from another host", async () => {
  await serve(await demo(), without(exampleCommands().serve, /^--(listen|allow-host)/));
  const listening = await world.output(["ss", "--listening", "--tcp", "--numeric", "--no-header"]);
  const addresses = listening
    .trim()
    .split("\n")
    .map((line) => line.split(/\s+/)[3]);
  expect(addresses).toContain("127.0.0.1:7400");
  expect(addresses.filter((address) => !address.startsWith("127.0.0.1:"))).toEqual([]);

  expect((await world.curl("http://127.0.0.1:7400/open")).status).toBe(200);
  const couldNotConnect = 7;
  expect((await agent.run(["curl", `${HTTP_URL}/health`])).code).toBe(couldNotConnect);
});

test.each([
  ["no token", [], /--token-env|--token-file/],
  ["a short token", ["--token-env=SHORT"], /16/],
  ["a variable that is not set", ["--token-env=NOT_SET"], /NOT_SET/],
  ["a file that is missing", ["--token-file=missing.txt"], /missing\.txt/],
])("--listen off loopback is refused with %s", async (_, flags, message) => {
  const args = [...without(exampleCommands().serve, /^--token-file/), ...flags];
  const { code, stderr } = await world.run([FIREDRILL, ...args], { cwd: (await demo()).root, env: { SHORT: "abc" } });
  expect(code).not.toBe(0);
  expect(stderr).toMatch(message);
});
