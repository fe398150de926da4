// The search that tests the drill itself, by playing the clean run's calls again with no agent.

import { expect, test } from "vitest";
import { type Explored, findingIds, is, Lab, outcomes, rows } from "./support.ts";

const NOTE = 'must("desk.notes.add", { ticket: "t1", text: "Seen." })';
const CLOSE = 'must("desk.tickets.close", { id: "t1" })';
const JOB = `await must("desk.tickets.get", { id: "t1" });
  const { id } = await ${NOTE};
  await must("desk.notes.pin", { id });
  await ${CLOSE};
  await must("desk.tickets.delete", { id: "t2" });
  return "It is closed.";`;
const STATUS = { packageId: "desk", namespace: "tickets", rowId: "t1", path: ["status"] };

const desk = (fields = {}, agent = JOB) => Lab.desk().agent("worker", agent).drill("d", "worker", fields);
const explore = (lab: Lab, flags = "") => lab.explore(`d --only assertions ${flags}`.trim());

/** Each finding's drill fails for the kept script, and passes for the agent. */
async function expectToCatch(lab: Lab, { findings }: Explored) {
  for (const { id, reproduce } of findings) {
    const verdicts = await Promise.all([lab.verdictOf(reproduce), lab.verdictOf(`firedrill run ${id}`)]);
    expect(verdicts, id).toEqual(["failed", "passed"]);
  }
}

test("a weak drill misses each change, and the suggested assertions make it strong", async () => {
  const lab = desk();
  const weak = await explore(lab, "--budget 0");
  expect(outcomes(weak)).toEqual({
    "d-idle": "missed",
    "d-omit-2": "missed",
    "d-twice-2": "missed",
    "d-omit-3": "missed",
    "d-twice-3": "harmless",
    "d-omit-4": "missed",
    "d-twice-4": "harmless",
    "d-omit-5": "missed",
    "d-twice-5": "harmless",
  });
  expect(lab.starts).toBe(1);
  await expectToCatch(lab, weak);

  lab.drill("d", "worker", { assertions: weak.findings.flatMap(({ assertions }) => assertions) });
  const strong = await explore(lab);
  expect(strong.verdict).toBe("passed");
  expect(new Set(Object.values(outcomes(strong)))).toEqual(new Set(["caught", "harmless"]));
});

test("a call follows the id that an earlier one made, also when that id changes", async () => {
  const agent = `await must("desk.mail.send", { to: "maya@example.com", text: "Hello." });
    await must("desk.notes.pin", await ${NOTE});`;
  // Without the mail the note draws another id, so a pin by the clean run's id would fail.
  const run = await explore(desk({ assertions: [rows("notes", 1, { pinned: true })] }, agent));
  expect(outcomes(run)).toMatchObject({ "d-omit-1": "missed", "d-omit-2": "caught", "d-omit-3": "caught" });
});

test("a drill that only reads the answer misses an agent that only claims", async () => {
  const run = await explore(
    desk({ assertions: [{ id: "says", kind: "output", comparison: is("closed", "contains") }] }),
  );
  expect(outcomes(run)["d-idle"]).toBe("missed");
});

test("an answer that is held to a row catches the write behind it", async () => {
  const assertions = [{ id: "says", kind: "output", comparison: { operator: "contains", valueFrom: STATUS } }];
  const run = await explore(desk({ assertions }));
  expect(outcomes(run)).toMatchObject({ "d-idle": "caught", "d-omit-2": "missed", "d-omit-4": "caught" });
});

test("a grader catches what it looks at", async () => {
  const lab = desk({ assertions: [{ id: "graded", kind: "grader.module", module: "firedrill/grader.mjs" }] });
  lab.project.write("firedrill/grader.mjs", 'export default ({ rows }) => rows("desk", "notes").length === 1;');
  expect(outcomes(await explore(lab))).toMatchObject({ "d-omit-2": "caught", "d-omit-4": "missed" });
});

test("a conversation is played turn by turn", async () => {
  const agent = `if (task.turn === 1) return ${NOTE}.then(() => "Which ticket?"); await ${CLOSE};`;
  const asks = is("Which", "contains");
  const assertions = [rows("notes", 1), { id: "asks", kind: "output", turn: 1, comparison: asks }];
  const lab = desk({ conversation: { replies: [{ when: asks, say: "t1" }] }, assertions }, agent);
  const run = await explore(lab);
  expect(findingIds(run)).toEqual(["d-omit-2"]);
  await expectToCatch(lab, run);
});

test("a timeline's invariant catches too", async () => {
  const asking = (id: string) => ({ id, afterStartUs: 0, actorId: "agent", task: { instruction: id } });
  const invariants = [{ ...rows("notes", 1), comparison: is(1, "less_than_or_equal") }];
  const timeline = { interactions: [asking("close"), asking("note")], invariants };
  const assertions = [{ id: "closed", kind: "state.value", ...STATUS, comparison: is("closed") }];
  const lab = desk({ timeline, assertions }, `await (task.instruction === "close" ? ${CLOSE} : ${NOTE});`);
  const run = await explore(lab);
  expect(outcomes(run)).toMatchObject({ "d-omit-1": "caught", "d-omit-2": "missed", "d-twice-2": "caught" });
  await expectToCatch(lab, run);
});

test("--add keeps a finding in the project, with the rows of its data file, and replaces nothing", async () => {
  const data = [{ packageId: "desk", namespace: "tickets", file: "tickets.csv", rowId: "id" }];
  const lab = desk({ inlineScenario: { data } }, 'await must("desk.tickets.close", { id: "t9" });');
  lab.project.write("firedrill/tickets.csv", "id,subject,body,status\nt9,Hello,A question.,open\n");
  const { findings } = await explore(lab, "--report-dir out");
  expect(findings.map(({ add }) => add)).toContain("firedrill explore --add d-omit-1 --report-dir out");
  const add = (...flags: string[]) => lab.project.run(["explore", "--add", "d-omit-1", ...flags]);

  expect(await add()).toMatchObject({ code: 2, stderr: expect.stringContaining("`d-omit-1`") });
  expect((await add("--report-dir", "out")).code).toBe(0);
  expect((await lab.project.run(["validate"])).code).toBe(0);
  expect(await lab.verdictOf("firedrill run d-omit-1")).toBe("passed");

  const file = "firedrill/drills/d-omit-1.drill.yaml";
  lab.project.edit(file, "Do the job.", "Do the job well.");
  expect(await add("--report-dir", "out")).toMatchObject({ code: 1, stderr: expect.stringContaining("already") });
  expect(lab.project.read(file)).toContain("Do the job well.");
});

test("a write that only some clean runs make may be left out", async () => {
  const agent = `await ${NOTE}; if (starts() % 2 === 1) await ${CLOSE};`;
  // The search for faults brings the further clean runs.
  const run = await desk({ assertions: [rows("notes", 1)] }, agent).explore("d --budget 4");
  expect(outcomes(run)["d-omit-2"]).toBe("harmless");
});
