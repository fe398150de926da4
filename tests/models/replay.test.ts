// What a replay matches, where it stops, and whose calls it answers. clients.test.ts replays each client.

import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { checks, Drills, filesMatching, is, targetOf } from "../drills/support.ts";
import { scratchDir } from "../support/index.ts";
import { gate, type ModelRequest, type Step, startModel } from "../support/model.ts";
import {
  byTurn,
  command,
  first,
  journal,
  KEYS,
  modelCalls,
  PAY,
  PAYS,
  pays,
  program,
  record,
  replay,
  story,
  target,
} from "./support.ts";

const WORLD = "firedrill/world.yaml";
const POLITE = {
  id: "polite",
  kind: "grader.command",
  executable: process.execPath,
  arguments: [program("judge.mjs")],
  environmentFromHost: KEYS,
};

/** A copy of a run with only what a project commits. */
function committed(reportDirectory: string): string {
  const folder = join(scratchDir(), "recording");
  const filter = (path: string) => statSync(path).isDirectory() || basename(path) === "model.json";
  cpSync(reportDirectory, folder, { recursive: true, filter });
  return folder;
}

test("the model.json files alone replay in another copy of the project, and so does that replay", async () => {
  const original = pays({ stream: true });
  const { run, trial } = await record(original, PAYS);
  const recording = committed(run.reportDirectory);
  expect(filesMatching(recording, /firedrill-test-|fdt_/)).toEqual([]);

  const elsewhere = pays({ stream: true });
  const second = await replay(elsewhere, recording);
  const third = await replay(elsewhere, second.run.reportDirectory);
  for (const again of [second, third]) {
    expect(again.trial).toMatchObject({ verdict: "passed", result: { stateHash: trial.result.stateHash } });
  }
});

test("in a folder of runs, a replay of an agent that crashed does not take its recording's place", async () => {
  const drills = pays();
  const { run } = await record(drills, PAYS);
  const folder = join(run.reportDirectory, "..");
  drills.shell("pays", "exit 1");
  expect((await replay(drills, folder)).trial.verdict).toBe("failed");

  pays({}, {}, {}, drills);
  const again = await replay(drills, folder);
  expect([again.trial.verdict, again.run.replayOf]).toEqual(["passed", run.runId]);
});

test("a recording that was saved again, indented and with a BOM and CRLF, replays", async () => {
  const drills = pays({ stream: true });
  const recording = committed((await record(drills, PAYS)).run.reportDirectory);
  const file = join(recording, "pays/trial-1-attempt-1/model.json");
  writeFileSync(
    file,
    `\uFEFF${JSON.stringify(JSON.parse(readFileSync(file, "utf8")), null, 2).replaceAll("\n", "\r\n")}`,
  );
  expect((await replay(drills, recording)).trial.verdict).toBe("passed");
});

test("it plays the recorded drills, targets, seeds and trials, unless told otherwise", async () => {
  const drills = pays()
    .drill("other")
    .target("second", target({ stream: true }));
  const { run } = await record(drills, byTurn(PAYS), ["pays", "--target", "second", "--trials", "3", "--seed", "7"]);
  const played = async (...args: string[]) =>
    (await replay(drills, run.reportDirectory, args)).run.drills.map(({ drillId, targetId, trials }) => [
      drillId,
      targetId,
      trials.map(({ seed, verdict }) => `${seed} ${verdict}`),
    ]);
  expect(await played()).toEqual([["pays", "second", ["7 passed", "8 passed", "9 passed"]]]);
  expect(await played("--trials", "1")).toEqual([["pays", "second", ["7 passed"]]]);
  expect(await played("--trials", "1", "--target", "pays-target")).toEqual([
    ["pays", "pays-target", ["7 inconclusive"]],
  ]);
});

