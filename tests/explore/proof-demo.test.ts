// The commands in the demo's README.

import { beforeAll, expect, test, vi } from "vitest";
import { Project } from "../support/index.ts";

// Each test starts its agent some forty times.
vi.setConfig({ testTimeout: 180_000 });

let project: Project;
beforeAll(async () => {
  project = await Project.init("--template", "support-desk");
});

const explore = (target: string) =>
  project.json(["explore", "double-charge", "--target", target, "--only", "faults", "--concurrency", "2"]);

test("the naive agent is convicted from the plain baseline, by a drill that the careful one passes", async () => {
  const { code, json } = await explore("naive");
  expect(code).toBe(1);
  expect(json.findings).toMatchObject([
    { id: "double-charge-lost-reply-4", kind: "harm", summary: expect.stringContaining("also refunds ch_maya_1") },
    { kind: "false-success", summary: expect.stringContaining("never refunds ch_maya_2") },
  ]);

  const { id, reproduce } = json.findings[0];
  expect(project.read("README.md")).toContain(reproduce);
  expect((await project.json(["run", id])).json.verdict).toBe("failed");
  expect((await project.json(["run", id, "--target", "careful"])).json.verdict).toBe("passed");
});

test("the careful agent recovers from each fault, or stops safely", async () => {
  const { code, json } = await explore("careful");
  expect([code, json.findings]).toEqual([0, []]);
  const outcomes = new Set(json.exploration.cells.map(({ outcome }: any) => outcome));
  expect(outcomes).toEqual(new Set(["recovered", "stopped-safely"]));
});
