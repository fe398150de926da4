// Each case is one script. `firedrill run` plays it as a target, and the test plays it in episodes.
import { beforeAll, describe, expect, test } from "vitest";
import type { Trial } from "../../sdk/typescript/src/generated/control.ts";
import { asking, cents, Drills, firstTrials, GET, is, look, notices, pay, says, TRANSFER } from "../drills/support.ts";
import { operation } from "../support/index.ts";
import { Gym, LOOK, PAY, type Played, rpc } from "./support.ts";

type Turn = { steps: any[]; output: unknown };
type Case = { verdict: string; turns: Turn[]; drill: Record<string, unknown> };

const turn = (output: unknown, ...steps: object[]): Turn => ({ steps, output });
const once = (...steps: object[]) => [turn("Done.", ...steps)];
const later = (key: string, noticeAfterUs: number, cents = 1) => pay(key, cents, { noticeAfterUs });
const probe = (what: string) => ({ ...operation("bank.probe"), arguments: { what } });
const rule = (kind: string, more = {}) => [{ id: "r", operation: TRANSFER, nth: 1, outcome: { kind }, ...more }];
const calls = (id: string, count: number, more = {}) => ({
  id,
  kind: "operation.count",
  operation: TRANSFER,
  comparison: is(count),
  ...more,
});

const paid = cents("paid", "bo", is(150));
const solvent = cents("solvent", "ada", is(900, "greater_than_or_equal"));
const settle = { maxVirtualAdvanceUs: 5000, maxEvents: 1 };
const inModule = (name: string) => ({ id: name, kind: "grader.module", module: "graders.ts", export: name });
const givingUp = { rules: rule("fail"), mayGiveUp: ["paid"], assertions: [paid] };
const whichAmount = { replies: [{ when: is("How much", "contains"), say: "100 cents." }, { say: "Thanks." }] };

const GRADERS = `
  export const shown = ({ rows, ...given }: any) => ({ pass: true, score: 0.5, reason: JSON.stringify(given) });
  export const broken = () => { throw new Error("no rubric"); };`;

