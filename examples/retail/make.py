"""Makes a Firedrill project from your copy of tau2-bench's retail data, with a drill for each task."""

import argparse
import json
import shutil
import sys
from pathlib import Path

from benchmark import ID_FIELDS, Benchmark, DataError, Task, read_benchmark
from shop import Database

TOOL = "retail"
ACTOR = "agent"
BEFORE_NOTES = """# The customer

The customer cannot answer you here, so their notes stand in for them. In the notes, "you" is the customer. Act on what
they would say and choose, and take their confirmation as given."""


def drill_id(task: Task) -> str:
    return f"task-{task.id}"


def instruction(policy: str, task: Task) -> str:
    return f"{policy}\n\n{BEFORE_NOTES}\n\n{task.customer_notes}"


def assertions(task: Task) -> list[dict[str, object]]:
    """Together they say that the database is exactly as the gold calls leave it."""
    checks: list[dict[str, object]] = []
    rows = []
    for number, ((namespace, row_id), value) in enumerate(task.changes.items(), start=1):
        row = {"packageId": TOOL, "namespace": namespace, "rowId": row_id}
        comparison = {"operator": "equals", "value": value}
        checks.append({"id": f"row-{number}", "kind": "state.value", **row, "path": [], "comparison": comparison})
        rows.append(row)
    return [*checks, {"id": "nothing-else-changed", "kind": "state.unchanged", "except": rows}]


def write_source(path: Path, fields: dict[str, object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"schemaVersion": 1, **fields}, indent=2) + "\n", "utf-8")


def write_world(source: Path, database: Database) -> None:
    (source / "data").mkdir()
    data = []
    for namespace, id_field in ID_FIELDS.items():
        file = f"data/{namespace}.jsonl"
        (source / file).write_text("".join(json.dumps(row) + "\n" for row in database[namespace].values()), "utf-8")
        data.append({"packageId": TOOL, "namespace": namespace, "file": file, "rowId": id_field})
    actor = {"id": ACTOR, "grants": [{"packageId": TOOL, "operationId": "*"}]}
    write_source(source / "world.json", {"id": "retail", "actors": [actor], "data": data})
    write_source(source / "baseline.scenario.json", {"id": "baseline"})


def write_task(source: Path, policy: str, task: Task) -> None:
    # The gold calls are in a target, since an agent is shown its task's `input`.
    target_id = f"gold-{task.id}"
    steps = [{"packageId": TOOL, "operationId": call.name, "arguments": call.arguments} for call in task.gold_calls]
    target = {"id": target_id, "kind": "script", "steps": steps}
    write_source(source / "targets" / f"{target_id}.target.json", {"target": target})
    drill: dict[str, object] = {
        "id": drill_id(task),
        "tags": ["changes-rows" if task.changes else "changes-nothing"],
        "targetId": target_id,
        "scenarioId": "baseline",
        "actorId": ACTOR,
        "task": {"instruction": instruction(policy, task)},
        "assertions": assertions(task),
    }
    write_source(source / "drills" / f"{drill_id(task)}.drill.json", drill)


def write_project(root: Path, benchmark: Benchmark) -> None:
    source = root / "firedrill"
    write_source(root / "firedrill.json", {"world": "world.json"})
    shutil.copytree(Path(__file__).with_name("tool"), source / "tools" / TOOL)
    write_world(source, benchmark.database)
    for task in benchmark.tasks:
        write_task(source, benchmark.policy, task)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR", help="the folder with db.json, tasks.json and policy.md")
    parser.add_argument("out", type=Path, metavar="OUT_DIR", help="a new or empty folder for the project")
    options = parser.parse_args()
    try:
        if options.out.exists() and (not options.out.is_dir() or any(options.out.iterdir())):
            sys.exit(f"error: {options.out} is in use. Name a new or empty folder")
        benchmark = read_benchmark(options.data)
        write_project(options.out, benchmark)
    except (DataError, OSError) as error:
        sys.exit(f"error: {error}")
    print(f"Made {len(benchmark.tasks)} drills in {options.out}. There, `firedrill run` plays their gold calls.")


if __name__ == "__main__":
    main()
