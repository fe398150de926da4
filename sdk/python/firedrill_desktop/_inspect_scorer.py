"""An episode's grade as Inspect's score."""

import logging
from typing import Any, Literal

from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, accuracy, metric, scorer, stderr
from inspect_ai.solver import TaskState

from ._episode import AsyncEpisode
from ._inspect_sample import Play, answer_of, play_of
from .types import Grade, RunResult

logger = logging.getLogger("firedrill_desktop.inspect_ai")

NO_TOOLS = "The model was never offered the world's tools. An agent has only its own: react(tools=[world_tools()])."
ONE_TURN = "Only the first turn of this drill was played. Wrap the solver in play_turns()."

Keep = Literal["failed", "all"]


async def keep_if_wanted(
    state: TaskState, episode: AsyncEpisode, grade: Grade, keep: Keep | None, report_dir: str | None
) -> RunResult | None:
    if keep is None or (keep == "failed" and grade["verdict"] == "passed"):
        return None
    return await episode.keep(report_dir=report_dir, labels={"model": str(state.model), "epoch": str(state.epoch)})


@metric(scores="unreduced")
def inconclusive() -> Metric:
    """The share of episodes in which the world lacked or broke something, so that they say nothing of the model."""

    def share(scores: list[SampleScore]) -> float:
        return sum(one.score.reason == "inconclusive" for one in scores) / max(len(scores), 1)

    return share


@scorer(metrics=[accuracy(), stderr(), inconclusive()])
def reward(keep: Keep | None = None, report_dir: str | None = None) -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        play = play_of(state)
        episode = play.episode
        answer = None if episode.done else answer_of(state)
        # A solver may ask for a score and go on, as react(attempts=2) does.
        if not state.completed:
            return _as_score(await episode.grade(answer), state)

        grade = await episode.finish(answer)
        play.is_scored = True
        advice = _advice_on_solver(play, grade)
        for line in advice:
            logger.warning("%s: %s", episode.drill_id, line)
        grade["warnings"] += advice
        return _as_score(grade, state, await keep_if_wanted(state, episode, grade, keep, report_dir))

    return score


def _as_score(grade: Grade, state: TaskState, report: RunResult | None = None) -> Score:
    is_inconclusive = grade["verdict"] == "inconclusive"
    heading = (
        "Inconclusive: the world lacked or broke something." if is_inconclusive else f"{grade['verdict'].title()}."
    )
    metadata: dict[str, Any] = {**grade, "seed": play_of(state).episode.seed}
    if report:
        metadata |= {"runId": report["runId"], "reportIndex": report["reportIndex"]}
    return Score(
        value=grade["reward"],
        answer=answer_of(state),
        explanation="\n".join([heading, *grade["failures"], *grade["warnings"]]),
        reason="inconclusive" if is_inconclusive else None,
        metadata=metadata,
    )


def _advice_on_solver(play: Play, grade: Grade) -> list[str]:
    """A solver that is set up wrongly must not pass for a model that is bad."""
    advice = []
    if grade["calls"] == 0 and _was_model_without(play.tool_names):
        advice.append(NO_TOOLS)
    if play.drill["hasTurns"] and not play.is_played_in_turns:
        advice.append(ONE_TURN)
    return advice


def _was_model_without(tool_names: set[str]) -> bool:
    requests = [event for event in transcript().events if isinstance(event, ModelEvent)]
    offered = {tool.name for request in requests for tool in request.tools}
    return bool(requests and tool_names) and offered.isdisjoint(tool_names)
