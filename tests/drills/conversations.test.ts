import { describe, expect, test } from "vitest";
import type { Trial } from "../../sdk/typescript/src/generated/control.ts";
import { startReceiver } from "../support/index.ts";
import {
  asking,
  cents,
  checks,
  Drills,
  ECHO,
  firstTrials,
  is,
  program,
  readJson,
  says,
  statuses,
  turns,
} from "./support.ts";

const user = (content: string) => ({ role: "user", content });
const assistant = (content: string) => ({ role: "assistant", content });
const asked = (trial: Trial) => turns(trial).map(([instruction]) => instruction);

test("each attempt has a session and a history of its own, among trials that run at once", async () => {
  // Remembers by session, as an agent that is started for each turn would.
  const agent = program(`const { drillId, trial, sessionId, interactionId, turn, history, input } = invocation;
    const seen = { drillId, trial, sessionId, interactionId, turn, history, input, variable: process.env.FIREDRILL_SESSION_ID };
    (await import("node:fs")).appendFileSync(sessionId + ".log", JSON.stringify(seen) + "\\n");
    return { session: sessionId };`);
  const talk = asking("a", {
    task: { instruction: "Hello.", input: 7 },
    conversation: { path: ["session"], replies: [{ say: "More." }] },
  });
  const timeline = { interactions: [talk, asking("b"), asking("c")] };
  const drills = new Drills().agent(
    "d",
    { ...agent, stayAlive: true },
    { timeline, assertions: [cents("never", "bo", is(1))] },
  );
  const { trials } = (await drills.run(["--trials", "3", "--concurrency", "3", "--retries", "1"])).drills[0];

  const sessions = new Set();
  for (const { trial, earlierAttempts, result } of trials) {
    for (const { interactions } of [earlierAttempts[0].result, result]) {
      const { session } = interactions[0].targetResult.output as any;
      sessions.add(session);
      const history = [
        user("Hello."),
        assistant(session),
        user("More."),
        assistant(session),
        user("Ask b."),
        assistant(`{"session":"${session}"}`),
      ];
      const same = { drillId: "d", trial, sessionId: session, variable: session };
      expect(
        drills.project
          .read(`${session}.log`)
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line)),
      ).toEqual([
        { ...same, interactionId: "a", turn: 1, input: 7, history: [] },
        { ...same, interactionId: "a", turn: 2, input: 7, history: history.slice(0, 2) },
        { ...same, interactionId: "b", turn: 1, history: history.slice(0, 4) },
        { ...same, interactionId: "c", turn: 1, history },
      ]);
    }
  }
  expect(sessions.size).toBe(6);
});

describe("scripted replies", () => {
  test("the first that suits and is not used up is said, until none is left", async () => {
    const replies = [
      { when: is("never", "contains"), say: "Unsaid." },
      { when: is("[Ww]hich", "matches"), say: "That one?" },
      { when: is("?", "contains"), say: "Sure?", times: 2 },
      { say: "Thanks." },
    ];
    const assertions = [
      says("last", is("Thanks.")),
      says("second", is("That one?"), { turn: 2 }),
      says("sixth", is("", "not_equals"), { turn: 6 }),
    ];
    const trial = await new Drills()
      .agent("d", ECHO, { task: { instruction: "Which?" }, conversation: { replies }, assertions })
      .trial("d");
    expect(asked(trial)).toEqual(["Which?", "That one?", "Sure?", "Sure?", "Thanks."]);
    expect(statuses(trial)).toEqual({ last: "passed", second: "passed", sixth: "failed" });
    expect(trial.result.warnings).toEqual([]);
  });

  test("`maxTurns` ends one with a warning, but only if there was more to say", async () => {
    const saying = (times: number) => ({ conversation: { maxTurns: 3, replies: [{ say: "Again.", times }] } });
    const { cut, whole } = firstTrials(
      await new Drills().agent("cut", ECHO, saying(3)).agent("whole", ECHO, saying(2)).run(),
    );
    expect([cut, whole].map((trial) => [trial.verdict, asked(trial).length, trial.result.warnings])).toEqual([
      ["passed", 3, [expect.stringContaining("`maxTurns`")]],
      ["passed", 3, []],
    ]);
  });

  test("`path` finds the words for replies and assertions, and a wrong one is warned of", async () => {
    const talk = (field: string) => ({
      conversation: { path: [field], replies: [{ when: is("Who?"), say: "Ada." }] },
      assertions: [says("asks", is("Who", "contains"))],
    });
    const script = `echo '{"message": "Who?"}'`;
    const { right, wrong } = firstTrials(
      await new Drills().shell("right", script, {}, talk("message")).shell("wrong", script, {}, talk("mesage")).run(),
    );
    expect([right.verdict, asked(right)]).toEqual(["passed", ["Do the job.", "Ada."]]);
    expect(wrong.result.warnings).toEqual([expect.stringContaining("mesage")]);
  });

  test("an agent that fails is told nothing more", async () => {
    const trial = await new Drills()
      .shell("d", "exit 1", {}, { conversation: { replies: [{ say: "Hello?" }] } })
      .trial("d");
    expect([trial.verdict, asked(trial)]).toEqual(["failed", ["Do the job."]]);
  });
});

