// What Rust calls: it builds each handler's context, and finds handlers and codecs in a Tool's export.
import { ToolFailure } from "./tool-sdk.js";

/**
 * @typedef {Record<string, Record<string, unknown> | undefined>} Behavior
 * @typedef {Record<"state" | "clock" | "random" | "events", object> & { builtIn: BuiltIn }} Effects
 * @typedef {(input: unknown, fields: unknown) => { value?: unknown, failure?: Parameters<typeof fail>[0] }} BuiltIn
 */

// Behavior may replace globals; the bridge must keep working for the other Tools.
const { parse } = JSON;
const { freeze } = Object;

/**
 * The ids in one section of a Tool's export that have a function, or a codec with all of `methods`.
 * @param {Behavior} behavior
 * @param {string} section
 * @param {string[]} methods
 */
export function implemented(behavior, section, methods) {
  const isFunction = (/** @type {unknown} */ value) => typeof value === "function";
  return Object.entries(behavior[section] ?? {})
    .filter(([, value]) =>
      methods.length ? methods.every((name) => isFunction(Object(value)[name])) : isFunction(value),
    )
    .map(([id]) => id);
}

/** @param {string} json */
export function parseFrozen(json) {
  return parse(json, (_, value) => freeze(value));
}

/** @param {ConstructorParameters<typeof ToolFailure>[0]} failure */
function fail(failure) {
  throw new ToolFailure(failure);
}

/**
 * @param {Behavior} behavior
 * @param {Effects} effects
 * @param {string} packageId
 * @param {string} id An operation, or with `event`, a subscription.
 * @param {object} actor
 * @param {unknown} input
 * @param {string} [event]
 */
export function run(behavior, effects, packageId, id, actor, input, event) {
  const { state, clock, random, events } = effects;
  const source = event
    ? { kind: "subscription", subscriptionId: id, event: parse(event) }
    : { kind: "operation", operationId: id };
  const context = { packageId, actor, source, fail, state, clock, random, events };
  if (behavior.imported) {
    const builtIn = (given = input, fields = {}) => {
      const { value, failure } = effects.builtIn(given, fields);
      return failure ? fail(failure) : value;
    };
    Object.assign(context, { builtIn });
  }
  const handlers = Object(behavior[event ? "subscriptions" : "operations"]);
  return handlers[id](input, context);
}

/**
 * Bytes cross beside the JSON: `blobs` on the way in, and the result's second item on the way out.
 * @param {Behavior} behavior
 * @param {string} section
 * @param {string} id
 * @param {string} method
 * @param {object[]} values The arguments.
 * @param {Uint8Array[]} blobs
 */
export function codec(behavior, section, id, method, values, blobs) {
  const owner = Object(section ? behavior[section]?.[id] : behavior);
  if (!section && !owner[method]) return [null];
  const first = Object(values[0]);
  const { body } = first.request ?? first;
  if (body?.kind === "bytes") body.value = blobs[0];
  if (body?.kind === "multipart") for (const [at, bytes] of blobs.entries()) body.value[at].bytes = bytes;
  const result = owner[method](...values) ?? null;
  const response = result?.response ?? result;
  if (response?.body?.kind !== "bytes") return [result];
  const { value } = response.body;
  if (!(value instanceof Uint8Array || Array.isArray(value))) throw new TypeError("A bytes body needs a Uint8Array.");
  const plain = { ...response, body: { ...response.body, value: undefined } };
  return [result.response ? { response: plain } : plain, new Uint8Array(value)];
}

/** @param {unknown} thrown */
export function asFailure(thrown) {
  if (!(thrown instanceof ToolFailure)) return null;
  const { code, message, retryable, details, keepWrites } = thrown;
  return { code, message, retryable, details, keepWrites };
}
