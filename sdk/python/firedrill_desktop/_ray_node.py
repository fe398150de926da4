"""The actor on each node: one `firedrill control`, over a project that has a build and no source."""

import asyncio
import os
import pickle
import threading
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ._agent import Agent, Interaction
from ._control import Control, FiredrillError
from ._ray_files import BUILDS, take_report, unpack
from ._ray_needs import MISSING, Need, check_needs
from ._ray_scratch import ScratchFolder
from .types import CaptureOptions, EpisodeInfo, GymInfo, RunResult


@dataclass(frozen=True)
class PackedReport:
    # Its paths are the node's.
    run: RunResult
    archive: bytes
    node_name: str
    node_root: str


@dataclass(frozen=True)
class Run:
    params: dict[str, Any]
    agent: Agent | None


@dataclass
class Shard:
    run: Run
    # By their ids.
    interactions: dict[str, Interaction] = field(default_factory=dict)


class Node:
    """Ray runs these methods on one event loop, so none of them may block for long."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._runs: dict[str, Run] = {}
        # Those under way, by their run keys.
        self._shards: dict[str, Shard] = {}
        self._scratch = ScratchFolder()
        self._root = self._scratch.path / "project"
        self._started: Control | None = None
        self._is_closed = False

    @property
    def _control(self) -> Control:
        assert self._started, "The pool opens a node before it uses it."
        return self._started

    async def open(
        self,
        executable: str | None,
        build: bytes,
        files: bytes,
        episode_needs: dict[str, list[Need]],
        gym_params: dict[str, Any],
    ) -> GymInfo:
        # `close` overtakes this if another node fails while Ray still fetches the build for this one.
        if self._is_closed:
            raise FiredrillError("control.ENDED", "The pool is closed.")
        unpack(build, self._root / BUILDS)
        unpack(files, self._root)
        # So Firedrill's own temporary files go with the folder too.
        os.environ["TMPDIR"] = str(self._scratch.path)
        self._started = Control(executable)
        self._started.on_notification = self._notified
        self._scratch.keep_while_running(self._started._process.pid)

        info: GymInfo = await self.request("gym.open", {"root": str(self._root), **gym_params})
        self._gym_id = info["gymId"]
        self._episode_needs = episode_needs
        return info

    async def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        # Requests that are under way fail as if the process had died, and not as their own fault.
        if self._started:
            self._started.stop("control.ENDED", "The pool is closed.")
            await asyncio.to_thread(self._started.wait_for_exit)
        self._scratch.remove()

    async def request(self, method: str, params: dict[str, Any]) -> Any:
        return await asyncio.wrap_future(self._control.send(method, **params))

    async def count_live_episodes(self) -> int:
        listed = await self.request("gym.episodes", {"gymId": self._gym_id, "limit": 1})
        return int(listed["live"])

    async def start_episode(self, params: dict[str, Any]) -> EpisodeInfo:
        # A grader that cannot start would give every episode of the drill the reward 0.
        if needs := self._episode_needs.get(params["drill"]):
            await asyncio.to_thread(check_needs, needs, self._root, self._name)
            self._episode_needs.pop(params["drill"], None)
        info: EpisodeInfo = await self.request("episode.start", {"gymId": self._gym_id, **params})
        return info

    async def keep_episode(self, params: dict[str, Any]) -> PackedReport:
        return await self._pack(await self.request("episode.keep", params))

    async def begin_run(self, run_id: str, params: dict[str, Any], needs: list[Need], pickled_agent: bytes) -> None:
        await asyncio.to_thread(check_needs, needs, self._root, self._name)
        try:
            agent = await asyncio.to_thread(pickle.loads, pickled_agent)
        except Exception as error:
            message = (
                f"The agent cannot be loaded on {self._name}: {type(error).__name__}: {error}. Install what it "
                "imports on every node, or send it with `working_dir` or `py_modules` in Ray's `runtime_env`."
            )
            raise FiredrillError(MISSING, message) from error
        self._runs[run_id] = Run({**params, "root": str(self._root), "agent": agent is not None}, agent)

    async def play_shard(self, run_id: str, shard: str) -> PackedReport:
        run = self._runs[run_id]
        # Not the shard's number: Ray may retry a shard here while its first try still runs.
        run_key = uuid.uuid4().hex
        self._shards[run_key] = Shard(run)
        params = {**run.params, "shard": shard, "shardBy": "trial", "runKey": run_key}
        try:
            result: RunResult = await self.request("drills.run", params)
        finally:
            for interaction in list(self._shards.pop(run_key).interactions.values()):
                interaction.stop()

        report = await self._pack(result)
        # Only `end_run` cancels a shard, and then nobody waits for it. So the process was told to stop.
        if result["status"] != "completed":
            raise FiredrillError("control.ENDED", f"The shard {shard} was {result['status']}.")
        return report

    async def end_run(self, run_id: str) -> None:
        """Cancels the shards that are under way."""
        run = self._runs.pop(run_id, None)
        for run_key, shard in list(self._shards.items()):
            if shard.run is run:
                await self.request("drills.cancel", {"runKey": run_key})

    async def _pack(self, run: RunResult) -> PackedReport:
        archive = await asyncio.to_thread(take_report, Path(run["reportDirectory"]))
        return PackedReport(run, archive, self._name, str(self._root))

    def _notified(self, method: str, params: dict[str, Any]) -> None:
        """Runs on the thread that reads the replies."""
        if method == "agent.start":
            shard = self._shards.get(params["runKey"])
            if shard and shard.run.agent:
                policies = shard.run.params["capture"] or CaptureOptions()
                interaction = Interaction(self._control, params, self._root, policies)
                shard.interactions[params["invocationId"]] = interaction
                threading.Thread(
                    target=interaction.play, args=[shard.run.agent], name="firedrill-agent", daemon=True
                ).start()
        elif method == "agent.cancel":
            for shard in list(self._shards.values()):
                if params["invocationId"] in shard.interactions:
                    shard.interactions[params["invocationId"]].stop()
