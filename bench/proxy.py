"""What interception costs: each call on a kept connection, and each trial."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from .load import Work
from .markdown import duration, figure, header, line, target
from .measures import Settings
from .operated import OperatedWorld, operate
from .projects import ACTOR, bank

HOST = "api.bank.test"
TARGET_SHARE = 0.6
TARGET_SECONDS = 0.030
STARTS = 41
# Each loads what the preloads patch, and ends.
AGENTS = {
    "`true`": ["true"],
    "Python": [sys.executable, "-c", "import asyncio, http.client, ssl, subprocess"],
    "Node": ["node", "-e", "require('node:https'); require('node:child_process')"],
}


def proxy(settings: Settings) -> Iterator[str]:
    with bank_with_host(settings) as root:
        yield from header("On 8 kept connections", "Direct", "Through the proxy, with TLS", "Share", "Target")
        yield rate_line(root, settings)
        yield ""
        yield from header("A trial of", "Starts in", "The runner adds", "The agent adds", "In all", "Target")
        yield from trial_lines(root)


@contextmanager
def bank_with_host(settings: Settings) -> Iterator[Path]:
    with bank(settings.size) as root:
        declaration = root / "firedrill/tools/bank/bank.tool.yaml"
        text = declaration.read_text("utf-8")
        declaration.write_text(text.replace("  id: bank\n", f"  id: bank\n  hosts: [{HOST}]\n"), "utf-8")
        yield root


def rate_line(root: Path, settings: Settings) -> str:
    with operate(root, ACTOR, keep=True) as world:
        http = world.listen(shared=False)
        direct = Work(f"{http.url}/api/accounts/r7", http.token, "", "Owner 7")
        launcher = through(world.request("world.intercept")["proxy"], root / "proxychains.conf")
        proxied = replace(direct, url=f"https://{HOST}/api/accounts/r7", token="made-up", launcher=launcher)
        # In turns, so that a slow spell of the machine falls on both.
        rounds = [[work.rate(settings.seconds) for work in (direct, proxied)] for _ in range(settings.rounds)]
    rates = [statistics.median(column) for column in zip(*rounds, strict=True)]
    share = rates[1] / rates[0]
    cells = [figure(rate, "/s") for rate in rates]
    return line("Read by a route", *cells, f"{share:.0%}", target(f"{TARGET_SHARE:.0%}", share >= TARGET_SHARE))


def through(endpoint: Mapping[str, str], configuration: Path) -> list[str]:
    """wrk knows no proxy, so proxychains sends the CONNECT for it. It then has no part in a request."""
    address = urlsplit(endpoint["url"])
    entry = f"http {address.hostname} {address.port} firedrill {endpoint['token']}"
    configuration.write_text(f"strict_chain\nproxy_dns\n[ProxyList]\n{entry}\n")
    return ["proxychains4", "-q", "-f", str(configuration)]


def trial_lines(root: Path) -> Iterator[str]:
    # What a `command` target has.
    bare = {"PATH": os.environ["PATH"]}
    with operate(root, ACTOR) as world:
        runner_seconds = statistics.median(time_interception(world) for _ in range(STARTS))
        intercepted = bare | world.request("world.intercept", environment=bare)["environment"]
        for name, command in AGENTS.items():
            pairs = [(time_start(command, bare), time_start(command, intercepted)) for _ in range(STARTS)]
            alone = statistics.median(before for before, _ in pairs)
            agent_seconds = max(0, statistics.median(after - before for before, after in pairs))
            added = runner_seconds + agent_seconds
            cells = [duration(seconds) for seconds in (alone, runner_seconds, agent_seconds, added)]
            yield line(name, *cells, target(duration(TARGET_SECONDS), added < TARGET_SECONDS))


def time_interception(world: OperatedWorld) -> float:
    """Of a new binding, as each trial has."""
    binding = world.request("world.listen", actorId=ACTOR, protocols=["http"])["bindingId"]
    return world.child.timed_request("world.intercept", worldInstanceId=world.id, bindingId=binding).seconds


def time_start(command: Sequence[str], environment: Mapping[str, str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, env=environment, check=True)
    return time.perf_counter() - started
