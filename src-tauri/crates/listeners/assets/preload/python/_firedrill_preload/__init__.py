"""Sends a Python program's connections through Firedrill's proxy.

sitecustomize.py does that for a whole process, and the SDK, through `blocks`, for a `with` block.
Every Python process of a trial loads this, so it runs on 3.8, and a module is patched only once it is imported.
"""

from __future__ import annotations

import os
import sys

# Importing `typing` would take longer than all the rest.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

# For each module to patch, the file of this package that does it, and its function.
PATCHES = {
    "socket": ("sockets", "patch_socket"),
    "ssl": ("tls", "patch_ssl"),
    "subprocess": ("children", "patch_subprocess"),
    "asyncio.selector_events": ("loops", "patch_asyncio"),
    "uvloop": ("loops", "patch_uvloop"),
    "trio._socket": ("loops", "patch_trio"),
    "httplib2": ("sockets", "patch_httplib2"),
    "aiohttp.resolver": ("loops", "patch_aiohttp"),
}

# The variables of a process that is intercepted as a whole, as they were before the program could change them.
process_environment: dict[str, str] = {}


def intercept_process() -> None:
    if "FIREDRILL_PROXY" in os.environ:
        process_environment.update(os.environ)
        install()


def install() -> None:
    if any(isinstance(finder, PatchingFinder) for finder in sys.meta_path):
        return
    imported = [name for name in PATCHES if name in sys.modules]
    sys.meta_path.insert(0, PatchingFinder())
    for name in imported:
        patch(name, sys.modules[name])


def patch(name: str, module: ModuleType) -> None:
    file, function = PATCHES[name]
    getattr(__import__(f"{__name__}.{file}", fromlist=[function]), function)(module)


class PatchingFinder:
    """Lets the other finders find a module, and patches it as soon as it has run."""

    def __init__(self) -> None:
        # Tracing libraries have finders like this one, which ask all the others in turn.
        self._finding: set[str] = set()

    def find_spec(self, name: str, path: Any = None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in PATCHES or name in self._finding:
            return None
        self._finding.add(name)
        try:
            for finder in sys.meta_path:
                spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
                if spec is not None:
                    spec.loader = PatchingLoader(spec)  # type: ignore[assignment]
                    return spec
            return None
        finally:
            self._finding.discard(name)


class PatchingLoader:
    def __init__(self, spec: ModuleSpec) -> None:
        self._spec = spec
        self._loader: Any = spec.loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._spec.loader = module.__loader__ = self._loader
        self._loader.exec_module(module)
        patch(self._spec.name, module)
