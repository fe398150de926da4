// A pooled connection leads to one world, or to the real host, and callbacks share clients. So a request's scope is
// noted when it is made, and it is sent only on a connection of that scope. The context at `connect` is no guide: a
// pool often connects for one request when another's socket closes.

const { subscribe } = require("node:diagnostics_channel");
const http = require("node:http");
const net = require("node:net");
const tls = require("node:tls");
const { SOME_CALLBACK, addressOf, context, currentScope, plainHost, running, standsInFor } = require("./scopes.cjs");
const { connectIn, handleConnects, ownerOf, redirects, route } = require("./sockets.cjs");
const { connectionError } = require("./tunnel.cjs");

/** @typedef {import("./scopes.cjs").Address} Address */
/** @typedef {import("./scopes.cjs").Scope} Scope */
/** @typedef {import("./tunnel.cjs").Socket} Socket */
/** @typedef {{ origin: string | URL, method: string, host?: string | null, servername?: string | null }} UndiciRequest */

/** On a request's options, which an Agent hands on to `connect`. */
const SCOPE = Symbol("firedrill.scope");

/** Ends a server name that we have marked. No real one has a space. */
const MARK = / firedrill:(\d+)$/;

/** @type {WeakMap<UndiciRequest, Scope | undefined>} */
const requestScopes = new WeakMap();

/** @type {Map<number, WeakRef<Scope>>} Those that a marked server name may refer to. */
const markedScopes = new Map();

/** @type {WeakSet<net.Socket>} Plain sockets that undici takes for connected, and that wait for their first request. */
const unassigned = new WeakSet();

/** @type {{ scope: Scope | undefined, isTls: boolean } | undefined} The connection that undici is about to make. */
let announced;

function takeAnnounced() {
  const taken = announced;
  announced = undefined;
  return taken;
}

function separatePools() {
  separateAgents();
  separateUndici();
  handleConnects(onConnect);
}

/** @param {import("./sockets.cjs").Connecting} connecting */
function onConnect(connecting) {
  const { socket, address } = connecting;
  const options = /** @type {{ [SCOPE]?: Scope }} */ (connecting.options);
  const undici = takeAnnounced();
  if (!undici) {
    route(connecting, SCOPE in options ? options[SCOPE] : currentScope(address.host));
  } else if (undici.isTls) {
    inSharedContext(undici.scope, () => route(connecting, undici.scope));
  } else if ([currentScope(), ...running].some((scope) => scope && redirects(scope, address))) {
    connecting.hold();
    unassigned.add(socket);
    // Undici calls this before each request, and on Node 24 it throws while there is no connection.
    Object.assign(socket, { setTypeOfService: () => socket });
    process.nextTick(() => socket.emit("connect"));
  } else {
    connecting.direct();
  }
}

/**
 * An undici pool that is full starts a waiting request from an event of another's socket. If that event had its
 * socket's scope as its context, the waiting request would go to the wrong world.
 * @param {Scope | undefined} scope
 * @param {() => void} connect
 */
function inSharedContext(scope, connect) {
  context.run(scope && running.has(scope) ? SOME_CALLBACK : undefined, connect);
}

/**
 * @param {Address} address
 * @param {unknown} hostHeader It names the destination when `address` is a proxy.
 */
function scopeOfRequest(address, hostHeader) {
  const named = typeof hostHeader === "string" ? hostHeader.replace(/:\d+$/, "") : address.host;
  const scope = currentScope(address.host, named);
  return scope && redirects(scope, address) ? scope : undefined;
}

