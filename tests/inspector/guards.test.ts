// Whom and what the browser's session refuses.
import { expect, test } from "vitest";
import { Listeners, Project, scratchDir, send } from "../support/index.ts";
import { Session } from "./inspector.ts";

async function openBank() {
  const session = await Session.start();
  const world = await session.world();
  const agent = new Listeners((await world.request("world.bindings")).bindings[0]);
  return { session, world, agent };
}

test("only the link's token opens the API, and no agent is given it", async () => {
  const { session, agent } = await openBank();
  const tokens = [undefined, "", agent.token, agent.env.FIREDRILL_CLI_TOKEN, agent.app("bank").token];
  for (const name of ["launch", "control", "events", "report", "export"]) {
    for (const token of tokens) {
      expect((await send("POST", `${session.origin}/api/${name}`, { token, body: {} })).status, name).toBe(401);
    }
  }
  const { stdout } = await session.project.run(["world", "exec", "--", "env"]);
  expect(stdout).toContain(agent.token);
  expect(stdout + session.project.read(".firedrill/running.json")).not.toContain(session.token);
  expect((await send("GET", `${agent.url}/v1/tools`, { token: session.token })).status).toBe(401);
});

test("a wrong Host or Origin is refused, token or not", async () => {
  const { session, agent } = await openBank();
  const { port } = new URL(session.origin);
  const app = `app-${new URL(agent.app("bank").origin).port}.localhost:${port}`;
  const wrong: Record<string, string>[] = [
    { host: `other.test:${port}` },
    { host: `other.test:${port}`, origin: `http://other.test:${port}` },
    { host: app },
    { origin: "http://other.test" },
    { origin: "null" },
    { origin: agent.app("bank").origin },
    { origin: `http://${app}` },
  ];
  for (const headers of wrong) {
    const { status, headers: answered } = await session.post("launch", {}, headers);
    expect(status, JSON.stringify(headers)).toBeGreaterThanOrEqual(400);
    expect(answered["access-control-allow-origin"]).toBeUndefined();
  }
  expect((await session.post("launch", {}, { origin: session.origin })).status).toBe(200);
  expect((await send("GET", `${session.origin}/`, { headers: wrong[0] })).status).toBeGreaterThanOrEqual(400);
});

test("a path is refused, as a parameter and in place of an id", async () => {
  const { session, world } = await openBank();
  const other = Project.copy();
  const { runId, reportDirectory } = (await other.json(["run", "pays"])).json;
  const climbing = `../../../../../../../..${reportDirectory}`;
  const refused: [string, object][] = [
    ["world.open", { root: other.root }],
    ["drills.list", { root: other.root }],
    ["drills.run", { drill: "pays", reportDir: scratchDir() }],
    ["runs.get", { reportDirectory }],
    ["runs.get", { runId }],
    ["runs.get", { runId: reportDirectory }],
    ["runs.get", { runId: climbing }],
    ["activity.export", { worldInstanceId: world.id, path: other.path("out.jsonl") }],
    ["project.init", {}],
    ["project.writeSchemas", { directory: other.path("schemas") }],
  ];
  for (const [method, params] of refused) {
    const { json } = await session.post("control", { method, params });
    expect(Object.keys(json), `${method} ${JSON.stringify(params)}`).toEqual(["error"]);
  }
  for (const path of [reportDirectory, climbing]) {
    expect(Object.keys((await session.post("report", { runId: path })).json)).toEqual(["error"]);
  }
  await session.post("export", { worldInstanceId: world.id, path: other.path("out.jsonl") });
  expect([other.exists("out.jsonl"), other.exists("schemas")]).toEqual([false, false]);
});
