"""How long `firedrill compare` takes over two long runs."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .markdown import duration, header, line, target
from .measures import Settings
from .operated import expect
from .sides import demo, ours

TRIALS = 1_000
TARGET_SECONDS = 2


def compare(settings: Settings) -> Iterator[str]:
    yield from header("Comparing", "Time", "Target")
    trials = settings.shrunk(TRIALS, at_least=5)
    with demo() as root:
        good = run_drill(root, trials)
        script = root / "firedrill/targets/sample.target.yaml"
        script.write_text(script.read_text("utf-8").replace("charges/data/0/id", "charges/data/1/id"), "utf-8")
        regressed = run_drill(root, trials)
        seconds = statistics.median(time_comparison(root, good, regressed) for _ in range(settings.repeats))
    met = seconds < TARGET_SECONDS
    yield line(f"Two runs of {trials:,} trials", duration(seconds), target(duration(TARGET_SECONDS), met))


def run_drill(root: Path, trials: int) -> str:
    run = failable(root, "run", "double-charge", "--trials", str(trials), "--concurrency", "2")
    return str(run["reportDirectory"])


def time_comparison(root: Path, good: str, regressed: str) -> float:
    started = time.perf_counter()
    [drill] = failable(root, "compare", good, regressed)["drills"]
    seconds = time.perf_counter() - started
    expect("The change", drill["change"], "regressed")
    expect("The first call that differs", drill["firstDifference"]["b"]["operation"], "payments.refunds.create")
    return seconds


def failable(root: Path, *arguments: str) -> Any:
    """The JSON of a command whose exit code may be a verdict."""
    command: list[str | Path] = [ours().executable, *arguments, "--json"]
    # What goes to stderr is progress, which would break up the table. An error is in the JSON.
    return json.loads(subprocess.run(command, cwd=root, capture_output=True).stdout)
