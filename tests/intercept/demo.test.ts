// The demo's Python agent and its recordings, by the commands in its README.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { checks, filesMatching, targetOf } from "../drills/support.ts";
import { first, PYTHON } from "../models/support.ts";
import { BIN_DIR, Project, REPO, run, scratchDir } from "../support/index.ts";

const TEMPLATE = join(REPO, "packs/templates/support-desk");
const TARGETS = { good: "python", regressed: "python-regressed" };
const RECORDING = "python-agent/trial-1-attempt-1/model.json";
const STALE = "To record again: UPDATE_RECORDINGS=1 scripts/no-network.sh npx vitest run tests/intercept/demo.test.ts";

const env = {
  PATH: [dirname(PYTHON), BIN_DIR, process.env.PATH].join(delimiter),
  OPENAI_API_KEY: undefined,
  OPENAI_BASE_URL: undefined,
};

const demo = () => Project.init("--template", "support-desk");

/** The lines of the README's shell blocks that hold `words`. */
const commandsWith = (project: Project, words: RegExp): string[] =>
  [...project.read("README.md").matchAll(/```sh\n(.*?)```/gs)]
    .flatMap(([, block]) => block!.split("\n"))
    .filter((line) => words.test(line));

const shell = (project: Project, line: string) => run("sh", ["-c", line], { cwd: project.root, env });

test.each(Object.entries(TARGETS))("the scripted model makes a recording like recordings/%s", async (name, target) => {
  const project = await demo();
  const [command] = commandsWith(project, /scripted_model/);
  const live = JSON.parse((await shell(project, `${command} --target ${target} --json`)).stdout);
  expect(targetOf(first(live)).status).toBe("completed");
  const committed = join(TEMPLATE, "recordings", name);
  if (process.env.UPDATE_RECORDINGS) {
    // The scripted model's port differs each time, and the agent does not name it.
    const recording = readFileSync(join(live.reportDirectory, RECORDING), "utf8");
    writeFileSync(join(committed, RECORDING), recording.replaceAll(/"127\.0\.0\.1:\d+"/g, '"127.0.0.1"'));
  }

  const replayed = first((await project.json(["run", "--replay", committed], { env })).json);
  expect(replayed.result.error ?? null, STALE).toBeNull();
  expect(replayed.result.stateHash, STALE).toBe(first(live).result.stateHash);
  expect(replayed.result.usage, STALE).toEqual(first(live).result.usage);
  expect(checks(replayed)["names-the-amount-refunded"]!.status).toBe("passed");
});

test("three commands replay both agents, and point at the second refund with the model's reason", async () => {
  const project = await demo();
  const commands = commandsWith(project, /--replay|firedrill compare/);
  expect(commands).toHaveLength(3);
  const results = [];
  for (const command of commands) results.push(await shell(project, command));
  expect(results.map(({ code }) => code)).toEqual([0, 1, 1]);
  for (const words of ["refunded-once", "ch_maya_1", "my refund did not go through"]) {
    expect(results[2]!.stdout).toContain(words);
  }

  const compare = commands[2]!.split("#")[0];
  const [drill] = JSON.parse((await shell(project, `${compare} --json`)).stdout).drills;
  expect(drill).toMatchObject({ change: "regressed", assertions: [{ assertionId: "refunded-once" }] });
  expect(drill.firstDifference.b).toMatchObject({
    number: 6,
    operation: "payments.refunds.create",
    arguments: { charge: "ch_maya_1" },
    modelSaid: expect.stringContaining("No charge in the list is refunded"),
  });
  // Both wrote the same reply, under different ids. Only the twin caused a second receipt.
  const onlyInTwin = drill.rows.filter(({ packageId, a }: any) => packageId === "mail" && a === null);
  expect(onlyInTwin).toMatchObject([{ b: { after: { subject: "Your refund receipt" } } }]);

  // Run again, the commands compare the newest runs.
  await shell(project, commands[0]!);
  expect((await shell(project, commands[2]!)).code).toBe(1);
});

test("the recordings are two files, with nothing of the machine that made them", () => {
  const folder = join(TEMPLATE, "recordings");
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.map(({ name }) => name)).toEqual(["model.json", "model.json"]);
  expect(filesMatching(folder, /\/(tmp|home|root|Users|work)\/|firedrill-test-|fdt_|127\.0\.0\.1:/)).toEqual([]);
});

test("the tests have the versions that the demo pins", () => {
  const pins = (path: string) => readFileSync(path, "utf8").match(/^\S+==\S+$/gm)!;
  const demoPins = pins(join(TEMPLATE, "agents/python/requirements.txt"));
  expect(pins(join(REPO, "tests/requirements.txt"))).toEqual(expect.arrayContaining(demoPins));
});

test("without the SDK, the agent says what to install", async () => {
  const bare = scratchDir();
  await run(PYTHON, ["-m", "venv", "--without-pip", bare]);
  const { json } = await (await demo()).json(["run", "python-agent"], { env: { ...env, PATH: join(bare, "bin") } });
  expect(targetOf(first(json)).error.message).toContain("pip install -r agents/python/requirements.txt");
});

test("with a key but no replay, it tries no real model, and says what to run", async () => {
  const { json } = await (await demo()).json(["run", "python-agent"], { env: { ...env, OPENAI_API_KEY: "made-up" } });
  const { error, stderr } = targetOf(first(json));
  expect(stderr).toMatch(/403|allow/i);
  expect(error.message).toContain("firedrill run --replay recordings/good");
});
