"""An episode's requests are written once, in `_BaseEpisode`. Its two forms differ in how they wait."""

import json
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Protocol, Self

from ._binding import Binding, Endpoint
from ._control import FiredrillError, StrPath
from ._reply import Reply, awaitable, blocking
from .types import EpisodeCallResult, EpisodeInfo, Grade, RunResult, ToolFormat


class Channel(Protocol):
    """The way to the process that has an episode, such as a `Control`."""

    @property
    def has_ended(self) -> bool: ...

    def send(self, method: str, /, **params: Any) -> Future[Any]: ...


@dataclass(frozen=True)
class EpisodeEndpoint(Endpoint):
    """`url` and `token` are for an MCP client. `binding` has HTTP and the command line too."""

    binding: Binding


class _BaseEpisode:
    id: str
    drill_id: str
    scenario: str | None
    seed: str
    fork_of: str | None
    done: bool
    # These describe the open turn, and are None once it is done.
    actor_id: str | None
    interaction_id: str | None
    turn: int | None
    instruction: str | None
    input: Any

    def __init__(self, control: Channel, info: EpisodeInfo) -> None:
        self._control = control
        self.id = info["episodeId"]
        self.drill_id = info["drillId"]
        self.scenario = info["scenario"]
        self.seed = info["seed"]
        self.fork_of = info["forkOf"]
        self._set_turn(info)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id} of {self.drill_id}, seed {self.seed}>"

    @classmethod
    def _create(cls, control: Channel, method: str, /, **params: Any) -> Reply[Self]:
        """If the caller stops waiting, nobody could close the new episode, so that is done here."""

        def close(info: EpisodeInfo) -> None:
            # A closed gym has no episodes.
            with suppress(FiredrillError):
                control.send("episode.close", episodeId=info["episodeId"])

        return Reply(control.send(method, **params), lambda info: cls(control, info), if_abandoned=close)

    def _set_turn(self, info: EpisodeInfo) -> None:
        self.done = info["done"]
        self.actor_id = info["actorId"]
        self.interaction_id = info["interactionId"]
        self.turn = info["turn"]
        self.instruction = info["instruction"]
        self.input = info["input"]

    def _send(self, method: str, /, **params: Any) -> Future[Any]:
        return self._control.send(method, episodeId=self.id, **params)

    def _tools(self, format: ToolFormat = "openai") -> Reply[list[Any]]:
        """What this turn's actor is granted, as that vendor's client takes them."""
        return Reply(self._send("episode.tools", format=format), itemgetter("tools"))

    def _call(
        self, name: str, arguments: Mapping[str, Any] | str | None = None, *, idempotency_key: str | None = None
    ) -> Reply[EpisodeCallResult]:
        """`arguments` may be JSON text. A refused or failed call is a result with `isError`, not an exception."""
        # As text, what a model made and no request may hold, such as NaN, spoils only the call.
        given = json.dumps(dict(arguments)) if isinstance(arguments, Mapping) else arguments
        return Reply(self._send("episode.call", name=name, arguments=given, idempotencyKey=idempotency_key))

    def _listen(self) -> Reply[EpisodeEndpoint]:
        """A URL and a token for an agent that makes its own calls. They work until the episode is done or closed."""

        def endpoint(given: dict[str, Any]) -> EpisodeEndpoint:
            return EpisodeEndpoint(given["url"], given["token"], Binding(given["binding"]))

        return Reply(self._send("episode.listen"), endpoint)

    def _answer(self, answer: object = None) -> Reply[None]:
        """Ends the turn. Then the episode is `done`, or has its next `instruction`."""
        return self._end_turn(answer, finish=False)

    def _end_turn(self, answer: object, *, finish: bool, weights: Mapping[str, float] | None = None) -> Reply[None]:
        future = self._send("episode.answer", answer=answer, finish=finish, weights=dict(weights or {}))
        return Reply(future, self._set_turn, if_abandoned=self._set_turn)

    def _grade(self, answer: object = None, *, weights: Mapping[str, float] | None = None) -> Reply[Grade]:
        """The grade if the agent finished now with `answer`; the episode goes on. Once it is done, the final grade."""
        return Reply(self._send("episode.grade", answer=answer, weights=None if weights is None else dict(weights)))

    def _keep(
        self, report_dir: StrPath | None = None, *, answer: object = None, labels: Mapping[str, str] | None = None
    ) -> Reply[RunResult]:
        """Writes a report that the inspector opens. An episode that is not done is graded as it is, and goes on."""
        folder = report_dir and os.path.abspath(report_dir)
        return Reply(self._send("episode.keep", answer=answer, reportDir=folder, labels=dict(labels or {})))

    def _trajectory(self, path: StrPath | None = None, *, answer: object = None) -> Reply[list[dict[str, Any]]]:
        """Its steps, from the start to the grade. With `path`, they are also appended there as JSON Lines."""
        future = self._send("episode.trajectory", answer=answer, path=path and os.path.abspath(path))
        return Reply(future, itemgetter("steps"))

    @contextmanager
    def _unless_gone(self) -> Iterator[None]:
        """An episode that expired, or whose gym has ended, needs no closing."""
        try:
            yield
        except FiredrillError as error:
            if error.code != "episode.CLOSED" and not self._control.has_ended:
                raise


class Episode(_BaseEpisode):
    """One world of a drill, whose agent is the caller. Give a model its instruction, tools and results, never this."""

    tools = blocking(_BaseEpisode._tools)
    call = blocking(_BaseEpisode._call)
    listen = blocking(_BaseEpisode._listen)
    answer = blocking(_BaseEpisode._answer)
    grade = blocking(_BaseEpisode._grade)
    keep = blocking(_BaseEpisode._keep)
    trajectory = blocking(_BaseEpisode._trajectory)

    def finish(self, answer: object = None, *, weights: Mapping[str, float] | None = None) -> Grade:
        """Ends the episode, whatever turns remain, and gives its grade."""
        if not self.done or answer is not None:
            self._end_turn(answer, finish=True, weights=weights).wait()
        return self.grade(weights=weights)

    def fork(self) -> Self:
        """A new episode that goes on from here. Close it too."""
        return self._create(self._control, "episode.fork", episodeId=self.id).wait()

    def close(self) -> None:
        """Its forks stay open."""
        with self._unless_gone():
            self._send("episode.close").result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncEpisode(_BaseEpisode):
    """`Episode` for asyncio. A request that is cancelled still takes effect, but a start or fork is closed again."""

    tools = awaitable(_BaseEpisode._tools)
    call = awaitable(_BaseEpisode._call)
    listen = awaitable(_BaseEpisode._listen)
    answer = awaitable(_BaseEpisode._answer)
    grade = awaitable(_BaseEpisode._grade)
    keep = awaitable(_BaseEpisode._keep)
    trajectory = awaitable(_BaseEpisode._trajectory)

    async def finish(self, answer: object = None, *, weights: Mapping[str, float] | None = None) -> Grade:
        """Ends the episode, whatever turns remain, and gives its grade."""
        if not self.done or answer is not None:
            await self._end_turn(answer, finish=True, weights=weights).wait_async()
        return await self.grade(weights=weights)

    async def fork(self) -> Self:
        """A new episode that goes on from here. Close it too."""
        return await self._create(self._control, "episode.fork", episodeId=self.id).wait_async()

    async def close(self) -> None:
        """Its forks stay open."""
        with self._unless_gone():
            await Reply[object](self._send("episode.close")).wait_async()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
