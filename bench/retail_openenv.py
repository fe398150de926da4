"""Whole retail episodes a second over OpenEnv: `firedrill gym` beside a Python environment on OpenEnv's own server."""

import json
import os
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .load import CONNECTIONS
from .markdown import duration, figure, header, line, target
from .measures import Settings
from .operated import expect
from .projects import scratch
from .retail import PROGRAMS, Retail, python_program
from .sides import ours, start

TARGET_RATIO = 10
OURS = "`firedrill gym`"
# By title, the argument of environment.py.
PEERS = {"Python": "plain", "Python, async": "async"}


@dataclass(frozen=True)
class Server:
    url: str
    pid: int


@dataclass(frozen=True)
class Client:
    """Its command also takes a URL and a number of seconds. It fails unless every reward is 1."""

    title: str
    command: list[str]
    has_target: bool


@dataclass(frozen=True)
class Load:
    episodes_a_second: float
    # Processor time for one episode.
    server_seconds: float
    client_seconds: float


def openenv(retail: Retail, settings: Settings) -> Iterator[str]:
    with scratch() as folder, ExitStack() as stack:
        plan = write_plan(retail, folder / "plan.json")
        generator = str(folder / "generator")
        subprocess.check_call(["go", "build", "-o", generator, "generator.go", "websocket.go"], cwd=PROGRAMS)
        servers = {OURS: stack.enter_context(serve([ours().executable, "gym", "--json"], retail))}
        if settings.with_peers:
            for title, style in PEERS.items():
                servers[title] = stack.enter_context(
                    serve(python_program("environment.py", retail.data, style), retail)
                )
            expect_same_answers(servers, plan)
        options = [str(plan), str(CONNECTIONS)]
        clients = [
            Client("A connection for each episode", [generator, "reconnect", *options], has_target=True),
            Client("Connections that reset again", [generator, "reuse", *options], has_target=True),
            Client(
                "The stock client, resetting again", python_program("client.py", "load", *options), has_target=False
            ),
        ]
        yield from header("Over OpenEnv", "Server", "Episodes", "Server's time", "Client's time", "Ratio", "Target")
        for client in clients:
            yield from client_lines(client, servers, settings)


def write_plan(retail: Retail, path: Path) -> Path:
    """For each drill, the messages that a client sends."""

    def step(name: str, arguments: object) -> object:
        return {"type": "step", "data": {"type": "call_tool", "tool_name": name, "arguments": arguments}}

    episodes = []
    for drill, calls in retail.gold_calls.items():
        steps = [step(call["operationId"], call["arguments"]) for call in calls]
        episodes.append([{"type": "reset", "data": {"drill": drill}}, *steps, step("finish", {})])
    path.write_text(json.dumps(episodes))
    return path


@contextmanager
def serve(command: list[Any], retail: Retail) -> Iterator[Server]:
    with start(command, retail.root) as child:
        yield Server(child.read()["url"], child.process.pid)


def expect_same_answers(servers: dict[str, Server], plan: Path) -> None:
    """A reward says nothing of the reads, so every answer is compared once."""
    answers = {
        title: json.loads(subprocess.check_output(python_program("client.py", "answers", plan, server.url)))
        for title, server in servers.items()
    }
    for title in PEERS:
        for theirs, our_answer in zip(answers[title], answers[OURS], strict=True):
            expect(f"An answer of {title}", theirs, our_answer)


def client_lines(client: Client, servers: dict[str, Server], settings: Settings) -> Iterator[str]:
    for server in servers.values():
        measure(client, server, seconds=1)
    # In turns, so that a slow spell of the machine falls on all.
    rounds = [
        {title: measure(client, server, settings.seconds) for title, server in servers.items()}
        for _ in range(settings.rounds)
    ]
    rates = {title: statistics.median(loads[title].episodes_a_second for loads in rounds) for title in servers}
    for title, rate in rates.items():
        server_time = duration(statistics.median(loads[title].server_seconds for loads in rounds))
        client_time = duration(statistics.median(loads[title].client_seconds for loads in rounds))
        cells = [title, figure(rate, "/s"), server_time, client_time]
        if title == OURS:
            yield line(client.title, *cells, "", "")
            continue
        ratio = rates[OURS] / rate
        goal = target(f"{TARGET_RATIO}×", ratio >= TARGET_RATIO) if client.has_target else ""
        yield line("", *cells, f"{ratio:.1f}×", goal)


def measure(client: Client, server: Server, seconds: int) -> Load:
    before = processor_seconds(server.pid)
    played = json.loads(subprocess.check_output([*client.command, server.url, str(seconds)]))
    spent = processor_seconds(server.pid) - before
    episodes = played["episodes"]
    return Load(episodes / played["seconds"], spent / episodes, played["processorSeconds"] / episodes)


def processor_seconds(pid: int) -> float:
    """In the process and in the kernel for it, on Linux."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    user, system = fields[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
