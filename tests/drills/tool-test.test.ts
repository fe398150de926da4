import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Drills, doing, pay } from "./support.ts";

const LIST = { packageId: "notices", operationId: "list" };

/** The notices Tool, less the operation that can never succeed. */
function withNotices(): Drills {
  const drills = new Drills().suite("notices-conformance", { drills: ["d"] });
  const path = "firedrill/tools/notices/notices.tool.json";
  const tool = JSON.parse(drills.project.read(path));
  tool.manifest.operations.pop();
  drills.project.write(path, tool);
  drills.project.edit("firedrill/tools/notices/behavior.mjs", "time: ", "// time: ");
  drills.project.edit("firedrill/world.yaml", "- { packageId: notices, operationId: time }", "");
  return drills;
}

const toolTest = (drills: Drills, ...args: string[]) => drills.project.json(["tool", "test", ...args]);

test("a suite that covers the Tool passes", async () => {
  const { code, json } = await toolTest(withNotices().drill("d", { task: doing(pay("a", 1), LIST) }), "notices");
  expect([code, json.deterministic, json.violations]).toEqual([0, true, []]);
  expect(JSON.stringify(json.coverage)).toContain("on-settled");
});

test("what the suite never exercises is named", async () => {
  const drills = new Drills().suite("mine", {}).drill("d", { task: doing(pay("a", 1)) });
  const { code, json } = await toolTest(drills, "bank", "--suite", "mine");
  expect(code).toBe(1);
  for (const gap of ["accounts.close", "INSUFFICIENT_FUNDS", "lost-reply"])
    expect(JSON.stringify(json.violations)).toContain(gap);
  expect(JSON.stringify(json.violations)).not.toContain("transfer.settled");
});

test("two runs that end in different states are not deterministic", async () => {
  const source = `export default (_, { world }) => {
    const args = { from: "ada", to: "bo", cents: 1 };
    world.invoke({ packageId: "bank", operationId: "accounts.open" }, { id: crypto.randomUUID(), owner: "New" });
    world.invoke({ packageId: "bank", operationId: "transfers.create" }, args, { idempotencyKey: "k" });
    world.invoke(${JSON.stringify(LIST)});
  }`;
  const drills = withNotices().agent("d", { kind: "module", module: "a.mjs", bindings: ["direct"] });
  drills.project.write("a.mjs", source);
  const { code, json } = await toolTest(drills, "notices");
  expect([code, json.deterministic]).toEqual([1, false]);
});

test("a failing drill fails the test, however much it covers", async () => {
  const none = { id: "none", kind: "state.unchanged", except: [] };
  const { code, json } = await toolTest(
    withNotices().drill("d", { task: doing(pay("a", 1), LIST), assertions: [none] }),
    "notices",
  );
  expect([code, json.status, json.deterministic]).toEqual([1, "failed", true]);
});

test("a Tool without a suite is told which one to write", async () => {
  const { code, json } = await toolTest(new Drills().drill("d"), "bank");
  expect([code, json.error.message]).toEqual([2, expect.stringContaining("bank-conformance")]);
});

test("in a pack's own folder, the suite is the one that its package.json names", async () => {
  const drills = withNotices().drill("d", { task: doing(pay("a", 1), LIST) });
  rmSync(drills.project.path("firedrill/notices-conformance.suite.json"));
  drills.suite("ours", { drills: ["d"] });
  drills.project.write("package.json", {
    name: "@acme/notices",
    version: "0.2.0",
    firedrill: {
      layer: "tool-pack",
      tool: "firedrill/tools/notices/notices.tool.json",
      lifecycle: "active",
      conformance: "ours",
    },
  });
  const { code, json } = await toolTest(drills, "notices");
  expect([code, json.violations]).toEqual([0, []]);
});
