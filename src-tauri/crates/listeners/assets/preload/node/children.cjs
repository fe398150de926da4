// A child process or a worker thread gets the interception's variables, even when its parent chooses its
// environment, as MCP clients do for their servers.

const { subscribe } = require("node:diagnostics_channel");
const { syncBuiltinESMExports } = require("node:module");
const { delimiter, join } = require("node:path");
const workerThreads = require("node:worker_threads");
const { currentScope } = require("./scopes.cjs");

/** @typedef {Record<string, string | undefined>} Environment */

const ROUTING = /^(FIREDRILL_(PROXY|HOSTS|INTERCEPTION_DIR|REPLACED)|(HTTPS?|ALL|NO)_PROXY|NODE_OPTIONS|PYTHONPATH)$/i;
const ROOTS = /^(SSL_CERT_FILE|(REQUESTS|CURL)_CA_BUNDLE|HTTPLIB2_CA_CERTS|DENO_CERT|GIT_SSL_CAINFO)$/;

/** The interception's variables among this process's own. */
function inheritedEnvironment() {
  const names = Object.keys(process.env).filter((name) => ROUTING.test(name) || ROOTS.test(name));
  return Object.fromEntries(names.map((name) => [name, process.env[name] ?? ""]));
}

/**
 * @param {Environment} given
 * @returns {Environment}
 */
function childEnvironment(given) {
  const scope = currentScope();
  const hasAnotherInterception = given.FIREDRILL_PROXY && given.FIREDRILL_PROXY !== process.env.FIREDRILL_PROXY;
  if (!scope || hasAnotherInterception) return given;

  const { environment, directory } = scope.interception;
  const merged = { ...given, ...environment };
  for (const [name, value] of Object.entries(given)) {
    if (!value || !(name in environment) || value === environment[name]) continue;
    if (name === "NODE_OPTIONS") merged[name] = withPreload(value, directory);
    if (name === "PYTHONPATH") merged[name] = withSiteCustomize(value, directory);
    // Roots that were chosen for this child.
    if (ROOTS.test(name) && value !== process.env[name]) merged[name] = value;
  }
  return merged;
}

/** @type {(nodeOptions: string, directory: string) => string} */
function withPreload(nodeOptions, directory) {
  const preload = JSON.stringify(join(directory, "node", "preload.cjs"));
  return nodeOptions.includes(preload) ? nodeOptions : `--require ${preload} ${nodeOptions}`;
}

/** @type {(pythonPath: string, directory: string) => string} */
function withSiteCustomize(pythonPath, directory) {
  const ours = join(directory, "python");
  return [ours, ...pythonPath.split(delimiter).filter((path) => path !== ours)].join(delimiter);
}

/**
 * Patches the step below `child_process`'s functions, since a program may have taken those before we were loaded.
 * @param {{ spawn(options: { envPairs?: string[] }): unknown }} spawner
 */
function interceptSpawn(spawner) {
  const { spawn } = spawner;
  spawner.spawn = function (options) {
    if (currentScope() && options.envPairs) {
      const given = Object.fromEntries(options.envPairs.map((pair) => pair.split(/(?<!^)=(.*)/s, 2)));
      options.envPairs = Object.entries(childEnvironment(given)).map(([name, value]) => `${name}=${value}`);
    }
    return spawn.call(this, options);
  };
}

function interceptWorkers() {
  const Worker = new Proxy(workerThreads.Worker, {
    construct(target, [file, options], newTarget) {
      const env = options?.env ?? process.env;
      // A worker that shares this process's variables cannot be given others.
      const isChanged = currentScope() && env !== workerThreads.SHARE_ENV;
      const changed = isChanged ? { ...options, env: childEnvironment(env) } : options;
      return Reflect.construct(target, [file, changed], newTarget);
    },
  });
  Object.assign(workerThreads, { Worker });
  syncBuiltinESMExports();
}

function interceptChildren() {
  subscribe("child_process", (message) => interceptSpawn(Reflect.get(Object(message), "process")));
  interceptSpawn(Reflect.get(process, "binding")("spawn_sync"));
  interceptWorkers();
}

module.exports = { inheritedEnvironment, interceptChildren };
