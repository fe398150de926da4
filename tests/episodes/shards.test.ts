import { beforeAll, expect, test } from "vitest";
import type { RunResult } from "../../sdk/typescript/src/generated/control.ts";
import { cents, Drills, doing, is, pay, TRANSFER } from "../drills/support.ts";
import { Control } from "../support/index.ts";
import { refusal } from "./support.ts";

let drills: Drills;
let control: Control;
let root: string;

beforeAll(() => {
  // The seed decides whether a trial of `lucky` passes.
  const rules = [{ id: "r", operation: TRANSFER, chance: 0.5, outcome: { kind: "fail" } }];
  const lucky = { rules, trials: { count: 6 }, task: doing(pay("a", 100)), assertions: [cents("paid", "bo", is(150))] };
  drills = new Drills().drill("lucky", lucky).drill("plain");
  control = new Control();
  root = drills.project.root;
});

const shard = (shard: string, more = {}) => control.request("drills.run", { root, shard, shardBy: "trial", ...more });
const merge = (...runs: RunResult[]) =>
  control.request("reports.merge", { root, directories: runs.map((run) => run.reportDirectory) });
const trialCount = (run: RunResult) => run.drills.flatMap(({ trials }) => trials).length;
const essence = (run: RunResult) => [
  run.verdict,
  run.drills.map(({ trials, ...drill }) => [
    drill,
    trials.map(({ trial, seed, verdict, result }) => [trial, seed, verdict, result.stateHash]),
  ]),
];

test("shards of trials, merged in any order, are what one machine gives", async () => {
  const whole = await control.request("drills.run", { root });
  expect(new Set(whole.drills[0].trials.map(({ verdict }) => verdict)).size).toBe(2);
  const plan = await control.request("drills.plan", { root });
  expect(plan).toMatchObject({ buildHash: whole.buildHash, trials: 7, drills: [{ trials: 6 }, { trials: 1 }] });

  const shards = [await shard("3/3"), await drills.run(["--shard", "1/3", "--shard-by", "trial"]), await shard("2/3")];
  expect(shards.map(trialCount)).toEqual([2, 3, 2]);
  const merged = await merge(...shards);
  expect(essence(merged)).toEqual(essence(whole));
  expect((await drills.project.run(["report", "verify", merged.reportDirectory])).code).toBe(0);
});

test("one named drill is shared out too, and a shard may be empty", async () => {
  const shards = [await shard("1/2", { drill: "plain" }), await shard("2/2", { drill: "plain" })];
  expect(shards.map(trialCount)).toEqual([1, 0]);
  expect(essence(await merge(...shards))).toEqual(
    essence(await control.request("drills.run", { root, drill: "plain" })),
  );
});

test("a shard that is missing, repeated, or cut from another run is refused", async () => {
  const [first, second] = [await shard("1/2"), await shard("2/2")];
  expect((await refusal(merge(first))).message).toContain("2/2");
  expect((await refusal(merge(first, await shard("1/2"), second))).message).toContain("1/2");
  for (const other of [{ shardBy: "drill" }, { trials: 2 }, { seed: "1000" }, { filter: "plain" }]) {
    expect((await refusal(merge(first, await shard("2/2", other)))).code).toBe("request.CONFLICT");
  }
});
