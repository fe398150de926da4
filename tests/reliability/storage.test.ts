import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Control, defer, doors, FIREDRILL, openWorld, Process, Project, run } from "../support/index.ts";
import { expectConsistent, START, TELLER, transfers } from "./support.ts";

/** `firedrill ...args` with no file allowed past `bytes`: such a write fails, as it does on a full disk. */
function withRoomFor(bytes: number, project: Project, args: string[]): Process {
  return new Process("prlimit", [`--fsize=${bytes}:unlimited`, FIREDRILL, ...args], { cwd: project.root });
}

async function setRoom(running: Process, bytes: number | "unlimited") {
  expect((await run("prlimit", ["--pid", String(running.child.pid), `--fsize=${bytes}:`])).code).toBe(0);
}

describe("a full disk", () => {
  async function start(project = Project.copy()) {
    const process = withRoomFor(2 ** 30, project, ["control"]);
    const world = await new Control({}, process).open(project.root, { keep: true });
    return { project, process, world, listeners: await world.listen("teller") };
  }

  test("fails calls on every listener, and keeps exactly those that succeeded", async () => {
    const { project, process, world, listeners } = await start();
    await setRoom(process, 1_000_000);
    const next = transfers(1);
    const succeeded = new Set<string>();
    const failed = new Set<string>();
    async function payEverywhere(round: number | string) {
      const calls = doors(listeners).map(async (way) => {
        const key = `${way.via}-${round}`;
        const { status, error } = await way.call("bank.transfers.create", next(), key);
        if (status === "ok") succeeded.add(key);
        else if (error.code !== "tool.INSUFFICIENT_FUNDS") {
          expect(error).toMatchObject({ source: "world", message: expect.stringMatching(/disk|stor|sav/i) });
          failed.add(way.via);
        }
      });
      await Promise.all(calls);
    }
    for (let round = 0; round < 1000 && failed.size < 4; round++) await payEverywhere(round);
    expect(failed.size).toBe(4);
    const keys = (entries: any[]) => new Set(entries.map(({ detail }) => detail.idempotencyKey));
    expect(keys(await expectConsistent(world))).toEqual(succeeded);

    await setRoom(process, "unlimited");
    failed.clear();
    await payEverywhere("afterwards");
    expect(failed.size).toBe(0);
    await process.stop("SIGKILL");
    expect(keys(await expectConsistent(await openWorld(project.root, { resume: true })))).toEqual(succeeded);
  });

  test("fails each of the operator's writes, and changes nothing", async () => {
    const { project, process, world, listeners } = await start();
    await listeners.value("bank.transfers.create", { from: "ada", to: "bo", cents: 1, noticeAfterUs: 5 }, "k");
    const snapshot = async () => [await world.request("world.status"), await world.rows("bank", "accounts")];
    const before = await snapshot();
    await setRoom(process, 1);
    for (const write of [
      () => world.request("world.reset"),
      () => world.request("clock.advance", { byUs: 10 }),
      () => world.request("fault.set", { packageId: "bank", faultId: "outage", active: true }),
      () => world.request("state.put", { packageId: "bank", namespace: "accounts", rowId: "bo", value: null }),
      () => world.request("scenario.save", { id: "saved" }),
      () => world.request("activity.export", { path: project.path("calls.jsonl") }),
    ]) {
      await expect(write(), String(write)).rejects.toMatchObject({ code: "io.FAILED" });
    }
    expect(await snapshot()).toEqual(before);
    await setRoom(process, "unlimited");
    await expectConsistent(world);
    expect((await project.run(["validate"])).code).toBe(0);
  });

  test.each([
    ["build", 100],
    ["serve --no-open --actor teller", 100],
    ["serve --no-open --actor teller", 20_000],
    ["run pays", 20_000],
  ])("fails `%s` with room for %i bytes, and spoils no later run", async (command, room) => {
    const project = Project.copy();
    const { code, stdout } = await withRoomFor(room, project, [...command.split(" "), "--json"]).finished;
    expect(code).toBe(1);
    expect(stdout).not.toMatch(/"(passed|success|ready)"[,}\n]/);
    expect(await (await project.serve(TELLER)).value("bank.accounts.get", { id: "ada" })).toEqual(START.ada);
  });
});

describe("a read-only project", () => {
  async function readOnly(project: Project, args: string[]) {
    await run("chmod", ["-R", "a-w", project.root]);
    defer(() => run("chmod", ["-R", "u+w", project.root]));
    // Root ignores permissions, unless it gives that power up.
    const asUser = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] : [];
    const [command, ...rest] = [...asUser, FIREDRILL, ...args, "--json"];
    const { code, stdout } = await run(command, rest, { cwd: project.root });
    return { code, json: JSON.parse(stdout) };
  }

  test.each(["build", "serve --no-open --actor teller", "run pays", "tool create notes"])(
    "fails `%s`, naming the place",
    async (command) => {
      const project = Project.copy();
      const { code, json } = await readOnly(project, command.split(" "));
      expect([code, json.status, json.error.code]).toEqual([1, "failed", "io.FAILED"]);
      expect(json.error.message).toContain(project.root);
    },
  );

  test("can still be validated", async () => {
    expect(await readOnly(Project.copy(), ["validate"])).toMatchObject({ code: 0, json: { status: "success" } });
  });
});

describe("a world that cannot be resumed is named and left untouched", () => {
  const USER_VERSION_OFFSET = 60;
  const PAGE = 4096;

  test.each<[string, string, (bytes: Buffer) => Buffer | string, RegExp]>([
    ["not a database", "world.sqlite", () => "These are my notes.\n".repeat(500), /damaged/i],
    ["empty", "world.sqlite", () => "", /damaged/i],
    ["cut short", "world.sqlite", (bytes) => bytes.subarray(0, PAGE * 2), /damaged/i],
    ["overwritten past its first page", "world.sqlite", (bytes) => bytes.fill(0xa5, PAGE), /damaged/i],
    [
      "of a newer format",
      "world.sqlite",
      (bytes) => bytes.fill(9, USER_VERSION_OFFSET + 2, USER_VERSION_OFFSET + 4),
      /newer/i,
    ],
    ["described by half a file", "world.json", (bytes) => bytes.subarray(0, 20), /damaged/i],
    [
      "described in a newer format",
      "world.json",
      (bytes) => JSON.stringify({ ...JSON.parse(String(bytes)), schemaVersion: 99 }),
      /newer/i,
    ],
  ])("%s", async (_, name, spoil, reason) => {
    const project = Project.copy();
    const served = await project.serve(TELLER);
    await served.value("bank.transfers.create", { from: "ada", to: "bo", cents: 1 }, "k");
    await served.stop();
    const path = join(served.ready.directory, name);
    writeFileSync(path, spoil(readFileSync(path)));
    const spoiled = readFileSync(path);

    const { code, json } = await project.json(["serve", "--no-open", "--resume", ...TELLER]);
    expect([code, json.error.code]).toEqual([1, "world.DAMAGED"]);
    expect(json.error.message).toContain(path);
    expect(json.error.message).toMatch(reason);
    expect(await (await project.serve(TELLER)).value("bank.accounts.get", { id: "ada" })).toEqual(START.ada);
    expect(readFileSync(path).equals(spoiled)).toBe(true);
  });
});
