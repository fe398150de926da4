"""Interception in the test's own process. The executable supplies the code, the same that it gives to children."""

import importlib
import importlib.util
import os
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from ._binding import Endpoint
from ._control import FiredrillError

PRELOAD = "_firedrill_preload"

_blocks: ModuleType | None = None
_loading = threading.Lock()


@dataclass(frozen=True)
class Interception:
    """What sends a program's requests for `hosts` to a world. Lay `environment` over a child's own variables."""

    proxy: Endpoint
    hosts: list[str]
    directory: Path
    preloads: Path
    environment: dict[str, str] = field(repr=False)
    keys: dict[str, str] = field(repr=False)

    @classmethod
    def from_json(cls, given: Mapping[str, Any]) -> Self:
        proxy = Endpoint(given["proxy"]["url"], given["proxy"]["token"])
        directory, preloads = Path(given["directory"]), Path(given["preloads"])
        return cls(proxy, given["hosts"], directory, preloads, given["environment"], given["keys"])


@contextmanager
def intercept(interception: Interception | Mapping[str, Any]) -> Iterator[Interception]:
    """Within the block, and in the threads, tasks and processes that it starts, the Tools' hosts are the world's.

    A server that is an `http` target passes the `interception` of the invocation that it was sent.
    """
    if not isinstance(interception, Interception):
        interception = Interception.from_json(interception)
    with _load_blocks(interception.preloads).intercept(interception.environment, interception.keys):
        yield interception


def outside_blocks() -> AbstractContextManager[None]:
    """For starting Firedrill itself, which must not take a block's proxy for the user's."""
    return _blocks.outside_blocks() if _blocks else nullcontext()


def users_environment() -> dict[str, str]:
    """This process's variables, less any that are not text and so cannot be sent."""
    return {name: value for name, value in os.environ.items() if _is_text(name + value)}


def _is_text(value: str) -> bool:
    return value.encode(errors="replace").decode() == value


def _load_blocks(directory: Path) -> ModuleType:
    global _blocks
    with _loading:
        if _blocks:
            return _blocks
        # A process that Firedrill started has it already.
        if PRELOAD not in sys.modules:
            file = directory / "python" / PRELOAD / "__init__.py"
            spec = importlib.util.spec_from_file_location(PRELOAD, file)
            if not (spec and spec.loader and file.is_file()):
                message = f"{directory} has no preloads. Is the world on another machine?"
                raise FiredrillError("world.CLOSED", message)
            sys.modules[PRELOAD] = package = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(package)
        _blocks = importlib.import_module(f"{PRELOAD}.blocks")
        return _blocks
