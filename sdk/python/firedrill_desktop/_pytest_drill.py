"""One drill as a pytest test."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pytest

from ._agent import Agent
from ._control import FiredrillError
from ._drills import run_drills
from ._explain import explain_drill, warnings_of
from ._pytest_progress import ProgressLines

# Among a test's properties, which also reach JUnit and the main process of xdist.
VERDICT_PROPERTY = "firedrill_verdict"
REPORT_PROPERTY = "firedrill_report"


class DrillWarning(UserWarning):
    """Something that did not decide a drill's verdict."""


@dataclass(frozen=True)
class Drill:
    root: Path
    id: str
    tags: list[str]
    # Of the target that will play it. None if there is no such target, which the run reports.
    target_kind: str | None


class DrillItem(pytest.Function):
    """It is a Function so that fixtures apply, such as one that starts the agent's server."""

    drill: Drill

    @classmethod
    def of(cls, file: pytest.File, drill: Drill, options: dict[str, Any], progress: ProgressLines) -> Self:
        def test(request: pytest.FixtureRequest, firedrill_agent: Agent | None) -> None:
            _play(request.node, drill, {**options, "agent": firedrill_agent}, progress)

        item = cls.from_parent(file, name=drill.id, callobj=test)
        item.drill = drill
        item.add_marker("firedrill_drill")
        # Not markers: a tag such as `skip` or `timeout` would change how the test runs.
        item.extra_keyword_matches.update(drill.tags)
        return item

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"drill {self.name}"


def _play(item: pytest.Item, drill: Drill, options: dict[str, Any], progress: ProgressLines) -> None:
    recordings = options["replay"]
    recording = recordings if recordings and _has_recording(recordings, drill.id) else None
    if not recording and drill.target_kind == "external" and not options["agent"]:
        pytest.skip("Its target is `external`. To play it, define the fixture firedrill_agent.")
    if recordings and not recording:
        # A script calls no model. Any other target would call the live one.
        if drill.target_kind != "script" and not options["then_live"]:
            item.user_properties.append((VERDICT_PROPERTY, "inconclusive"))
            advice = "Record it with --firedrill-record-model."
            pytest.fail(f"{recordings} has no recording of the drill {drill.id}. {advice}", pytrace=False)
        options = {**options, "record_model": options["then_live"], "then_live": None}

    try:
        with progress.shown(drill.id) as on_progress:
            run = run_drills(drill.root, drill=drill.id, on_progress=on_progress, **{**options, "replay": recording})
    except FiredrillError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None

    item.user_properties += [(VERDICT_PROPERTY, run["verdict"]), (REPORT_PROPERTY, run["reportIndex"])]
    [result] = run["drills"]
    warnings = warnings_of(result)
    if run["verdict"] != "passed":
        parts = [explain_drill(result), *(f"Warning: {warning}" for warning in warnings)]
        pytest.fail("\n\n".join(parts), pytrace=False)
    for warning in warnings:
        item.warn(DrillWarning(warning))


def _has_recording(folder: Path, drill_id: str) -> bool:
    """`folder` is a run's, or holds runs."""
    in_a_run = f"{drill_id}/trial-*/model.json"
    return any(folder.glob(in_a_run)) or any(folder.glob(f"*/{in_a_run}"))
