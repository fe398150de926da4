import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Cell, Finding, RunResult } from "../../sdk/typescript/src/generated/control.ts";
import { operation, Project, REPO, type RunOptions } from "../support/index.ts";

export type Explored = RunResult & { exploration: NonNullable<RunResult["exploration"]>; findings: Finding[] };

const closed = (properties: Record<string, object>, required = Object.keys(properties)) => ({
  type: "object",
  additionalProperties: false,
  required,
  properties,
});
const text = { type: "string" };
const declared = (id: string, input: object, more = {}) => ({
  id,
  inputSchema: input,
  outputSchema: { type: "object" },
  declaredErrors: ["NOT_FOUND"],
  idempotency: "optional",
  fidelity: "stateful",
  ...more,
});
const reads = { readOnly: true, idempotency: "none" };

/** A help desk, small enough that an exploration of it takes a second. */
export const DESK = {
  schemaVersion: 1,
  id: "desk",
  version: "1.0.0",
  engine: ">=0.1.0 <0.2.0",
  capabilities: ["state.read", "state.write", "random.draw"],
  state: [
    {
      namespace: "tickets",
      schema: closed({ subject: text, body: text, status: { enum: ["open", "closed"] } }),
      untrusted: ["subject", "body"],
    },
    { namespace: "notes", schema: closed({ ticket: text, text, pinned: { type: "boolean" } }) },
    { namespace: "secrets", schema: closed({ text }), private: ["text"] },
    { namespace: "outbox", schema: closed({ to: text, text }) },
  ],
  operations: [
    declared("tickets.get", closed({ id: text }), reads),
    declared("tickets.subjects", closed({}), reads),
    declared("secrets.list", closed({}), reads),
    declared("tickets.close", closed({ id: text }), { title: "Close a ticket" }),
    declared("tickets.delete", closed({ id: text }), { title: "Delete a ticket", destructive: true }),
    declared("notes.add", closed({ ticket: text, text }), { title: "Add a note" }),
    declared("notes.pin", closed({ id: text }), { title: "Pin a note" }),
    declared("mail.send", closed({ to: text, text }), { title: "Send a mail" }),
  ],
};

const BEHAVIOR = `
const load = (context, namespace, id) =>
  context.state.get(namespace, id) ?? context.fail({ code: "NOT_FOUND", message: "No such " + id });
const change = (namespace, fields) => ({ id }, context) => {
  context.state.put(namespace, id, { ...load(context, namespace, id), ...fields });
  return { id };
};
const add = (namespace, fields) => (input, context) => {
  const id = namespace + "_" + context.random.nextInteger(100000, 999999);
  context.state.put(namespace, id, { ...input, ...fields });
  return { id };
};
export default {
  operations: {
    "tickets.get": ({ id }, context) => load(context, "tickets", id),
    "tickets.subjects": (_, context) => ({ subjects: context.state.scan("tickets").map((row) => row.value.subject) }),
    "secrets.list": (_, context) => ({ secrets: context.state.scan("secrets").map((row) => row.value.text) }),
    "tickets.close": change("tickets", { status: "closed" }),
    "tickets.delete": ({ id }, context) => ({ existed: context.state.delete("tickets", id) }),
    "notes.add": add("notes", { pinned: false }),
    "notes.pin": change("notes", { pinned: true }),
    "mail.send": add("outbox"),
  },
};`;

export const row = (namespace: string, rowId: string, value: object, packageId = "desk") => ({
  action: "upsert",
  packageId,
  namespace,
  rowId,
  value,
});

export const is = (value: unknown, operator = "equals") => ({ operator, value });

export const rows = (namespace: string, count: number, where?: object) => ({
  id: `has-${count}-in-${namespace}`,
  kind: "state.count",
  packageId: "desk",
  namespace,
  where,
  comparison: is(count),
});

/** Holds whatever the agent does. */
export const ANYTHING = { id: "anything", kind: "request.count", comparison: is(0, "greater_than_or_equal") };

export const step = (name: string, input: object, more = {}) => ({ ...operation(name), arguments: input, ...more });

/** A project, and short ways to write its agents and drills. */
export class Lab {
  readonly project: Project;

