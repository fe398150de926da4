// A child process or a worker thread gets the interception's variables, even when its parent chooses its
// environment, as MCP clients do for their servers.

const { subscribe } = require("node:diagnostics_channel");
const { syncBuiltinESMExports } = require("node:module");
const { delimiter, join } = require("node:path");
const workerThreads = require("node:worker_threads");
const { currentScope } = require("./scopes.cjs");

/** @typedef {Record<string, string | undefined>} Environment */

const ROUTING = /^(FIREDRILL_(PROXY|HOSTS|MODEL_ADDRESSES|INTERCEPTION_DIR|PRELOADS|REPLACED)|(HTTPS?|ALL|NO)_PROXY)$/i;
const ROOTS = /^(SSL_CERT_FILE|(REQUESTS|CURL)_CA_BUNDLE|HTTPLIB2_CA_CERTS|DENO_CERT|GIT_SSL_CAINFO)$/;

/** @type {Record<string, { ours: (preloads: string) => string, separator: string }>} Lists that begin with a preload. */
const LISTS = {
  NODE_OPTIONS: { ours: (folder) => `--require ${JSON.stringify(join(folder, "node/preload.cjs"))}`, separator: " " },
  PYTHONPATH: { ours: (folder) => join(folder, "python"), separator: delimiter },
  LD_PRELOAD: { ours: (folder) => join(folder, "restore.so"), separator: ":" },
};

/** The interception's variables among this process's own. */
function inheritedEnvironment() {
  const names = Object.keys(process.env).filter((name) => ROUTING.test(name) || ROOTS.test(name) || name in LISTS);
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

  const { environment } = scope.interception;
  const merged = { ...given, ...environment };
  for (const [name, value] of Object.entries(given)) {
    if (!value || !(name in environment) || value === environment[name]) continue;
    const list = LISTS[name];
    if (list) {
      const ours = list.ours(environment.FIREDRILL_PRELOADS ?? "");
      const needsOurs = environment[name]?.includes(ours) && !value.startsWith(ours);
      merged[name] = needsOurs ? ours + list.separator + value : value;
    }
    // Roots that were chosen for this child.
    if (ROOTS.test(name) && value !== process.env[name]) merged[name] = value;
  }
  return merged;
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
