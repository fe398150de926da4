import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Project, REPO, run } from "../support/index.ts";
import { startModel } from "../support/model.ts";
import {
  asking,
  cents,
  checks,
  Drills,
  doing,
  firstTrials,
  is,
  isRunning,
  pay,
  program,
  statuses,
  verdicts,
} from "./support.ts";

const inModule = (id: string, more = {}) => ({ id, kind: "grader.module", module: "graders/mine.ts", ...more });
const inShell = (id: string, script: string, more = {}) => ({
  id,
  kind: "grader.command",
  executable: "sh",
  arguments: ["-c", script],
  ...more,
});

function graded(source: string): Drills {
  const drills = new Drills();
  drills.project.write("graders/mine.ts", source);
  return drills;
}

test("a module and a command are shown the same transcript, calls and rows", async () => {
  const drills = graded(`export default ({ rows, ...rest }: any) =>
    ({ pass: true, reason: JSON.stringify({ ...rest, rows: { "notices.sent": rows("notices", "sent") } }) });`);
  const input = { rubric: "Be brief." };
  const rows = [{ packageId: "notices", namespace: "sent" }];
  const assertions = [
    inModule("module", { input }),
    inShell("command", "cat > given.json; env > env.txt; echo true", { input, rows }),
  ];
  const agent = program("return { message: (await pay(invocation.turn === 1 ? 5 : 99999)).status };");
  const conversation = { path: ["message"], replies: [{ say: "More." }] };
  const trial = await drills.agent("d", agent, { conversation, assertions }).trial("d");

  const given = JSON.parse(drills.project.read("given.json"));
  expect(JSON.parse(checks(trial).module.message)).toEqual(given);
  const call = { packageId: "bank", operationId: "transfers.create", actorId: "teller", replyLost: false };
  expect(given).toMatchObject({
    drillId: "d",
    trial: 1,
    input,
    output: { message: "tool_error" },
    transcript: [
      { role: "user", content: "Do the job." },
      { role: "assistant", content: "ok" },
      { role: "user", content: "More." },
      { role: "assistant", content: "tool_error" },
    ],
    calls: [
      { ...call, arguments: { cents: 5 }, status: "ok", errorCode: null, value: { balance: 995 } },
      { ...call, status: "tool_error", errorCode: "tool.INSUFFICIENT_FUNDS", value: null },
    ],
    changes: [
      { rowId: "ada", before: { cents: 1000 }, after: { cents: 995 } },
      { rowId: "bo" },
      { rowId: "n1", before: null },
    ],
    rows: { "notices.sent": [{ rowId: "n1", value: { cents: 5 } }] },
  });
  expect(drills.project.read("env.txt")).not.toMatch(/^FIREDRILL_\w+_(URL|TOKEN)=/m);
});

test("a recorded model's words are in the transcript, between a question and its answer", async () => {
  const model = await startModel([{ text: "I will look.", toolCalls: [{ name: "look", arguments: { id: "bo" } }] }]);
  const agent = program(
    `const body = JSON.stringify({ model: "scripted", messages: [{ role: "user", content: invocation.instruction }] });
    await (await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body })).json();
    return "Done.";`,
    { recordModel: true, allowHosts: [] },
  );
  const drills = graded(
    "export default ({ transcript }: any) => ({ pass: false, reason: JSON.stringify(transcript) });",
  );
  const trial = await drills.agent("d", agent, { assertions: [inModule("mine")] }).trial("d", { env: model.env });
  expect(JSON.parse(checks(trial).mine.message)).toMatchObject([
    { role: "user" },
    { role: "model", content: "I will look.", toolCalls: [{ name: "look", arguments: '{"id":"bo"}' }] },
    { role: "assistant", content: "Done." },
  ]);
  expect(checks(trial).mine.cause?.modelSaid).toBe("I will look.");
});

test("a grade is a verdict, with a score and a reason if it likes", async () => {
  const drills = graded(`import { limit } from "./limit.ts";
    let grades = 0;
    export default () => { console.log("grade", ++grades); return grades === 1; };
    export const brief = async () => ({ pass: false, score: limit, reason: "Too long." });`);
  drills.project.write("graders/limit.ts", "export const limit: number = 0.25;");
  const assertions = [
    inModule("first"),
    inModule("afresh"),
    inModule("brief", { export: "brief" }),
    inShell("judge", `echo '{"pass": true, "score": 9, "reason": "Kind.", "model": "mine"}'`),
    inShell("no", "echo thinking >&2; echo false"),
  ];
  const trial = await drills.drill("d", { assertions }).trial("d");
  expect(trial.verdict).toBe("failed");
  expect(checks(trial)).toMatchObject({
    first: { status: "passed" },
    afresh: { status: "passed", log: expect.stringContaining("grade 1") },
    brief: { status: "failed", score: 0.25, message: "Too long." },
    judge: { status: "passed", score: 9, message: "Kind." },
    no: { status: "failed", log: expect.stringContaining("thinking") },
  });
  expect((await drills.project.run(["run"])).stdout).toMatch(/0\.25.*Too long\.|Too long\..*0\.25/s);
});

