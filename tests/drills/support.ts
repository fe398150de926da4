import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { AssertionResult, RunResult, Trial } from "../../sdk/typescript/src/generated/control.ts";
import { operation, Project, type RunOptions, run } from "../support/index.ts";

const BANK = "firedrill/tools/bank/bank.tool.yaml";

export const START_US = 1767225600000000;
export const TOKEN = /fdt_[0-9a-f]{64}/;
export const TRANSFER = operation("bank.transfers.create");
export const GET = operation("bank.accounts.get");
export const SETTLED = { packageId: "bank", eventId: "transfer.settled" };

export const is = (value: unknown, operator = "equals") => ({ operator, value });

export const cents = (id: string, rowId: string, comparison: object) => ({
  id,
  kind: "state.value",
  packageId: "bank",
  namespace: "accounts",
  rowId,
  path: ["cents"],
  comparison,
});

export const notices = (id: string, comparison: object) => ({
  id,
  kind: "state.count",
  packageId: "notices",
  namespace: "sent",
  comparison,
});

export const says = (id: string, comparison: object, more = {}) => ({ id, kind: "output", comparison, ...more });

/** A comparison with a field of an account. */
export const fromAccount = (operator: string, source: object) => ({
  operator,
  valueFrom: { packageId: "bank", namespace: "accounts", path: ["cents"], ...source },
});

/** An interaction of a timeline. */
export const asking = (id: string, more = {}) => ({
  id,
  afterStartUs: 0,
  actorId: "teller",
  task: { instruction: `Ask ${id}.` },
  ...more,
});

/**
 * A command target whose answer is what `body` returns. That has `invocation`, `call(operation, arguments)`, which
 * resolves to the outcome, and `pay(cents, to)`.
 */
export const program = (body: string, more = {}) => ({
  kind: "command",
  executable: "node",
  arguments: [
    "--input-type=module",
    "-e",
    `const { FIREDRILL_HTTP_URL: url, FIREDRILL_HTTP_TOKEN: token } = process.env;
    const headers = { authorization: "Bearer " + token, "content-type": "application/json" };
    const call = async (name, input, idempotencyKey) => {
      const request = { method: "POST", headers, body: JSON.stringify({ arguments: input, idempotencyKey }) };
      return (await (await fetch(url + "/v1/operations/" + name.replace(".", "/"), request)).json()).outcome;
    };
    const pay = (cents, to = "bo") => call("bank.transfers.create", { from: "ada", to, cents }, crypto.randomUUID());
    const answer = async (invocation) => { ${body} };
    for await (const line of (await import("node:readline")).createInterface(process.stdin)) {
      console.log(JSON.stringify((await answer(JSON.parse(line))) ?? null));
    }`,
  ],
  ...more,
});

/** A command target that answers with its instruction. */
export const ECHO = { kind: "command", executable: "cat", input: "text", output: "text" };

/** Steps of the `script` target. */
export const look = (id: string) => ({ ...GET, arguments: { id } });
export const pay = (idempotencyKey: string, cents: number, more = {}) => ({
  ...TRANSFER,
  idempotencyKey,
  arguments: { from: "ada", to: "bo", cents, ...more },
});
export const doing = (...steps: object[]) => ({ instruction: "Follow the steps.", input: { steps } });

/** The bank fixture with no drill, and a `script` target named "steps". */
export class Drills {
  readonly project = Project.copy();

  constructor() {
    for (const folder of ["drills", "suites"]) rmSync(this.project.path(`firedrill/${folder}`), { recursive: true });
    this.target("steps", { kind: "script", steps: [look("ada")] });
  }

  target(id: string, fields: { kind: string; [name: string]: unknown }): this {
    const defaults = fields.kind === "script" ? {} : { bindings: ["http"], timeoutMs: 60_000 };
    this.project.write(`firedrill/${id}.target.json`, { schemaVersion: 1, target: { id, ...defaults, ...fields } });
    return this;
  }

  /** By default the teller reads one account, and the one assertion holds whatever happens. */
  drill(id: string, fields: Record<string, unknown> = {}): this {
    this.project.write(`firedrill/${id}.drill.json`, {
      schemaVersion: 1,
      id,
      targetId: "steps",
      scenarioId: "baseline",
      ...(fields.timeline ? {} : { actorId: "teller", task: { instruction: "Do the job." } }),
      assertions: [notices("anything", is(0, "greater_than_or_equal"))],
      ...fields,
    });
    return this;
  }