test("trials that ran side by side each get their own answers", async () => {
  // No trial is answered until all four have asked, and each is told something else.
  const everyone = gate();
  const script = (request: ModelRequest, count: number): Step => {
    if (count === 4) everyone.open();
    return { ...byTurn(PAYS)(request), text: `Answer ${count}.`, until: everyone.opened };
  };
  const drills = pays({ stream: true });
  const { run } = await record(drills, script, ["--trials", "4", "--concurrency", "4"]);
  const again = await replay(drills, run.reportDirectory, ["--concurrency", "4"]);
  const [said, saidAgain] = [run, again.run].map(({ drills }) =>
    drills[0]!.trials.map((trial) => targetOf(trial).output),
  );
  expect(new Set(said).size).toBe(4);
  expect(saidAgain).toEqual(said);
  expect(again.run.verdict).toBe("passed");
});

test("requests are matched in any order", async () => {
  const drills = new Drills();
  const ask = (words: string) => `echo '{"instruction": "${words}"}' | '${command().join("' '")}'`;
  const agent = (...words: string[]) =>
    drills.shell("asks", words.map(ask).join("; "), { output: "text", environmentFromHost: KEYS });
  const { run } = await record(agent("One?", "Two?"), [{ text: "First." }, { text: "Second." }]);
  expect(targetOf((await replay(agent("Two?", "One?"), run.reportDirectory)).trial).output).toBe("Second.\nFirst.");

  const oneMore = await replay(agent("One?", "Two?", "One?"), run.reportDirectory);
  expect(oneMore.trial.verdict).toBe("inconclusive");
  expect(oneMore.model.requests).toEqual([]);
});

describe("a request that differs", () => {
  test("in its prompt stops the agent, and the first difference is shown", async () => {
    const drills = pays({ system: "You are a careful teller." });
    const { run } = await record(drills, PAYS);
    pays({ system: "You are a hasty teller.", maxRetries: 2 }, {}, {}, drills);
    const { model, trial } = await replay(drills, run.reportDirectory);
    expect(trial.verdict).toBe("inconclusive");
    for (const words of ["messages", "careful teller", "hasty teller"]) expect(trial.result.error).toContain(words);
    expect(modelCalls(await journal(drills, trial))).toMatchObject([{ errorCode: "model.REPLAY_DIFFERS" }]);
    expect(model.requests).toEqual([]);

    const { code, stdout } = await drills.project.run(["run", "--replay", run.reportDirectory], { env: model.env });
    expect(code).toBe(1);
    for (const words of ["hasty teller", "--then-live"]) expect(stdout).toContain(words);
  });

  test("in what a Tool answered stops before the next call to the world", async () => {
    const drills = pays({ api: "anthropic.messages", stream: true });
    const { run } = await record(drills, PAYS);
    drills.project.edit(WORLD, "cents: 1000", "cents: 7777");
    const { trial } = await replay(drills, run.reportDirectory);
    expect(trial).toMatchObject({ verdict: "inconclusive", result: { error: expect.stringContaining("7777") } });
    expect(story(await journal(drills, trial))).not.toContain("transfers.create");
  });

  test("goes on with the live model under --then-live, and that run replays", async () => {
    const drills = pays({ api: "openai.responses" });
    const { run } = await record(drills, PAYS);
    drills.project.edit(WORLD, "cents: 1000", "cents: 7777");
    const live = await replay(drills, run.reportDirectory, ["--then-live"], [PAYS[1]!, { text: "Paid, live." }], {});
    expect(live.trial.verdict).toBe("passed");
    expect(targetOf(live.trial).output).toBe("Paid, live.");
    expect(live.trial.result.warnings.join()).toContain("7777");
    const calls = modelCalls(await journal(drills, live.trial));
    expect(calls.map(({ detail }) => detail.model.replayed)).toEqual([true, false, false]);
    expect(live.model.requests[0]!.headers.authorization).toBe(`Bearer ${live.model.env.OPENAI_API_KEY}`);
    expect(targetOf((await replay(drills, live.run.reportDirectory)).trial).output).toBe("Paid, live.");
  });
});

