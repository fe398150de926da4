"""What an episode of examples/retail costs: to start, to keep alive, and to play over OpenEnv."""

import json
import os
import statistics
import subprocess
import sys
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .forks import Usage
from .markdown import duration, figure, header, line, target
from .measures import Settings
from .operated import expect
from .projects import scratch
from .sides import CACHE, Child, ours, start

REPO = Path(__file__).parents[1]
EXAMPLE = REPO / "examples/retail"
PROGRAMS = Path(__file__).with_name("retail_programs")
# scripts/bench.sh installs it. It has openenv, and with that pydantic.
OPENENV_PYTHON = CACHE / "openenv-venv/bin/python"
START_TARGET_RATIO = 100
EPISODE_TARGET_KILOBYTES = 100


@dataclass(frozen=True)
class Retail:
    data: Path
    root: Path
    # By drill: the steps of its script, each with an `operationId` and `arguments`.
    gold_calls: dict[str, list[dict[str, Any]]]


def needs_retail(name: str, table: Callable[[Retail, Settings], Iterator[str]]) -> Callable[[Settings], Iterator[str]]:
    def lines(settings: Settings) -> Iterator[str]:
        if settings.retail is None:
            yield f"`{name}` is skipped: it needs --retail, the data that examples/retail/README.md describes."
            return
        with retail_project(settings.retail) as retail:
            yield from table(retail, settings)

    return lines


@contextmanager
def retail_project(data: Path) -> Iterator[Retail]:
    with scratch() as folder:
        if data.is_file():
            with tarfile.open(data) as archive:
                archive.extractall(folder, filter="data")
            data = folder / "retail"
        root = folder / "project"
        subprocess.run([sys.executable, EXAMPLE / "make.py", data, root], check=True, stdout=subprocess.DEVNULL)
        gold_calls = {}
        for file in sorted(root.glob("firedrill/drills/*.json")):
            drill = json.loads(file.read_bytes())
            script = json.loads((root / f"firedrill/targets/{drill['targetId']}.target.json").read_bytes())
            gold_calls[drill["id"]] = script["target"]["steps"]
        yield Retail(data.absolute(), root, gold_calls)


def python_program(name: str, *arguments: object) -> list[str]:
    """The command for one of retail_programs/, which may import openenv, pydantic, our SDK and the example."""
    if not OPENENV_PYTHON.exists():
        raise RuntimeError(f"{OPENENV_PYTHON} is missing. `./dev bench --retail DATA` installs it")
    path = os.pathsep.join([str(REPO / "sdk/python"), str(EXAMPLE)])
    return ["env", f"PYTHONPATH={path}", str(OPENENV_PYTHON), str(PROGRAMS / name), *map(str, arguments)]


def episode_start(retail: Retail, settings: Settings) -> Iterator[str]:
    starts, copies = settings.shrunk(1_000, at_least=10), settings.repeats
    command = python_program("time_starts.py", ours().executable, retail.root, retail.data, starts, copies)
    rounds = [json.loads(subprocess.check_output(command)) for _ in range(settings.rounds)]
    seconds = {name: statistics.median(figures[name] for figures in rounds) for name in rounds[0]}
    yield from header("A fresh retail database", "Time", "Ratio", "Target")
    yield line("`gym.start` in the Python SDK", duration(seconds["start"]), "", "")
    yield line("Its first call", duration(seconds["firstCall"]), "", "")
    ratio = seconds["copyAndValidate"] / seconds["start"]
    goal = target(f"{START_TARGET_RATIO}×", ratio >= START_TARGET_RATIO)
    yield line("Copy it, and validate it with pydantic", duration(seconds["copyAndValidate"]), f"{ratio:.0f}×", goal)
    yield line("Only validate it", duration(seconds["validate"]), f"{seconds['validate'] / seconds['start']:.0f}×", "")


def episode_memory(retail: Retail, settings: Settings) -> Iterator[str]:
    yield from header("Live retail episodes", "Memory", "In files", "Each added episode", "Target")
    drills = list(retail.gold_calls)
    few = len(drills)
    many = settings.shrunk(10_000, at_least=2 * few)
    with start(ours().control, retail.root, ends_with_input=True) as child:
        pid = child.process.pid
        gym_id = child.request("gym.open", root=str(retail.root))["gymId"]
        episodes = [play_gold_calls(child, gym_id, retail, drill) for drill in drills]
        before = Usage.of(pid).kilobytes
        yield line(f"{few:,}", figure(before / 1000, " MB"), figure(open_megabytes(pid), " MB"), "", "")
        episodes += [play_gold_calls(child, gym_id, retail, drills[n % few]) for n in range(few, many)]
        after, in_files = Usage.of(pid).kilobytes, open_megabytes(pid)
        expect("The number of live episodes", child.request("gym.episodes", gymId=gym_id, limit=1)["live"], many)
        for episode in episodes:
            expect("An episode's reward", child.request("episode.grade", episodeId=episode)["reward"], 1)
    each = (after - before) / (many - few)
    goal = target(f"{EPISODE_TARGET_KILOBYTES} kB", each <= EPISODE_TARGET_KILOBYTES)
    yield line(f"{many:,}", figure(after / 1000, " MB"), figure(in_files, " MB"), figure(each, " kB"), goal)


def play_gold_calls(child: Child, gym_id: str, retail: Retail, drill: str) -> str:
    episode: str = child.request("episode.start", gymId=gym_id, drill=drill)["episodeId"]
    for step in retail.gold_calls[drill]:
        child.request("episode.call", episodeId=episode, name=step["operationId"], arguments=step["arguments"])
    return episode


def open_megabytes(pid: int) -> float:
    """The size of the files that a process has open, on Linux. A journal that has left memory is in one."""
    return sum(path.stat().st_size for path in Path(f"/proc/{pid}/fd").iterdir() if path.is_file()) / 1e6
