"""Decides where a connection goes, and speaks CONNECT to the proxy."""

from __future__ import annotations

import _socket
import binascii
import os

from . import names, routes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable
    from typing import Any

# Through a tunnel to this name, the program talks to Firedrill's proxy as it would have talked to its own.
PROXY_ITSELF = "proxy.firedrill.invalid"
PROXY_VARIABLES = ("https_proxy", "http_proxy", "all_proxy", "HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY")
# The proxy may try a far host for a while before it answers.
TIMEOUT_SECONDS = 60

# By the two real ends of a tunnel, the address that the program asked for. Local ports recur, so it stays small.
asked_addresses: dict[tuple[Any, Any], Any] = {}
_proxy_addresses: dict[tuple[str, int], list[str]] = {}


def is_tcp(sock: _socket.socket) -> bool:
    return sock.family in (_socket.AF_INET, _socket.AF_INET6) and sock.type == _socket.SOCK_STREAM


def needs_lookup(sock: _socket.socket, address: Any) -> bool:
    """Whether `address` has a name, or else is a placeholder that a client kept from a block that has ended."""
    if not is_tcp(sock) or not isinstance(address, tuple) or len(address) < 2:
        return False
    if names.name_to_look_up(address[0]):
        return True
    return isinstance(address[0], str) and names.is_placeholder(address[0]) and not routes.own_route()


def look_up(sock: _socket.socket, address: Any) -> Any:
    return names.getaddrinfo(names.name_of(address[0]), address[1], sock.family, _socket.SOCK_STREAM)[0][4]


def tunnel_for(sock: _socket.socket, address: Any) -> Tunnel | None:
    """None if the socket is to connect by itself. `address` has been looked up."""
    if not routes.is_active() or not is_tcp(sock) or not isinstance(address, tuple) or len(address) < 2:
        return None
    host = address[0].decode() if isinstance(address[0], bytes) else address[0]
    name, port = names.name_of(host), address[1]
    route = routes.own_route()
    if route and is_proxy_of(route, host, port):
        return None
    if route and (model := model_at(route, name, port)):
        route.check_open(name)
        return Tunnel(route, *model, address)

    # Where code in no block is going through the user's proxy is not known yet, and may be a stood-in host.
    open_blocks = routes.open_blocks.copy()
    block = routes.current_block.get() or (open_blocks[0] if len(open_blocks) == 1 else None)
    if block and is_users_proxy(name, port):
        block.check_open(name)
        return Tunnel(block, PROXY_ITSELF, 80, address)

    if names.is_loopback(host):
        return None
    route = routes.route_for(name)
    return Tunnel(route, name, port, address) if route else None


def addresses_of_proxy(route: routes.Route) -> list[str]:
    """IPv4 first, which a socket of either family can reach."""
    if route.proxy not in _proxy_addresses:
        found = names.real_getaddrinfo(*route.proxy, 0, _socket.SOCK_STREAM)
        _proxy_addresses[route.proxy] = [str(entry[4][0]) for entry in sorted(found)]
    return _proxy_addresses[route.proxy]


def is_proxy_of(route: routes.Route, host: str, port: int) -> bool:
    return port == route.proxy[1] and names.packed(host) in map(names.packed, addresses_of_proxy(route))


def model_at(route: routes.Route, name: str, port: int) -> tuple[str, int] | None:
    """The recorded model that is there, by the name that the proxy knows it by."""
    return next((model for model in route.models if is_same(model, (name, port))), None)


def is_same(one: tuple[str, int], other: tuple[str, int]) -> bool:
    return one[1] == other[1] and (one[0] == other[0] or (names.is_loopback(one[0]) and names.is_loopback(other[0])))


def is_users_proxy(name: str, port: int) -> bool:
    for variable in PROXY_VARIABLES:
        url = os.environ.get(variable)
        if url and (url.lower().startswith("http://") or "://" not in url):
            _, proxy = routes.split_proxy_url(url)
            if is_same(proxy, (name, port)):
                return True
    return False


