// A bad rule is refused with its cause: in a file with its line, and live with no trace in the world.
import { expect, test } from "vitest";
import { rejection } from "../packs/pack-world.ts";
import { Project } from "../support/index.ts";
import { GET, rule, useBank } from "./support.ts";

const bank = useBank();

/** A rule, the text on the line where it is wrong, and what the message must say. */
const MISTAKES: [string, object, string, RegExp][] = [
  ["an unknown Tool", rule("bnak.accounts.get", "fail"), "bnak", /bnak.*bank/s],
  ["an unknown operation", rule("bank.acounts.get", "fail"), "acounts", /acounts\.get.*accounts\.get/s],
  ["an unknown actor", rule(GET, "fail", { when: { actorId: "teler" } }), "teler", /teler/],
  ["an unknown kind", rule(GET, "lost_reply"), "lost_reply", /lost-reply/],
  ["an unknown field", rule(GET, "fail", { tims: 2 }), "tims", /tims/],
  ["another kind's field", rule(GET, { kind: "fail", ms: 5 }), '"ms"', /ms/],
  ["nth 0", rule(GET, "fail", { nth: 0 }), "nth", /nth/],
  ["times 0", rule(GET, "fail", { times: 0 }), "times", /times/],
  ["a chance in percent", rule(GET, "fail", { chance: 30 }), "chance", /chance.*1/s],
  ["a delay of no length", rule(GET, "delay"), "outcome", /ms/],
  ["too long a delay", rule(GET, { kind: "delay", ms: 600_001 }), '"ms"', /600,?000/],
  ["too long a wait", rule(GET, { kind: "rate-limit", retryAfterSeconds: 3601 }), "retryAfter", /3,?600/],
  ["one value for every operation", rule("bank.*", { kind: "return", value: {} }), '"*"', /for one operation/],
  ["an undeclared error", rule(GET, { kind: "error", code: "NOPE", message: "No." }), "NOPE", /NOPE/],
];

test.each(MISTAKES)("%s, in a scenario", async (_, bad, onLine, says) => {
  const path = "firedrill/bad.scenario.json";
  bank.project.write(path, { schemaVersion: 1, id: "bad", rules: [{ id: "r", ...bad }] });
  const { data } = await rejection(bank.world.control.open(bank.project.root));
  expect(data.diagnostics).toHaveLength(1);
  const [{ span, message, suggestion }] = data.diagnostics;
  expect(`${message} ${suggestion}`).toMatch(says);
  expect(span.path).toBe(path);
  expect(bank.project.read(path).split("\n")[span.start.line - 1]).toContain(onLine);
});

test.each(MISTAKES)("%s, live", async (_, bad: any, _onLine, says) => {
  await expect(bank.world.request("rule.add", { rule: bad })).rejects.toThrow(says);
  expect((await bank.world.request("world.status")).rules).toEqual([]);
  expect(await bank.world.activity({ kinds: ["fault"] })).toEqual([]);
});

test("removing a rule that is not there names it", async () => {
  await expect(bank.world.request("rule.remove", { id: "absent" })).rejects.toThrow("absent");
});

test("a drill's rules are checked too, and no two may have one id", async () => {
  const project = Project.copy();
  const path = "firedrill/drills/pays.drill.yaml";
  const rules = [rule("bank.acounts.get", "fail", { id: "r" }), rule(GET, "drop", { id: "r" })];
  project.edit(path, "tags:", `rules:\n${rules.map((each) => `  - ${JSON.stringify(each)}\n`).join("")}tags:`);
  const { code, json } = await project.json(["validate"]);
  const places = json.diagnostics.map(({ span }: any) => `${span.path}:${span.start.line}`);
  expect([code, places.sort()]).toEqual([1, [`${path}:4`, `${path}:5`]]);
});
