import { delimiter, dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { filesMatching, targetOf } from "../drills/support.ts";
import { FIREDRILL, Process, type Project, REPO, run } from "../support/index.ts";
import { addDrill, calls, NODES, program, projectOf, startOutside } from "./node-support.ts";

const DONE = { refunded: 100, issues: 13, posted: "Refunded.", mail: { labels: ["SENT"], isRefreshed: true } };
const ONCE_EACH = [
  calls("payments", "refunds.create", 1),
  calls("mail", "messages.send", 1),
  { id: "stayed", kind: "egress.count", comparison: { operator: "equals", value: 0 } },
];
const AGENT = JSON.stringify(pathToFileURL(program("agent.mjs")).href);
const SDK = JSON.stringify(pathToFileURL(`${REPO}sdk/typescript/dist/index.js`).href);

let project: Project;
beforeAll(() => {
  project = projectOf("payments", "mail", "issues", "chat");
  project.write("agent.mjs", `export { default } from ${AGENT};`);
  project.write("main.mjs", `import work from ${AGENT}; console.log(JSON.stringify(await work()));`);
  project.write(
    "drill.mjs",
    `import agent from ${AGENT};
    import { runDrills } from ${SDK};
    console.log(JSON.stringify(await runDrills({ drill: "external", agent, trials: 4, concurrency: 4 })));`,
  );
  project.write(
    "server.mjs",
    `import { createServer } from "node:http";
    import { json } from "node:stream/consumers";
    import work from ${AGENT};
    import { intercept } from ${SDK};
    createServer(async (request, response) => {
      response.end(JSON.stringify(await intercept((await json(request)).interception, work)));
    }).listen(8021, "127.0.0.1", () => console.log("ready"));`,
  );
  addDrill(project, "command", { kind: "command", executable: "node", arguments: ["main.mjs"] }, ONCE_EACH);
  addDrill(project, "module", { kind: "module", module: "agent.mjs" }, ONCE_EACH);
  addDrill(project, "external", { kind: "external" }, ONCE_EACH);
  addDrill(project, "http", { kind: "http", method: "POST", url: "http://127.0.0.1:8021/" }, ONCE_EACH);
});

const expectNoKeyStored = () => expect(filesMatching(project.path(".firedrill"), /MadeUpKey/)).toEqual([]);

function expectPassed(result: any, trials: number): void {
  const targets = result.drills[0].trials.map(targetOf);
  expect(targets.map(({ output, error }: any) => error ?? output)).toEqual(Array(trials).fill(DONE));
  expect(result.verdict).toBe("passed");
  expectNoKeyStored();
}

describe.each(NODES)("the official clients, unchanged, on Node $version", ({ node }) => {
  const env = { PATH: `${dirname(node)}${delimiter}${process.env.PATH}`, FIREDRILL_BIN: FIREDRILL };

  test("under world exec", async () => {
    await project.serve();
    const { stdout, stderr } = await project.run(["world", "exec", "--", node, "main.mjs"]);
    expect(JSON.parse(stdout || "null"), stderr).toEqual(DONE);
    expectNoKeyStored();
  });

  test.each(["command", "module"])("as a %s target", async (drill) => {
    expectPassed((await project.json(["run", drill], { env })).json, 1);
  });

  test("in the test's own process, in four trials that share them", async () => {
    const { stdout, stderr } = await run(node, ["drill.mjs"], { cwd: project.root, env });
    expect(stderr).toBe("");
    expectPassed(JSON.parse(stdout), 4);
  });

  test("in a server that is an http target", async () => {
    await new Process(node, ["server.mjs"], { cwd: project.root }).line();
    expectPassed((await project.json(["run", "http", "--trials", "2", "--concurrency", "2"])).json, 2);
  });
});

test("the user's NODE_OPTIONS and NODE_EXTRA_CA_CERTS still work under world exec", async () => {
  const outside = await startOutside("192.0.2.21");
  project.write("own.cjs", 'globalThis.own = "loaded";');
  const source = `const status = async (url) => (await fetch(url)).status;
    console.log(own, await status("https://${outside.address}/"), await status("https://api.stripe.com/v1/customers"));`;
  project.write("own.mjs", source);
  await project.serve();
  const env = { ...outside.env, NODE_OPTIONS: "--require ./own.cjs" };
  const { stdout, stderr } = await project.run(["world", "exec", "--", "node", "own.mjs"], { env });
  expect(stdout, stderr).toBe("loaded 200 200\n");
});
