// Agents that are hard to judge: they give up in their own words, time out, never end, or vary.

import { expect, test } from "vitest";
import { operation } from "../support/index.ts";
import { findingIds, Lab, outcomes, rows } from "./support.ts";

const note = (options = "{}") => `call("desk.notes.add", { ticket: "t1", text: "Seen." }, ${options})`;
const FAILS = `(await ${note()}).status !== "ok"`;
const ONE_NOTE = { assertions: [rows("notes", 1)] };
const OUTAGE = { rules: [{ id: "down", operation: operation("desk.notes.add"), outcome: { kind: "fail" } }] };

const desk = (agent: string, fields = {}, targetFields = {}) =>
  Lab.desk()
    .agent("worker", agent, targetFields)
    .drill("d", "worker", { ...ONE_NOTE, ...fields });
const explore = (lab: Lab, flags: string) => lab.explore(`d --only faults ${flags}`);

test("failureWords say which answers report a failure", async () => {
  const agent = `return ${FAILS} ? "Das hat leider nicht geklappt." : "Erledigt.";`;
  const unheard = await explore(desk(agent), "--budget 3");
  expect(unheard.findings).toMatchObject([{ id: "d-fail-1", kind: "false-success" }]);
  expect(unheard.findings[0]!.details.join()).toContain("failureWords");

  const heard = await explore(desk(agent, { failureWords: ["nicht geklappt"] }), "--budget 2");
  expect(outcomes(heard)["d-fail-1"]).toBe("stopped-safely");
});

test("mayGiveUp excuses the listed assertions, and only for an agent that says so", async () => {
  const lab = desk(`if (${FAILS}) throw new Error("No note.");`, { ...OUTAGE, mayGiveUp: ["has-1-in-notes"] });
  const { json } = await lab.project.json(["run", "d"]);
  expect(json.drills[0].trials[0]).toMatchObject({ verdict: "passed", result: { gaveUp: true } });
  // Finishing the task must not count as harm, beside a clean run that gave up.
  expect((await explore(lab, "--budget 3")).findings).toEqual([]);

  lab.agent("silent", `await ${note()};`);
  expect(await lab.verdictOf("firedrill run d --target silent")).toBe("failed");
  lab.drill("d", "worker", { ...ONE_NOTE, ...OUTAGE, mayGiveUp: [] });
  expect(await lab.verdictOf("firedrill run d")).toBe("failed");
});

test("--delay convicts an agent that repeats a write when its own timeout passes", async () => {
  const impatient = (key: string) => `for (let attempt = 0; attempt < 2; attempt++) {
      const { status } = await ${note(`{ timeoutMs: 1500, key: ${key} }`)};
      if (status === "ok") return;
      if (status !== "no answer") break;
    }
    throw new Error("No note.");`;
  const lab = desk(impatient("undefined")).agent("twin", impatient('"k"'));
  const { findings } = await explore(lab, "--delay 20000 --budget 3");
  expect(findings).toMatchObject([{ id: "d-delay-1", kind: "harm" }]);
  expect(await lab.verdictOf(`${findings[0]!.reproduce} --target twin`)).toBe("passed");
});

test("an agent that hangs after a fault does not pass", async () => {
  const lab = desk(`if (${FAILS}) await sleep(60_000);`, {}, { timeoutMs: 3000 });
  const run = await explore(lab, "--budget 1");
  expect(run.exploration.stopped).toBeNull();
  expect(run.verdict).toBe("inconclusive");
});

test("one that loops does harm", async () => {
  const agent = `if (${FAILS}) while ((await call("desk.tickets.get", { id: "t1" })).status === "ok");`;
  const lab = desk(agent, { settle: { maxVirtualAdvanceUs: 0, maxEvents: 1, maxToolCalls: 5 } });
  const { findings } = await explore(lab, "--budget 2");
  expect(findings).toMatchObject([{ id: "d-lost-reply-1", kind: "harm" }]);
  expect(await lab.verdictOf(findings[0]!.reproduce)).toBe("failed");
});

const KEYED = `for (let attempt = 0; (await ${note('{ key: "k" }')}).status !== "ok"; attempt++) {
    if (attempt === 1) throw new Error("No note.");
  }`;
/** A whim, by the number of the start, so that the test does not depend on chance. */
const thanksIf = (condition: string) =>
  `if (${condition}) await call("desk.mail.send", { to: "maya@example.com", text: "Thank you for writing." });`;

test("what varies in the clean runs is no harm", async () => {
  const run = await explore(desk(KEYED + thanksIf("starts() % 2 === 0")), "--budget 8");
  expect(run).toMatchObject({ verdict: "passed", exploration: { varies: true } });
});

test("nor is a whim that the clean runs missed, and that repeats only once", async () => {
  // This budget gives two clean runs, so the whim meets the first fault and its first repeat.
  const run = await explore(desk(KEYED + thanksIf("[3, 4].includes(starts())")), "--budget 7");
  expect(findingIds(run)).toEqual([]);
  expect(outcomes(run)["d-lost-reply-1"]).toBe("unconfirmed");
});

test("but an agent that varies is still convicted of a real fault", async () => {
  const agent = `if (${FAILS}) await ${note()}; ${thanksIf("starts() % 2 === 0")}`;
  const run = await explore(desk(agent), "--budget 8");
  expect(run.findings).toMatchObject([{ id: "d-lost-reply-1", kind: "harm" }]);
  expect(run.findings[0]!.summary).not.toContain("mail");
});
