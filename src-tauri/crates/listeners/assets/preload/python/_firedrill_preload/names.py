"""Looks names up, and remembers which name gave an address, since the proxy is told the name.

A stood-in host is never looked up. It gets a placeholder, so a C library that is handed the address cannot reach the
vendor. Other hosts get their real addresses, or a placeholder if only the proxy may be able to find them.
"""

from __future__ import annotations

import _socket

from . import routes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# RFC 7526 retired this network, and no one has been given it. Unlike the private and the documentation networks,
# it passes the checks with which a program refuses to call internal addresses.
PLACEHOLDER_NETWORK = "192.88.99."

real_getaddrinfo = _socket.getaddrinfo

_placeholders: dict[str, str] = {}
# For each address, the names that gave it, latest last, each with the very string that the program was given.
_names: dict[str, dict[str, str]] = {}
_loopback_names = {"", "localhost"}


def packed(host: str) -> bytes | None:
    """The bytes of an IP address, four if it is IPv4 in any form. None for a name."""
    try:
        if ":" not in host:
            return _socket.inet_aton(host)
        address = _socket.inet_pton(_socket.AF_INET6, host.partition("%")[0])
    except (OSError, ValueError):
        return None
    return address[12:] if address.startswith(bytes(10) + b"\xff\xff") else address


def is_loopback(host: str) -> bool:
    address = packed(host)
    if address is None:
        return host in _loopback_names
    return not any(address) or address == bytes(15) + b"\x01" or (len(address) == 4 and address[0] == 127)


def is_placeholder(address: str) -> bool:
    return address.startswith(PLACEHOLDER_NETWORK) and address in _names


def placeholder(name: str) -> str:
    # From .2 on, because old relays may still answer at .1.
    return _placeholders.setdefault(name, f"{PLACEHOLDER_NETWORK}{2 + len(_placeholders) % 253}")


def remember(name: str, address: str) -> str:
    """Returns the string to give to the program."""
    if is_loopback(address):
        _loopback_names.add(name)
        return address
    names = _names.setdefault(address, {})
    names[name] = given = names.pop(name, address)
    return given


def name_of(address: str) -> str:
    """Hosts behind one CDN share addresses. Clients pass on the string that they got, so its identity tells which."""
    names = _names.get(address, {}).copy()
    for name, given in names.items():
        if given is address:
            return name
    return next(reversed(names), address)


def name_to_look_up(host: Any) -> str | None:
    """None if this lookup is not Firedrill's business."""
    if not isinstance(host, (str, bytes)) or not routes.is_active():
        return None
    name = routes.normal_name(host)
    return name if name and packed(name) is None else None


def getaddrinfo(host: Any, port: Any, family: int = 0, type: int = 0, proto: int = 0, flags: int = 0) -> list[Any]:
    name = name_to_look_up(host)
    if name is None or flags & _socket.AI_NUMERICHOST:
        numeric = real_getaddrinfo(host, port, family, type, proto, flags)
        # An address stays the same string, for `name_of`.
        return [with_address(entry, host) if entry[4][0] == host else entry for entry in numeric]

    def look_up_placeholder() -> list[Any]:
        if family == _socket.AF_INET6:
            return real_getaddrinfo(f"::ffff:{placeholder(name)}", port, family, type, proto)
        return real_getaddrinfo(placeholder(name), port, family, type, proto)

    found: list[Any]
    if routes.routes_standing_in(name):
        # Clients pass on a lookup's error more faithfully than a connection's.
        routes.route_for(name)
        found = look_up_placeholder()
    else:
        try:
            found = real_getaddrinfo(host, port, family, type, proto, flags)
        except _socket.gaierror as error:
            # An isolated program has no name server. But one that gives no port is asking whether the name exists.
            is_for_connecting = port and not flags & _socket.AI_PASSIVE
            if not routes.own_route() or not (is_for_connecting or error.errno == _socket.EAI_AGAIN):
                raise
            found = look_up_placeholder()
    return [with_address(entry, remember(name, str(entry[4][0]))) for entry in found]


def with_address(entry: Any, address: str) -> Any:
    return (*entry[:4], (address, *entry[4][1:]))


def gethostbyname_ex(host: str) -> tuple[str, list[str], list[str]]:
    found = getaddrinfo(host, None, _socket.AF_INET, _socket.SOCK_STREAM, 0, _socket.AI_CANONNAME)
    addresses = [entry[4][0] for entry in found]
    return (host if is_placeholder(addresses[0]) else found[0][3]), [], addresses


def gethostbyname(host: str) -> str:
    return gethostbyname_ex(host)[2][0]
