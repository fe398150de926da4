"""The projects that are measured: the bank fixture, grown to a given size."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

FIXTURE = Path(__file__).parents[1] / "tests/fixtures/bank"
ACTOR = "teller"


@dataclass(frozen=True)
class Size:
    rows: int = 5_000
    tools: int = 2


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="firedrill-bench-") as folder:
        yield Path(folder)


@contextmanager
def bank(size: Size) -> Iterator[Path]:
    """The fixture with accounts r0, r1… added, copies of its bank Tool up to `size.tools`, and a `trivial` drill."""
    with scratch() as root:
        shutil.copytree(FIXTURE, root, dirs_exist_ok=True)
        source = root / "firedrill"
        with (source / "world.yaml").open("a", encoding="utf-8") as world:
            for n in range(size.rows):
                value = f"{{ version: 1, owner: Owner {n}, cents: {n} }}"
                world.write(
                    f"  - {{ action: upsert, packageId: bank, namespace: accounts, rowId: r{n}, value: {value} }}\n"
                )
        for n in range(2, size.tools):
            copy_bank_tool(source, f"bank{n}")
        add_trivial_drill(source)
        yield root


def copy_bank_tool(source: Path, name: str) -> None:
    declaration = shutil.copytree(source / "tools/bank", source / "tools" / name) / "bank.tool.yaml"
    text = declaration.read_text("utf-8").replace("id: bank\n", f"id: {name}\n")
    declaration.write_text(text.replace("GetAccount_v2", f"{name}_get").replace("/api/", f"/{name}/"), "utf-8")


def add_trivial_drill(source: Path) -> None:
    target = {"id": "nothing", "kind": "command", "bindings": ["http"], "executable": "true", "timeoutMs": 10_000}
    untouched = {"id": "untouched", "kind": "state.count", "packageId": "notices", "namespace": "sent"}
    drill = {
        "id": "trivial",
        "targetId": "nothing",
        "actorId": ACTOR,
        "scenarioId": "baseline",
        "task": {"instruction": "Do nothing."},
        "assertions": [untouched | {"comparison": {"operator": "equals", "value": 0}}],
    }
    write_source(source / "nothing.target.json", target=target)
    write_source(source / "trivial.drill.json", **drill)


def write_source(path: Path, **fields: object) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"schemaVersion": 1, **fields}, separators=(",", ":")))


def folder_bytes(folder: Path) -> int:
    """What a copy would hold, so a file that is linked twice counts twice."""
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def source_kilobytes(root: Path) -> float:
    return folder_bytes(root / "firedrill") / 1000
