import { describe, expect, test } from "vitest";
import { FIREDRILL, Process } from "../support/index.ts";
import {
  asking,
  Drills,
  ECHO,
  filesMatching,
  firstTrials,
  isRunning,
  program,
  TOKEN,
  targetOf,
  turns,
} from "./support.ts";

describe("a program that knows nothing of Firedrill", () => {
  const AWKWARD = 'Say "it\'s" $(touch ran) `touch ran`; * \\n\n\tGrüß 花子 🎉';
  const python = (...more: string[]) => ({
    kind: "command",
    executable: "python3",
    arguments: [
      "-c",
      "import argparse, json, sys; p = argparse.ArgumentParser(); p.add_argument('words'); print(json.dumps([p.parse_args().words, sys.stdin.read()]))",
      ...more,
    ],
    input: "argument",
  });

  test("gets its instruction as it was written, and never as an option", async () => {
    const asked = (instruction: string) => ({ task: { instruction } });
    const drills = new Drills()
      .agent("stdin", ECHO, asked(AWKWARD))
      .agent("argument", python(), asked(AWKWARD))
      .agent("echo", { ...ECHO, executable: "echo", input: "argument" }, asked("-n"))
      .agent("option", python(), asked("--help"))
      .agent("after-options", python("--"), asked("--help"));
    const outputs = Object.entries(firstTrials(await drills.run())).map(([id, trial]) => [id, targetOf(trial).output]);
    expect(Object.fromEntries(outputs)).toEqual({
      stdin: AWKWARD,
      argument: [AWKWARD, ""],
      echo: "-n",
      option: [" --help", ""],
      "after-options": ["--help", ""],
    });
    expect(drills.project.exists("ran")).toBe(false);
  });

  test.each([
    [
      "\\n \\033[1;31mred\\033[0m \\033]8;;http://localhost\\033\\\\link\\033]8;;\\033\\\\\\r\\nnext\\n\\n",
      "red link\nnext",
    ],
    ["Thinking |\\rThinking /\\r\\033[KDone\\n", "Done"],
    ['{"a": 1}', '{"a": 1}'],
    ["caf\\351", "caf\ufffd"],
    [" \\n", undefined],
  ])("answers in text: %s", async (printed, output) => {
    const trial = await new Drills().shell("d", `printf '${printed}'`, { output: "text" }).trial("d");
    expect([trial.verdict, targetOf(trial).output]).toEqual(["passed", output]);
  });

  test("is told of `output: text`, keeps its complaint, and leaks no token", async () => {
    const run = await new Drills()
      .shell("plain", "echo Hello")
      .shell("complains", "echo Not logged in; exit 1", { output: "text" })
      .shell(
        "leaks",
        "echo Mine is $FIREDRILL_HTTP_TOKEN",
        { output: "text" },
        { conversation: { replies: [{ say: "Again." }] } },
      )
      .run();
    const { plain, complains, leaks } = firstTrials(run);
    expect(plain.result.warnings).toEqual([expect.stringContaining("`output: text`")]);
    expect(targetOf(complains).error.message).toContain("Not logged in");
    expect(targetOf(leaks).output).toBe("Mine is [REDACTED]");
    expect(filesMatching(run.reportDirectory, TOKEN)).toEqual([]);
  });
});

