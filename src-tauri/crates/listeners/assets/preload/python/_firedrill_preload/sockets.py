"""Patches `socket`, on which every client that is written in Python stands."""

from __future__ import annotations

import _socket
import errno
import os

from . import names, routes, tunnels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

REQUEST_STARTS = (b"GET ", b"POST ", b"PUT ", b"PATCH ", b"DELETE ", b"HEAD ", b"OPTIONS ", b"CONNECT ")


def patch_socket(socket: Any) -> None:
    # socket.getaddrinfo calls this one, so those who have already imported it by name are covered too.
    _socket.getaddrinfo = names.getaddrinfo
    socket.gethostbyname = when_intercepted(socket.gethostbyname, names.gethostbyname)
    socket.gethostbyname_ex = when_intercepted(socket.gethostbyname_ex, names.gethostbyname_ex)

    real_connect = socket.socket.connect
    real_connect_ex = socket.socket.connect_ex

    def connect(self: _socket.socket, address: Any) -> None:
        if tunnels.needs_lookup(self, address):
            address = tunnels.look_up(self, address)
        tunnel = tunnels.tunnel_for(self, address)
        if tunnel:
            tunnel.open(self)
        else:
            real_connect(self, address)

    def connect_ex(self: _socket.socket, address: Any) -> Any:
        if tunnels.needs_lookup(self, address):
            address = tunnels.look_up(self, address)
        try:
            tunnel = tunnels.tunnel_for(self, address)
            if tunnel:
                tunnel.open(self)
                return 0
        except OSError as error:
            return error.errno or errno.ETIMEDOUT
        return real_connect_ex(self, address)

    socket.socket.connect = connect
    socket.socket.connect_ex = connect_ex
    socket.socket.getpeername = getpeername
    socket.socket.send = checking_requests(socket.socket.send)
    socket.socket.sendall = checking_requests(socket.socket.sendall)


def patch_httplib2(httplib2: Any) -> None:
    """Without PySocks it ignores HTTPS_PROXY, but refuses plain HTTP if HTTP_PROXY is set. It needs neither of ours."""
    route = routes.process_route
    if route and httplib2.socks is None:
        real_proxy_info = httplib2.proxy_info_from_url

        def proxy_info_from_url(url: str, *args: Any, **options: Any) -> Any:
            return None if url == route.environment["FIREDRILL_PROXY"] else real_proxy_info(url, *args, **options)

        httplib2.proxy_info_from_url = proxy_info_from_url


def when_intercepted(real: Callable[[str], Any], ours: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda host: ours(host) if names.name_to_look_up(host) else real(host)


def getpeername(self: _socket.socket) -> Any:
    """Some programs check, once connected, that they have not reached an internal address."""
    peer = _socket.socket.getpeername(self)
    return tunnels.asked_addresses.get((self.getsockname(), peer), peer)


def checking_requests(real_send: Callable[..., Any]) -> Callable[..., Any]:
    def send(self: _socket.socket, data: Any, *flags: int) -> Any:
        if routes.is_active() and starts_a_request(data):
            try:
                check_request(self, bytes(data[:8192]))
                reroute_to_recorder(self)
            except ConnectionRefusedError:
                # Some clients pass over an error in sending, and wait for the answer.
                _socket.socket.shutdown(self, _socket.SHUT_RDWR)
                raise
        return real_send(self, data, *flags)

    return send


def starts_a_request(data: Any) -> bool:
    is_bytes = isinstance(data, (bytes, bytearray)) or (isinstance(data, memoryview) and data.ndim == 1)
    return is_bytes and bytes(data[:8]).startswith(REQUEST_STARTS)


def check_request(sock: _socket.socket, request: bytes) -> None:
    """Stops plain HTTP that names a stood-in host on a connection that was not redirected.

    That is one which was opened before a block began, or one to a proxy that the program chose for itself.
    """
    first_line, *headers = request.partition(b"\r\n\r\n")[0].decode("ascii", "ignore").split("\r\n")
    method, target, *_ = first_line.split(" ")
    is_for_a_proxy = not target.startswith("/")
    hosts = [target] if method == "CONNECT" else [line[5:].strip() for line in headers if line[:5].lower() == "host:"]
    if not hosts or not tunnels.is_tcp(sock):
        return
    name, _ = routes.split_authority(hosts[0])
    candidates = routes.routes_standing_in(name)
    if not candidates:
        return
    host, port = _socket.socket.getpeername(sock)[:2]
    known = [*candidates, routes.own_route()]
    if any(route and tunnels.is_proxy_of(route, host, port) for route in known):
        return
    if is_for_a_proxy or not names.is_loopback(host):
        routes.route_for(name)
        raise routes.refusal(name, f"a Tool stands in for it, and this connection leads to {host}:{port} instead")


def reroute_to_recorder(sock: _socket.socket) -> None:
    """A client may have kept a connection to the model from before the block. It is given a tunnel in its place."""
    route = routes.own_route()
    if not route or not route.models or not tunnels.is_tcp(sock):
        return
    peer = _socket.socket.getpeername(sock)
    model = tunnels.model_at(route, *peer[:2])
    if not model:
        return
    route.check_open(model[0])
    # An event loop would go on watching the old connection, and Windows cannot swap one.
    if sock.gettimeout() == 0 or os.name == "nt":
        raise routes.refusal(model[0], "this pooled connection was opened outside the intercept() block. Try again")
    fresh = _socket.socket(sock.family)
    try:
        fresh.settimeout(sock.gettimeout())
        fresh.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
        tunnels.Tunnel(route, *model, peer).open(fresh)
        os.dup2(fresh.fileno(), sock.fileno(), inheritable=False)
    finally:
        fresh.close()
