"""The tables that set us beside the peers, and beside ourselves at a larger size. Lines come as they are measured."""

import json
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from . import load, measures, sides
from .markdown import figure, header, line, target
from .measures import Measure, Settings
from .projects import Size, bank, source_kilobytes


@dataclass(frozen=True)
class Row:
    title: str
    unit: str
    target: float
    ours: Callable[[Settings], float]
    peer: Callable[[Settings], float]


def beside_reference(title: str, unit: str, times: float, measure: Measure) -> Row:
    return Row(title, unit, times, lambda s: measure(sides.ours(), s), lambda s: measure(sides.reference(), s))


def our_customers(settings: Settings) -> float:
    with sides.our_stripe() as work:
        return work.rate(settings.seconds)


def emulated_customers(settings: Settings) -> float:
    with sides.emulated_stripe() as work:
        return work.rate(settings.seconds)


def imported_creates(settings: Settings) -> float:
    with sides.imported_customers() as (origin, token):
        return load.create_customer(origin, token).rate(settings.seconds)


def imported_reads(settings: Settings) -> float:
    with sides.imported_customers() as (origin, token):
        customer = json.loads(load.create_customer(origin, token).once().text)
        return load.read_customer(origin, token, customer["id"]).rate(settings.seconds)


def prism_reads(settings: Settings) -> float:
    with sides.prism_customer() as work:
        return work.rate(settings.seconds)


ROWS = {
    "read": beside_reference("HTTP read", "/s", 25, measures.rate_of(load.read)),
    "write": beside_reference("HTTP write with a key", "/s", 25, measures.rate_of(load.write)),
    "mcp": beside_reference("MCP call", "/s", 20, measures.rate_of(load.mcp_call)),
    "scan": beside_reference("Scan of 1,000 rows", "/s", 8, measures.rate_of(load.scan)),
    "start": beside_reference("Start to first answer", " ms", 20, measures.start_ms),
    "reset": beside_reference("Reset", " ms", 20, measures.reset_ms),
    "memory": beside_reference("Memory, headless", " MB", 5, measures.megabytes),
    "trials": beside_reference("{trials} trials of a trivial command drill", " ms", 10, measures.trials_ms),
    "stripe": Row("Create a Stripe customer (peer: `emulate`)", "/s", 1.25, our_customers, emulated_customers),
    "create": Row("Create in an imported API (peer: `emulate`)", "/s", 2, imported_creates, emulated_customers),
    "get": Row("Read in an imported API (peer: Prism)", "/s", 10, imported_reads, prism_reads),
}


def comparison(names: list[str], settings: Settings) -> Iterator[str]:
    yield from header("Work", "Ours", *(["Peer", "Ratio", "Target"] if settings.with_peers else []))
    for row in (ROWS[name] for name in names):
        sides_measured = [row.ours, row.peer] if settings.with_peers else [row.ours]
        # In turns, so that a slow spell of the machine falls on both.
        rounds = [[measure(settings) for measure in sides_measured] for _ in range(settings.rounds)]
        ours = statistics.median(figures[0] for figures in rounds)
        cells = [row.title.format(trials=settings.trials), figure(ours, row.unit)]
        if settings.with_peers:
            peer = statistics.median(figures[1] for figures in rounds)
            ratio = ours / peer if row.unit == "/s" else peer / ours
            cells += [figure(peer, row.unit), f"{ratio:.1f}×", target(f"{row.target}×", ratio >= row.target)]
        yield line(*cells)


def scale(settings: Settings) -> Iterator[str]:
    yield from header("World", "Source", "Start", "Read", "Write", "Memory", "Reset")
    yield scale_line("5,000 rows, 2 Tools", settings)
    yield scale_line("50,000 rows", replace(settings, size=Size(rows=50_000)))
    yield scale_line("30 Tools", replace(settings, size=Size(tools=30)))
    yield scale_line(f"After {settings.calls:,} calls", settings, settings.calls)
    yield ""
    yield from header("Memory under reads alone", "After the first second", f"After {settings.calls:,} more")
    yield reads_line("A kept world", settings, keep=True)
    yield reads_line("A world that is not kept", settings, keep=False)


def reads_line(title: str, settings: Settings, *, keep: bool) -> str:
    with bank(settings.size) as root, sides.ours().open(root, keep=keep) as world:
        reads = load.read(world.env, settings.size.rows)
        reads.repeat(1)
        before = world.megabytes()
        made = 0
        while made < settings.calls:
            successes = reads.repeat(1)[0]
            if successes == 0:
                raise RuntimeError(f"the world stopped answering after {made:,} reads")
            made += successes
        return line(title, figure(before, " MB"), figure(world.megabytes(), " MB"))


def scale_line(title: str, settings: Settings, earlier_calls: int = 0) -> str:
    with bank(settings.size) as root, sides.ours().open(root) as world:
        source = source_kilobytes(root)
        reads, writes = load.read(world.env, settings.size.rows), load.write(world.env, settings.size.rows)
        made = 0
        while made < earlier_calls:
            successes = reads.repeat(4)[0] + writes.repeat(1)[0]
            if successes == 0:
                raise RuntimeError(f"the world stopped answering after {made:,} calls")
            made += successes
        cells = [figure(work.rate(settings.seconds), "/s") for work in (reads, writes)]
        cells.append(figure(world.megabytes(), " MB"))
    if earlier_calls:
        return line(title, figure(source, " kB"), "", *cells, "")
    start, reset = measures.start_ms(sides.ours(), settings), measures.reset_ms(sides.ours(), settings)
    return line(title, figure(source, " kB"), figure(start, " ms"), *cells, figure(reset, " ms"))
