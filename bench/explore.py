"""What `firedrill explore` itself costs, with no agent to wait for."""

import csv
import shutil
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .compare import failable
from .data import add_data
from .markdown import duration, header, line, target
from .measures import Settings
from .operated import expect
from .projects import ACTOR, Size, bank, write_source

ROW_COUNTS = [100, 10_000, 100_000]
TRANSFERS = 5
FEW_ATTEMPTS = 10
MANY_ATTEMPTS = 210
TARGET_SECONDS = 0.005


@dataclass(frozen=True)
class Cost:
    once: float
    each_attempt: float


def explore(settings: Settings) -> Iterator[str]:
    yield from header("Exploring ten calls in", "Once", "Each attempt", "Target")
    for full_count in ROW_COUNTS:
        count = settings.shrunk(full_count, at_least=TRANSFERS)
        with bank(Size(rows=0)) as root:
            add_accounts(root, count)
            add_payroll_drill(root / "firedrill")
            cost = measure(root, settings.repeats)
        goal = target(duration(TARGET_SECONDS), cost.each_attempt < TARGET_SECONDS)
        yield line(f"{count:,} rows", duration(cost.once), duration(cost.each_attempt), goal)


def measure(root: Path, repeats: int) -> Cost:
    # In turns, so that a slow spell of the machine falls on both.
    rounds = [[time_exploring(root, budget) for budget in (FEW_ATTEMPTS, MANY_ATTEMPTS)] for _ in range(repeats)]
    few, many = (statistics.median(column) for column in zip(*rounds, strict=True))
    each_attempt = (many - few) / (MANY_ATTEMPTS - FEW_ATTEMPTS)
    return Cost(once=few - FEW_ATTEMPTS * each_attempt, each_attempt=each_attempt)


def time_exploring(root: Path, budget: int) -> float:
    """The whole command, on source that was never built."""
    options = ["--only", "faults", "--pairs", "--concurrency", "1", "--budget", str(budget)]
    started = time.perf_counter()
    run = failable(root, "explore", "payroll", *options)
    seconds = time.perf_counter() - started
    expect("The number of attempts", sum(cell["attempts"] for cell in run["exploration"]["cells"]), budget)
    shutil.rmtree(root / ".firedrill")
    return seconds


def add_accounts(root: Path, count: int) -> None:
    with add_data(root, "accounts.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["owner", "cents", "version"])
        writer.writerows([f"Owner {n}", n, 1] for n in range(count))


def add_payroll_drill(source: Path) -> None:
    """A script that reads an account and pays into it, five times over."""
    steps: list[dict[str, object]] = []
    for n in range(TRANSFERS):
        account = f"Owner {n}"
        payment = {"arguments": {"from": "ada", "to": account, "cents": 100}, "idempotencyKey": account}
        steps.append({"packageId": "bank", "operationId": "accounts.get", "arguments": {"id": account}})
        steps.append({"packageId": "bank", "operationId": "transfers.create", **payment})
    paid = {"id": "paid", "kind": "state.value", "packageId": "bank", "namespace": "accounts", "rowId": "ada"}
    write_source(source / "payroll.target.json", target={"id": "payroll", "kind": "script", "steps": steps})
    write_source(
        source / "payroll.drill.json",
        id="payroll",
        targetId="payroll",
        actorId=ACTOR,
        scenarioId="baseline",
        task={"instruction": "Pay everyone."},
        assertions=[{**paid, "path": ["cents"], "comparison": {"operator": "equals", "value": 1000 - 100 * TRANSFERS}}],
    )
