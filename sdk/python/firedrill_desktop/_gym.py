import asyncio
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from ._control import Control, StrPath
from ._episode import AsyncEpisode, Episode
from ._intercept import outside_blocks
from ._reply import Reply, awaitable, blocking
from .types import GymDrill, GymEpisodes, GymInfo, SkippedDrill


class _BaseGym:
    def __init__(
        self,
        root: StrPath = ".",
        *,
        build_hash: str | None = None,
        suite: str | None = None,
        tags: Sequence[str] | None = None,
        filter: str | None = None,
        max_live: int | None = None,
        idle_ms: int | None = None,
        executable: StrPath | None = None,
    ) -> None:
        with outside_blocks():
            self._control = Control(executable)
        try:
            info: GymInfo = self._control.request(
                "gym.open",
                root=os.path.abspath(root),
                buildHash=build_hash,
                suite=suite,
                tags=tags,
                filter=filter,
                maxLive=max_live,
                idleMs=idle_ms,
            )
        except BaseException:
            self._control.close()
            raise
        self._id = info["gymId"]
        self.build_hash = info["buildHash"]
        self.drills: list[GymDrill] = info["drills"]
        self.skipped: list[SkippedDrill] = info["skipped"]
        self.max_live = info["maxLive"]
        self.idle_ms = info["idleMs"]
        self.warnings = info["warnings"]

    def _episodes(self, limit: int | None = None) -> Reply[GymEpisodes]:
        """How many episodes are live, finished and rewarded, and the newest live ones."""
        return Reply(self._control.send("gym.episodes", gymId=self._id, limit=limit))

    def _stop(self) -> None:
        self._control.stop("episode.CLOSED", "This gym is closed, and so are its episodes.")


class Gym(_BaseGym):
    """One build of a project in a process of its own, from which any thread starts episodes. Close it, or use `with`.

    At most `max_live` episodes are open at once, and one that is not used for `idle_ms` is closed.
    """

    episodes = blocking(_BaseGym._episodes)

    def start(self, drill: str, *, scenario: str | None = None, seed: int | str | None = None) -> Episode:
        """Past `max_live`, the error is episode.LIMIT_REACHED, which is `retryable`."""
        params = {"gymId": self._id, "drill": drill, "scenario": scenario, "seed": seed}
        return Episode._create(self._control, "episode.start", **params).wait()

    def close(self) -> None:
        """Closes its episodes too."""
        self._stop()
        self._control.wait_for_exit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncGym(_BaseGym):
    """`Gym` for asyncio: `async with await AsyncGym.open(root) as gym`. It is bound to no event loop."""

    episodes = awaitable(_BaseGym._episodes)

    @classmethod
    async def open(
        cls,
        root: StrPath = ".",
        *,
        build_hash: str | None = None,
        suite: str | None = None,
        tags: Sequence[str] | None = None,
        filter: str | None = None,
        max_live: int | None = None,
        idle_ms: int | None = None,
        executable: StrPath | None = None,
    ) -> Self:
        # Starting a process blocks. Unlike asyncio.to_thread, this future has the gym even after a cancellation.
        thread = ThreadPoolExecutor(1, "firedrill-open")
        opening = thread.submit(
            cls,
            os.path.abspath(root),
            build_hash=build_hash,
            suite=suite,
            tags=tags,
            filter=filter,
            max_live=max_live,
            idle_ms=idle_ms,
            executable=executable,
        )
        thread.shutdown(wait=False)
        return await Reply[Self](opening, if_abandoned=cls._stop).wait_async()

    async def start(self, drill: str, *, scenario: str | None = None, seed: int | str | None = None) -> AsyncEpisode:
        """Past `max_live`, the error is episode.LIMIT_REACHED, which is `retryable`."""
        params = {"gymId": self._id, "drill": drill, "scenario": scenario, "seed": seed}
        return await AsyncEpisode._create(self._control, "episode.start", **params).wait_async()

    async def close(self) -> None:
        """Closes its episodes too."""
        self._stop()
        await asyncio.to_thread(self._control.wait_for_exit)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
