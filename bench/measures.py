"""One function for each figure. Each starts a world of its own, so no figure depends on another."""

import shutil
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from . import load
from .projects import Size, bank
from .sides import Firedrill, World


@dataclass(frozen=True)
class Settings:
    seconds: int
    rounds: int
    repeats: int
    trials: int
    calls: int
    shrink: int
    descriptions: Path | None
    retail: Path | None
    with_peers: bool
    size: Size = field(default_factory=Size)

    def shrunk(self, count: int, at_least: int = 1) -> int:
        return max(at_least, count // self.shrink)


Measure = Callable[[Firedrill, Settings], float]


def rate_of(work: Callable[[load.Environment, int], load.Work]) -> Measure:
    def measure(side: Firedrill, settings: Settings) -> float:
        with bank(settings.size) as root, side.open(root) as world:
            return work(world.env, settings.size.rows).rate(settings.seconds)

    return measure


def start_ms(side: Firedrill, settings: Settings) -> float:
    """From launching `serve` on source that was never built to the answer of a first read."""
    times = []
    with bank(settings.size) as root:
        for _ in range(settings.repeats):
            started = time.perf_counter()
            with side.serve(root) as env:
                load.read(env, 1).once()
                times.append(time.perf_counter() - started)
            shutil.rmtree(root / ".firedrill")
    return statistics.median(times) * 1000


def time_resets(world: World, repeats: int) -> float:
    """Each reset has 100 writes to undo, and ends when a read is answered again."""
    times = []
    for _ in range(repeats):
        for _ in range(100):
            load.write(world.env, 1).once()
        started = time.perf_counter()
        world.reset()
        load.read(world.env, 1).once()
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


def reset_ms(side: Firedrill, settings: Settings) -> float:
    with bank(settings.size) as root, side.open(root) as world:
        return time_resets(world, settings.repeats)


def megabytes(side: Firedrill, settings: Settings) -> float:
    with bank(settings.size) as root, side.open(root) as world:
        load.read(world.env, settings.size.rows).repeat(settings.seconds)
        return world.megabytes()


def trials_ms(side: Firedrill, settings: Settings) -> float:
    with bank(Size(rows=0)) as root:
        started = time.perf_counter()
        result = side.run(root, "run", "trivial", "--trials", str(settings.trials))
        taken = time.perf_counter() - started
    if result["drills"][0]["passed"] != settings.trials:
        raise RuntimeError(f"only {result['drills'][0]['passed']} of {settings.trials} trials passed")
    return taken * 1000