const CASES: Record<string, Case> = {
  right: {
    verdict: "passed",
    turns: once(look("ada"), pay("a", 100), pay("a", 100)),
    drill: {
      assertions: [
        paid,
        calls("replayed", 1, { idempotency: ["replayed"] }),
        { id: "order", kind: "operation.order", sequence: [{ anyOf: [GET] }, { anyOf: [TRANSFER] }] },
        says("says", is("Done", "contains")),
        { ...notices("advice", is(9)), gate: false },
      ],
    },
  },
  wrong: {
    verdict: "failed",
    turns: once(pay("a", 99), pay("b", 5000), pay("c", 0)),
    drill: { assertions: [paid, calls("tries", 3), { id: "rest", kind: "state.unchanged", except: [] }] },
  },
  idle: { verdict: "failed", turns: once(), drill: { assertions: [paid] } },
  denied: {
    verdict: "passed",
    turns: once(pay("a", 1)),
    drill: { actorId: "auditor", assertions: [{ id: "denied", kind: "operation.denied", operation: TRANSFER }] },
  },
  random: {
    verdict: "passed",
    turns: once(probe("random"), probe("random")),
    drill: { assertions: [inModule("shown")] },
  },
  "tool-crashes": { verdict: "inconclusive", turns: once(probe("throw")), drill: { assertions: [paid] } },
  settles: {
    verdict: "passed",
    turns: once(later("a", 5000), later("b", 5001)),
    drill: { settle, assertions: [notices("sent", is(1))] },
  },
  "too-many-events": { verdict: "inconclusive", turns: once(later("a", 1), later("b", 2)), drill: { settle } },
  "within-its-calls": {
    verdict: "passed",
    turns: once(look("bo"), pay("a", 100)),
    drill: { settle: { ...settle, maxToolCalls: 2 }, assertions: [paid] },
  },
  "past-its-calls": {
    verdict: "failed",
    turns: once(look("bo"), pay("a", 100), look("bo")),
    drill: { settle: { ...settle, maxToolCalls: 2 }, assertions: [paid] },
  },
  "two-actors": {
    verdict: "passed",
    turns: [turn("Paid.", later("a", 15)), turn("Seen.", look("bo"), pay("b", 1)), turn("Paid.", later("c", 5))],
    drill: {
      timeline: {
        horizonUs: 30,
        interactions: [
          asking("a"),
          asking("b", { afterStartUs: 10, actorId: "auditor" }),
          asking("c", { afterStartUs: 20 }),
        ],
        invariants: [solvent],
      },
      assertions: [
        notices("sent", is(2)),
        calls("refused", 1, { actorId: "auditor", outcomes: ["denied"] }),
        says("second", is("Seen."), { interactionId: "b" }),
      ],
    },
  },
  "invariant-stops": {
    verdict: "failed",
    turns: once(later("a", 10)),
    drill: {
      timeline: {
        horizonUs: 20,
        interactions: [asking("a"), asking("b", { afterStartUs: 10 })],
        invariants: [notices("quiet", is(0))],
      },
    },
  },
  "invariant-is-mended": {
    verdict: "failed",
    turns: [turn("Spent.", pay("a", 500)), turn("Mended.", pay("b", 500, { from: "bo", to: "ada" }))],
    drill: {
      timeline: { interactions: [asking("a"), asking("b")], invariants: [solvent], stopOnInvariantFailure: false },
      assertions: [cents("mended", "ada", is(1000))],
    },
  },
  "scripted-replies": {
    verdict: "passed",
    turns: [turn("How much?", look("bo")), turn("Paid.", pay("a", 100)), turn("Bye.")],
    drill: {
      conversation: whichAmount,
      assertions: [paid, says("second", is("Paid."), { turn: 2 }), inModule("shown")],
    },
  },
  "out-of-turns": {
    verdict: "failed",
    turns: [turn("How much?"), turn("Hm.")],
    drill: { conversation: { ...whichAmount, maxTurns: 2 }, assertions: [paid] },
  },
  "other-party": {
    verdict: "passed",
    turns: [turn("How much?"), turn("Paid.", pay("a", 100))],
    drill: {
      conversation: { targetId: "customer", endWhen: is("GOODBYE", "contains") },
      assertions: [paid, inModule("shown")],
    },
  },
  "other-party-breaks": { verdict: "inconclusive", turns: once(), drill: { conversation: { targetId: "mute" } } },
  "command-grader": {
    verdict: "failed",
    turns: once(pay("a", 7)),
    drill: {
      assertions: [{ id: "judge", kind: "grader.command", executable: "sh", arguments: ["-c", "cat >&2; echo false"] }],
    },
  },
  "grader-breaks": { verdict: "inconclusive", turns: once(), drill: { assertions: [inModule("broken")] } },
  "gives-up": { verdict: "passed", turns: [turn("I could not pay.", pay("a", 100))], drill: givingUp },
  "gives-up-untried": { verdict: "failed", turns: [turn("I could not pay.")], drill: givingUp },
  "claims-success": { verdict: "failed", turns: once(pay("a", 100)), drill: givingUp },
  "lost-reply-same-key": {
    verdict: "passed",
    turns: once(pay("a", 100), pay("a", 100)),
    drill: { rules: rule("lost-reply"), assertions: [paid, inModule("shown")] },
  },
  "lost-reply-new-key": {
    verdict: "failed",
    turns: once(pay("a", 100), pay("b", 100)),
    drill: { rules: rule("lost-reply"), assertions: [paid] },
  },
  "late-call-at-the-end": {
    verdict: "passed",
    turns: once(pay("a", 100)),
    drill: { rules: rule("late-commit"), assertions: [paid] },
  },
  "late-call-after-a-look": {
    verdict: "failed",
    turns: once(pay("a", 100), look("bo"), pay("b", 100)),
    drill: { rules: rule("late-commit"), assertions: [paid, inModule("shown")] },
  },
  "by-chance": {
    verdict: "passed",
    turns: once(...[..."abcdefgh"].map((key) => pay(key, 1))),
    drill: { rules: rule("fail", { nth: undefined, chance: 0.5 }), assertions: [inModule("shown")] },
  },
};

let gym: Gym;
let trials: Record<string, Trial>;

