import { createRequire } from "node:module";
import { join } from "node:path";
import type { Interception } from "./generated/control.ts";

/** What callbacks.cjs gives, among an interception's preloads. */
type Callbacks = {
  intercept<T>(interception: Interception, callback: () => T): Promise<Awaited<T>>;
  outside<T>(callback: () => T): T;
};

export type InterceptOptions = {
  /** The only other hosts that the callback may connect to. Without it, all may be reached. */
  allowHosts?: string[];
  /** Journals the callback's calls to its model, between its calls to the Tools. */
  recordModel?: boolean;
};

let callbacks: Callbacks | undefined;

/**
 * Runs `callback` with its requests to the hosts that Tools stand in for sent to the world. Work that it starts and
 * does not wait for can reach no other machine once it has ended. An `http` target is sent an `interception`.
 */
export async function intercept<T>(interception: Interception, callback: () => T): Promise<Awaited<T>> {
  // The code comes with the executable, so that it is the same that child processes get, and fits the proxy.
  const preload = join(interception.preloads, "node", "preload.cjs");
  callbacks ??= createRequire(preload)(preload).callbacks() as Callbacks;
  return await callbacks.intercept(interception, callback);
}

/** For starting a process of our own, which must not get a callback's variables. */
export function withoutInterception<T>(start: () => T): T {
  return callbacks ? callbacks.outside(start) : start();
}