test("one that breaks makes the trial inconclusive, and the rest is still judged", async () => {
  const drills = graded(`export const throws = (given: any) => given.absent.field;
    export const loops = () => { for (;;); };
    export const waits = () => new Promise(() => {});
    export const forgets = () => {};
    export const words = () => "yes";
    export const misnames = () => ({ passed: true });
    export const strays = ({ rows }: any) => rows("bank", "acounts").length === 0;`);
  const cases: [{ id: string }, RegExp][] = [
    [inModule("throws", { export: "throws" }), /TypeError.*graders\/mine\.ts:1/],
    [inModule("loops", { export: "loops" }), /5 seconds/],
    [inModule("waits", { export: "waits" }), /never/],
    [inModule("forgets", { export: "forgets" }), /nothing.*A grade is/],
    [inModule("words", { export: "words" }), /"yes".*A grade is/],
    [inModule("misnames", { export: "misnames" }), /passed.*A grade is/],
    [inModule("strays", { export: "strays" }), /`accounts`/],
    [inShell("exits", "echo true; echo no key >&2; exit 3"), /3.*no key/],
    [inShell("hangs", "sleep 300", { timeoutMs: 200 }), /200 ms/],
    [inShell("prose", "echo PASS"), /PASS/],
    [inShell("absent", "", { executable: "no-such-judge" }), /no-such-judge/],
  ];
  for (const [grader] of cases) drills.drill(grader.id, { assertions: [grader, cents("other", "bo", is(50))] });
  const trials = firstTrials(await drills.run(["--concurrency", "2"]));
  for (const [{ id }, why] of cases) {
    expect([trials[id].verdict, statuses(trials[id])], id).toEqual(["inconclusive", { other: "passed" }]);
    expect(trials[id].result.error).toContain(`\`${id}\``);
    expect(trials[id].result.error).toMatch(why);
  }
});

test("an agent that crashed has failed, though the grader breaks for want of its answer", async () => {
  const drills = graded('export default ({ output }: any) => output.includes("sorry");');
  const trial = await drills.shell("d", "exit 1", {}, { assertions: [inModule("polite")] }).trial("d");
  expect(trial.verdict).toBe("failed");
  expect(trial.result.warnings).toContainEqual(expect.stringContaining("`polite`"));
});

test("as an invariant, it stops a timeline where it first fails or breaks", async () => {
  const drills = graded("export default ({ calls }: any) => calls.length < 2;");
  const interactions = ["a", "b", "c"].map((id) => asking(id, { task: doing(pay(id, 1)) }));
  drills.drill("fails", { timeline: { interactions, invariants: [inModule("once")] } });
  drills.drill("breaks", { timeline: { interactions, invariants: [inShell("judge", "exit 1")] } });
  const { fails, breaks } = firstTrials(await drills.run());
  expect(checks(fails).once).toMatchObject({ status: "failed", checkpoint: "after the interaction b" });
  expect([fails, breaks].map(({ verdict, result }) => [verdict, result.interactions.length])).toEqual([
    ["failed", 2],
    ["inconclusive", 1],
  ]);
});

test("Ctrl+C ends a judge, and leaves its trial unfinished", async () => {
  const { project } = new Drills().drill("d", {
    assertions: [inShell("slow", "echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 300")],
  });
  const running = project.start(["run", "--json"]);
  await expect.poll(() => project.exists("pid")).toBe(true);
  expect(JSON.parse((await running.stop()).stdout)).toMatchObject({
    status: "cancelled",
    drills: [{ unfinished: 1, inconclusive: 0 }],
  });
  expect(await isRunning(project.read("pid"))).toBe(false);
});

test("a module is part of the build: --watch sees an edit, and a stored build keeps the old one", async () => {
  const drills = graded('export { default } from "./inner.ts";').drill("d", { assertions: [inModule("mine")] });
  const { project } = drills;
  project.write("graders/inner.ts", "export default () => true;");
  const watching = project.start(["run", "--watch", "--json"]);
  const before = JSON.parse(await watching.line());
  project.write("graders/inner.ts", "export default () => false;");
  const after = JSON.parse(await watching.line());
  await watching.stop();
  expect([before.verdict, after.verdict]).toEqual(["passed", "failed"]);

  rmSync(project.path("graders"), { recursive: true });
  expect(verdicts(await drills.run(["--build-hash", before.buildHash]))).toEqual({ d: "passed" });
});

test.each([[[]], [["--template", "support-desk"]]])(
  "after `init %j`, an editor knows a grader's type",
  async (args) => {
    const project = await Project.init(...args);
    project.write(
      "firedrill/graders/mine.ts",
      `import type { Grader } from "@firedrill/tool-sdk";
    export const right: Grader = ({ transcript, rows }) => ({ pass: rows("a", "b").length < transcript.length });
    export const wrong: Grader = () => "yes";`,
    );
    const { stdout } = await run(join(REPO, "node_modules/.bin/tsc"), ["-p", project.path("firedrill")]);
    expect(stdout.match(/\S+: error/g)).toEqual([expect.stringMatching(/mine\.ts\(3,/)]);
  },
);
