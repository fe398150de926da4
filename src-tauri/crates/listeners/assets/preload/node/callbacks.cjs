// Interception for the length of a callback, in a process that does other things too.

const { separatePools } = require("./pools.cjs");
const { addressOf, context, createScope, running } = require("./scopes.cjs");
const { ownerOf } = require("./sockets.cjs");
const { trustAuthority } = require("./trust.cjs");

/** @type {Map<string, string | undefined>} What each variable was before a callback's key took its place. */
const replacedVariables = new Map();

trustAuthority(ownerOf);
separatePools();

/**
 * @template T
 * @param {import("./scopes.cjs").Interception} interception
 * @param {() => T} callback
 * @returns {Promise<Awaited<T>>}
 */
async function intercept(interception, callback) {
  const scope = createScope(interception, ownProxies());
  running.add(scope);
  updateKeys();
  try {
    return await context.run(scope, callback);
  } finally {
    // Work that goes on keeps this scope as its context, and so fails.
    scope.refusal = "the intercepted callback that started this work has ended";
    // Newest first: on early Node 20, TLS never reports its end if the socket below it is closed first.
    for (const socket of [...scope.sockets].reverse()) socket.destroy();
    running.delete(scope);
    updateKeys();
  }
}

/**
 * @template T
 * @param {() => T} callback
 */
function outside(callback) {
  return context.run(undefined, callback);
}

/** The proxies that a client in this process may find in its variables. */
function ownProxies() {
  return Object.entries(process.env)
    .filter(([name, value]) => value && /^(https?|all)_proxy$/i.test(name))
    .map(([, value = ""]) => (value.includes("://") ? value : `http://${value}`))
    .filter((url) => URL.canParse(url))
    .map(addressOf);
}

/** Callbacks share process.env, so the newest one's keys win. Any will do: a key does not choose the world. */
function updateKeys() {
  /** @type {Record<string, string>} */
  const keys = Object.assign({}, ...[...running].map((scope) => scope.interception.keys));
  for (const [name, value] of replacedVariables) {
    if (name in keys) continue;
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
    replacedVariables.delete(name);
  }
  for (const [name, value] of Object.entries(keys)) {
    if (!replacedVariables.has(name)) replacedVariables.set(name, process.env[name]);
    process.env[name] = value;
  }
}

module.exports = { intercept, outside };
