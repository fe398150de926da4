// TLS to a host that a Tool stands in for trusts the session's authority, and nothing else. The answer is checked
// after the handshake, so no client's list of roots is changed, and one that brings its own works too.

const { addSocket, currentScope, standsInFor } = require("./scopes.cjs");
const { connectionError } = require("./tunnel.cjs");

/** @typedef {import("./scopes.cjs").Scope} Scope */

/**
 * @typedef {import("node:tls").TLSSocket & {
 *   _handle: { getServername(): string | false, verifyError(): Error | null },
 *   _tlsOptions: { isServer?: boolean },
 *   _host: string | null,
 *   _parent: { _host: string | null } | null,
 * }} TlsSocket
 */

let isInstalled = false;

/** @param {(socket: import("node:net").Socket) => Scope | undefined} ownerOf */
function trustAuthority(ownerOf) {
  if (isInstalled) return;
  isInstalled = true;
  const { prototype } = require("node:tls").TLSSocket;
  // Node calls this when a handshake ends. It then asks `verifyError`, and checks the name in the certificate.
  const finishHandshake = Reflect.get(prototype, "_finishInit");

  /** @this {TlsSocket} */
  function checkThenFinish() {
    const owner = ownerOf(this);
    if (owner && this._parent) addSocket(owner, this);
    if (this._handle && !this._tlsOptions.isServer) checkPeer(this, owner);
    if (!this.destroyed) finishHandshake.call(this);
  }
  Reflect.set(prototype, "_finishInit", checkThenFinish);
}

/**
 * @param {TlsSocket} socket
 * @param {Scope | undefined} owner
 */
function checkPeer(socket, owner) {
  const host = socket._handle.getServername() || socket._host || socket._parent?._host || "";
  const scope = owner ?? currentScope(host);
  if (!scope || !standsInFor(scope, host)) return;

  if (isIssuedBy(scope.authority, socket.getPeerCertificate().raw)) {
    socket._handle.verifyError = () => null;
    // A resumed session shows no certificate, so the client must not keep this one.
    socket.removeAllListeners("session");
    return;
  }
  // No request has been sent yet.
  const reason = "a Tool stands in for it, but another server answered. Does the program set a proxy of its own?";
  socket.destroy(connectionError({ host, port: 443 }, scope.refusal ?? reason));
}

/**
 * @param {string} authority
 * @param {Buffer | undefined} certificate
 */
function isIssuedBy(authority, certificate) {
  if (!authority || !certificate) return false;
  const { X509Certificate } = require("node:crypto");
  return new X509Certificate(certificate).verify(new X509Certificate(authority).publicKey);
}

module.exports = { trustAuthority };
