"""pytest's options for drills."""

from pathlib import Path
from typing import Any

import pytest


def add_options(parser: pytest.Parser) -> None:
    collect = "Collect every drill as a test, not only those whose file or folder is named"
    parser.addini("firedrill_drills", collect, type="bool", default=False)
    add = parser.getgroup("firedrill", "Firedrill's drills").addoption
    add("--firedrill-drills", action="store_true", help=collect)
    add("--firedrill-tag", action="append", metavar="TAG", help="Run only the drills with one of these tags")
    add("--firedrill-target", metavar="ID", help="Play each drill with this target in place of its own")
    add("--firedrill-trials", type=int, metavar="N", help="Try each drill this many times")
    add("--firedrill-concurrency", type=int, metavar="N", help="Run this many of a drill's trials at once")
    add("--firedrill-label", action="append", metavar="KEY=VALUE", help="Note this in each run")
    add("--firedrill-report-dir", metavar="DIR", help="Write the runs' folders here")
    add("--firedrill-record-model", action="store_true", help="Journal the agent's calls to its model")
    add("--firedrill-replay", metavar="DIR", help="Answer them from a run, or each drill's newest in a folder of runs")
    add("--firedrill-then-live", action="store_true", help="Go on with the live model where a replay differs")


def run_options(config: pytest.Config) -> dict[str, Any]:
    """For `run_drills`. `replay` is the folder as it was given, which may hold several runs."""
    given = config.option
    if given.firedrill_then_live and not given.firedrill_replay:
        raise pytest.UsageError("--firedrill-then-live needs --firedrill-replay.")
    replay = _path(config, given.firedrill_replay)
    if replay and not replay.is_dir():
        raise pytest.UsageError(f"--firedrill-replay: {replay} is not a folder.")
    return {
        "target": given.firedrill_target,
        "trials": given.firedrill_trials,
        "concurrency": given.firedrill_concurrency,
        "labels": dict(map(_label, given.firedrill_label or [])),
        "report_dir": _path(config, given.firedrill_report_dir),
        "record_model": given.firedrill_record_model or None,
        "replay": replay,
        "then_live": given.firedrill_then_live or None,
    }


def _path(config: pytest.Config, given: str | None) -> Path | None:
    return None if given is None else config.invocation_params.dir / given


def _label(given: str) -> tuple[str, str]:
    key, separator, value = given.partition("=")
    if not key or not separator:
        raise pytest.UsageError(f"--firedrill-label takes KEY=VALUE, such as prompt=v2, not {given!r}.")
    return key, value
