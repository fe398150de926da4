import os
import re
from collections.abc import Mapping
from contextlib import closing
from typing import cast

from ._control import Control, StrPath
from ._intercept import outside_blocks
from .types import RunComparison, RunResult


def compare_runs(
    a: RunResult | StrPath, b: RunResult | StrPath, *, root: StrPath = ".", executable: StrPath | None = None
) -> RunComparison:
    """What `firedrill compare --json` prints.

    Each run is a result of `run_drills`, a run's folder, or the id of a run of the project at `root`.
    """
    with outside_blocks():
        control = Control(executable)
    with closing(control):
        compared = control.request("runs.compare", root=os.path.abspath(root), **_locate(a, "A"), **_locate(b, "B"))
    return cast(RunComparison, compared)


def _locate(run: RunResult | StrPath, side: str) -> dict[str, str]:
    if isinstance(run, Mapping):
        return {f"directory{side}": run["reportDirectory"]}
    if isinstance(run, str) and re.fullmatch(r"run_\w+", run) and not os.path.exists(run):
        return {f"run{side}": run}
    return {f"directory{side}": os.path.abspath(run)}
