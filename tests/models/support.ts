import { join } from "node:path";
import type { Entry, RunResult, Trial } from "../../sdk/typescript/src/generated/control.ts";
import { cents, Drills, is } from "../drills/support.ts";
import { Control, type Env, REPO, World } from "../support/index.ts";
import { type Api, type ModelRequest, type Script, type Step, startModel } from "../support/model.ts";

export const APIS: Api[] = ["openai.chat", "openai.responses", "anthropic.messages"];
export const PYTHON = join(REPO, ".venv/bin/python");
export const INSTRUCTION = "Pay Bo one dollar.";

export type Options = {
  client?: "node" | "python" | "framework";
  api?: Api;
  stream?: boolean;
  system?: string;
  /** In place of the client's own variable. */
  baseUrl?: string;
  maxRetries?: number;
  timeoutMs?: number;
  /** Sent to the model and to the world. */
  headers?: Record<string, string>;
  /** Made when a stream's first word arrives. */
  heardFile?: string;
  /** Node's Chat Completions stream then does not ask for its tokens. */
  withoutUsage?: boolean;
  /** On Chat Completions, Node then makes the calls of one answer in reverse, as a race between them might. */
  lastFirst?: boolean;
};

/** Each API, streamed and not. */
export const WAYS = APIS.flatMap((api) => [false, true].map((stream) => ({ api, stream })));

export const program = (name: string): string => join(REPO, "tests/models/agents", name);

/** The command line of an agent in ./agents. */
export function command({ client = "node", api = "openai.chat", ...options }: Options = {}): string[] {
  const start = {
    node: [process.execPath, program("client.mjs")],
    python: [PYTHON, program("client.py")],
    framework: [PYTHON, program("framework.py")],
  };
  return [...start[client], JSON.stringify({ api, ...options })];
}

const mapped = (...names: string[]) => Object.fromEntries(names.map((name) => [name, name]));
export const KEYS = mapped("OPENAI_API_KEY", "ANTHROPIC_API_KEY");
export const KEYS_AND_URLS = { ...KEYS, ...mapped("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL") };
export const NO_KEYS = { OPENAI_API_KEY: undefined, ANTHROPIC_API_KEY: undefined };

export function target(options: Options = {}, fields: object = {}) {
  const [executable, ...rest] = command(options);
  return {
    kind: "command",
    executable,
    arguments: rest,
    output: "text",
    environmentFromHost: KEYS_AND_URLS,
    ...fields,
  };
}

/** Writes the drill `pays` and its target. It passes if Bo gets a dollar. */
export function pays(options: Options = {}, targetFields = {}, drillFields = {}, drills = new Drills()): Drills {
  const drill = { task: { instruction: INSTRUCTION }, assertions: [cents("paid", "bo", is(150))], ...drillFields };
  return drills.agent("pays", target(options, targetFields), drill);
}

export const PAY = { name: "pay", arguments: { from: "ada", to: "bo", cents: 100 } };
export const look = (id: string) => ({ name: "look", arguments: { id } });

/** Looks at two accounts at once, pays, and says so. */
export const PAYS: Step[] = [
  { reasoning: "Balances first.", text: "I will look at both – Zoë too.", toolCalls: [look("ada"), look("zoë")] },
  { toolCalls: [PAY], tokens: { input: 300, output: 7, cached: 200 } },
  { text: "I paid Bo $1.00." },
];

/** A script that any number of trials can follow at once: it goes by how often the model has spoken. */
export const byTurn =
  (steps: Step[]) =>
  ({ body }: ModelRequest): Step =>
    steps[body.messages.filter(({ role }: any) => role === "assistant").length]!;

export const first = (run: RunResult): Trial => run.drills[0]!.trials[0]!;

export async function record(drills: Drills, script: Script, args: string[] = []) {
  const model = await startModel(script);
  const run = await drills.run(["--record-model", ...args], { env: model.env });
  return { model, run, trial: first(run) };
}

/** With no key. `model` is the live one, which by default has nothing to say. */
export async function replay(drills: Drills, directory: string, args: string[] = [], script?: Script, env?: Env) {
  const model = await startModel(script ?? []);
  const run = await drills.run(["--replay", directory, ...args], { env: { ...model.env, ...(env ?? NO_KEYS) } });
  return { model, run, trial: first(run) };
}

export async function worldOf({ project }: Drills, { reportDirectory }: Trial): Promise<World> {
  const control = new Control();
  return new World(control, await control.request("runs.openAttempt", { root: project.root, reportDirectory }));
}

export const journal = async (drills: Drills, trial: Trial): Promise<any[]> =>
  (await worldOf(drills, trial)).activity();

export const modelCalls = (entries: Entry[]): any[] => entries.filter(({ kind }) => kind === "model");

/** Who spoke or what was called, in order. */
export const story = (entries: Entry[]): string[] =>
  entries
    .filter(({ kind }) => ["message", "model", "operation"].includes(kind))
    .map(({ kind, operationId }) => (kind === "model" ? "model" : operationId!));

export const PAYS_STORY = [
  "user",
  "model",
  "accounts.get",
  "accounts.get",
  "model",
  "transfers.create",
  "model",
  "agent",
];
