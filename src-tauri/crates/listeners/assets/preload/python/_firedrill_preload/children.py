"""Gives the interception's variables to child processes, even to one that is started with an `env` of its own."""

from __future__ import annotations

import os

from . import routes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

PROXY_VARIABLES = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY")
OWN_VARIABLES = (
    "FIREDRILL_PROXY",
    "FIREDRILL_HOSTS",
    "FIREDRILL_MODEL_ADDRESSES",
    "FIREDRILL_INTERCEPTION_DIR",
    "FIREDRILL_PRELOADS",
    "FIREDRILL_REPLACED",
    "PYTHONPATH",
    "NODE_OPTIONS",
    "LD_PRELOAD",
)
TRUST_VARIABLES = (
    "SSL_CERT_FILE",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "HTTPLIB2_CA_CERTS",
    "GIT_SSL_CAINFO",
    "DENO_CERT",
)


def patch_subprocess(subprocess: Any) -> None:
    subprocess.Popen.__init__ = with_environment(subprocess.Popen.__init__, position=11)


def with_environment(start: Callable[..., Any], position: int | None = None) -> Callable[..., Any]:
    """Wraps a function that takes `env`, by name or at `position`."""
    from functools import wraps

    @wraps(start)
    def start_intercepted(*args: Any, **options: Any) -> Any:
        route = routes.own_route()
        if route and position and len(args) > position:
            args = (*args[:position], environment_for(route, args[position]), *args[position + 1 :])
        elif route:
            options["env"] = environment_for(route, options.get("env"))
        return start(*args, **options)

    return start_intercepted


def environment_for(route: routes.Route, given: Mapping[Any, Any] | None) -> dict[str, str] | None:
    if route.has_ended:
        raise OSError("Firedrill did not start a process: the intercept() block in which this work began has ended")
    own = {os.fsdecode(name): os.fsdecode(value) for name, value in (os.environ if given is None else given).items()}
    chosen = {name for name, value in own.items() if value != os.environ.get(name)}
    if "FIREDRILL_PROXY" in chosen:
        return own  # It was given an interception on purpose.

    if route.is_block:
        added = route.environment.copy()
    else:
        # The rest of this process's variables may be what the caller wants to keep from the child.
        names = (*OWN_VARIABLES, *TRUST_VARIABLES, *PROXY_VARIABLES, *map(str.lower, PROXY_VARIABLES))
        added = {name: route.environment[name] for name in names if name in route.environment}
    for name in chosen.intersection(TRUST_VARIABLES):
        added.pop(name, None)
    preloads = added.get("FIREDRILL_PRELOADS", "")
    added["PYTHONPATH"] = with_first(os.path.join(preloads, "python"), os.pathsep, own.get("PYTHONPATH"))
    require, file, _ = added.get("NODE_OPTIONS", "").partition('preload.cjs"')
    added["NODE_OPTIONS"] = with_first(require + file, " ", own.get("NODE_OPTIONS"))
    library = os.path.join(preloads, "restore.so")
    if library in added.pop("LD_PRELOAD", ""):
        added["LD_PRELOAD"] = with_first(library, ":", own.get("LD_PRELOAD"))
    environment = {**own, **added}
    return None if given is None and environment == own else environment


def with_first(ours: str, separator: str, value: str | None) -> str:
    if not value:
        return ours
    return value if value.startswith(ours) else f"{ours}{separator}{value}"
