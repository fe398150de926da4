import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { FIREDRILL, openWorld, Project, run } from "../support/index.ts";
import { TELLER } from "./support.ts";

/** A stopped world in which `owner` opened an account. */
async function stoppedWorld(project: Project, owner: string): Promise<string> {
  const served = await project.serve(TELLER);
  await served.value("bank.accounts.open", { id: "new", owner }, "a");
  await served.stop();
  return served.ready.worldInstanceId;
}

const storedIds = async (project: Project): Promise<string[]> =>
  (await project.json(["clean"])).json.worlds.map(({ id }: any) => id).sort();

/** Runs `firedrill clean` at a terminal, and types `answer`. */
const cleanAtTerminal = (project: Project, answer: string) =>
  run("python3", ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", FIREDRILL, "clean"], {
    cwd: project.root,
    input: `${answer}\n`,
  });

test("`world list` names the stopped worlds, and `serve --resume ID` goes on with an earlier one", async () => {
  const project = Project.copy();
  const [first, second] = [await stoppedWorld(project, "First"), await stoppedWorld(project, "Second")];
  const { stdout } = await project.run(["world", "list"]);
  for (const id of [first, second]) expect(stdout).toContain(id);

  const served = await project.serve([...TELLER, "--resume", first]);
  expect((await served.value("bank.accounts.get", { id: "new" })).owner).toBe("First");
  expect((await project.run(["serve", "--no-open", "--resume", first])).stderr).toContain("is running");
  const unknown = await project.run(["serve", "--no-open", "--resume", "world_0"]);
  expect(unknown.code).not.toBe(0);
  expect(unknown.stderr).toContain("world_0");
});

test("clean removes only what is picked, and nothing if a pick is unknown or in use", async () => {
  const project = Project.copy();
  const ids = [await stoppedWorld(project, "First"), await stoppedWorld(project, "Second")].sort();
  expect((await project.run(["clean"])).stdout).toContain("Nothing was removed");
  const served = await project.serve([...TELLER, "--resume", ids[1]]);
  for (const other of ["world_0", "../..", ids[1]]) {
    expect((await project.run(["clean", "--world", ids[0], "--world", other])).code, other).not.toBe(0);
  }
  expect(await storedIds(project)).toEqual(ids);

  expect((await project.json(["clean", "--all"])).json.freedBytes).toBeGreaterThan(0);
  expect(await storedIds(project)).toEqual([ids[1]]);
  expect((await project.run(["clean", "--all"])).stdout).toContain(`${ids[1]} is running`);
  await served.stop();
  expect(await (await openWorld(project.root, { resume: true })).rows("bank", "accounts")).toHaveProperty("new");
});

test("at a terminal it asks, and a wrong answer removes nothing", async () => {
  const project = Project.copy();
  await stoppedWorld(project, "First");
  expect((await cleanAtTerminal(project, "1 9")).stdout).toContain("`9` is not a number from 1 to 1");
  expect((await cleanAtTerminal(project, "")).stdout).toContain("Nothing was removed");
  expect(await storedIds(project)).toHaveLength(1);
  expect((await cleanAtTerminal(project, "1")).stdout).toContain("Freed");
  expect(await storedIds(project)).toEqual([]);
});

test("the file shrinks when a branch is removed, and the rest stays", async () => {
  const project = Project.copy();
  const world = await openWorld(project.root, { keep: true });
  const open = (id: string, owner: string) =>
    world.call("bank.accounts.open", { id, owner }, { actorId: "teller", idempotencyKey: id });
  await open("kept", "Kept");
  for (let n = 0; n < 100; n++) await open(`large-${n}`, "x".repeat(10_000));
  await world.request("world.rewind", { seq: 1 });
  await world.control.process.stop();

  const bytes = () => statSync(project.path(`.firedrill/worlds/${world.id}/world.sqlite`)).size;
  expect(bytes()).toBeGreaterThan(2_000_000);
  expect((await project.run(["clean", "--branch", `${world.id}/b1`])).code).toBe(0);
  expect(bytes()).toBeLessThan(100_000);
  const resumed = await openWorld(project.root, { resume: true });
  expect(Object.keys(await resumed.rows("bank", "accounts"))).toEqual(["ada", "bo", "kept", "zoë"]);
});
