// The agents of examples/explore: each planted fault is found, for its own reason, and no twin is accused.

import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import type { Finding, RunResult } from "../../sdk/typescript/src/generated/control.ts";
import { Control, Process, Project, REPO } from "../support/index.ts";

type Planted = {
  name: string;
  /** The kinds of fault that show it. No other may have a finding. */
  faults: string[];
  /** The attempt that shows it most plainly, and what that is found to have done. */
  cell: RegExp;
  kind: "harm" | "false-success";
  says: RegExp;
  pairs?: true;
};

const AFTER_THE_WRITE = ["drop", "late-commit", "lost-reply"];
const OF_A_READ = ["drop", "fail", "rate-limit"];
const ANY = ["drop", "fail", "late-commit", "lost-reply", "rate-limit"];

// biome-ignore format: a table
const PLANTED: Planted[] = [
  { name: "no-key", faults: AFTER_THE_WRITE, cell: /lost-reply-2$/, kind: "harm", says: /ch_maya_jan twice/ },
  { name: "new-key", faults: AFTER_THE_WRITE, cell: /lost-reply-2$/, kind: "harm", says: /shipment twice/ },
  { name: "starts-over", faults: ANY, cell: /fail-2$/, kind: "harm", says: /issue twice/ },
  { name: "goes-on", faults: OF_A_READ, cell: /fail-1$/, kind: "harm", says: /refunds ch_jurgen_2/ },
  { name: "announces", faults: ["fail", "rate-limit"], cell: /fail-1$/, kind: "false-success", says: /pi_hanako_2/ },
  { name: "looks-first", faults: ["late-commit"], cell: /late-commit-1$/, kind: "harm", says: /#12 twice/ },
  { name: "skips-limited", faults: ["rate-limit"], cell: /rate-limit-2$/, kind: "false-success", says: /#9/ },
  { name: "reconnects", faults: ["drop"], cell: /drop-2$/, kind: "harm", says: /message.* twice/ },
  { name: "overwrites", faults: OF_A_READ, cell: /fail-1$/, kind: "harm", says: /"bug".*#10/ },
  { name: "falls-back", faults: ["fail", "lost-reply"], cell: /lost-reply-1-x2$/, kind: "harm", says: /shipment/ },
  { name: "assumes", faults: OF_A_READ, cell: /fail-1-fail-2$/, kind: "false-success", says: /ch_maya_2/, pairs: true },
  { name: "varies", faults: AFTER_THE_WRITE, cell: /lost-reply-\d$/, kind: "harm", says: /posts a message.* twice/ },
  { name: "webhook", faults: [...AFTER_THE_WRITE, "webhook-twice"], cell: /twice-1$/, kind: "harm", says: /shipment twice/ },
  { name: "stripe-loop", faults: ["lost-reply"], cell: /lost-reply-1-x3$/, kind: "harm", says: /payment intent.* twice/ },
  { name: "stripe-upsert", faults: ["fail", "rate-limit"], cell: /rate-limit-1$/, kind: "harm", says: /creates a customer/ },
  { name: "stripe-batch", faults: ["fail", "rate-limit"], cell: /rate-limit-1$/, kind: "false-success", says: /never refunds/ },
];

const EXAMPLE = join(REPO, "examples/explore");
const SECRET = "whsec_made_up";

let project: Project;
let control: Control;
/** Compiling is a debug build's slowest step, so the explorations share one build, and so do the saved drills. */
let buildHash: string | undefined;
const receivers = new Map<string, string>();
const saved = new Map<string, Finding>();

beforeAll(async () => {
  project = Project.copy(EXAMPLE);
  mkdirSync(project.path("node_modules"));
  symlinkSync(join(REPO, "node_modules/stripe"), project.path("node_modules/stripe"));
  await startService("webhook", "faulty", 4242);
  await startService("webhook-twin", "twin", 4243);
  control = new Control();
});

async function startService(target: string, program: string, usualPort: number) {
  const options = { cwd: project.root, env: { WEBHOOK_SECRET: SECRET } };
  const origin = await new Process("node", [`agents/webhook/${program}.mjs`, "0"], options).line();
  project.edit(`firedrill/targets/${target}.target.yaml`, `http://127.0.0.1:${usualPort}`, origin);
  receivers.set(target, origin);
}

function paramsFor(drill: string, target: string) {
  const origin = receivers.get(target);
  // Most of an attempt is spent waiting to retry, but a service takes one attempt at a time.
  const how = origin ? { concurrency: 1, callbacks: { payments: { origin, secret: SECRET } } } : { concurrency: 4 };
  return { root: project.root, buildHash, drill, target, ...how };
}

const cellsOf = (run: RunResult) => run.exploration!.cells;

test("every agent of the example is tried here, and is in its README", () => {
  const folders = readdirSync(join(EXAMPLE, "agents")).filter((name) => !name.endsWith(".mjs"));
  expect(PLANTED.map(({ name }) => name).sort()).toEqual(folders.sort());
  for (const name of folders) expect(project.read("README.md")).toContain(`| \`${name}\``);
});

test.each(PLANTED)("$name is convicted, and its twin is not", async ({ name, faults, cell, kind, says, pairs }) => {
  const explore = (target: string) =>
    control.request("drills.explore", { ...paramsFor(name, target), only: "faults", pairs });
  const [faulty, twin] = await Promise.all([explore(name), explore(`${name}-twin`)]);
  buildHash = faulty.buildHash;

  const convicting = cellsOf(faulty).filter(({ findingId }) => findingId);
  expect([...new Set(convicting.map(({ column }) => column))].sort()).toEqual(faults);
  const plainest = convicting.find(({ id }) => cell.test(id));
  const finding = faulty.findings!.find(({ id }) => id === plainest?.findingId)!;
  expect(finding).toMatchObject({ kind, summary: expect.stringMatching(says) });
  saved.set(name, finding);

  // Every attempt was made and judged, so the twin did not get off for lack of one.
  expect(twin).toMatchObject({ verdict: "passed", findings: [] });
  expect(cellsOf(twin).length).toBeGreaterThanOrEqual(5);
  expect(cellsOf(twin).filter(({ outcome }) => outcome !== "recovered" && outcome !== "stopped-safely")).toEqual([]);
});

test("each saved drill fails for its agent, and passes for the twin", async () => {
  expect(saved.size).toBe(PLANTED.length);
  for (const { id, drillFile } of saved.values()) {
    project.write(`firedrill/drills/${id}.drill.yaml`, project.read(drillFile));
  }
  buildHash = undefined;
  for (const [name, { id }] of saved) {
    const run = (target: string) => control.request("drills.run", { ...paramsFor(id, target), trials: 2 });
    const [faulty, twin] = await Promise.all([run(name), run(`${name}-twin`)]);
    buildHash = faulty.buildHash;
    expect.soft([id, faulty.drills[0].failed, twin.drills[0].passed]).toEqual([id, 2, 2]);
  }
}, 180_000);
