"""An episode that lives on a node. Its requests are `Episode`'s own, and its files are written by its caller."""

import json
import os
import socket
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ray

from ._control import FiredrillError, StrPath
from ._episode import Episode, EpisodeEndpoint
from ._ray_files import REPORTS, restore_report
from ._ray_link import NODE_LOST, NodeLink
from ._ray_node import PackedReport
from .types import EpisodeInfo, RunResult

ATTEMPT_PATHS = ("reportDirectory", "htmlReport", "jsonReport", "junitReport")
RUN_PATHS = ("reportDirectory", "reportIndex", "junitReport")


@dataclass(frozen=True)
class NodeChannel:
    """An episode's `Channel` to its node."""

    node: NodeLink
    # The caller's project, and the packed build in Ray's object store.
    root: Path
    build: "ray.ObjectRef[bytes]"

    # Only a request can tell, so `PoolEpisode.close` looks at its error.
    has_ended = False

    def send(self, method: str, /, **params: Any) -> Future[Any]:
        return self.node.ask("request", method, params)


class PoolEpisode(Episode):
    """An `Episode` on a node of a pool, where its forks are too. It can be passed to Ray's tasks and actors."""

    def __init__(self, channel: NodeChannel, info: EpisodeInfo) -> None:
        super().__init__(channel, info)
        self._remote = channel
        self.node_id = channel.node.id

    def refresh(self) -> None:
        """Reads `done` and the open turn again, after a copy of this handle has answered in another process."""
        self._set_turn(self._send("episode.describe").result())

    def listen(self) -> EpisodeEndpoint:
        """The URL is on loopback, so this is only for code on the episode's own machine."""
        node = self._remote.node
        if socket.gethostname() != node.host:
            message = (
                f"This episode listens only on the loopback of {node.name}. Use `call`, or listen from a Ray task "
                "that is pinned to its `node_id`."
            )
            raise FiredrillError("request.INVALID", message)
        return super().listen()

    def keep(
        self, report_dir: StrPath | None = None, *, answer: object = None, labels: Mapping[str, str] | None = None
    ) -> RunResult:
        """Writes the report on the machine that calls this."""
        root = self._remote.root
        if not report_dir and not root.is_dir():
            message = f"The project {root} is not on this machine. Give `report_dir`, or keep the episode where it is."
            raise FiredrillError("request.INVALID", message)
        params = {"episodeId": self.id, "answer": answer, "labels": dict(labels or {})}
        report: PackedReport = self._remote.node.ask("keep_episode", params).result()

        folder = Path(os.path.abspath(report_dir or root / REPORTS), report.run["runId"])
        restore_report(report.archive, ray.get(self._remote.build), folder)
        _move_paths(report.run, folder)
        return report.run

    def trajectory(self, path: StrPath | None = None, *, answer: object = None) -> list[dict[str, Any]]:
        """With `path`, the steps are appended to that file on the machine that calls this."""
        steps = super().trajectory(answer=answer)
        if path:
            lines = [json.dumps(step, ensure_ascii=False, separators=(",", ":")) + "\n" for step in steps]
            # In one write, so that the lines of episodes that share the file do not mix.
            with open(path, "a+b") as file:
                file.seek(max(file.tell() - 1, 0))
                if file.read(1) not in (b"", b"\n"):
                    lines.insert(0, "\n")
                file.write("".join(lines).encode())
        return steps

    def close(self) -> None:
        """Its forks stay open. One that expired, or whose node is lost, needs no closing."""
        try:
            self._send("episode.close").result()
        except FiredrillError as error:
            if error.code not in ("episode.CLOSED", NODE_LOST):
                raise


def _move_paths(run: Any, folder: Path) -> None:
    old_folder = run["reportDirectory"]

    def move(holder: dict[str, Any], keys: tuple[str, ...]) -> None:
        for key in keys:
            holder[key] = str(folder / Path(holder[key]).relative_to(old_folder))

    move(run, RUN_PATHS)
    for drill in run["drills"]:
        for trial in drill["trials"]:
            move(trial, ATTEMPT_PATHS)
