"""Keeps a client's pooled TLS connections from carrying a block's requests around its interception."""

from __future__ import annotations

import _socket
import gc
import ssl
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any
from weakref import WeakKeyDictionary

from . import names, routes, tls, tunnels

# For each TLS connection, the route that opened it, if one did, and any others that have since been allowed to use it.
_users: WeakKeyDictionary[Any, list[routes.Route]] = WeakKeyDictionary()
_lock = threading.RLock()


def install() -> None:
    tls.observers.append(track)
    for connection in existing_connections():
        _users.setdefault(connection, [])
    for owner, method in ((ssl.SSLSocket, "send"), (ssl.SSLSocket, "write"), (ssl.SSLObject, "write")):
        setattr(owner, method, checking_user(getattr(owner, method)))


def existing_connections() -> list[Any]:
    classes: list[type] = [ssl.SSLSocket, ssl.SSLObject]
    for known in classes:
        classes.extend(known.__subclasses__())
    return [found for found in gc.get_referrers(*classes) if type(found) in classes]


def name_of(connection: Any) -> str:
    return routes.normal_name(getattr(connection, "server_hostname", None) or "")


def track(connection: Any) -> None:
    candidates = routes.routes_standing_in(name_of(connection))
    route = candidates[0] if candidates else routes.own_route()
    with _lock:
        _users[connection] = [route] if route else []


def cut_real_connections(block: routes.Route) -> None:
    """Ends the connections to the hosts that a new block stands in for, so that their pools open new ones."""
    with _lock:
        connections = list(_users.items())
    for connection, users in connections:
        name = name_of(connection)
        if block.stands_in_for(name) and not any(user.is_block and user.stands_in_for(name) for user in users):
            cut(connection)


def cut(connection: Any) -> None:
    if isinstance(connection, ssl.SSLSocket):
        with suppress(OSError):
            _socket.socket.shutdown(connection, _socket.SHUT_RDWR)
    elif not isinstance(connection._sslobj, CutSession):
        # An async client's socket cannot be reached from here, and uvloop keeps the `write` that it first saw.
        connection._sslobj = CutSession(connection._sslobj)


class CutSession:
    def __init__(self, session: Any) -> None:
        self._session = session

    def __getattr__(self, name: str) -> Any:
        return getattr(self._session, name)

    def write(self, data: Any) -> int:
        reason = "this pooled connection was opened outside the intercept() block, and is now closed. Try again"
        raise routes.refusal(self._session.server_hostname, reason)


def checking_user(real_write: Callable[..., int]) -> Callable[..., int]:
    def write(self: Any, data: Any, *flags: int) -> int:
        if routes.is_active() and not may_write(self):
            cut(self)
            if isinstance(self, ssl.SSLSocket):
                # As when a server has closed a kept connection: the client reads its end, and knows to open another.
                return len(data)
        return real_write(self, data, *flags)

    return write


def may_write(connection: Any) -> bool:
    name = name_of(connection)
    users = _users.get(connection, [])
    if candidates := routes.routes_standing_in(name):
        for route in candidates:
            if route in users:
                route.check_open(name)
                return True
        return False

    block = routes.current_block.get()
    if block is None or names.is_loopback(name):
        return True
    block.check_open(name)
    if block not in users:
        announce(block, name, connection)
        with _lock:
            _users[connection] = [*(user for user in users if not user.has_ended), block]
    return True


def announce(block: routes.Route, name: str, connection: Any) -> None:
    """Has the proxy list the host, or refuse it, as if the block had opened this connection itself."""
    port = 443
    if isinstance(connection, ssl.SSLSocket):
        host, peer_port = connection.getpeername()[:2]
        if not tunnels.is_users_proxy(names.name_of(host), peer_port):
            if names.is_loopback(host):
                return
            port = peer_port
    tunnel = tunnels.Tunnel(block, name, port)
    tunnel.headers["Firedrill-Probe"] = "yes"
    with closing(_socket.socket()) as sock:
        sock.settimeout(tunnels.TIMEOUT_SECONDS)
        tunnel.open(sock)
