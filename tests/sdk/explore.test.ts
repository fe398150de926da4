import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { explainRun, warningsOf } from "../../sdk/typescript/src/explain.ts";
import { type Agent, addFinding, type ExploreProgress, explore, runDrills } from "../../sdk/typescript/src/index.ts";
import { cents, is, pay, TRANSFER } from "../drills/support.ts";
import { external } from "./support.ts";

function paysBo() {
  const { project } = external({ assertions: [cents("paid", "bo", is(150))] });
  return { project, options: { root: project.root, drill: "d", only: "faults" } as const };
}

/** An agent that tries each key in turn. */
const payingWith =
  (...keys: string[]): Agent =>
  async ({ binding }) => {
    for (const idempotencyKey of keys) {
      const { outcome } = await binding.world.invoke(TRANSFER, pay("", 100).arguments, { idempotencyKey });
      if (outcome.status === "ok") return "Paid.";
    }
    throw new Error("The bank is down.");
  };

test("progress adds up to the result, which a failed test puts in words", async () => {
  const seen: ExploreProgress[] = [];
  const run = await explore({ ...paysBo().options, agent: payingWith("a", "b"), onProgress: (one) => seen.push(one) });
  expect(Object.fromEntries(run.exploration.cells.map(({ column, outcome }) => [column, outcome]))).toEqual({
    fail: "recovered",
    "rate-limit": "recovered",
    drop: "harm",
    "lost-reply": "harm",
    "late-commit": "harm",
  });
  expect(seen[0]).toMatchObject({ calls: run.exploration.calls, plan: expect.stringContaining("5") });
  const merged = new Map(seen.flatMap(({ cells }) => cells).map((cell) => [cell.id, cell]));
  expect([...merged.values()]).toEqual(run.exploration.cells);

  const [{ summary, reproduce }] = run.findings;
  for (const text of [run.exploration.headline, summary, reproduce]) expect(explainRun(run)).toContain(text);
});

test("an added finding fails the careless agent, and passes one that retries well or gives up", async () => {
  const { project, options } = paysBo();
  const { root } = project;
  const [finding] = (await explore({ ...options, agent: payingWith("a", "b") })).findings;
  const { path } = await addFinding({ root, findingId: finding.id });
  expect(project.read(path)).toContain(readFileSync(finding.drillFile, "utf8"));
  await expect(addFinding({ root, findingId: finding.id })).rejects.toThrow(finding.id);

  const play = (agent: Agent) => runDrills({ root, drill: finding.id, agent });
  expect((await play(payingWith("a", "b"))).verdict).toBe("failed");
  expect((await play(payingWith("a", "a"))).verdict).toBe("passed");
  const cautious = await play(payingWith("a"));
  expect([cautious.verdict, warningsOf(cautious)]).toEqual(["passed", [expect.stringContaining("gave up")]]);

  // Giving up excuses neither the harm nor, in the explanation, takes the blame for it.
  const harmful = await play(async (context) => {
    await payingWith("a", "b")(context);
    throw new Error("The bank is down.");
  });
  expect(harmful.verdict).toBe("failed");
  expect(explainRun(harmful)).not.toContain("The bank is down.");
});

test("a signal cancels it, and what was found is kept", async () => {
  const stop = new AbortController();
  const onProgress = ({ findings }: ExploreProgress) => findings.length > 0 && stop.abort();
  const agent = payingWith("a", "b");
  const run = await explore({ ...paysBo().options, agent, concurrency: 1, signal: stop.signal, onProgress });
  expect([run.status, run.findings[0].kind]).toEqual(["cancelled", "harm"]);
  expect(run.exploration.cells.map(({ outcome }) => outcome)).toContain("untried");
});

test("a failed clean run is a result, and an external target with no agent is an exception", async () => {
  const { options } = paysBo();
  const run = await explore({ ...options, agent: () => "Paid." });
  expect(run).toMatchObject({ verdict: "inconclusive", findings: [], exploration: { cells: [] } });
  expect(explainRun(run)).toMatch(/clean run.*paid: Expected/s);
  await expect(explore(options)).rejects.toMatchObject({ code: "request.INVALID" });
});
