"""Interception for a `with` block in the test's own process. The SDK calls `intercept` and `outside_blocks`.

The patches stay once they are made, since work that began in a block may outlive it. They do nothing for other code.
"""

from __future__ import annotations

import multiprocessing.util
import os
import subprocess
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import wraps
from typing import Any

from . import children, install, pools, routes

# Guards the open blocks, and this process's variables.
_lock = threading.RLock()
_keys: dict[routes.Route, dict[str, str]] = {}
# What the variables that hold a block's keys were before.
_users_values: dict[str, str | None] = {}


@contextmanager
def intercept(environment: dict[str, str], keys: dict[str, str]) -> Iterator[None]:
    outer = routes.own_route()
    block = routes.Route(environment, is_block=True, outer=None if outer and outer.has_ended else outer)
    with _lock:
        routes.open_blocks.append(block)
        _keys[block] = keys
        export_keys()
    try:
        pools.cut_real_connections(block)
        with running_in(block):
            yield
    finally:
        with _lock:
            block.has_ended = True
            routes.open_blocks.remove(block)
            del _keys[block]
            export_keys()


def outside_blocks() -> AbstractContextManager[None]:
    return running_in(None)


@contextmanager
def running_in(block: routes.Route | None) -> Iterator[None]:
    # Not `reset`, which raises if an async fixture is torn down in another task than set it up.
    previous = routes.current_block.get()
    routes.current_block.set(block)
    try:
        yield
    finally:
        routes.current_block.set(previous)


def export_keys() -> None:
    """With several blocks open, any one's keys will do: the proxy drops them, and goes by the connection."""
    wanted = {name: value for keys in _keys.values() for name, value in keys.items()}
    for name in wanted:
        _users_values.setdefault(name, os.environ.get(name))
    os.environ.update(wanted)
    for name in _users_values.keys() - wanted.keys():
        value = _users_values.pop(name)
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def in_current_block(function: Callable[..., Any]) -> Callable[..., Any]:
    block = routes.current_block.get()
    if block is None:
        return function

    def run(*args: Any, **kwargs: Any) -> Any:
        with running_in(block):
            return function(*args, **kwargs)

    return run


def patch_threads() -> None:
    real_start = threading.Thread.start
    real_submit: Callable[..., Any] = ThreadPoolExecutor.submit

    @wraps(real_start)
    def start(self: Any) -> None:
        if routes.current_block.get():
            self.run = in_current_block(self.run)
        real_start(self)

    @wraps(real_submit)
    def submit(self: Any, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        function = in_current_block(function)
        # A worker that starts now will also serve other blocks.
        with outside_blocks():
            return real_submit(self, function, *args, **kwargs)

    threading.Thread.start = start  # type: ignore[method-assign]
    ThreadPoolExecutor.submit = submit  # type: ignore[method-assign]


def patch_processes() -> None:
    """These two start a process without `subprocess`, and take no `env`."""
    real_system = os.system
    real_spawn = multiprocessing.util.spawnv_passfds

    def system(command: Any) -> int:
        if routes.current_block.get() is None:
            return real_system(command)
        code = subprocess.call(command, shell=True)
        return -code if code < 0 else code << 8

    def spawnv_passfds(*args: Any) -> int:
        block = routes.current_block.get()
        if block is None:
            return real_spawn(*args)
        with _lock:
            environment = children.environment_for(block, None) or {}
            try:
                # Unlike os.environ, this changes nothing that Python code in other threads reads.
                for name, value in environment.items():
                    os.putenv(name, value)
                return real_spawn(*args)
            finally:
                for name in environment:
                    if name in os.environ:
                        os.putenv(name, os.environ[name])
                    else:
                        os.unsetenv(name)

    os.system = system
    multiprocessing.util.spawnv_passfds = spawnv_passfds  # type: ignore[assignment]


install()
pools.install()
patch_threads()
patch_processes()
