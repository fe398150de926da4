import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import type { ControlError, Diagnostic, Methods, Notification } from "./generated/control.ts";

export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M]["params"];
export type Result<M extends Method> = Methods[M]["result"];
export type WorldParams<M extends Method> = Omit<Params<M>, "worldInstanceId">;
export type Notified<M extends Notification["method"]> = Extract<Notification, { method: M }>["params"];

/** The most rows or entries that one request asks for. */
export const PAGE_SIZE = 5000;

export type LaunchOptions = {
  /** The `firedrill` executable. The default is FIREDRILL_BIN, else this package's own, else the one on PATH. */
  executable?: string;
};

export function defaultExecutable(): string {
  if (process.env.FIREDRILL_BIN) return process.env.FIREDRILL_BIN;
  // A package of the SDK alone has none.
  const packaged = new URL("../bin/firedrill", import.meta.url);
  return existsSync(packaged) ? fileURLToPath(packaged) : "firedrill";
}

/** A request that Firedrill refused, or could not be asked. Match on `code`. */
export class FiredrillError extends Error {
  override readonly name = "FiredrillError";
  readonly code: string;
  /** The problems in the source, when `code` is project.INVALID. */
  readonly diagnostics: Diagnostic[];
  /** The same request may succeed later. */
  readonly retryable: boolean;

  constructor(code: string, message: string, diagnostics: Diagnostic[] = [], retryable = false) {
    const places = diagnostics.map(({ span, message }) => `${span.path}:${span.start.line}: ${message}`);
    super([message, ...places].join("\n"));
    this.code = code;
    this.diagnostics = diagnostics;
    this.retryable = retryable;
  }
}

type Reply = { id: number; result?: unknown; error?: { message: string; data?: ControlError } };
type Waiter = { resolve(result: unknown): void; reject(error: Error): void };

/**
 * A `firedrill control` process. It ends when its input closes, so it cannot outlive this one.
 * It keeps Node running only while a request waits for its answer, or for `keepNodeRunning`.
 */
export class Control {
  onNotification: (notification: Notification) => void = () => {};
  readonly #child: ChildProcess;
  readonly #output: Socket;
  readonly #input: NodeJS.WritableStream;
  readonly #exited: Promise<void>;
  readonly #waiting = new Map<number, Waiter>();
  #ended: FiredrillError | undefined;
  #lastId = 0;
  #reasonsToRun = 0;

  constructor(executable = defaultExecutable()) {
    const child = spawn(executable, ["control"], { stdio: ["pipe", "pipe", "inherit"], windowsHide: true });
    this.#child = child;
    this.#output = child.stdout as Socket;
    // A broken pipe is reported by "close", with the exit code.
    this.#input = child.stdin.on("error", () => {});
    createInterface({ input: child.stdout }).on("line", (line) => this.#receive(line));
    child.on("error", (error) => {
      const advice = "Put Firedrill Desktop's `firedrill` on PATH, or set FIREDRILL_BIN to it.";
      this.#end("control.NOT_STARTED", `Could not start ${executable}: ${error.message}. ${advice}`);
    });
    this.#exited = new Promise((resolve) => {
      child.on("close", (code, signal) => {
        this.#end(
          "control.ENDED",
          `${executable} control ended with ${signal ?? `exit code ${code}`}. Its worlds are gone.`,
        );
        resolve();
      });
    });
  }

  async request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    if (this.#ended) throw this.#ended;
    const id = ++this.#lastId;
    this.#input.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    const reply = new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
    return (await reply.finally(this.keepNodeRunning())) as Result<M>;
  }

  get hasEnded(): boolean {
    return this.#ended !== undefined;
  }

  /** Until the function that it gives is called, which must be once. */
  keepNodeRunning(): () => void {
    this.#reasonsToRun += 1;
    if (this.#reasonsToRun === 1) {
      this.#child.ref();
      this.#output.ref();
    }
    return () => {
      this.#reasonsToRun -= 1;
      if (this.#reasonsToRun > 0) return;
      this.#child.unref();
      this.#output.unref();
    };
  }

  /** Open and later requests fail with `reason`. */
  close(reason = { code: "world.CLOSED", message: "This world is closed." }): Promise<void> {
    this.#end(reason.code, reason.message);
    return this.#exited.finally(this.keepNodeRunning());
  }

  #receive(line: string): void {
    let message: Reply | Notification;
    try {
      message = JSON.parse(line);
    } catch {
      // An answer that a crash cut short. "close" reports the crash.
      if (this.#output.readableEnded) return;
      this.#end("control.ENDED", `This is not Firedrill Desktop's \`firedrill\`. It printed: ${line}`);
      return;
    }
    if (!("id" in message)) {
      this.onNotification(message);
      return;
    }
    const { id, result, error } = message;
    if (error) {
      const { code = "request.INVALID", diagnostics, retryable } = error.data ?? {};
      this.#waiting.get(id)?.reject(new FiredrillError(code, error.message, diagnostics, retryable));
    } else {
      this.#waiting.get(id)?.resolve(result);
    }
    this.#waiting.delete(id);
  }

  #end(code: string, message: string): void {
    this.#ended ??= new FiredrillError(code, message);
    for (const waiter of this.#waiting.values()) waiter.reject(this.#ended);
    this.#waiting.clear();
    this.#input.end();
  }
}
