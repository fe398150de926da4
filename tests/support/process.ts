import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { on } from "node:events";
import { createInterface } from "node:readline";
import { defer } from "./cleanup.ts";
import { FIREDRILL } from "./paths.ts";

export type Env = Record<string, string | undefined>;
export type StartOptions = { cwd?: string; env?: Env };
export type Finished = { code: number | null; signal: string | null; stdout: string; stderr: string };

/** The host's environment, without any world that the developer's shell is bound to. */
export function hostEnv(extra: Env = {}): Record<string, string> {
  const inherited = Object.entries(process.env).filter(([name]) => !/^FIREDRILL_.*(URL|TOKEN|APPS)$/.test(name));
  const merged = Object.entries({ ...Object.fromEntries(inherited), NO_COLOR: "1", ...extra });
  return Object.fromEntries(merged.filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** A child process whose output is collected, and which is stopped when the test ends. */
export class Process {
  readonly child: ChildProcessWithoutNullStreams;
  readonly finished: Promise<Finished>;
  stdout = "";
  stderr = "";
  #lines: AsyncIterator<string[]>;

  constructor(command: string, args: string[], { cwd, env }: StartOptions = {}) {
    this.child = spawn(command, args, { cwd, env: hostEnv(env) });
    this.child.stdout.setEncoding("utf8").on("data", (text) => {
      this.stdout += text;
    });
    this.child.stderr.setEncoding("utf8").on("data", (text) => {
      this.stderr += text;
    });
    // A child may exit without reading its input; `finished` reports that.
    this.child.stdin.on("error", () => {});
    // Not readline's own iterator: that stops reading at 1,024 lines which nobody asks for, and the child then blocks.
    this.#lines = on(createInterface({ input: this.child.stdout }), "line", { close: ["close"] });
    this.finished = new Promise((resolve, reject) => {
      this.child.on("error", reject);
      this.child.on("close", (code, signal) => resolve({ code, signal, stdout: this.stdout, stderr: this.stderr }));
    });
    defer(() => this.stop());
  }

  /** The next line of stdout. Rejects with stderr if the process ends first. */
  async line(): Promise<string> {
    const { value, done } = await this.#lines.next();
    if (!done) return value[0];
    const { code, signal, stderr } = await this.finished;
    throw new Error(`${this.child.spawnargs.join(" ")} ended with ${code ?? signal}:\n${stderr}`);
  }

  /** Sends `signal` and waits for the end. A process that ignores it is killed, which `signal` in the result shows. */
  async stop(signal: NodeJS.Signals = "SIGINT"): Promise<Finished> {
    this.child.kill(signal);
    const lastResort = setTimeout(() => this.child.kill("SIGKILL"), 15_000);
    return this.finished.finally(() => clearTimeout(lastResort));
  }
}

export type RunOptions = StartOptions & { input?: string };

/** Runs any command to its end. A non-zero exit is a result, not an exception. */
export function run(command: string, args: string[], options: RunOptions = {}): Promise<Finished> {
  const running = new Process(command, args, options);
  running.child.stdin.end(options.input);
  return running.finished;
}

export const firedrill = (args: string[], options: RunOptions = {}) => run(FIREDRILL, args, options);