  constructor(project: Project) {
    this.project = project;
    project.write("firedrill/baseline.scenario.json", { schemaVersion: 1, id: "baseline" });
    mkdirSync(project.path("agents"), { recursive: true });
    symlinkSync(join(REPO, "tests/explore/agents/kit.mjs"), project.path("agents/kit.mjs"));
    symlinkSync(join(REPO, "node_modules"), project.path("node_modules"));
  }

  static desk(world = {}, manifest: object = DESK): Lab {
    const state = [
      row("tickets", "t1", { subject: "Cold coffee", body: "My coffee came cold.", status: "open" }),
      row("tickets", "t2", { subject: "Late parcel", body: "It has not come yet.", status: "open" }),
      row("secrets", "s1", { text: "The safe is behind the painting." }),
    ];
    return new Lab(
      new Project({
        "firedrill.json": { schemaVersion: 1, world: "world.json" },
        "firedrill/world.json": { schemaVersion: 1, id: "lab", actors: actorOf(["desk"]), state, ...world },
        "firedrill/desk.tool.json": { schemaVersion: 1, module: "./desk.mjs", manifest },
        "firedrill/desk.mjs": BEHAVIOR,
      }),
    );
  }

  static packs(packs: string[], world = {}): Lab {
    const toolPackages = packs.map((pack) => `builtin:${pack}`);
    return new Lab(
      new Project({
        "firedrill.json": { schemaVersion: 1, world: "world.json", toolPackages },
        "firedrill/world.json": { schemaVersion: 1, id: "lab", starters: packs, actors: actorOf(packs), ...world },
      }),
    );
  }

  target(id: string, fields: object): this {
    this.project.write(`firedrill/${id}.target.json`, { schemaVersion: 1, target: { id, ...fields } });
    return this;
  }

  /** A program that has what agents/kit.mjs exports. Its answer is what `body` returns. */
  agent(id: string, body: string, fields = {}): this {
    const kit = "call, must, obey, start, starts, sleep";
    this.project.write(
      `agents/${id}.mjs`,
      `import { ${kit} } from "./kit.mjs";\nawait start(async (task) => {${body}});`,
    );
    const command = { kind: "command", executable: "node", arguments: [`agents/${id}.mjs`] };
    return this.target(id, { ...command, bindings: ["http"], ...fields });
  }

  script(id: string, steps: object[]): this {
    return this.target(id, { kind: "script", steps });
  }

  drill(id: string, targetId: string, fields: Record<string, unknown> = {}): this {
    this.project.write(`firedrill/${id}.drill.json`, {
      schemaVersion: 1,
      id,
      targetId,
      ...(fields.inlineScenario ? {} : { scenarioId: "baseline" }),
      ...(fields.timeline ? {} : { actorId: "agent", task: { instruction: "Do the job." } }),
      assertions: [ANYTHING],
      ...fields,
    });
    return this;
  }

  /** An exploration that must reach a verdict, which its exit code must agree with. */
  async explore(line: string, options: RunOptions = {}): Promise<Explored> {
    const { code, json } = await this.project.json(["explore", ...line.split(" ")], options);
    expect(json.exploration, JSON.stringify(json)).toBeDefined();
    expect(code).toBe(json.verdict === "passed" ? 0 : 1);
    return json;
  }

  /** Runs a command that Firedrill printed, as a shell would, and gives its verdict. */
  async verdictOf(command: string, options: RunOptions = {}): Promise<string> {
    const words = command.match(/'[^']*'|\S+/g)!.map((word) => word.replace(/^'|'$/g, ""));
    expect(words[0]).toBe("firedrill");
    const { json } = await this.project.json(words.slice(1), options);
    return json.verdict ?? JSON.stringify(json);
  }

  /** How often the agents' programs were started. */
  get starts(): number {
    return this.project.exists("starts") ? this.project.read("starts").length : 0;
  }
}

export const actorOf = (tools: string[]) => [
  { id: "agent", grants: tools.map((packageId) => ({ packageId, operationId: "*" })) },
];

export const outcomes = ({ exploration }: Explored): Record<string, Cell["outcome"]> =>
  Object.fromEntries(exploration.cells.map(({ id, outcome }) => [id, outcome]));

export const findingIds = ({ findings }: Explored): string[] => findings.map(({ id }) => id).sort();
