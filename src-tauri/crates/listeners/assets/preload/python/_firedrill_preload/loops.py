"""Patches event loops, so that they go on running while the proxy connects to a far host.

uvloop and aiodns also look names up, and uvloop connects, in C, where `socket`'s patches do not reach.
"""

from __future__ import annotations

import socket
from functools import partial

from . import children, names, routes, tunnels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def patch_asyncio(selector_events: Any) -> None:
    patch_sock_connect(selector_events.BaseSelectorEventLoop)


def patch_sock_connect(loop_class: Any) -> None:
    real_sock_connect = loop_class.sock_connect

    async def sock_connect(self: Any, sock: socket.socket, address: Any) -> None:
        if tunnels.needs_lookup(sock, address):
            address = await self.run_in_executor(None, tunnels.look_up, sock, address)
        tunnel = tunnels.tunnel_for(sock, address)
        connect = partial(real_sock_connect, self, sock)
        if tunnel:
            await tunnel.open_async(sock, connect, partial(self.sock_sendall, sock), partial(self.sock_recv, sock))
        else:
            await connect(address)

    loop_class.sock_connect = sock_connect


def patch_uvloop(uvloop: Any) -> None:
    patch_sock_connect(uvloop.Loop)
    real_getaddrinfo = uvloop.Loop.getaddrinfo
    real_create_connection = uvloop.Loop.create_connection

    async def getaddrinfo(self: Any, host: Any, port: Any, **options: int) -> Any:
        if names.name_to_look_up(host):
            return await self.run_in_executor(None, partial(socket.getaddrinfo, host, port, **options))
        return await real_getaddrinfo(self, host, port, **options)

    async def create_connection(
        self: Any, protocol_factory: Any, host: Any = None, port: Any = None, **options: Any
    ) -> Any:
        if not host or not routes.is_active():
            return await real_create_connection(self, protocol_factory, host, port, **options)
        if options.get("ssl") and options.get("server_hostname") is None:
            options["server_hostname"] = host
        lookup = {name: options.pop(name, 0) for name in ("family", "proto", "flags")}
        if names.name_to_look_up(host):
            found = await self.getaddrinfo(host, port, type=socket.SOCK_STREAM, **lookup)
        else:
            found = [(socket.AF_INET6 if ":" in routes.normal_name(host) else socket.AF_INET, (host, int(port)))]
        options["sock"] = await connect_to_any(self, found, options.pop("local_addr", None))
        return await real_create_connection(self, protocol_factory, **options)

    uvloop.Loop.getaddrinfo = getaddrinfo
    uvloop.Loop.create_connection = create_connection
    uvloop.Loop.subprocess_exec = children.with_environment(uvloop.Loop.subprocess_exec)
    uvloop.Loop.subprocess_shell = children.with_environment(uvloop.Loop.subprocess_shell)


async def connect_to_any(loop: Any, found: list[Any], local_address: Any) -> socket.socket:
    for entry in found:
        sock = socket.socket(entry[0])
        try:
            sock.setblocking(False)
            if local_address:
                sock.bind(local_address)
            await loop.sock_connect(sock, entry[-1])
            break
        except BaseException as error:
            sock.close()
            if entry is found[-1] or not isinstance(error, OSError):
                raise
    return sock


def patch_trio(trio_socket: Any) -> None:
    real_connect = trio_socket._SocketType.connect

    async def connect(self: Any, address: Any) -> None:
        import trio

        if tunnels.needs_lookup(self, address):
            address = await trio.to_thread.run_sync(tunnels.look_up, self, address)
        tunnel = tunnels.tunnel_for(self._sock, address)
        if tunnel:
            await tunnel.open_async(self._sock, partial(real_connect, self), self.send, self.recv)
        else:
            await real_connect(self, address)

    trio_socket._SocketType.connect = connect


def patch_aiohttp(resolver: Any) -> None:
    real_resolve = resolver.AsyncResolver.resolve

    async def resolve(self: Any, host: str, *args: Any, **options: Any) -> Any:
        name = names.name_to_look_up(host)
        if name is None:
            return await real_resolve(self, host, *args, **options)
        if not routes.routes_standing_in(name):
            try:
                found = await real_resolve(self, host, *args, **options)
                return [{**entry, "host": names.remember(name, entry["host"])} for entry in found]
            except OSError:
                if not routes.own_route():
                    raise
        return await resolver.ThreadedResolver().resolve(host, *args, **options)

    resolver.AsyncResolver.resolve = resolve
