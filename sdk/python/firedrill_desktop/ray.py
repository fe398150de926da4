"""Episodes and drill trials over a Ray cluster. Install it with `pip install "firedrill-desktop[ray]"`."""

import os
import random
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import wait
from contextlib import closing
from pathlib import Path
from typing import Any, Self

try:
    import ray
except ModuleNotFoundError as error:
    error.add_note('A pool needs Ray: pip install "firedrill-desktop[ray]"')
    raise

from ._agent import Agent
from ._control import Control, FiredrillError, StrPath
from ._intercept import outside_blocks
from ._ray_episode import NodeChannel, PoolEpisode
from ._ray_files import pack_build, pack_files
from ._ray_link import NODE_LOST, NodeLink, ask_all, ask_in_turn
from ._ray_needs import Programs
from ._ray_trials import PoolRun
from .types import CaptureOptions, GymDrill, GymInfo, Progress, RunResult, SkippedDrill

__all__ = ["Pool", "PoolEpisode"]

# How long a node gets to end its runs, before its actor is killed.
CLOSE_SECONDS = 20

_turn_lock = threading.Lock()


class Pool:
    """One `firedrill` on each node that has CPUs, with the project as it is now. Close it, or use `with`.

    The nodes get the build, and of the project only `files`: what targets and command graders run or read.
    `max_live` is for each node. `executable` must be right on every machine; without it, each finds its own.
    A pool can be passed to Ray's tasks and actors, and ends with the process that opened it.
    """

    def __init__(
        self,
        root: StrPath = ".",
        *,
        files: Sequence[StrPath] = (),
        build_hash: str | None = None,
        suite: str | None = None,
        tags: Sequence[str] | None = None,
        filter: str | None = None,
        max_live: int | None = None,
        idle_ms: int | None = None,
        executable: StrPath | None = None,
    ) -> None:
        if not ray.is_initialized():
            raise FiredrillError("request.INVALID", "Connect to a cluster with ray.init() before you open a pool.")
        self._root = Path(root).resolve()
        self._executable = None if executable is None else os.fspath(executable)
        self._selection = {"suite": suite, "tags": tags, "filter": filter}
        packed_files = pack_files(self._root, [files] if isinstance(files, str | os.PathLike) else files)
        self.build_hash = self._store_build(build_hash)
        self._build = ray.put(pack_build(self._root, self.build_hash))
        self._programs = Programs(self._root, self.build_hash)

        cluster: list[dict[str, Any]] = ray.nodes()  # type: ignore[no-untyped-call]
        usable = [node for node in cluster if node["Alive"] and node["Resources"].get("CPU", 0) >= 1]
        self._nodes = [NodeLink.start(node) for node in usable]
        if not self._nodes:
            raise FiredrillError("pool.NO_NODES", "No node of this cluster has a CPU.")
        self._turn = 0
        try:
            info = self._open_nodes(packed_files, {"maxLive": max_live, "idleMs": idle_ms})
        except BaseException:
            self.close()
            raise
        self.drills: list[GymDrill] = info["drills"]
        self.skipped: list[SkippedDrill] = info["skipped"]
        self.max_live = info["maxLive"]
        self.idle_ms = info["idleMs"]

    def start(self, drill: str, *, scenario: str | None = None, seed: int | str | None = None) -> PoolEpisode:
        """The nodes take turns. The error episode.LIMIT_REACHED, which is `retryable`, means that all are full."""
        self._check_open()
        with _turn_lock:
            first = self._turn = (self._turn + 1) % len(self._nodes)
        in_turn = self._nodes[first:] + self._nodes[:first]
        node, info = ask_in_turn(in_turn, "start_episode", {"drill": drill, "scenario": scenario, "seed": seed})
        return PoolEpisode(NodeChannel(node, self._root, self._build), info)

    def live_episodes(self) -> dict[str, int]:
        """How many each node has, by Ray's id for it. A node that is lost is left out."""
        return ask_all(self._nodes, "count_live_episodes")

    def run_drills(
        self,
        *,
        agent: Agent | None = None,
        drill: str | None = None,
        target: str | None = None,
        suite: str | None = None,
        tags: Sequence[str] | None = None,
        filter: str | None = None,
        trials: int | None = None,
        retries: int | None = None,
        concurrency: int | None = None,
        seed: int | str | None = None,
        report_dir: StrPath | None = None,
        setup: dict[str, Any] | None = None,
        capture: CaptureOptions | None = None,
        allow_hosts: Sequence[str] | None = None,
        isolate: bool | None = None,
        labels: Mapping[str, str] | None = None,
        record_model: bool | None = None,
        on_progress: Callable[[Progress], object] | None = None,
    ) -> RunResult:
        """As `firedrill_desktop.run_drills`, with one report on this machine. It selects what the pool does by default.

        `agent` is pickled, and runs on the nodes. `concurrency` is for each CPU.
        `on_progress` is called on this thread, once for each trial, as its report arrives.
        """
        self._check_open()
        selection: Mapping[str, Any] = {"drill": drill, "suite": suite, "tags": tags, "filter": filter}
        if all(value is None for value in selection.values()):
            selection = self._selection
        params = {
            **selection,
            "target": target,
            "trials": trials,
            "retries": retries,
            "concurrency": concurrency,
            "seed": seed,
            "buildHash": self.build_hash,
            "setup": setup,
            "capture": capture,
            "allowHosts": allow_hosts,
            "isolate": isolate,
            "labels": dict(labels) if labels else None,
            "recordModel": record_model,
        }
        run = PoolRun(
            nodes=self._nodes,
            root=self._root,
            build=self._build,
            programs=self._programs,
            executable=self._executable,
            params=params,
            agent=agent,
            on_progress=on_progress,
        )
        return run.run(os.path.abspath(report_dir) if report_dir else None)

    def close(self) -> None:
        """Ends every node's process and episodes, and removes its files."""
        nodes, self._nodes = self._nodes, []
        # Ray's own shutdown has ended the actors.
        if not ray.is_initialized():
            return
        wait([node.ask("close") for node in nodes], CLOSE_SECONDS)
        for node in nodes:
            ray.kill(node.actor)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Or each task's copy would put its first episode on the same node."""
        self.__dict__.update(state)
        self._turn = random.SystemRandom().randrange(len(self._nodes) or 1)

    def _check_open(self) -> None:
        if not self._nodes:
            raise FiredrillError("pool.NO_NODES", "This pool is closed.")

    def _store_build(self, build_hash: str | None) -> str:
        with outside_blocks():
            control = Control(self._executable)
        with closing(control):
            plan = control.request(
                "drills.plan", root=str(self._root), buildHash=build_hash, agent=True, **self._selection
            )
        return str(plan["buildHash"])

    def _open_nodes(self, packed_files: bytes, limits: dict[str, Any]) -> GymInfo:
        gym_params = {"buildHash": self.build_hash, **self._selection, **limits}
        # Ray copies each of these to a node once.
        stored = [self._build, ray.put(packed_files), ray.put(self._programs.episode_needs())]
        replies = [node.ask("open", self._executable, *stored, gym_params) for node in self._nodes]
        for node, reply in zip(self._nodes, replies, strict=True):
            try:
                info: GymInfo = reply.result()
            except FiredrillError as error:
                if error.code == NODE_LOST:
                    message = f"The pool could not start on {node.name}. Every node needs firedrill-desktop."
                    raise FiredrillError("control.NOT_STARTED", f"{message}\n{error.__cause__}") from error
                raise FiredrillError(error.code, f"On {node.name}: {error.message}", error.diagnostics) from error
        return info
