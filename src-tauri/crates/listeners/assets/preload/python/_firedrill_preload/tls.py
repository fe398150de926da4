"""Patches `ssl`, so that TLS to a stood-in host trusts the session's authority, and nothing else.

The client's own context is set aside for that one connection and never changed. So its other connections trust what
they did, and a connection that somehow reached the real vendor would fail before it sent a request.
"""

from __future__ import annotations

import os

from . import routes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Called with each new client connection, once a block has been opened.
observers: list[Callable[[Any], None]] = []


def patch_ssl(ssl: Any) -> None:
    # `truststore` may have put a subclass in its place.
    context_class = next(base for base in ssl.SSLContext.__mro__ if base.__module__ == "ssl")
    real_wrap_socket = context_class.wrap_socket
    real_wrap_bio = context_class.wrap_bio

    def context_for(host: str | bytes | None) -> Any:
        name = routes.normal_name(host or "")
        route = routes.route_for(name) if routes.routes_standing_in(name) else None
        if route is None:
            return None
        if route.tls_context is None:
            context = context_class(ssl.PROTOCOL_TLS_CLIENT)
            context.load_verify_locations(os.path.join(route.directory, "authority.pem"))
            context.set_alpn_protocols(["http/1.1"])
            route.tls_context = context
        return route.tls_context

    def wrap_socket(
        self: Any,
        sock: Any,
        server_side: bool = False,
        do_handshake_on_connect: bool = True,
        suppress_ragged_eofs: bool = True,
        server_hostname: str | bytes | None = None,
        session: Any = None,
    ) -> Any:
        if context := context_for(server_hostname):
            self, session = context, None
        options = (server_side, do_handshake_on_connect, suppress_ragged_eofs, server_hostname, session)
        return observed(real_wrap_socket(self, sock, *options))

    def wrap_bio(
        self: Any,
        incoming: Any,
        outgoing: Any,
        server_side: bool = False,
        server_hostname: str | bytes | None = None,
        session: Any = None,
    ) -> Any:
        if context := context_for(server_hostname):
            self, session = context, None
        return observed(real_wrap_bio(self, incoming, outgoing, server_side, server_hostname, session))

    context_class.wrap_socket = wrap_socket
    context_class.wrap_bio = wrap_bio


def observed(connection: Any) -> Any:
    for observer in observers:
        observer(connection)
    return connection
