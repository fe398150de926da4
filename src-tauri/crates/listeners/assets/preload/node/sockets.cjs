// Every TCP client in Node, with or without TLS, ends in `net.Socket.prototype.connect`. This redirects it.

const net = require("node:net");
const { addSocket, currentScope, plainHost, standsInFor } = require("./scopes.cjs");
const { trustAuthority } = require("./trust.cjs");
const { connectDirectly, connectThroughProxy, directConnect } = require("./tunnel.cjs");

/** @typedef {import("./scopes.cjs").Address} Address */
/** @typedef {import("./scopes.cjs").Scope} Scope */
/** @typedef {import("./tunnel.cjs").Socket} Socket */
/** @typedef {{ host?: string, port?: number | string, path?: string, servername?: string }} ConnectOptions */

/**
 * @typedef {object} Connecting A call of `connect`.
 * @property {Socket} socket
 * @property {ConnectOptions} options
 * @property {Address} address
 * @property {() => void} direct Lets Node connect it.
 * @property {() => void} hold Leaves it waiting for `connectIn`.
 */

/** A tunnel to this is a connection to our proxy, on which the tunnel's credential is implied. */
const PROXY_ITSELF = { host: "proxy.firedrill.invalid", port: 80 };

const LOOPBACK = /^((.+\.)?localhost|(::ffff:)?127(\.\d+){3}|0\.0\.0\.0|[0:]*:0*1?)$/;

/** @type {WeakMap<net.Socket, Scope>} */
const owners = new WeakMap();

/** @param {Connecting} connecting */
let onConnect = (connecting) => route(connecting, currentScope(connecting.address.host));

/** @param {(connecting: Connecting) => void} handler Chooses the scope, where pools make the context misleading. */
function handleConnects(handler) {
  onConnect = handler;
}

function redirectSockets() {
  /**
   * @this {Socket}
   * @param {...unknown} args
   */
  net.Socket.prototype.connect = function connect(...args) {
    // `net.connect` passes its arguments as one array, already in this form.
    const [options, listener] = Array.isArray(args[0]) ? args[0] : Reflect.get(net, "_normalizeArgs")(args);
    const host = options.host || "localhost";
    const direct = () => Reflect.apply(directConnect, this, args);
    // Node refuses a host that is not text.
    if (options.path || typeof host !== "string") return direct();

    const hold = () => {
      // Node checks the options and readies the socket, then waits for a lookup that never answers.
      const waiting = { ...options, host: "waiting.invalid", lookup() {}, autoSelectFamily: false };
      Reflect.apply(directConnect, this, [waiting, listener]);
      this._host = net.isIP(host) ? null : host;
    };
    onConnect({ socket: this, options, address: { host: plainHost(host), port: Number(options.port) }, direct, hold });
    return this;
  };
}

/**
 * @param {Connecting} connecting
 * @param {Scope | undefined} scope
 */
function route({ socket, options, address, direct, hold }, scope) {
  // A client that follows HTTPS_PROXY by itself will start TLS on this socket.
  if (scope && isSame(address, scope.proxy)) trustAuthority(ownerOf);
  if (!scope || !redirects(scope, address)) {
    direct();
    return;
  }
  hold();
  // A client that looks names up by itself connects to an address, and gives the name only to TLS.
  const { servername } = options;
  const host = servername && standsInFor(scope, servername) ? plainHost(servername) : address.host;
  connectIn(scope, socket, { host, port: address.port });
}

/**
 * Whether the scope's connections to `address` go through the proxy.
 * @param {Scope} scope
 * @param {Address} address
 */
function redirects(scope, address) {
  if (isSame(address, scope.proxy)) return false;
  if (isOwnProxy(scope, address) || modelAt(scope, address)) return true;
  return standsInFor(scope, address.host) || !isLoopback(address.host);
}

/**
 * Connects a socket that is waiting.
 * @param {Scope | undefined} scope With none, the connection is direct.
 * @param {Socket} socket
 * @param {Address} address
 */
function connectIn(scope, socket, address) {
  owners.get(socket)?.sockets.delete(socket);
  if (!scope) {
    owners.delete(socket);
    connectDirectly(socket, address);
    return;
  }
  trustAuthority(ownerOf);
  owners.set(socket, scope);
  addSocket(scope, socket);
  connectThroughProxy(
    socket,
    scope,
    address,
    isOwnProxy(scope, address) ? PROXY_ITSELF : (modelAt(scope, address) ?? address),
  );
}

/**
 * The scope whose tunnel carries `socket`, which may be TLS over another socket.
 * @param {net.Socket & { _parent?: net.Socket | null }} socket
 * @returns {Scope | undefined}
 */
function ownerOf(socket) {
  return owners.get(socket) ?? (socket._parent ? ownerOf(socket._parent) : undefined);
}

/** @type {(host: string) => boolean} */
const isLoopback = (host) => LOOPBACK.test(host);

/** @type {(one: Address, other: Address) => boolean} */
const isSame = (one, other) =>
  one.port === other.port && (one.host === other.host || (isLoopback(one.host) && isLoopback(other.host)));

/** @type {(scope: Scope, address: Address) => boolean} */
const isOwnProxy = (scope, address) => scope.ownProxies.some((proxy) => isSame(proxy, address));

/** @type {(scope: Scope, address: Address) => Address | undefined} By the name that the proxy knows it by. */
const modelAt = (scope, address) => scope.models.find((model) => isSame(model, address));

module.exports = { connectIn, handleConnects, ownerOf, redirectSockets, redirects, route };