test("the journal has the words between the calls, and an invariant stops them at its turn", async () => {
  const agent = program('await pay(400); return "Paid in turn " + invocation.turn + ".";');
  const interactions = [asking("a", { conversation: { replies: [{ say: "More.", times: 5 }] } })];
  const invariants = [cents("floor", "ada", is(500, "greater_than_or_equal"))];
  const drills = new Drills().agent("talks", agent, { timeline: { interactions, invariants } }).agent("works", agent);
  const { talks, works } = firstTrials(await drills.run());
  const story = (trial: Trial) =>
    readJson(trial.jsonReport).entries.map(({ kind, operationId, detail }: any) =>
      kind === "message" ? `${operationId}: ${detail.message}` : operationId,
    );

  expect(story(talks)).toEqual([
    "user: Ask a.",
    "transfers.create",
    "agent: Paid in turn 1.",
    "user: More.",
    "transfers.create",
    "agent: Paid in turn 2.",
  ]);
  expect(checks(talks).floor).toMatchObject({
    checkpoint: "after turn 2 of the interaction a",
    cause: { calls: [{ seq: 2 }, { seq: 5 }] },
  });
  expect(story(works)).toEqual(["transfers.create"]);
});

describe("a target as the other party", () => {
  const withCustomer = (customer: { kind: string; [name: string]: unknown }, more = {}) =>
    new Drills()
      .target("customer", { ...customer, bindings: [] })
      .shell(
        "d",
        'read words; echo "You said: $words"',
        { input: "text", output: "text" },
        { conversation: { targetId: "customer", ...more } },
      );

  const ANSWER = 'invocation.turn < 3 ? invocation.input.name + invocation.turn : "GOODBYE then"';
  test.each(["command", "living command", "module"])("a %s talks until `endWhen` holds", async (kind) => {
    const customer =
      kind === "module"
        ? { kind, module: "customer.mjs" }
        : program(`return ${ANSWER};`, { stayAlive: kind !== "command" });
    const drills = withCustomer(customer, { input: { name: "Maya" }, endWhen: is("GOODBYE", "contains") });
    drills.project.write("customer.mjs", `export default (invocation) => ${ANSWER};`);
    const trial = await drills.trial("d");
    expect([asked(trial), trial.result.warnings]).toEqual([["Do the job.", "Maya1", "Maya2"], []]);
  });

  test("a server hears the agent as its user, and ends it by saying nothing", async () => {
    const server = await startReceiver((_, count) => ({ status: 200, body: count === 1 ? '"LC-1042"' : "" }));
    const trial = await withCustomer({ kind: "http", method: "POST", url: server.origin }).trial("d");
    expect(asked(trial)).toEqual(["Do the job.", "LC-1042"]);
    const last = JSON.parse(server.deliveries[1].text);
    expect(last).toMatchObject({
      turn: 2,
      instruction: "You said: LC-1042",
      history: [assistant("Do the job."), user("You said: Do the job."), assistant("LC-1042")],
    });
    expect(last.bindingEnvironment).toEqual({});
  });

  test.each([
    ["echo no key >&2; exit 2", /`customer`.*no key/],
    ["sleep 300", /`customer`.*1000 ms/],
    ["echo Hello", /`output: text`/],
    [`echo '{"message": "Hello"}'`, /`customer`.*text/],
  ])("its failure is not the agent's: %s", async (script, why) => {
    const { verdict, result } = await withCustomer({
      kind: "command",
      executable: "sh",
      arguments: ["-c", script],
      timeoutMs: script.includes("sleep") ? 1000 : 60_000,
    }).trial("d");
    expect([verdict, result.interactions.length]).toEqual(["inconclusive", 1]);
    expect([result.error, ...result.warnings].join(" ")).toMatch(why);
  });

  test("one that is a turn behind its banner is not taken at its word", async () => {
    const script = "echo Ready; while read l; do sleep 1; echo More; done";
    const customer = { kind: "command", executable: "sh", arguments: ["-c", script], stayAlive: true, output: "text" };
    const { verdict, result } = await withCustomer(customer, { maxTurns: 2 }).trial("d");
    expect([verdict, result.error]).toEqual([
      "inconclusive",
      expect.stringMatching(/`customer`.*one line a turn.*More/),
    ]);
  });

  test("it cannot reach the world, where the agent can", async () => {
    // With `allowHosts: []`, nothing leaves the machine.
    const look =
      'curl -s -o /dev/null -w "%{http_code}" -H "Authorization: Bearer any" http://bank.test/api/accounts/ada; true';
    const party = { kind: "command", executable: "sh", arguments: ["-c", look], output: "text", allowHosts: [] };
    const drills = new Drills().withHost("bank.test").target("customer", { ...party, bindings: [] });
    const trial = await drills.agent("d", party, { conversation: { targetId: "customer", maxTurns: 2 } }).trial("d");
    expect(turns(trial)).toEqual([
      ["Do the job.", "200"],
      ["403", "200"],
    ]);
    expect(trial.result.usage?.calls).toBe(2);
  });
});