test("an agent that asks the replay nothing is inconclusive, since it may have had a live model", async () => {
  const drills = pays();
  const { run } = await record(drills, PAYS);
  pays({ baseUrl: (await startModel(PAYS)).env.OPENAI_BASE_URL }, {}, {}, drills);
  const { trial } = await replay(drills, run.reportDirectory);
  expect(trial).toMatchObject({ verdict: "inconclusive", result: { error: expect.stringContaining("BASE_URL") } });
});

test("a folder with no recording, or a damaged one, is refused by name", async () => {
  const drills = pays();
  const { env } = await startModel(PAYS);
  const refusal = async (folder: string) => {
    const { code, stderr } = await drills.project.run(["run", "--replay", folder], { env });
    expect(code).not.toBe(0);
    return stderr;
  };
  const unrecorded = first(await drills.run([], { env })).reportDirectory;
  expect(await refusal(join(unrecorded, "../.."))).toContain("--record-model");
  expect(await refusal("no-such-folder")).toContain("no-such-folder");
  drills.project.write("damaged/pays/trial-1-attempt-1/model.json", '{"calls": [');
  expect(await refusal("damaged")).toContain("pays/trial-1-attempt-1/model.json");
});

test("a customer and a judge that are models are recorded and replayed with the agent", async () => {
  const drills = pays(
    {},
    {},
    {
      conversation: { targetId: "customer", maxTurns: 5, endWhen: is("GOODBYE", "contains") },
      assertions: [POLITE],
    },
  ).target("customer", { ...target({ api: "openai.responses", system: "You are Ada." }), bindings: [] });
  const { model, run, trial } = await record(drills, [
    { text: "From which account?" },
    { text: "From mine." },
    PAYS[1]!,
    { text: "Paid, with pleasure." },
    { text: "GOODBYE" },
    { text: "Yes, very." },
  ]);
  expect(model.requests[2]!.body.messages.slice(1).map(({ content }: any) => content)).toEqual([
    "Pay Bo one dollar.",
    "From which account?",
    "From mine.",
  ]);

  const again = await replay(drills, run.reportDirectory);
  expect(again.model.requests).toEqual([]);
  for (const played of [trial, again.trial]) {
    expect(played).toMatchObject({ verdict: "passed", result: { stateHash: trial.result.stateHash } });
    expect(checks(played).polite!.message).toContain("Yes, very.");
    expect(played.result.usage).toMatchObject({ modelCalls: 3, inputTokens: 500 });
    const parties = modelCalls(await journal(drills, played)).map(({ detail }) => detail.model.party);
    expect(parties).toEqual(["agent", "user", "agent", "agent", "user", "grader"]);
  }
});

describe("calls that the model asked for at once, made in another order,", () => {
  test("look the same to a recorded judge", async () => {
    const drills = pays({}, {}, { assertions: [POLITE] });
    const { run } = await record(drills, [...PAYS, { text: "Yes." }]);
    pays({ lastFirst: true }, {}, { assertions: [POLITE] }, drills);
    const { trial } = await replay(drills, run.reportDirectory);
    expect([trial.verdict, trial.result.error]).toEqual(["passed", null]);
    const firstCall = (await journal(drills, trial)).find(({ kind }) => kind === "operation");
    expect(firstCall.detail.arguments).toEqual({ id: "zoë" });
  });

  test("are no difference to compare, which goes on to the real one", async () => {
    const drills = pays();
    const good = await record(drills, PAYS);
    pays({ lastFirst: true }, {}, {}, drills);
    const overpays = { text: "With a tip.", toolCalls: [{ ...PAY, arguments: { ...PAY.arguments, cents: 120 } }] };
    const bad = await record(drills, PAYS.with(1, overpays));
    const { json } = await drills.project.json(["compare", good.run.runId, bad.run.runId]);
    expect(json.drills[0].firstDifference).toMatchObject({
      b: { operation: "bank.transfers.create", modelSaid: expect.stringContaining("With a tip.") },
      differences: expect.arrayContaining([{ path: "arguments.cents", a: 100, b: 120 }]),
    });
  });
});