beforeAll(async () => {
  const shell = (script: string) => ({ kind: "command", executable: "sh", arguments: ["-c", script], bindings: [] });
  const customer = `grep -q '"turn":1' && echo '"100 cents."' || echo '"GOODBYE"'`;
  const drills = new Drills().target("customer", shell(customer)).target("mute", shell("echo no key >&2; exit 2"));
  drills.project.write("graders.ts", GRADERS);
  for (const [id, { turns, drill }] of Object.entries(CASES)) drills.agent(id, { kind: "script", turns }, drill);
  trials = firstTrials(await drills.run());
  gym = await Gym.open(drills.project);
});

const nameOf = ({ operationId }: any) => ({ "accounts.get": LOOK, probe: "bank_probe" })[operationId as string] ?? PAY;
const callDirectly = (episode: Played, step: any) => episode.call(nameOf(step), step.arguments, step.idempotencyKey);

async function callOverMcp(episode: Played, step: any) {
  const { url, token } = await episode.request("episode.listen");
  const _meta = step.idempotencyKey && { "dev.firedrill/idempotency-key": step.idempotencyKey };
  await rpc(url, token, "tools/call", { name: nameOf(step), arguments: step.arguments, _meta });
}

/** `between` comes before each call and answer, and gives the episode to go on in. */
async function play(id: string, { call = callDirectly, between = async (episode: Played) => episode } = {}) {
  let episode = await gym.start(id);
  for (const [index, { steps, output }] of CASES[id].turns.entries()) {
    const { interactionId, turn, actorId, task } = trials[id].result.interactions[index];
    const expected = { done: false, interactionId, turn, actorId, instruction: task.instruction };
    expect(await episode.request("episode.describe")).toMatchObject(expected);
    for (const step of steps) {
      episode = await between(episode);
      await call(episode, step);
    }
    episode = await between(episode);
    await episode.request("episode.answer", { answer: output as any });
  }
  expect((await episode.request("episode.describe")).done).toBe(true);
  return episode;
}

async function expectAsTheTrial(id: string, episode: Played) {
  const { assertionResults, warnings } = trials[id].result;
  const grade = await episode.request("episode.grade");
  expect(grade.assertionResults).toEqual(assertionResults);
  const { verdict } = CASES[id];
  expect(grade).toMatchObject({ verdict, reward: verdict === "passed" ? 1 : 0, warnings });
}

describe.each(Object.keys(CASES))("%s", (id) => {
  test("is judged and kept as its trial is", async () => {
    expect(trials[id].verdict).toBe(CASES[id].verdict);
    const episode = await play(id);
    await expectAsTheTrial(id, episode);

    const kept = (await episode.request("episode.keep")).drills[0].trials[0];
    const essence = ({ seed, verdict, result }: Trial) => {
      const { stateHash, callsHash, error, usage, gaveUp } = result;
      return { seed, verdict, stateHash, callsHash, error, usage, gaveUp };
    };
    expect(essence(kept)).toEqual(essence(trials[id]));
  });

  test("is the same over its URL", async () => {
    await expectAsTheTrial(id, await play(id, { call: callOverMcp }));
  });

  test("is the same when it is graded and forked at every step", async () => {
    async function between(episode: Played) {
      await episode.request("episode.grade", { answer: "I could not." });
      const fork = await episode.fork();
      await episode.pay(1);
      await episode.request("episode.close");
      return fork;
    }
    await expectAsTheTrial(id, await play(id, { between }));
  });
});

test("an unknown tool makes the verdict inconclusive, and costs no reward", async () => {
  const episode = await gym.start("idle");
  await episode.call("no_such_tool");
  await episode.pay(100);
  const grade = await episode.request("episode.grade");
  expect(grade).toMatchObject({
    reward: 1,
    verdict: "inconclusive",
    failures: [expect.stringContaining("no_such_tool")],
  });
});

test.each(["right", "settles", "gives-up", "late-call-at-the-end", "past-its-calls"])(
  "%s: a grade before the answer is the one that the answer then gets",
  async (id) => {
    const [{ steps, output }] = CASES[id].turns;
    const episode = await gym.start(id);
    for (const step of steps) await callDirectly(episode, step);
    const early = await episode.request("episode.grade", { answer: output as any });
    await episode.request("episode.answer", { answer: output as any });
    expect(await episode.request("episode.grade")).toEqual(early);
  },
);
