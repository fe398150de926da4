"""The episode of an Inspect sample. It stays out of the sample's state, which is logged and which prompts read."""

from contextvars import ContextVar
from dataclasses import dataclass, field

from inspect_ai.solver import TaskState

from ._episode import AsyncEpisode
from .types import GymDrill


@dataclass
class Play:
    drill: GymDrill
    episode: AsyncEpisode
    # Those that any turn so far has had.
    tool_names: set[str] = field(default_factory=set)
    is_played_in_turns: bool = False
    is_scored: bool = False


# For solvers and tools. A scorer and the cleanup run in another context, and have only the state.
_current: ContextVar[Play] = ContextVar("firedrill_play")
_by_sample: dict[str, Play] = {}

NO_EPISODE = "There is no episode here. One exists only while a sample of drills_task() runs."


def begin_play(state: TaskState, play: Play) -> None:
    _by_sample[state.uuid] = play
    _current.set(play)


def current_play() -> Play:
    if play := _current.get(None):
        return play
    raise RuntimeError(NO_EPISODE)


def play_of(state: TaskState) -> Play:
    if play := _by_sample.get(state.uuid):
        return play
    raise RuntimeError(NO_EPISODE)


def end_play(state: TaskState) -> Play | None:
    """None if its episode never started."""
    return _by_sample.pop(state.uuid, None)


def answer_of(state: TaskState) -> str | None:
    return state.output.completion or None