/** An http.Agent keeps a pool for each name that `getName` gives. */
function separateAgents() {
  const prototype = http.Agent.prototype;
  const addRequest = Reflect.get(prototype, "addRequest");
  const getName = Reflect.get(prototype, "getName");

  /**
   * @this {http.Agent}
   * @param {http.ClientRequest} request
   * @param {http.RequestOptions} options
   * @param {...unknown} rest
   */
  function addScopedRequest(request, options, ...rest) {
    if (typeof options !== "object") return addRequest.call(this, request, options, ...rest);
    const address = { host: plainHost(options.host ?? "localhost"), port: Number(options.port) };
    const scope = scopeOfRequest(address, request.getHeader("host"));
    const add = () => addRequest.call(this, request, { ...options, [SCOPE]: scope }, ...rest);
    // An Agent for a proxy connects with options of its own, so it needs the context too.
    return scope ? context.run(scope, add) : add();
  }

  /**
   * @this {http.Agent}
   * @param {http.RequestOptions & { [SCOPE]?: Scope }} [options]
   */
  function getScopedName(options) {
    const scope = options?.[SCOPE];
    return (scope ? `firedrill:${scope.id}:` : "") + getName.call(this, options);
  }

  Object.assign(prototype, { addRequest: addScopedRequest, getName: getScopedName });
}

/**
 * Every copy of undici, fetch's among them, reports on these channels. It opens a new TLS connection when a request's
 * server name is not the last one's, so the name is marked with the scope, and unmarked on its way into TLS.
 */
function separateUndici() {
  subscribe("undici:request:create", (message) => noteRequest(Reflect.get(Object(message), "request")));
  subscribe("undici:client:beforeConnect", (message) => announce(Reflect.get(Object(message), "connectParams")));
  subscribe("undici:client:sendHeaders", (message) => {
    const { request, socket } = /** @type {{ request: UndiciRequest, socket: Socket }} */ (message);
    checkConnection(request, socket);
  });

  const { connect } = tls;
  /** @param {...any} args */
  function connectUnmarked(...args) {
    if (MARK.test(args[0]?.servername ?? "")) {
      const name = args[0].servername.replace(MARK, "");
      args[0] = { ...args[0], servername: net.isIP(name) ? undefined : name };
    }
    return Reflect.apply(connect, tls, args);
  }
  Object.assign(tls, { connect: connectUnmarked });
}

/** @param {UndiciRequest} request */
function noteRequest(request) {
  const origin = new URL(request.origin);
  const address = addressOf(origin);
  // A ProxyAgent connects by making a request of its own.
  const tunnelFor = request.method === "CONNECT" ? takeAnnounced() : undefined;
  let scope = tunnelFor?.isTls ? tunnelFor.scope : scopeOfRequest(address, request.host);
  if (scope && !redirects(scope, address)) scope = undefined;
  requestScopes.set(request, scope);
  if (scope && origin.protocol === "https:") {
    markedScopes.set(scope.id, new WeakRef(scope));
    request.servername = `${request.servername || address.host} firedrill:${scope.id}`;
  }
}

/** @param {{ protocol: string, servername?: string | null }} connectParams */
function announce({ protocol, servername }) {
  const id = servername?.match(MARK)?.[1];
  announced = { scope: id ? markedScopes.get(Number(id))?.deref() : undefined, isTls: protocol === "https:" };
  // A connector of the program's own may not connect at once.
  queueMicrotask(takeAnnounced);
}

/**
 * Runs just before undici writes `request` to `socket`.
 * @param {UndiciRequest} request
 * @param {Socket} socket
 */
function checkConnection(request, socket) {
  const scope = requestScopes.get(request);
  const isUnassigned = unassigned.delete(socket);
  if (!isUnassigned && ownerOf(socket) === scope) return;

  const address = addressOf(request.origin);
  if (socket instanceof tls.TLSSocket) {
    // The client has gone through the scope's proxy by itself.
    if (!ownerOf(socket) && socket.remotePort === scope?.proxy.port) return;
    const reason = "a Tool stands in for it, but the client chose a connection that leads elsewhere";
    if (scope && standsInFor(scope, address.host)) socket.destroy(connectionError(address, scope.refusal ?? reason));
  } else if (isUnassigned || socket.remotePort !== undefined) {
    // Nothing makes undici drop a plain connection, so the socket is given another. It holds its writes until then.
    socket._handle?.readStop();
    socket.connecting = true;
    socket.once("connect", () => socket._read(0));
    inSharedContext(scope, () => connectIn(scope, socket, address));
  }
}

module.exports = { separatePools };
