// Sends this process's connections through Firedrill's proxy. NODE_OPTIONS loads it into every Node process of an
// agent, so it must start quickly: tls and http are not loaded here. The TypeScript SDK loads it for `callbacks()`.

const net = require("node:net");

/** Each release has a copy of these files, and only the first that a process loads may patch it. */
const INSTALLED = Symbol.for("firedrill.preload");

function install() {
  const { createScope, setProcessScope } = require("./scopes.cjs");
  const { inheritedEnvironment, interceptChildren } = require("./children.cjs");
  const { FIREDRILL_PROXY, FIREDRILL_HOSTS, FIREDRILL_INTERCEPTION_DIR } = process.env;
  if (FIREDRILL_PROXY && FIREDRILL_INTERCEPTION_DIR) {
    const scope = createScope({
      proxy: { url: FIREDRILL_PROXY, token: decodeURIComponent(new URL(FIREDRILL_PROXY).password) },
      hosts: FIREDRILL_HOSTS ? FIREDRILL_HOSTS.split(",") : [],
      directory: FIREDRILL_INTERCEPTION_DIR,
      environment: inheritedEnvironment(),
      keys: {},
    });
    setProcessScope(scope);
  }
  require("./sockets.cjs").redirectSockets();
  interceptChildren();
  return { callbacks: () => require("./callbacks.cjs") };
}

// Test runners give each file globals of its own, but all share `net`.
const shared = /** @type {{ [INSTALLED]?: ReturnType<typeof install> }} */ (net);
shared[INSTALLED] ??= install();
module.exports = shared[INSTALLED];
