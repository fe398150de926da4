// The operator acts on what was meant, though the world has moved on meanwhile.
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { openWorld, Project } from "../support/index.ts";
import { addProbe, START } from "./support.ts";

const ACCOUNTS = { packageId: "bank", namespace: "accounts" };
const PAY = { from: "ada", to: "bo", cents: 1 };

test("a write that expects the row as it was last seen overwrites nothing newer", async () => {
  const world = await openWorld(Project.copy().root);
  const put = (value: any, expected: any) => world.request("state.put", { ...ACCOUNTS, rowId: "ada", value, expected });
  await put(null, START.ada);
  await put(START.ada, null);
  await (await world.listen("teller")).value("bank.transfers.create", PAY, "k");
  for (const stale of [START.ada, null])
    await expect(put(START.bo, stale)).rejects.toMatchObject({ code: "world.ROW_CHANGED" });
  expect((await world.rows("bank", "accounts")).ada.cents).toBe(999);
});

test("listeners whose actor was renamed are denied, until they are given another with the same token", async () => {
  const project = Project.copy();
  for (const folder of ["drills", "suites"]) rmSync(project.path(`firedrill/${folder}`), { recursive: true });
  const world = await openWorld(project.root);
  const listeners = await world.listen("teller", { publish: true });
  project.edit("firedrill/world.yaml", "id: teller", "id: clerk");
  await world.request("world.reload");
  expect((await listeners.call("bank.accounts.get", { id: "ada" })).error.message).toContain("`teller`");
  await world.request("world.rebind", { bindingId: listeners.binding.bindingId, actorId: "clerk" });
  expect((await listeners.value("bank.probe", { what: "identity" })).actor).toBe("clerk");
});

test("pages of sorted rows go on after a row in that order", async () => {
  const world = await openWorld(Project.copy().root);
  const { rows } = await world.request("state.list", { ...ACCOUNTS, sortBy: "cents", afterRowId: "zoë" });
  expect(rows.map(({ rowId }) => rowId)).toEqual(["bo", "ada"]);
});

test("a number for a row's id is the same error in get and delete as in put", async () => {
  const project = Project.copy();
  addProbe(project, "numbered", '(c, { method }) => ({ found: c.state[method]("accounts", 5, stray) })');
  const world = await openWorld(project.root);
  for (const method of ["put", "get", "delete"]) {
    const { error } = await world.call("bank.probe", { what: "numbered", method }, { actorId: "teller" });
    expect(error?.message, method).toContain("A row id is text");
  }
});
