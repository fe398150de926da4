"""A project's drills as a task of Inspect AI. Needs the extra `inspect`."""

import json
import os
import weakref
from collections.abc import Sequence

from inspect_ai import Task
from inspect_ai.agent import Agent, as_solver, is_agent
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageUser, GenerateConfig, ModelOutput
from inspect_ai.solver import Generate, Solver, TaskState, chain, generate, solver
from inspect_ai.tool import Tool, ToolDef, ToolSource

from ._control import FiredrillError, StrPath
from ._episode import AsyncEpisode
from ._gym import AsyncGym
from ._inspect_sample import Play, answer_of, begin_play, current_play, end_play
from ._inspect_scorer import Keep, keep_if_wanted, reward
from ._inspect_tools import list_tools
from .types import GymDrill

__all__ = ["current_episode", "drills_task", "play_turns", "world_tools"]

# Every sample closes its own episode, and may wait long for a model's rate limit or a person's approval.
IDLE_MS = 7 * 24 * 60 * 60 * 1000


def drills_task(
    root: StrPath = ".",
    *,
    suite: str | None = None,
    tags: Sequence[str] | None = None,
    filter: str | None = None,
    build_hash: str | None = None,
    solver: Solver | Agent | Sequence[Solver] | None = None,
    keep: Keep | None = None,
    report_dir: StrPath | None = None,
    executable: StrPath | None = None,
) -> Task:
    """A task with a sample for each drill, a world for each sample, and the drill's reward as its score.

    The project is compiled once, now. Epoch N has the seed of the drill's trial N.
    `solver` plays each turn, and is by default `generate()`. `keep` writes those episodes as reports.
    """
    if keep not in (None, "failed", "all"):
        raise ValueError(f'keep must be "failed", "all" or None, not {keep!r}.')
    gym = AsyncGym(
        root, build_hash=build_hash, suite=suite, tags=tags, filter=filter, idle_ms=IDLE_MS, executable=executable
    )
    # Inspect does not say when a task has been evaluated for the last time.
    weakref.finalize(gym, gym._control.end_input)
    if not gym.drills:
        reasons = [f"{skipped['drillId']}: {skipped['reason']}" for skipped in gym.skipped]
        raise FiredrillError("request.NOT_FOUND", "\n".join(["No selected drill can be an episode.", *reasons]))
    reports = os.path.abspath(report_dir) if report_dir else None

    async def close_episode(state: TaskState) -> None:
        if play := end_play(state):
            async with play.episode as episode:
                # The sample crashed or was cancelled, or the task has another scorer now.
                if keep and not play.is_scored:
                    grade = await episode.finish(None if episode.done else answer_of(state))
                    await keep_if_wanted(state, episode, grade, keep, reports)

    return Task(
        dataset=MemoryDataset([_as_sample(drill) for drill in gym.drills], name="drills"),
        setup=start_episode(gym),
        solver=play_turns(solver),
        scorer=reward(keep, reports),
        cleanup=close_episode,
        # A trial's agent gets a Tool's whole answer, and half of a JSON text is of no use.
        config=GenerateConfig(max_tool_output=0),
        metadata={"buildHash": gym.build_hash, "skipped": gym.skipped},
    )


def current_episode() -> AsyncEpisode:
    """The running sample's episode, for a solver of your own: to `listen()`, say. Never show a model its grade."""
    return current_play().episode


def world_tools() -> ToolSource:
    """The running sample's tools, for an agent, which does not see `state.tools`: `react(tools=[world_tools()])`."""
    return _WorldTools()


class _WorldTools(ToolSource):
    async def tools(self) -> list[Tool]:
        return await list_tools(current_episode())


@solver
def play_turns(solver: Solver | Agent | Sequence[Solver] | None = None) -> Solver:
    """Runs `solver` once for each turn of the drill, in one chat. Its completion is the turn's answer."""
    play_turn = as_solver(solver) if is_agent(solver) else chain(solver or generate())

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        play = current_play()
        play.is_played_in_turns = True
        episode = play.episode
        earlier_messages = {message.id for message in state.messages}
        while True:
            state = await play_turn(state, generate)
            if state.completed or episode.done:
                return state
            await episode.answer(answer_of(state))
            if episode.done:
                return state

            # The solver adds its system messages again.
            kept = [message for message in state.messages if message.role != "system" or message.id in earlier_messages]
            state.output = ModelOutput(model=str(state.model))
            state.messages = [*kept, ChatMessageUser(content=_prompt(episode))]
            await _offer_tools(state, play)

    return solve


@solver
def start_episode(gym: AsyncGym) -> Solver:
    """The task's setup, which stays when its solver is replaced."""
    drills = {drill["id"]: drill for drill in gym.drills}

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        drill = drills[state.metadata["drill"]]
        seed = (int(drill["seed"]) + state.epoch - 1) % 2**64
        play = Play(drill, await gym.start(drill["id"], seed=str(seed)))
        begin_play(state, play)
        state.user_prompt.text += _input_text(play.episode)
        await _offer_tools(state, play)
        return state

    return solve


async def _offer_tools(state: TaskState, play: Play) -> None:
    """Puts this turn's tools in place of the last turn's, whose actor may have been another."""
    tools = await list_tools(play.episode)
    others = [tool for tool in state.tools if ToolDef(tool).name not in play.tool_names]
    state.tools = [*others, *tools]
    play.tool_names |= {ToolDef(tool).name for tool in tools}


def _as_sample(drill: GymDrill) -> Sample:
    metadata = {"drill": drill["id"], "title": drill["title"], "tags": drill["tags"]}
    return Sample(id=drill["id"], input=drill["instruction"], metadata=metadata)


def _prompt(episode: AsyncEpisode) -> str:
    return f"{episode.instruction}{_input_text(episode)}"


def _input_text(episode: AsyncEpisode) -> str:
    # The turns of a conversation all have the first one's.
    if episode.input is None or episode.turn != 1:
        return ""
    return f"\n\nInput: {json.dumps(episode.input, ensure_ascii=False)}"