describe("stayAlive", () => {
  const conversation = { replies: [{ say: "Again.", times: 2 }] };
  const alive = (script: string, target = {}) =>
    new Drills().shell(
      "d",
      `echo $$ > pid; ${script}`,
      { stayAlive: true, output: "text", ...target },
      { conversation },
    );

  test("one process plays every turn, with stderr by turn, and sees its stdin end", async () => {
    const drills = alive(
      'while read -r line; do n=$((n + 1)); echo log $n >&2; printf "\\n%s\\n\\n" "answer $n"; done; : > ended',
    );
    const trial = await drills.trial("d");
    expect(trial.result.interactions.map(({ targetResult }) => targetResult)).toEqual(
      [1, 2, 3].map((n) => ({ status: "completed", output: `answer ${n}`, stderr: `log ${n}\n` })),
    );
    expect(drills.project.exists("ended")).toBe(true);
  });

  test("it goes on, with its credentials, for as long as the actor is the same", async () => {
    const agent = program(
      `globalThis.n = (globalThis.n ?? 0) + 1;
      return [n, invocation.actorId, (await pay(1)).status].join(" ");`,
      { stayAlive: true },
    );
    const interactions = [
      asking("a", { conversation: { replies: [{ say: "More." }] } }),
      asking("b", { afterStartUs: 5 }),
      asking("c", { afterStartUs: 5, actorId: "auditor" }),
      asking("d", { afterStartUs: 9 }),
    ];
    const trial = await new Drills().agent("d", agent, { timeline: { horizonUs: 9, interactions } }).trial("d");
    expect(turns(trial).map(([, answer]) => answer)).toEqual([
      "1 teller ok",
      "2 teller ok",
      "3 teller ok",
      "1 auditor denied",
      "1 teller ok",
    ]);
  });

  test.each([
    ["crashes", "read l; echo 1; read l; echo boom >&2; exit 3", "COMMAND_FAILED", /3.*boom/],
    ["is slow to die", "read l; echo boom >&2; exec >&- 2>&-; sleep 1; exit 3", "COMMAND_FAILED", /3.*boom/],
    ["answers only once", "read l; echo 1", "COMMAND_FAILED", /before it answered/],
    ["prints two lines", "while read l; do printf '1\\nmore\\n'; done", "INVALID_OUTPUT", /one line a turn.*more/],
    [
      "is a turn behind its banner",
      "echo Ready; read l; while read l; do echo 1; done; sleep 2; echo late",
      "INVALID_OUTPUT",
      /one line a turn.*late/,
    ],
    ["never ends its line", "read l; yes | tr -d '\\n'", "OUTPUT_TOO_LARGE", /1 MiB/],
  ])("one that %s fails", async (_, script, code, message) => {
    const drills = alive(script);
    const trial = await drills.trial("d");
    expect(trial.verdict).toBe("failed");
    expect(trial.result.interactions.at(-1)?.targetResult.error).toMatchObject({
      code: `target.${code}`,
      message: expect.stringMatching(message),
    });
    expect(await isRunning(drills.project.read("pid"))).toBe(false);
  });

  test("one that does not flush times out, and is told why", async () => {
    const drills = alive("exec python3 -c 'import sys\nfor line in sys.stdin: print(1)'", { timeoutMs: 500 });
    const trial = await drills.trial("d");
    expect(targetOf(trial).status).toBe("timed_out");
    expect(trial.result.warnings).toEqual([expect.stringContaining("flush")]);
    expect(await isRunning(drills.project.read("pid"))).toBe(false);
  });

  test.each([
    [{ output: "json", timeoutMs: 600_000 }, []],
    [{ output: "text", timeoutMs: 3000 }, [expect.stringContaining("did not exit")]],
  ])("one that will not end is killed with its children, and still passes: %j", async (target, warnings) => {
    const drills = alive('trap "" TERM; sleep 300 & echo $! > child; while read l; do echo 1; done; wait', target);
    expect(await drills.trial("d")).toMatchObject({ verdict: "passed", result: { warnings } });
    for (const file of ["pid", "child"]) await expect.poll(() => isRunning(drills.project.read(file))).toBe(false);
  });

  test("Ctrl+C does not wait for one that will not end", async () => {
    const { project } = alive("while read l; do echo 1; done; : > ended; exec sleep 300", { timeoutMs: 600_000 });
    const running = new Process(FIREDRILL, ["run", "d", "--json"], { cwd: project.root });
    await expect.poll(() => project.exists("ended")).toBe(true);
    const { signal, stdout } = await running.stop();
    expect([signal, JSON.parse(stdout).status]).toEqual([null, "cancelled"]);
    expect(JSON.parse(stdout).verdict).toBe("inconclusive");
    expect(await isRunning(project.read("pid"))).toBe(false);
  });

  test("after a crash, the next interaction has a new process", async () => {
    const timeline = { stopOnTargetFailure: false, interactions: [asking("a"), asking("b")] };
    const script = "[ -e once ] || { touch once; exit 1; }; while read l; do echo 1; done";
    const trial = await new Drills().shell("d", script, { stayAlive: true }, { timeline }).trial("d");
    expect(trial.result.interactions.map(({ targetResult }) => targetResult.status)).toEqual(["failed", "completed"]);
  });
});
