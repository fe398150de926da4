"""What is measured: our executable, and the peers, which are installed outside the checkout on first use."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .load import Environment, Work, create_customer, read_customer
from .projects import ACTOR, scratch

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "firedrill")
REFERENCE = "firedrill-run==1.0.1"
EMULATE = "emulate@0.12.2"
# Later ones need Node 24.
PRISM = "@stoplight/prism-cli@5.14.2"
CUSTOMERS = Path(__file__).with_name("customers.openapi.yaml")


@dataclass(frozen=True)
class Timed:
    result: Any
    seconds: float


class Child:
    """A process that speaks JSON lines."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process

    def read_line(self) -> str:
        assert self.process.stdout
        if not (line := self.process.stdout.readline()).endswith("\n"):
            raise EOFError(f"{self.process.args!r} ended early")
        return str(line)

    def read(self) -> Any:
        return json.loads(self.read_line())

    def request(self, method: str, **params: object) -> Any:
        return self.timed_request(method, **params).result

    def timed_request(self, method: str, **params: object) -> Timed:
        """The time is from sending the line to having the answer's. Python's work on JSON is not in it."""
        assert self.process.stdin
        message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}) + "\n"
        started = time.perf_counter()
        self.process.stdin.write(message)
        self.process.stdin.flush()
        while True:
            line = self.read_line()
            seconds = time.perf_counter() - started
            if "id" in (reply := json.loads(line)):
                break
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return Timed(reply["result"], seconds)


@contextmanager
def start(command: Sequence[str | Path], cwd: Path, *, ends_with_input: bool = False) -> Iterator[Child]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=cwd, stdin=pipe, stdout=pipe, text=True) as process:
        try:
            yield Child(process)
        finally:
            if not ends_with_input:
                process.send_signal(signal.SIGINT)
            process.communicate(timeout=120)


def largest_resident_megabytes(pid: int) -> float:
    """Of the process and its descendants. The reference is thus not charged for the Python that launches it."""
    rows = [line.split() for line in subprocess.check_output(["ps", "-Ao", "pid=,ppid=,rss="], text=True).splitlines()]

    def largest(pid: str) -> int:
        own = [int(kilobytes) for child, _, kilobytes in rows if child == pid]
        return max(own + [largest(child) for child, parent, _ in rows if parent == pid])

    return largest(str(pid)) * 1024 / 1e6


@dataclass(frozen=True)
class World:
    child: Child
    id: str
    env: Environment

    def reset(self) -> None:
        self.child.request("world.reset", worldInstanceId=self.id)

    def megabytes(self) -> float:
        return largest_resident_megabytes(self.child.process.pid)


@dataclass(frozen=True)
class Firedrill:
    """An implementation of the format."""

    executable: Path
    control: Sequence[str | Path]

    @contextmanager
    def open(self, root: Path, *, keep: bool = True) -> Iterator[World]:
        with start(self.control, root, ends_with_input=True) as child:
            # `keep` stores the world as `serve` does.
            world = child.request("world.open", root=str(root), keep=keep)["worldInstanceId"]
            binding = child.request("world.listen", worldInstanceId=world, actorId=ACTOR)
            yield World(child, world, binding["environment"])

    @contextmanager
    def serve(self, root: Path, actor: str | None = ACTOR) -> Iterator[Environment]:
        """A world with one actor needs none named."""
        choice = ["--actor", actor] if actor else []
        with start([self.executable, "serve", "--no-open", "--json", *choice], root) as child:
            yield child.read()["environment"]

    def run(self, root: Path, *arguments: str) -> Any:
        return json.loads(subprocess.check_output([self.executable, *arguments, "--json"], cwd=root))


def ours() -> Firedrill:
    executable = Path(os.environ["FIREDRILL_BIN_DIR"], "firedrill").absolute()
    return Firedrill(executable, [executable, "control"])


def reference() -> Firedrill:
    programs = CACHE / "peers" / REFERENCE.replace("==", "-") / "bin"
    if not (programs / "firedrill").exists():
        subprocess.check_call([sys.executable, "-m", "venv", programs.parent])
        subprocess.check_call([programs / "pip", "install", "--quiet", REFERENCE], stdout=sys.stderr)
    return Firedrill(programs / "firedrill", [programs / "python", Path(__file__).with_name("reference_control.py")])


@contextmanager
def demo() -> Iterator[Path]:
    with scratch() as root:
        ours().run(root, "init", "--template", "support-desk")
        yield root


@contextmanager
def our_stripe() -> Iterator[Work]:
    with demo() as root, ours().serve(root, "agent") as env:
        yield create_customer(env["FIREDRILL_HTTP_URL"], env["FIREDRILL_HTTP_TOKEN"])


@contextmanager
def imported_customers() -> Iterator[tuple[str, str]]:
    """The origin and the token."""
    with scratch() as root:
        ours().run(root, "tool", "import", str(CUSTOMERS))
        with ours().serve(root, actor=None) as env:
            yield env["FIREDRILL_HTTP_URL"], env["FIREDRILL_HTTP_TOKEN"]


@contextmanager
def emulated_stripe() -> Iterator[Work]:
    with node_server(EMULATE, "start", "--service", "stripe") as origin:
        # It allows a token 5,000 requests and accepts any token, so each request has its own.
        yield create_customer(origin, "sk_test_{fresh}")


@contextmanager
def prism_customer() -> Iterator[Work]:
    with node_server(PRISM, "mock", str(CUSTOMERS), "--verboseLevel", "silent") as origin:
        # It keeps no state, and answers with the description's example.
        yield read_customer(origin, "made-up", "cus_Q3bV7mXk2LpR9sTd")


def npm_package(pinned: str) -> Path:
    """The folder of NAME@VERSION."""
    name, version = pinned.rsplit("@", 1)
    prefix = CACHE / "peers" / f"{Path(name).name}-{version}"
    folder = prefix / "node_modules" / name
    if not folder.exists():
        command: list[str | Path] = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", prefix, pinned]
        subprocess.check_call(command, stdout=sys.stderr)
    return folder


@contextmanager
def node_server(pinned: str, *arguments: str) -> Iterator[str]:
    """Starts an npm package's command on a free port, and gives its origin."""
    folder = npm_package(pinned)
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    with start([CACHE / "node/bin/node", "dist/index.js", *arguments, "--port", str(port)], folder) as child:
        while not accepts(port):
            if child.process.poll() is not None:
                raise RuntimeError(f"{pinned} did not start")
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"


def accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