class Tunnel:
    """One CONNECT, made on the program's own socket."""

    def __init__(self, route: routes.Route, name: str, port: int, asked_address: Any = None) -> None:
        self._route = route
        self._authority = f"[{name}]:{port}" if ":" in name else f"{name}:{port}"
        self._asked_address = asked_address
        self._answer = b""
        credential = binascii.b2a_base64(percent_decoded(route.credential), newline=False).decode()
        self.headers = {"Host": self._authority, "Proxy-Authorization": f"Basic {credential}"}
        if name != PROXY_ITSELF:
            self.headers["Firedrill-Direct"] = "yes"
        if route.is_block:
            # Blocks may share a client, and its pool must not carry one's request to another's world.
            self.headers["Firedrill-Reuse"] = "no"

    def open(self, sock: _socket.socket) -> None:
        """The methods are the base class's, since an SSLSocket's own would already encrypt."""
        timeout = sock.gettimeout()
        if timeout == 0:
            sock.settimeout(TIMEOUT_SECONDS)
        try:
            _socket.socket.connect(sock, self._proxy_address(sock))
            _socket.socket.sendall(sock, self._request())
            while size := self._bytes_to_read():
                self._receive(_socket.socket.recv(sock, size))
        except _socket.timeout:
            raise
        except OSError as error:
            raise self._proxy_is_gone(error) from None
        finally:
            sock.settimeout(timeout)
        self._finish(sock)

    async def open_async(
        self,
        sock: _socket.socket,
        connect: Callable[[Any], Awaitable[object]],
        send: Callable[[bytes], Awaitable[object]],
        receive: Callable[[int], Awaitable[bytes]],
    ) -> None:
        try:
            await connect(self._proxy_address(sock))
            await send(self._request())
            while size := self._bytes_to_read():
                self._receive(await receive(size))
        except OSError as error:
            raise self._proxy_is_gone(error) from None
        self._finish(sock)

    def _proxy_address(self, sock: _socket.socket) -> tuple[str, int]:
        host = addresses_of_proxy(self._route)[0]
        if sock.family == _socket.AF_INET6 and ":" not in host:
            sock.setsockopt(_socket.IPPROTO_IPV6, _socket.IPV6_V6ONLY, 0)
            host = f"::ffff:{host}"
        return host, self._route.proxy[1]

    def _request(self) -> bytes:
        if not self._authority.isprintable() or " " in self._authority:
            raise OSError("that is not a host's name")
        headers = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
        return f"CONNECT {self._authority} HTTP/1.1\r\n{headers}\r\n".encode()

    def _bytes_to_read(self) -> int:
        """Never past the answer's end: in some protocols the far host speaks first, and that is the program's."""
        end = b"\r\n\r\n"
        return next(4 - length for length in (4, 3, 2, 1, 0) if self._answer.endswith(end[:length]))

    def _receive(self, data: bytes) -> None:
        if not data:
            raise OSError("it closed the connection")
        self._answer += data

    def _proxy_is_gone(self, error: OSError) -> OSError:
        host, port = self._route.proxy
        return routes.refusal(self._authority, f"its proxy at {host}:{port} did not answer ({error})")

    def _finish(self, sock: _socket.socket) -> None:
        status, *headers = self._answer.decode(errors="replace").split("\r\n")
        status = status.partition(" ")[2]
        if not status.startswith("200"):
            reasons = [
                line.partition(":")[2].strip() for line in headers if line.lower().startswith("firedrill-error:")
            ]
            raise routes.refusal(self._authority, reasons[0] if reasons else f"its proxy answered {status}")
        if self._asked_address:
            asked_addresses[sock.getsockname(), _socket.socket.getpeername(sock)] = self._asked_address


def percent_decoded(text: str) -> bytes:
    """A token that the user supplies may have characters that a URL escapes."""
    if "%" not in text:
        return text.encode()
    from urllib.parse import unquote_to_bytes

    return unquote_to_bytes(text)
