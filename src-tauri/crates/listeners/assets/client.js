// Served to every Tool app as /_firedrill/client.js.

/** @import { AppContext, CallResult, ConnectionError } from "/_firedrill/client.js" */
/** @typedef {{ listener: (context: AppContext) => void, onError?: (error: ConnectionError) => void }} Subscriber */

const STORAGE_KEY = "firedrill.token";
const RETRY_MS = 1000;
const ASK_TABS_MS = 1500;

let token = "";
/** The revision that the page's data is at least as new as. */
let knownRevision = "";
let hasInvoked = false;
/** @type {Set<Subscriber>} */
const subscribers = new Set();
/** @type {AbortController | undefined} */
let watcher;
let connectionLost = false;

// An app's own links carry no credential, so a tab opened from one asks the tabs that have it. Only pages of this
// origin can hear them.
const tabs = new BroadcastChannel(STORAGE_KEY);
tabs.addEventListener("message", ({ data }) => {
  if (data.wanted && token && !connectionLost) tabs.postMessage({ token });
  if (data.token && !token) {
    keepToken(data.token);
    restartWatcher();
  }
});

takeToken();
const tokenSought = token ? undefined : askOtherTabs();
addEventListener("hashchange", () => {
  if (takeToken()) restartWatcher();
});
document.addEventListener("visibilitychange", restartWatcher);

/** @returns {Promise<AppContext>} */
export async function getContext() {
  const context = await request("context");
  if (!hasInvoked) knownRevision ||= revisionOf(context);
  return context;
}

/**
 * @param {string} operationId
 * @param {object} [input]
 * @param {{ idempotencyKey?: string }} [options]
 * @returns {Promise<CallResult<unknown>>}
 */
export async function invoke(operationId, input = {}, { idempotencyKey } = {}) {
  hasInvoked = true;
  return request("invoke", { method: "POST", body: JSON.stringify({ operationId, arguments: input, idempotencyKey }) });
}

/**
 * @param {Subscriber["listener"]} listener
 * @param {Subscriber["onError"]} [onError]
 * @returns {() => void}
 */
export function onChange(listener, onError) {
  const subscriber = { listener, onError };
  subscribers.add(subscriber);
  if (subscribers.size === 1) restartWatcher();
  return () => {
    subscribers.delete(subscriber);
    if (subscribers.size === 0) restartWatcher();
  };
}

/** Moves a link's credential out of the address bar and history. Returns whether there was one. */
function takeToken() {
  const fromLink = new URLSearchParams(location.hash.slice(1)).get("token");
  if (fromLink) history.replaceState(history.state, "", location.pathname + location.search);
  keepToken(fromLink || token);
  return Boolean(fromLink);
}

/** @param {string} given If empty, the one that this tab has stored is used. */
function keepToken(given) {
  token = given;
  try {
    token ||= sessionStorage.getItem(STORAGE_KEY) ?? "";
    sessionStorage.setItem(STORAGE_KEY, token);
  } catch {
    // The browser blocks storage: the app works until the tab is reloaded.
  }
}

/** Resolves when a tab has answered, or none seems to be open. A late answer is still used. */
function askOtherTabs() {
  return new Promise((resolve) => {
    tabs.addEventListener("message", ({ data }) => data.token && resolve(undefined));
    setTimeout(resolve, ASK_TABS_MS);
    tabs.postMessage({ wanted: true });
  });
}

/**
 * @param {string} path
 * @param {RequestInit} [init]
 */
async function request(path, init = {}) {
  if (!token) await tokenSought;
  if (!token) throw connectionError(401, "This page has no credential. Open the app from its link in Firedrill.");
  const headers = { authorization: `Bearer ${token}`, ...(init.body && { "content-type": "application/json" }) };
  let response;
  let answer;
  try {
    response = await fetch(`/_firedrill/${path}`, { ...init, headers, cache: "no-store", credentials: "omit" });
    answer = await response.json();
  } catch (cause) {
    throw connectionError(0, "The world did not answer. Check that Firedrill is still running.", cause);
  }
  if (response.ok || answer.outcome) return answer;
  if (response.status === 401) throw connectionError(401, "This link has expired. Open the app again from Firedrill.");
  throw connectionError(response.status, answer.error);
}

/**
 * @param {number} status
 * @param {string} message
 * @param {unknown} [cause]
 * @returns {ConnectionError}
 */
function connectionError(status, message, cause) {
  return Object.assign(new Error(message, { cause }), { status });
}

/** @param {AppContext} context */
function revisionOf({ revision }) {
  return `${revision.generation}.${revision.evidenceSequence}`;
}

// A browser opens six connections to an origin, so a hidden tab gives up its poll and catches up when shown.
function restartWatcher() {
  watcher?.abort();
  watcher = subscribers.size > 0 && !document.hidden ? new AbortController() : undefined;
  if (watcher) watch(watcher.signal);
}

/** @param {AbortSignal} signal */
async function watch(signal) {
  while (!signal.aborted) {
    try {
      const canWait = knownRevision && !connectionLost;
      const context = await request(canWait ? `changes?after=${knownRevision}` : "context", { signal });
      // Data read before any revision was known may be stale already.
      const moved = knownRevision ? knownRevision !== revisionOf(context) : hasInvoked;
      if (moved || connectionLost) tell(({ listener }) => listener(context));
      knownRevision = revisionOf(context);
      connectionLost = false;
    } catch (thrown) {
      if (signal.aborted) return;
      const error = /** @type {ConnectionError} */ (thrown);
      if (!connectionLost) tell(({ onError }) => onError?.(error));
      connectionLost = true;
      if (error.status === 401) return;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/**
 * Each subscriber gets its own task, so one that throws stops neither the others nor the watcher.
 * @param {(subscriber: Subscriber) => void} notify
 */
function tell(notify) {
  for (const subscriber of subscribers) queueMicrotask(() => subscribers.has(subscriber) && notify(subscriber));
}
