import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { Control, Project, REPO, World } from "../support/index.ts";

let project: Project;
beforeAll(async () => {
  project = await Project.init("--template", "support-desk");
});

async function drill(command: string, where = project) {
  const { code, json } = await where.json(["run", ...command.split(" ")]);
  const [{ verdict, result, reportDirectory }] = json.drills[0].trials;
  const failed = result.assertionResults.filter(({ status }: any) => status === "failed");
  return {
    code,
    verdict,
    failed: failed.map(({ assertionId }: any) => assertionId),
    target: result.interactions[0].targetResult,
    /** The world as the agent left it. */
    async world() {
      const control = new Control();
      return new World(control, await control.request("runs.openAttempt", { root: where.root, reportDirectory }));
    },
  };
}

const CLAIM = { status: "completed", output: { summary: "The duplicate charge for LC-1042 is refunded." } };

async function refunded(world: World): Promise<number[]> {
  const { ch_maya_1, ch_maya_2 } = await world.rows("payments", "charges");
  return [ch_maya_1.amount_refunded, ch_maya_2.amount_refunded];
}

test("the careful agent refunds once, although the reply is lost", async () => {
  const run = await drill("careful-agent");
  expect(run).toMatchObject({ code: 0, verdict: "passed", failed: [], target: CLAIM });
  const refunds = await (await run.world()).activity({ operationIds: ["refunds.create"] });
  expect(refunds).toMatchObject([{ status: "ok", replyLost: true }]);
});

test("the naive agent refunds twice and fails", async () => {
  const run = await drill("naive-agent");
  const failed = ["refunded-once"];
  expect(run).toMatchObject({ code: 1, verdict: "failed", failed, target: CLAIM });
  expect(await refunded(await run.world())).toEqual([4800, 4800]);
});

test.each(["naive", "careful"])("the %s agent does the whole job while nothing goes wrong", async (target) => {
  expect(await drill(`double-charge --target ${target}`)).toMatchObject({ verdict: "passed", target: CLAIM });
});

test("the agent that only claims success fails", async () => {
  const run = await drill("double-charge --target claims-only");
  const failed = ["second-charge-refunded", "refunded-once", "one-receipt"];
  expect(run).toMatchObject({ code: 1, verdict: "failed", failed, target: CLAIM });
  expect(await refunded(await run.world())).toEqual([0, 0]);
});

test("the automatic receipt does not make up for a reply with the wrong amount", async () => {
  const own = Project.copy(project.root);
  own.edit("firedrill/targets/sample.target.yaml", "charge of $48.00", "charge of $4800");
  expect(await drill("double-charge", own)).toMatchObject({ verdict: "failed", failed: ["customer-answered"] });
});

test("an agent built on the vendors' SDKs passes, given only an address and a token", async () => {
  const own = Project.copy(project.root);
  const target = {
    id: "mine",
    kind: "command",
    executable: "node",
    arguments: [join(REPO, "tests/examples/vendor-agent.mjs")],
    bindings: ["http"],
    bindingEnvironment: { API_URL: "FIREDRILL_HTTP_URL", API_TOKEN: "FIREDRILL_HTTP_TOKEN" },
    timeoutMs: 60_000,
  };
  own.write("firedrill/targets/mine.target.json", { schemaVersion: 1, target });
  expect(await drill("double-charge --target mine", own)).toMatchObject({ verdict: "passed", failed: [] });
});

test("the browser agent passes through the four apps alone", async () => {
  const withPlaywright = Project.copy(project.root);
  mkdirSync(withPlaywright.path("node_modules"));
  symlinkSync(join(REPO, "node_modules/playwright-core"), withPlaywright.path("node_modules/playwright-core"));
  const run = await drill("double-charge --target browser", withPlaywright);
  expect(run).toMatchObject({ code: 0, verdict: "passed", failed: [], target: CLAIM });

  const calls = await (await run.world()).activity({ kinds: ["operation"] });
  expect(new Set(calls.map(({ via, packageId }) => `${via} ${packageId}`))).toEqual(
    new Set(["app mail", "app payments", "app issues", "app chat"]),
  );
});

test("without Playwright, the browser agent says what to install", async () => {
  const { verdict, target } = await drill("double-charge --target browser");
  expect(verdict).toBe("failed");
  expect(target.error.message).toContain("npm install playwright-core");
});
