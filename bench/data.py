"""What it costs to load starting rows from a file."""

import csv
import json
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

from .markdown import duration, header, line, target
from .measures import Settings
from .operated import expect
from .projects import ACTOR, Size, bank
from .sides import ours, start


def data(settings: Settings) -> Iterator[str]:
    yield from header("A world opens with", "From CSV", "From JSON", "Ratio", "Target")
    count = settings.shrunk(100_000)
    rows = [{"owner": f"Owner {n}", "cents": n, "version": 1} for n in range(count)]
    with bank(Size(rows=0)) as from_csv, bank(Size(rows=0)) as from_json:
        with add_data(from_csv, "accounts.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        add_data(from_json, "accounts.json").write_text(json.dumps(rows))
        # In turns, so that a slow spell of the machine falls on both.
        rounds = [[time_open(root, count) for root in (from_csv, from_json)] for _ in range(settings.repeats)]
    csv_seconds, json_seconds = (statistics.median(column) for column in zip(*rounds, strict=True))
    ratio = csv_seconds / json_seconds
    cells = [duration(csv_seconds), duration(json_seconds), f"{ratio:.2f}×", target("no slower", ratio <= 1)]
    yield line(f"{count:,} rows", *cells)


def add_data(root: Path, name: str) -> Path:
    """Names the file in the world, and gives its path."""
    with (root / "firedrill/world.yaml").open("a", encoding="utf-8") as world:
        world.write(f"data: [{{ packageId: bank, namespace: accounts, file: {name}, rowId: owner }}]\n")
    return root / "firedrill" / name


def time_open(root: Path, count: int) -> float:
    """Of source that was never built."""
    with start(ours().control, root, ends_with_input=True) as child:
        opened = child.timed_request("world.open", root=str(root))
        last = {"packageId": "bank", "operationId": "accounts.get", "arguments": {"id": f"Owner {count - 1}"}}
        answer = child.request("world.call", worldInstanceId=opened.result["worldInstanceId"], actorId=ACTOR, **last)
        expect("The last row's cents", answer["outcome"]["value"]["cents"], count - 1)
    shutil.rmtree(root / ".firedrill", ignore_errors=True)
    return opened.seconds
