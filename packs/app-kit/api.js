import { invoke, onChange } from "/_firedrill/client.js";
import { forget, recall, remember } from "./session.js";

/** A call that did not succeed. `code` is the outcome's (`tool.NOT_FOUND`), or `app.UNREACHABLE`. */
export class CallError extends Error {
  /** @param {{ code: string, message: string, retryable: boolean, details?: unknown }} error */
  constructor({ code, message, retryable, details }) {
    super(message);
    this.code = code;
    this.retryable = retryable;
    this.details = details;
  }
}

/** @param {unknown} error @param {...string} codes @returns {error is CallError} */
export const hasCode = (error, ...codes) => error instanceof CallError && codes.includes(error.code);

/**
 * Calls an operation of the app's Tool and resolves to its value, or throws a `CallError`.
 * @template [Value=any]
 * @param {string} operationId
 * @param {Record<string, unknown>} [input]
 * @param {{ idempotencyKey?: string }} [options]
 * @returns {Promise<Value>}
 */
export async function call(operationId, input = {}, options = {}) {
  const { outcome } = await invoke(operationId, input, options).catch((error) => {
    const message = `The world did not answer: ${messageOf(error)}`;
    throw new CallError({ code: "app.UNREACHABLE", message, retryable: true });
  });
  await Promise.all([pressEnded, compositionEnded]);
  if (outcome.status === "ok") return /** @type {Value} */ (outcome.value);
  const issues = outcome.error.issues.map((issue) => issue.message);
  throw new CallError({ ...outcome.error, message: [outcome.error.message, ...issues].join(" ") });
}

/** @typedef {<Value = any>(operationId: string, input?: Record<string, unknown>) => Promise<Value>} Action */

/**
 * One thing that the user does, such as sending a form. Running it again after a failure, with the same input, reuses
 * the idempotency key, so a lost reply cannot make it happen twice. Success or other input starts a new key.
 * @param {string} [name] Actions with one name share their keys, also after a reload. Use the form's key.
 * @returns {Action}
 */
export function createAction(name) {
  /** By request. @type {Record<string, string>} */
  let unnamed = {};
  /** @returns {Record<string, string>} */
  const readKeys = () => (name === undefined ? unnamed : (recall(`keys:${name}`) ?? {}));
  /** @param {Record<string, string>} keys */
  const writeKeys = (keys) => {
    if (name === undefined) unnamed = keys;
    else if (Object.keys(keys).length > 0) remember(`keys:${name}`, keys);
    else forgetAction(name);
  };
  return async (operationId, input = {}) => {
    const request = JSON.stringify([operationId, input]);
    const idempotencyKey = readKeys()[request] ?? crypto.randomUUID();
    writeKeys({ ...readKeys(), [request]: idempotencyKey });
    const value = await call(operationId, input, { idempotencyKey });
    const { [request]: _answered, ...unanswered } = readKeys();
    writeKeys(unanswered);
    return value;
  };
}

/** The user has given up on a named action, so the same input would now be a new one. @param {string} name */
export function forgetAction(name) {
  forget(`keys:${name}`);
}

/** @type {Set<() => Promise<void>>} */
const liveViews = new Set();

/** Resolves once every `live` view shows data that was read after this call. */
export const refreshViews = () => Promise.all([...liveViews].map((refresh) => refresh()));

/**
 * Loads and shows now, and again whenever the world changes or the returned function is called. Loads never overlap,
 * and a burst of changes costs one more load. The returned function resolves once fresh data is on screen.
 * @template Data
 * @param {{ load: () => Promise<Data>, show: (data: Data) => void, fail: (error: unknown) => void }} view
 * @returns {() => Promise<void>}
 */
export function live({ load, show, fail }) {
  let running = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  let queued;
  const refresh = () => {
    queued ??= running.then(() => {
      queued = undefined;
      running = load().then(show).catch(fail);
      return running;
    });
    return queued;
  };
  onChange(refresh, fail);
  liveViews.add(refresh);
  refresh();
  return refresh;
}

/** @param {unknown} error @returns {string} */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

// A button that is redrawn between press and release loses its click, so answers wait for the release.
const LONGEST_PRESS_MS = 600;
/** @type {Promise<unknown>} */
let pressEnded = Promise.resolve();
document.addEventListener("pointerdown", () => {
  pressEnded = new Promise((resolve) => {
    document.addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, LONGEST_PRESS_MS);
  });
});

// A redraw would also cut short a word that is being composed in an input method.
/** @type {Promise<unknown>} */
let compositionEnded = Promise.resolve();
document.addEventListener("compositionstart", () => {
  compositionEnded = new Promise((resolve) => {
    for (const type of ["compositionend", "focusout"]) document.addEventListener(type, resolve, { once: true });
  });
});
