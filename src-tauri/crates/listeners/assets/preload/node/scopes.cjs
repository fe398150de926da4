// Which interception, if any, the running code belongs to.

const { AsyncLocalStorage } = require("node:async_hooks");
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");

/**
 * @typedef {object} Interception What `world.intercept` gives.
 * @property {{ url: string, token: string }} proxy
 * @property {string[]} hosts
 * @property {string} directory
 * @property {Record<string, string>} environment
 * @property {Record<string, string>} keys
 */

/** @typedef {{ host: string, port: number }} Address */

/**
 * @typedef {object} Scope One use of an interception: by a whole process, or by one callback.
 * @property {number} id
 * @property {Interception} interception
 * @property {Address} proxy
 * @property {string} authority The session's certificate, or "" if it has no hosts, or has ended.
 * @property {Address[]} ownProxies Those that the program's variables name, when they are not ours.
 * @property {Address[]} models Those of a recorded model that have no name for `hosts`, such as one on loopback.
 * @property {Set<import("node:net").Socket>} sockets
 * @property {string} [refusal] Why it makes no connections.
 */

/** The context of code that runs for some callback, without saying which. */
const SOME_CALLBACK = /** @type {const} */ ("some callback");

/** @type {AsyncLocalStorage<Scope | typeof SOME_CALLBACK | undefined>} */
const context = new AsyncLocalStorage();

/** @type {Set<Scope>} The callbacks that have not ended, oldest first. */
const running = new Set();

/** @type {Scope | undefined} */
let processScope;
let lastId = 0;

/** @param {Scope} scope */
function setProcessScope(scope) {
  processScope = scope;
}

/**
 * @param {Interception} interception
 * @param {Address[]} [ownProxies]
 * @returns {Scope}
 */
function createScope(interception, ownProxies = []) {
  const { proxy, directory } = interception;
  const file = join(directory, "authority.pem");
  const authority = existsSync(file) ? readFileSync(file, "utf8") : "";
  const listed = interception.environment.FIREDRILL_MODEL_ADDRESSES;
  const models = listed ? listed.split(",").map((address) => addressOf(`http://${address}`)) : [];
  return { id: ++lastId, interception, proxy: addressOf(proxy.url), authority, ownProxies, models, sockets: new Set() };
}

/**
 * A scope that refuses whatever any of `candidates` would redirect.
 * @param {Scope[]} candidates
 * @returns {Scope}
 */
function ambiguousScope(candidates) {
  const hosts = candidates.flatMap((scope) => scope.interception.hosts);
  return {
    id: ++lastId,
    interception: { proxy: { url: "", token: "" }, hosts, directory: "", environment: {}, keys: {} },
    proxy: { host: "", port: 0 },
    authority: "",
    ownProxies: candidates.flatMap((scope) => scope.ownProxies),
    models: candidates.flatMap((scope) => scope.models),
    sockets: new Set(),
    refusal:
      "it cannot tell which intercepted callback this is for. The request comes from outside them, or from a queue " +
      "that they share. Make the queue inside the callback, or run one callback at a time",
  };
}

/**
 * The scope of a request that is being made now. While a callback runs, a request from outside it to a host that it
 * stands in for may be its own, which has lost its context in a queue. So that is never left alone.
 * @param {...string} hosts The names by which the request's destination goes.
 * @returns {Scope | undefined}
 */
function currentScope(...hosts) {
  const store = context.getStore();
  if (typeof store === "object" && store !== processScope) return store;
  const isInCallback = store === SOME_CALLBACK;
  const candidates = [...running].filter((scope) => isInCallback || hosts.some((host) => standsInFor(scope, host)));
  if (candidates.length === 1) return candidates[0];
  if (candidates.length === 0 && !isInCallback) return processScope;
  return ambiguousScope(candidates);
}

/**
 * @param {Scope} scope
 * @param {string} host
 */
function standsInFor(scope, host) {
  const name = plainHost(host);
  return scope.interception.hosts.some((pattern) =>
    pattern.startsWith("*.") ? name.endsWith(pattern.slice(1)) : name === pattern,
  );
}

/**
 * The socket is closed when the scope's callback ends.
 * @param {Scope} scope
 * @param {import("node:net").Socket} socket
 */
function addSocket(scope, socket) {
  scope.sockets.add(socket);
  socket.once("close", () => scope.sockets.delete(socket));
}

/**
 * Without capitals, a final dot, or an IPv6 address's brackets.
 * @param {string} host
 */
function plainHost(host) {
  return host.toLowerCase().replace(/^\[|\]$|\.$/g, "");
}

/**
 * @param {string | URL} url
 * @returns {Address}
 */
function addressOf(url) {
  const { protocol, hostname, port } = new URL(url);
  return { host: plainHost(hostname), port: Number(port || (protocol === "https:" ? 443 : 80)) };
}

module.exports = {
  SOME_CALLBACK,
  addSocket,
  addressOf,
  context,
  createScope,
  currentScope,
  plainHost,
  running,
  setProcessScope,
  standsInFor,
};
