import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { isRunning } from "../drills/support.ts";
import { addProbe, SLOW_BUILT_IN } from "../reliability/support.ts";
import { defer, FIREDRILL, Project, REPO, run, scratchDir } from "../support/index.ts";
import { balances, openLocal } from "./support.ts";

const START = [1000, 50, 0];

/** The real executable, behind a script that notes the id of each process. */
function watched() {
  const executable = join(scratchDir(), "firedrill");
  writeFileSync(executable, `#!/bin/sh\necho $$ >> "$0.pids"\nexec "${FIREDRILL}" "$@"\n`);
  chmodSync(executable, 0o755);
  const pids = () => readFileSync(`${executable}.pids`, "utf8").trim().split("\n").map(Number);
  return { executable, pids, open: (root?: string) => openLocal({ executable, root }) };
}

test("worlds share a process, which ends with the last of them", async () => {
  const { open, pids } = watched();
  const [one, two] = await Promise.all([open(), open()]);
  await expect(open(scratchDir())).rejects.toThrow("firedrill.json");
  await Promise.all([one.close(), one.close()]);
  const fork = await two.fork();
  await two.close();
  expect(await balances(fork)).toEqual(START);
  expect(pids()).toHaveLength(1);

  const closing = fork.close();
  const next = await open();
  await closing;
  expect(await balances(next)).toEqual(START);
  await next.close();
  expect(await Promise.all(pids().map(isRunning))).not.toContain(true);
});

test("a world that fails to open leaves no process", async () => {
  const { open, pids } = watched();
  await expect(open(scratchDir())).rejects.toThrow("firedrill.json");
  expect(await Promise.all(pids().map(isRunning))).toEqual([false]);
});

test("another environment gets another process", async () => {
  const { open, pids } = watched();
  await open();
  vi.stubEnv("FIREDRILL_SDK_TEST", "other");
  defer(() => vi.unstubAllEnvs());
  await open();
  vi.unstubAllEnvs();
  await open();
  expect(pids()).toHaveLength(2);
});

test("a crash fails its worlds, and the next ones share a new process", async () => {
  const { open, pids } = watched();
  const lost = await open();
  const binding = await lost.listen({ actorId: "teller" });
  process.kill(pids()[0], "SIGKILL");
  // These are asked for before the crash can have been noticed.
  const fresh = await Promise.all([open(), open()]);
  await expect(lost.status()).rejects.toMatchObject({
    code: "control.ENDED",
    message: expect.stringContaining("SIGKILL"),
  });
  await binding.close();
  await lost.close();
  expect(await Promise.all([...fresh, await open()].map(balances))).toEqual([START, START, START]);
  expect(pids()).toHaveLength(2);
});

test("a process whose handlers are stuck gets no more worlds", async () => {
  const { open, pids } = watched();
  const project = Project.copy();
  addProbe(project, "stuck", `() => { ${SLOW_BUILT_IN} }`);
  const probe = (what: string) => ({ actorId: "teller", packageId: "bank", operationId: "probe", arguments: { what } });
  const worlds = await Promise.all([1, 2, 3, 4].map(() => open(project.root)));
  const stopped = await Promise.all(worlds.map((world) => world.call(probe("stuck"))));
  expect(stopped.map(({ outcome }) => outcome.error?.code)).toEqual(Array(4).fill("world.TOOL_HANDLER_TIMEOUT"));
  expect(pids()).toHaveLength(1);
  expect((await worlds[0].call(probe("clock"))).outcome.error?.code).toBe("world.HANDLERS_STUCK");

  expect((await (await open()).call(probe("clock"))).outcome.status).toBe("ok");
  expect(pids()).toHaveLength(2);
});

test("worlds that are left open with no binding let Node exit, and their process follows", async () => {
  const { executable, pids } = watched();
  const source = `import { createLocalWorld } from "${pathToFileURL(`${REPO}/sdk/typescript/dist/index.js`)}";
    const world = await createLocalWorld();
    await (await world.listen({ actorId: "teller" })).close();
    const fork = await world.fork();
    await fork.listen({ actorId: "teller", shared: true });
    await fork.close();
    console.log((await world.describe()).worldId);`;
  const options = { cwd: Project.copy().root, env: { FIREDRILL_BIN: executable } };
  expect(await run("node", ["--input-type=module", "-e", source], options)).toMatchObject({
    code: 0,
    stdout: "small-bank\n",
  });
  await expect.poll(() => isRunning(pids()[0])).toBe(false);
});
