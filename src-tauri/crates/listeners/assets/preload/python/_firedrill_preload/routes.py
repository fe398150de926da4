"""Which interception a connection belongs to."""

from __future__ import annotations

import errno
from contextvars import ContextVar

from . import process_environment


class Route:
    """One interception, as its variables describe it: of the whole process, or of one `with` block."""

    def __init__(self, environment: dict[str, str], *, is_block: bool = False, outer: Route | None = None) -> None:
        self.environment = environment
        self.is_block = is_block
        self.outer = outer
        self.has_ended = False
        self.tls_context: object = None
        self.directory = environment.get("FIREDRILL_INTERCEPTION_DIR", "")
        self.hosts = [normal_name(host) for host in environment.get("FIREDRILL_HOSTS", "").split(",") if host]
        # The addresses of a recorded model that have no name for `hosts`, such as one on loopback.
        self.models = [split_authority(at) for at in environment.get("FIREDRILL_MODEL_ADDRESSES", "").split(",") if at]
        self.credential, self.proxy = split_proxy_url(environment["FIREDRILL_PROXY"])

    def stands_in_for(self, name: str) -> bool:
        return any(name.endswith(host[1:]) if host.startswith("*.") else name == host for host in self.hosts)

    def check_open(self, name: str) -> None:
        if self.has_ended:
            raise refusal(name, "the intercept() block in which this work began has ended")


def normal_name(host: str | bytes | bytearray) -> str:
    name = host if isinstance(host, str) else host.decode("latin-1")
    if not name.isascii():
        name = name.encode("idna").decode()
    return name.lower().rstrip(".")


def split_proxy_url(url: str) -> tuple[str, tuple[str, int]]:
    """The credential, and the host and port. `urllib.parse` is slow to import."""
    credential, _, authority = url.split("://", 1)[-1].rpartition("@")
    return credential, split_authority(authority.rstrip("/"))


def split_authority(authority: str) -> tuple[str, int]:
    host, _, port = authority.rpartition(":")
    if not host or not port.isdecimal():
        host, port = authority, "80"
    return normal_name(host.strip("[]")), int(port)


def refusal(name: str, reason: str) -> OSError:
    return ConnectionRefusedError(errno.ECONNREFUSED, f"Firedrill did not connect to {name}: {reason}")


process_route = Route(process_environment) if process_environment else None
current_block: ContextVar[Route | None] = ContextVar("firedrill_block", default=None)
open_blocks: list[Route] = []


def own_route() -> Route | None:
    """The route of the code that is running."""
    return current_block.get() or process_route


def is_active() -> bool:
    return bool(own_route() or open_blocks)


def routes_standing_in(name: str) -> list[Route]:
    """There are several only for code that is in no block, which could mean any that is open."""
    route = current_block.get()
    if route is None:
        blocks = [block for block in open_blocks.copy() if block.stands_in_for(name)]
        if blocks:
            return blocks
        route = process_route
    while route and not route.stands_in_for(name):
        route = route.outer
    return [route] if route else []


def route_for(name: str) -> Route | None:
    """The route that must carry a connection to this host, if any. Raises if the connection must not be made."""
    candidates = routes_standing_in(name)
    if len(candidates) > 1:
        raise refusal(
            name,
            f"{len(candidates)} intercept() blocks are open, and this thread or task is in none of them. "
            "Start it inside its block, or run the work with contextvars.copy_context().run",
        )
    route = candidates[0] if candidates else own_route()
    if route:
        route.check_open(name)
    return route
