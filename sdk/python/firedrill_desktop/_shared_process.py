"""The control process that worlds share, and each world's share of it."""

import os
import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from ._control import Control, FiredrillError
from ._intercept import outside_blocks

# These say that the process can take no world, and nothing about the one that was asked for.
UNUSABLE_PROCESS = ("control.ENDED", "world.HANDLERS_STUCK")

# Where the next world opens, by `_launch_key`.
_processes: "dict[Hashable, SharedProcess]" = {}
# Guards `_processes`, each one's count of worlds, and whether a world is closed. Never held during a request.
_lock = threading.Lock()


def _start_over() -> None:
    """A child of os.fork() starts its own processes. The thread that may hold the lock is not in it."""
    global _lock
    _lock = threading.Lock()
    _processes.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_over)


def _launch_key(executable: str) -> Hashable:
    """Everything that a process takes from this one as it starts."""
    environment = dict(os.environ)
    # pytest changes this for every test, and Firedrill does not read it.
    environment.pop("PYTEST_CURRENT_TEST", None)
    # Unlike its path, this can be had for a folder that was removed.
    folder = os.stat(os.curdir)
    return (executable, folder.st_dev, folder.st_ino, frozenset(environment.items()))


def open_world(executable: str, /, **params: Any) -> "WorldHandle":
    """Opens a world in the process that is already running, or else in a new one."""
    key = _launch_key(executable)
    process = _reserve(key, executable)
    try:
        return process.add_reserved_world("world.open", **params)
    except FiredrillError as error:
        if error.code not in UNUSABLE_PROCESS or not process.has_held_a_world:
            raise
    with _lock:
        process.retire()
    return _reserve(key, executable).add_reserved_world("world.open", **params)


def _reserve(key: Hashable, executable: str) -> "SharedProcess":
    with _lock:
        if key not in _processes:
            _processes[key] = SharedProcess(key, executable)
        _processes[key].worlds += 1
        return _processes[key]


class SharedProcess:
    """A control process that ends with its last world."""

    def __init__(self, key: Hashable, executable: str) -> None:
        with outside_blocks():
            self.control = Control(executable)
        # A world counts from before it opens, so that closing another cannot end the process under it.
        self.worlds = 0
        self.has_held_a_world = False
        self._key = key

    def add_reserved_world(self, method: str, /, **params: Any) -> "WorldHandle":
        try:
            info = self.control.request(method, **params)
        except BaseException:
            self.remove_world()
            raise
        self.has_held_a_world = True
        return WorldHandle(self, info["worldInstanceId"])

    def remove_world(self) -> None:
        with _lock:
            self.worlds -= 1
            if self.worlds > 0:
                return
            self.retire()
        self.control.close()

    def retire(self) -> None:
        """It keeps its worlds, but no other is opened in it. The caller holds the lock."""
        if _processes.get(self._key) is self:
            del _processes[self._key]


class WorldHandle:
    """One world's share of a process."""

    def __init__(self, process: SharedProcess, instance_id: str) -> None:
        self._process = process
        self._id = instance_id
        self._is_closed = False

    def request(self, method: str, /, **params: Any) -> Any:
        self._check_open()
        with self._failing_as_closed():
            return self._process.control.request(method, worldInstanceId=self._id, **params)

    def fork(self, seq: int | None) -> "WorldHandle":
        with _lock:
            self._check_open()
            self._process.worlds += 1
        with self._failing_as_closed():
            # Only the id is needed, so `brief` leaves out the manifests, which are most of the answer.
            return self._process.add_reserved_world("world.fork", worldInstanceId=self._id, seq=seq, brief=True)

    def unlisten(self, binding_id: str) -> None:
        try:
            self.request("world.unlisten", bindingId=binding_id)
        except FiredrillError:
            if not self._is_closed and not self._process.control.has_ended:
                raise

    def close(self) -> None:
        with _lock:
            if self._is_closed:
                return
            self._is_closed = True
        try:
            self._process.control.request("world.close", worldInstanceId=self._id)
        except FiredrillError:
            if not self._process.control.has_ended:
                raise
        finally:
            self._process.remove_world()

    def _check_open(self) -> None:
        if self._is_closed:
            raise FiredrillError("world.CLOSED", "This world is closed.")

    @contextmanager
    def _failing_as_closed(self) -> Iterator[None]:
        """A request that `close` overtook finds no such world."""
        try:
            yield
        except FiredrillError:
            self._check_open()
            raise
