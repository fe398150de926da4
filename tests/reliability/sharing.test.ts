import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { door, openWorld, Project, type Served, send, startReceiver } from "../support/index.ts";
import { START, TELLER } from "./support.ts";

const pay = (cents: number) => ({ from: "ada", to: "bo", cents });
const READ_ADA = ["world", "call", "bank", "accounts.get", "--input", '{"id": "ada"}'];

describe("several processes on one project", () => {
  test("build it at the same moment, and each has a world of its own", async () => {
    const project = Project.copy();
    const all = await Promise.all([1, 2, 3, 4].map(() => project.serve(TELLER)));
    expect(new Set(all.map(({ ready }) => ready.buildHash)).size).toBe(1);
    const paid = await Promise.all(all.map((served, n) => served.value("bank.transfers.create", pay(n + 1), "k")));
    expect(paid.map(({ balance }) => balance)).toEqual([999, 998, 997, 996]);
  });

  test("the world commands ask which of two worlds is meant, until one is left", async () => {
    const project = Project.copy();
    const [older, newer] = [await project.serve(TELLER), await project.serve(TELLER)];
    const ids = [older, newer].map(({ ready }) => ready.worldInstanceId);
    await newer.value("bank.transfers.create", pay(7), "k");
    for (const command of [READ_ADA, ["world", "env"], ["world", "exec", "--", "echo", "ran"]]) {
      const { code, stdout, stderr } = await project.run(command);
      expect([code, stdout]).toEqual([2, ""]);
      for (const part of ["--world", ...ids]) expect(stderr).toContain(part);
    }
    const cents = async (...flags: string[]) =>
      (await project.json([...READ_ADA, ...flags], flags.length > 0 ? { env: newer.env } : {})).json.outcome.value
        .cents;
    expect([await cents("--world", ids[0]), await cents("--world", ids[1])]).toEqual([1000, 993]);
    await older.stop();
    expect(await cents()).toBe(993);
  });

  test("a world that is open is not resumed by another", async () => {
    const project = Project.copy();
    const served = await project.serve(TELLER);
    await served.value("bank.transfers.create", pay(7), "k");
    const second = await project.json(["serve", "--no-open", "--resume", ...TELLER]);
    expect(second).toMatchObject({ code: 1, json: { status: "failed" } });
    expect((await served.value("bank.transfers.create", pay(1), "l")).balance).toBe(992);
  });

  test("unchanged worlds and old builds are cleared away, but never those in use", async () => {
    const project = Project.copy();
    const world = await openWorld(project.root, { keep: true });
    const listeners = await world.listen("teller");
    await listeners.value("bank.transfers.create", pay(7), "k");
    for (let n = 0; n < 14; n++) {
      project.edit("firedrill/world.yaml", "id: small-bank", "id: small-bank-x");
      const passing = await project.serve(TELLER);
      await passing.value("bank.accounts.get", { id: "ada" });
      await passing.stop();
    }
    for (const folder of ["worlds", "builds"]) {
      expect(readdirSync(project.path(`.firedrill/${folder}`)).length, folder).toBeLessThan(14);
    }
    expect((await send("GET", `${listeners.app("bank").origin}/app.js`)).status).toBe(200);
    expect((await world.rows("bank", "accounts")).ada.cents).toBe(993);
    await world.request("world.switchScenario", { scenario: "baseline" });
    expect(await world.rows("bank", "accounts")).toEqual(START);
  });
});

describe("a stopped world", () => {
  const balance = async (served: Served) => (await served.value("bank.accounts.get", { id: "ada" })).cents;

  test("is resumed past those that were only read or refused", async () => {
    const project = Project.copy();
    const worked = await project.serve(TELLER);
    await worked.value("bank.transfers.create", pay(7), "k");
    await worked.stop();
    for (let n = 0; n < 4; n++) {
      const idle = await project.serve(TELLER);
      expect((await send("GET", `${idle.url}/api/accounts/ada`, { token: worked.token })).status).toBe(401);
      expect((await idle.call("bank.transfers.create", pay(5000), "k")).status).toBe("tool_error");
      expect(await balance(idle)).toBe(1000);
      await idle.stop();
    }
    expect(await balance(await project.serve(["--resume", ...TELLER]))).toBe(993);
  });

  test("that holds work outlasts any number of later ones, and is resumed by its id", async () => {
    const project = Project.copy();
    const ids = [];
    for (let n = 1; n <= 7; n++) {
      project.edit("firedrill/world.yaml", "id: small-bank", "id: small-bank-x");
      const served = await project.serve(TELLER);
      ids.push(served.ready.worldInstanceId);
      await served.value("bank.transfers.create", pay(n), "k");
      await served.stop();
    }
    expect(await balance(await project.serve(["--resume", ids[0], ...TELLER]))).toBe(999);
    expect(await balance(await project.serve(["--resume", ...TELLER]))).toBe(993);
  });

  test("whose work was reset can still be resumed to undo that", async () => {
    const project = Project.copy();
    const world = await openWorld(project.root, { keep: true });
    await world.call("bank.transfers.create", pay(7), { actorId: "teller", idempotencyKey: "k" });
    await world.request("world.reset");
    await world.request("world.close");
    await (await project.serve(TELLER)).stop();
    const resumed = await openWorld(project.root, { resume: true });
    await resumed.request("world.undoReset");
    expect((await resumed.rows("bank", "accounts")).ada.cents).toBe(993);
  });
});

describe("a port in use", () => {
  test.each(["--port", "--mcp-port", "--cli-port"])(
    "%s fails by its number, and nothing is announced",
    async (flag) => {
      const { port } = new URL((await startReceiver()).origin);
      const project = Project.copy();
      const { code, json } = await project.json(["serve", "--no-open", flag, port, ...TELLER]);
      expect([code, json.error.code]).toEqual([1, "listener.PORT_IN_USE"]);
      expect(json.error.message).toContain(port);
      expect(project.exists(".firedrill/running.json")).toBe(false);
    },
  );

  test("leaves no other listener of that request open, and the world usable", async () => {
    const world = await openWorld(Project.copy().root);
    const earlier = await world.listen("teller");
    const [free, taken] = [door(earlier, "http").port, Number(new URL((await startReceiver()).origin).port)];
    await world.request("world.unlisten", { bindingId: earlier.binding.bindingId });
    await expect(world.listen("teller", { ports: { http: free, mcp: taken } })).rejects.toMatchObject({
      code: "listener.PORT_IN_USE",
    });
    expect((await world.request("world.bindings")).bindings).toEqual([]);
    const listeners = await world.listen("teller", { ports: { http: free } });
    expect(await listeners.value("bank.accounts.get", { id: "ada" })).toEqual(START.ada);
  });

  test.each(["SIGINT", "SIGKILL"] as const)("is free again straight after %s", async (signal) => {
    const project = Project.copy();
    const first = await project.serve(TELLER);
    await first.value("bank.accounts.get", { id: "ada" });
    await first.stop(signal);
    expect((await project.serve([...TELLER, "--port", String(door(first, "http").port)])).url).toBe(first.url);
  });
});
