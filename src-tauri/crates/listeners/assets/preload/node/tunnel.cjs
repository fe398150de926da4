// Opens a connection, and moves it into a socket that the program already holds.

const net = require("node:net");

/** @typedef {import("./scopes.cjs").Address} Address */
/** @typedef {import("./scopes.cjs").Scope} Scope */

/**
 * @typedef {object} Handle Node's own object for a connection. That of a TLS socket wraps that of a TCP one.
 * @property {Handle} [_parent]
 * @property {boolean} reading
 * @property {() => void} readStop
 * @property {() => void} close
 * @property {() => boolean} hasRef
 */

/** @typedef {net.Socket & { _handle: Handle | null, _host: string | null, connecting: boolean, ssl?: unknown }} Socket */

/** As it was before any redirection. */
const directConnect = net.Socket.prototype.connect;

/** How Node gives a socket, plain or TLS, another connection when it tries a host's next address. */
const REPLACE_HANDLE = Object.getOwnPropertySymbols(net.Socket.prototype).find(
  (symbol) => symbol.description === "kReinitializeHandle",
);

/**
 * @param {Address} address
 * @param {string} reason
 */
function connectionError({ host, port }, reason) {
  const message = `Firedrill did not connect to ${host}:${port}: ${reason}`;
  return Object.assign(new Error(message), { code: "ECONNREFUSED", syscall: "connect", address: host, port });
}

/** @param {Address} address */
function dial(address) {
  const connection = /** @type {Socket} */ (new net.Socket());
  Reflect.apply(directConnect, connection, [address]);
  return connection.setNoDelay(true);
}

/**
 * Connects a waiting `socket` to `address` through the scope's proxy, or destroys it with the reason.
 * @param {Socket} socket
 * @param {Scope} scope
 * @param {Address} address
 * @param {Address} [destination] What the proxy is asked for, if not `address`.
 */
function connectThroughProxy(socket, scope, address, destination = address) {
  const fail = (/** @type {string} */ reason) => socket.destroy(connectionError(address, reason));
  const refusal = scope.refusal ?? (/^[\w.:%-]+$/.test(destination.host) ? undefined : "that is not a host's name");
  if (refusal) {
    // The caller has yet to listen for errors.
    process.nextTick(fail, refusal);
    return;
  }

  const tunnel = dial(scope.proxy);
  const proxy = `its proxy at ${scope.proxy.host}:${scope.proxy.port}`;
  socket.once("close", () => tunnel.destroy());
  tunnel.on("error", (error) => fail(`${proxy} does not answer (${error.message}). Has the world been closed?`));
  tunnel.on("end", () => fail(`${proxy} closed the connection`));
  tunnel.write(connectRequest(scope, destination));

  let received = Buffer.alloc(0);
  tunnel.on("data", (chunk) => {
    received = Buffer.concat([received, chunk]);
    const headEnd = received.indexOf("\r\n\r\n");
    if (headEnd === -1) return;
    const reason = refusalIn(received.toString("utf8", 0, headEnd));
    if (reason) fail(reason);
    else moveConnection(tunnel, socket, received.subarray(headEnd + 4));
  });
}

/**
 * Connects a waiting `socket` to `address` as Node would have.
 * @param {Socket} socket
 * @param {Address} address
 */
function connectDirectly(socket, address) {
  const connection = dial(address);
  socket.once("close", () => connection.destroy());
  connection.on("error", (error) => socket.destroy(error));
  connection.on("connect", () => moveConnection(connection, socket, Buffer.alloc(0)));
}

/**
 * @param {Scope} scope
 * @param {Address} address
 */
function connectRequest(scope, { host, port }) {
  const target = host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
  const credential = Buffer.from(`firedrill:${scope.interception.proxy.token}`).toString("base64");
  const lines = [
    `CONNECT ${target} HTTP/1.1`,
    `Host: ${target}`,
    `Proxy-Authorization: Basic ${credential}`,
    "Firedrill-Direct: yes",
  ];
  return `${lines.join("\r\n")}\r\n\r\n`;
}

/**
 * @param {string} head The proxy's answer.
 * @returns {string | undefined}
 */
function refusalIn(head) {
  const status = head.split(" ", 2)[1];
  if (status === "200") return undefined;
  const reason = head.match(/^firedrill-error: *(.+)/im)?.[1];
  if (reason) return reason;
  if (status === "407") return "its proxy does not know this credential. Has the binding been closed?";
  return `its proxy answered ${head.split("\r\n", 1)[0]}`;
}

/**
 * @param {Socket} from
 * @param {Socket} to
 * @param {Buffer} early What the far end has already said, as a mail or database server does.
 */
function moveConnection(from, to, early) {
  const handle = /** @type {Handle} */ (from._handle);
  handle.readStop();
  handle.reading = false;
  from._handle = null;
  from.destroy();

  // Node is still in the middle of an event of `from`, and may touch the handle once more.
  process.nextTick(() => {
    const unused = to._handle;
    if (!unused || to.destroyed) {
      handle.close();
      return;
    }
    if (!REPLACE_HANDLE) {
      handle.close();
      to.destroy(new Error(`Firedrill cannot redirect a socket on Node ${process.version}.`));
      return;
    }
    const keepsNodeRunning = (unused._parent ?? unused).hasRef();
    // It would also reset the stream, and so forget an `end()` that came before the connection.
    Reflect.set(to, "_undestroy", () => {});
    Reflect.get(to, REPLACE_HANDLE).call(to, handle);
    Reflect.deleteProperty(to, "_undestroy");
    if ("encrypted" in to) to.ssl = to._handle;
    if (!keepsNodeRunning) to.unref();
    to.connecting = false;
    to.emit("connect");
    to.emit("ready");
    if (early.length > 0) to.push(early);
    if (!to.isPaused()) to.read(0);
  });
}

module.exports = { connectDirectly, connectThroughProxy, connectionError, directConnect };
