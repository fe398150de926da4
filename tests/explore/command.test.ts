// `firedrill explore` itself: its budget, output, reports, shards and ends.

import { readFileSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { type Explored, findingIds, Lab, outcomes, rows } from "./support.ts";

const retries = (options: string) => `for (let attempt = 0; attempt < 2; attempt++) {
    const { status } = await call("desk.notes.add", { ticket: "t1", text: "Seen." }, ${options});
    if (status === "ok") return "Noted.";
  }
  return "I could not add the note.";`;
const NAIVE = retries("{}");
const ONE_NOTE = { assertions: [rows("notes", 1)] };

const desk = () =>
  Lab.desk().agent("naive", NAIVE).agent("twin", retries('{ key: "k" }')).drill("d", "naive", ONE_NOTE);
const verify = async (lab: Lab, { reportDirectory }: Explored) =>
  (await lab.project.run(["report", "verify", reportDirectory])).code;

test("it prints its plan first, then each finding with the command that reproduces it", async () => {
  const lab = desk();
  const { code, stdout, stderr } = await lab.project.run("explore d --only faults --budget 2".split(" "));
  expect(code).toBe(1);
  expect(stderr).toMatch(/^5 attempts .* room for 2\b/);
  expect(stdout).toMatch(/^1 call, 1 attempt: 1 did harm\n\nHARM {2}When the reply .* is lost, .* a note twice\.\n/);
  expect(stdout).toMatch(/^Left untried: /m);
  const [reproduce] = /firedrill run .*/.exec(stdout)!;
  expect(await lab.verdictOf(reproduce)).toBe("failed");
  expect(await lab.verdictOf(`${reproduce} --target twin`)).toBe("passed");
});

test.each([0, 1, 4])("a budget of %i bounds the agent's real starts", async (budget) => {
  const lab = desk();
  const run = await lab.explore(`d --budget ${budget}`);
  expect([lab.starts, run.exploration.agentRuns]).toEqual([budget + 1, budget + 1]);
  // The likeliest fault comes first, and the assertions cost nothing.
  expect(outcomes(run)).toMatchObject({ "d-lost-reply-1": budget ? "harm" : "untried", "d-idle": "caught" });
  expect(run.exploration.notes.join()).toContain("Left untried");
});

test("side by side, or in shards that are merged, it finds the same", async () => {
  const lab = desk();
  const whole = await lab.explore("d --only faults --concurrency 3");
  expect(findingIds(whole)).toEqual(["d-lost-reply-1"]);
  expect(whole.exploration.agentRuns).toBe(lab.starts);
  expect(await verify(lab, whole)).toBe(0);
  const junit = readFileSync(whole.junitReport, "utf8");
  expect(junit).toMatch(/name="d-lost-reply-1"[^>]*>\s*<failure message="When the reply/);
  expect(junit).toMatch(/name="d-fail-1"[^>]*>\s*<system-out>/);

  const shards = await Promise.all([1, 2].map((n) => lab.explore(`d --only faults --shard ${n}/2 --report-dir s${n}`)));
  for (const shard of shards) expect(Object.values(outcomes(shard))).toContain("other-shard");
  const { code, json: merged } = await lab.project.json("report merge s1 s2 --report-dir all".split(" "));
  expect(code).toBe(1);
  expect(outcomes(merged)).toEqual(outcomes(whole));
  expect(findingIds(merged)).toEqual(findingIds(whole));
  expect(await verify(lab, merged)).toBe(0);

  for (const folder of ["s1", "s2", ".firedrill/reports"]) rmSync(lab.project.path(folder), { recursive: true });
  expect(await lab.verdictOf(merged.findings[0].reproduce)).toBe("failed");
});

test("a clean run that fails stops it", async () => {
  const lab = desk().drill("d", "naive", { assertions: [rows("notes", 2)] });
  const run = await lab.explore("d");
  expect(run).toMatchObject({ verdict: "inconclusive", findings: [], exploration: { cells: [] } });
  expect(run.exploration.stopped).toContain("has-2-in-notes");
  expect(lab.starts).toBe(1);
});

test("Ctrl+C keeps what was found, in a report that verifies", async () => {
  // With this budget it starts clean twice, then for the first fault and its repeat.
  const lab = desk().agent("naive", `if (starts() > 4) await sleep(60_000); ${NAIVE}`);
  const running = lab.project.start("explore d --only faults --budget 7 --json".split(" "));
  await expect.poll(() => lab.starts, { timeout: 60_000 }).toBe(5);
  const { code, stdout } = await running.stop("SIGINT");
  const run = JSON.parse(stdout);
  expect([code, run.status, findingIds(run)]).toEqual([1, "cancelled", ["d-lost-reply-1"]]);
  expect(Object.values(outcomes(run))).not.toContain("running");
  expect(await verify(lab, run)).toBe(0);
});

test("a finding of a drill with the longest id can be run and added", async () => {
  const id = "d".repeat(96);
  const lab = desk().drill(id, "naive", ONE_NOTE);
  const [found] = (await lab.explore(`${id} --only faults --budget 1`)).findings;
  expect((await lab.project.run(["explore", "--add", found!.id])).code).toBe(0);
  expect(await lab.verdictOf(found!.reproduce)).toBe("failed");
});

test("a finding's own drill can be explored, once the agent is mended", async () => {
  const lab = desk();
  await lab.explore("d --only faults --budget 1");
  const run = await lab.explore("d-lost-reply-1 --only faults --target twin --budget 3");
  expect(run.verdict).toBe("passed");
  expect(run.exploration.calls).toHaveLength(2);
});

describe("a wrong call exits with 2, and starts no agent", () => {
  test.each([
    ["dd", "no drill `dd`"],
    ["d --only fault", "possible values: faults"],
    ["d --shard 3/2", "is not a shard"],
    ["d --delay 0", "from 1 to 600000"],
    ["d --only assertions --pairs", "search for faults"],
    ["d --target nobody", "no target `nobody`"],
    ["--add d-fail-9", "`d-fail-9`"],
  ])("explore %s", async (line, message) => {
    const lab = desk();
    const { code, json } = await lab.project.json(["explore", ...line.split(" ")]);
    expect(json.error.message).toContain(message);
    expect([code, lab.starts]).toEqual([2, 0]);
  });
});