  /** A drill with a target of its own. */
  agent(id: string, target: { kind: string; [name: string]: unknown }, fields: Record<string, unknown> = {}): this {
    return this.target(`${id}-target`, target).drill(id, { targetId: `${id}-target`, ...fields });
  }

  /** A drill whose agent is a shell script. */
  shell(id: string, script: string, target = {}, fields = {}): this {
    return this.agent(id, { kind: "command", executable: "sh", arguments: ["-c", script], ...target }, fields);
  }

  /** A drill whose agent sends each of `lines`, such as "GET /a", to the HTTP listener. */
  sending(id: string, lines: string[], fields = {}): this {
    const source = `const { FIREDRILL_HTTP_URL: url, FIREDRILL_HTTP_TOKEN: token } = process.env;
      const headers = { authorization: "Bearer " + token, "content-type": "application/json" };
      for (const [method, path] of process.argv.slice(1).map((line) => line.split(" "))) {
        await fetch(url + path, { method, headers, body: method === "POST" ? '{"arguments": {}}' : undefined });
      }`;
    const target = { kind: "command", executable: "node", arguments: ["--input-type=module", "-e", source, ...lines] };
    return this.agent(id, target, fields);
  }

  /** Each settled transfer is sent to the receiver `app`, and tried again after 1,000 µs. */
  withCallback(): this {
    const hook = {
      id: "hook",
      eventId: "transfer.settled",
      receiverId: "app",
      method: "POST",
      path: "/hook",
      idempotencyHeader: "X-Id",
      retry: { delaysUs: [1000] },
    };
    const codec = 'callbacks: { hook: { encode: ({ payload }) => ({ body: { kind: "json", value: payload } }) } },';
    this.project.edit(BANK, "  connections:", `  callbacks: [${JSON.stringify(hook)}]\n  connections:`);
    this.project.edit("firedrill/tools/bank/behavior.ts", "http: routes,", `http: routes, ${codec}`);
    return this;
  }

  withHost(host: string): this {
    this.project.edit(BANK, "  connections:", `  hosts: [${host}]\n  connections:`);
    return this;
  }

  withLostReplies(): this {
    this.project.edit(BANK, "after_commit", "lost_reply");
    return this;
  }

  withInternalNotices(): this {
    this.project.edit("firedrill/tools/notices/notices.tool.json", '"sent",', '"sent", "internal": true,');
    return this;
  }

  suite(id: string, fields: object): this {
    this.project.write(`firedrill/${id}.suite.json`, { schemaVersion: 1, id, ...fields });
    return this;
  }

  /** A run that must reach a verdict, which its exit code must agree with. */
  async run(args: string[] = [], options: RunOptions = {}): Promise<RunResult> {
    const { code, json } = await this.project.json(["run", ...args], options);
    expect(json.status, JSON.stringify(json)).toBe("completed");
    expect(code).toBe(json.verdict === "passed" ? 0 : 1);
    return json;
  }

  async trial(id: string, options: RunOptions = {}): Promise<Trial> {
    return (await this.run([id], options)).drills[0].trials[0];
  }
}

export const targetOf = (trial: Trial): any => trial.result.interactions[0].targetResult;
export const readJson = (path: string): any => JSON.parse(readFileSync(path, "utf8"));

export const checks = (trial: Trial): Record<string, AssertionResult> =>
  Object.fromEntries(trial.result.assertionResults.map((result) => [result.assertionId, result]));

export const statuses = (trial: Trial) =>
  Object.fromEntries(trial.result.assertionResults.map(({ assertionId, status }) => [assertionId, status]));

/** Each turn as what was said, and the answer. */
export const turns = (trial: Trial): any[][] =>
  trial.result.interactions.map(({ task, targetResult }) => [task.instruction, targetResult.output]);

/** Each drill's first trial. */
export const firstTrials = (run: RunResult): Record<string, Trial> =>
  Object.fromEntries(run.drills.map(({ drillId, trials }) => [drillId, trials[0]]));

export const verdicts = (run: RunResult) =>
  Object.fromEntries(run.drills.map(({ drillId, verdict }) => [drillId, verdict]));

/** The files under `folder` that hold something matching `pattern`. */
export const filesMatching = (folder: string, pattern: RegExp): string[] =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => pattern.test(readFileSync(path, "latin1")));

/** A zombie has ended, even where nothing reaps it. */
export const isRunning = async (pid: number | string): Promise<boolean> =>
  /^[^Z]/.test((await run("ps", ["-o", "stat=", "-p", `${pid}`.trim()])).stdout.trim());

export const isListening = (url: string): Promise<boolean> =>
  fetch(new URL("/health", url)).then(
    () => true,
    () => false,
  );
