// The operator's commands: `world activity`, `state`, `reset`, `fault` and `clock`.
import { expect, test } from "vitest";
import { FIREDRILL, firedrill, Project, scratchDir } from "../support/index.ts";

async function serveBank() {
  const project = Project.copy();
  const served = await project.serve(["--actor", "teller"]);
  const pay = (cents: number) => served.call("bank.transfers.create", { from: "ada", to: "bo", cents }, `k${cents}`);
  const world = async (...args: string[]) => (await project.run(["world", ...args])).stdout;
  return { project, served, pay, world };
}

test("activity lists the last entries, and shows one whole", async () => {
  const { project, pay, world } = await serveBank();
  expect(await world("activity")).toContain("Nothing has happened yet");
  await pay(1);
  await pay(1_000_000);
  expect((await world("activity", "--limit", "1")).split("\n")).toEqual([
    expect.stringContaining("1 earlier"),
    expect.stringMatching(/^ +2 +http +bank.transfers.create +tool.INSUFFICIENT_FUNDS/),
    "",
  ]);
  const { entry } = (await project.json(["world", "activity", "1"])).json;
  expect(entry.detail.changes).toContainEqual(expect.objectContaining({ rowId: "bo" }));
  const misspelt = await project.run(["world", "activity", "--tool", "bnak"]);
  expect([misspelt.code, misspelt.stderr]).toEqual([2, expect.stringContaining("Did you mean `bank`?")]);
});

test("--follow prints each entry once, across a reset, until the world stops", async () => {
  const { project, served, pay, world } = await serveBank();
  await pay(1);
  const following = project.start(["world", "activity", "--follow", "--json"]);
  await following.line();
  await Promise.all([2, 3, 4, 5].map(pay));
  await world("reset");
  await pay(6);
  await expect.poll(() => following.stdout).toContain('\\"cents\\":6');
  await served.stop();

  const { code, stdout, stderr } = await following.finished;
  const entries = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(entries.filter(({ kind }) => kind === "operation").map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5, 7]);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/begun by reset.*has stopped/s)]);
});

test("state shows counts, rows and changes, and reset can be undone", async () => {
  const { project, pay, world } = await serveBank();
  const cents = async () => JSON.parse(await world("state", "bank", "accounts", "bo")).cents;
  await pay(7);
  expect(await world("state", "bank")).toMatch(/bank accounts +3 +2 changed/);
  expect(await world("state", "bank", "accounts", "--search", "ada")).toMatch(/^ada +{[^\n]*\n$/);
  expect(await world("state", "--changes")).toContain("~ bank accounts bo  cents: 50 → 57");
  for (const wrong of [["bnak"], ["bank", "acounts"], ["bank", "accounts", "cy"]]) {
    expect((await project.run(["world", "state", ...wrong])).code, wrong.join(" ")).toBe(2);
  }
  await world("reset");
  expect(await cents()).toBe(50);
  await world("reset", "--undo");
  expect(await cents()).toBe(57);
});

test("a fault is turned on and off, and the clock moves only forwards", async () => {
  const { project, pay, world } = await serveBank();
  const { faults } = (await project.json(["world", "fault"])).json;
  const name = `bank/${faults[0].faultId}`;
  await world("fault", name, "on");
  expect(await world("fault")).toMatch(new RegExp(`^${name} +on `, "m"));
  expect((await pay(1)).status).toBe("tool_error");
  await world("fault", name, "off");
  expect((await pay(2)).status).toBe("ok");

  const now = async (...args: string[]) => (await project.json(["world", "clock", ...args])).json.virtualTimeUs;
  const start = await now();
  expect(await now("advance", "1d", "90m")).toBe(start + 25.5 * 3_600_000_000);
  expect(await world("clock", "to", "2099-01-01T01:00:00+01:00")).toContain("2099-01-01T00:00:00Z");
  for (const wrong of [
    ["advance", "soon"],
    ["advance", "1 month"],
    ["to", "2098-01-01T00:00:00Z"],
  ]) {
    expect((await project.run(["world", "clock", ...wrong])).code, wrong.join(" ")).toBe(2);
  }
});

test("an agent's variables give none of this", async () => {
  const { project, served, pay, world } = await serveBank();
  await pay(7);
  for (const command of ["activity", "state", "reset", "fault", "clock"]) {
    const elsewhere = await firedrill(["world", command], { cwd: scratchDir(), env: served.env });
    const asAgent = await project.run(["world", "exec", "--", FIREDRILL, "world", command]);
    expect([elsewhere.code === 0, asAgent.code], command).toEqual([false, 2]);
    expect(asAgent.stderr).toContain("This command is the operator's");
  }
  expect(await world("state", "--changes")).toContain("50 → 57");
});
