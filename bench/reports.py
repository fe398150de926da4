"""What a run leaves on disk."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from .markdown import figure, header, line, target
from .measures import Settings
from .operated import expect
from .projects import ACTOR, Size, bank, folder_bytes, scratch, write_source
from .sides import ours

TRIALS = 80
TARGET_MEGABYTES = 20


def reports(settings: Settings) -> Iterator[str]:
    yield from header("A run", "Its folder", "Target", "All of `.firedrill`")
    rows = settings.shrunk(20_000)
    with bank(Size(rows=rows)) as root, scratch() as elsewhere:
        add_transfer_drill(root / "firedrill")
        run = ours().run(root, "run", "one-transfer", "--trials", str(TRIALS))
        expect("The number of passed trials", run["drills"][0]["passed"], TRIALS)
        everything = folder_bytes(root / ".firedrill") / 1e6
        # A copy that verifies without the project holds all that the run needs.
        copy = shutil.copytree(run["reportDirectory"], elsewhere / "run")
        shutil.rmtree(root / ".firedrill")
        ours().run(elsewhere, "report", "verify", str(copy))
        megabytes = folder_bytes(copy) / 1e6
    yield line(
        f"{TRIALS} passing trials on {rows:,} rows",
        figure(megabytes, " MB"),
        target(f"{TARGET_MEGABYTES} MB", megabytes < TARGET_MEGABYTES),
        figure(everything, " MB"),
    )


def add_transfer_drill(source: Path) -> None:
    arguments = {"from": "ada", "to": "bo", "cents": 100}
    step = {"packageId": "bank", "operationId": "transfers.create", "arguments": arguments, "idempotencyKey": "once"}
    paid = {"id": "paid", "kind": "state.value", "packageId": "bank", "namespace": "accounts", "rowId": "bo"}
    write_source(source / "one-transfer.target.json", target={"id": "one-transfer", "kind": "script", "steps": [step]})
    write_source(
        source / "one-transfer.drill.json",
        id="one-transfer",
        targetId="one-transfer",
        actorId=ACTOR,
        scenarioId="baseline",
        task={"instruction": "Pay Bo."},
        assertions=[{**paid, "path": ["cents"], "comparison": {"operator": "equals", "value": 150}}],
    )
