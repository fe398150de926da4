"""Reads a copy of tau2-bench's retail data: db.json, tasks.json and policy.md."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shop import WRITES, Database, Refused, Row, Shop

ID_FIELDS = {"products": "product_id", "users": "user_id", "orders": "order_id"}
# The file leaves these out of an order, and the benchmark's tools show them as null.
OPTIONAL_ORDER_FIELDS = (
    "cancel_reason",
    "exchange_items",
    "exchange_new_items",
    "exchange_payment_method_id",
    "exchange_price_difference",
    "return_items",
    "return_payment_method_id",
)
NOTE_TITLES = {
    "reason_for_call": "What the customer wants",
    "known_info": "What the customer knows",
    "unknown_info": "What the customer does not know",
    "task_instructions": "How the customer behaves",
}


class DataError(Exception):
    """The data is not what the benchmark ships. The message names the file, and the place in it."""


@dataclass(frozen=True)
class Call:
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Task:
    id: str
    # What the benchmark tells the model that plays the customer.
    customer_notes: str
    gold_calls: list[Call]
    # The rows that differ after the gold calls, by namespace and id.
    changes: dict[tuple[str, str], Row]


@dataclass(frozen=True)
class Benchmark:
    policy: str
    database: Database
    tasks: list[Task]


def read_benchmark(folder: Path) -> Benchmark:
    if not folder.is_dir():
        raise DataError(f"{folder} is not a folder")
    for name in ("db.json", "tasks.json", "policy.md"):
        if not (folder / name).is_file():
            raise DataError(f"{folder} has no {name}. Name the folder that holds db.json, tasks.json and policy.md")
    with reading(str(folder / "policy.md")):
        policy = (folder / "policy.md").read_text("utf-8-sig").strip()
    database = read_database(folder / "db.json")
    return Benchmark(policy, database, read_tasks(folder / "tasks.json", database))


@contextmanager
def reading(place: str) -> Iterator[None]:
    """Turns whatever data of the wrong shape raises into an error that says where it is."""
    try:
        yield
    except KeyError as error:
        raise DataError(f"{place}: the field {error} is missing. Is this the retail domain's data?") from error
    except (AttributeError, IndexError, TypeError) as error:
        raise DataError(f"{place}: a value has the wrong shape ({error})") from error
    except ValueError as error:
        raise DataError(f"{place}: {error}") from error


def read_database(path: Path) -> Database:
    with reading(str(path)):
        content = json.loads(path.read_bytes())
        database: Database = {namespace: dict(content[namespace].items()) for namespace in ID_FIELDS}
    for namespace, id_field in ID_FIELDS.items():
        for row_id, row in database[namespace].items():
            with reading(f"{path}, {row_id} in {namespace}"):
                if row[id_field] != row_id:
                    raise ValueError(f"its {id_field} is {row[id_field]!r}")
    for order in database["orders"].values():
        for field in OPTIONAL_ORDER_FIELDS:
            order.setdefault(field, None)
    return database


def read_tasks(path: Path, database: Database) -> list[Task]:
    with reading(str(path)):
        entries = json.loads(path.read_bytes())
        if not isinstance(entries, list) or not entries:
            raise ValueError("it is not a list of tasks")
    tasks: dict[str, Task] = {}
    for number, entry in enumerate(entries, start=1):
        with reading(f"{path}, entry {number}"):
            task = read_task(entry, database)
            if task.id in tasks:
                raise ValueError(f"an earlier task has the id {task.id} too")
        tasks[task.id] = task
    return list(tasks.values())


def read_task(entry: dict[str, Any], database: Database) -> Task:
    task_id = str(entry["id"])
    # It becomes part of a file's name.
    if not (task_id.isascii() and task_id.isdigit()):
        raise ValueError(f"the id {task_id!r} is not a number")
    if entry.get("initial_state"):
        raise ValueError("it has an initial_state, and every drill here starts from db.json")
    notes = entry["user_scenario"]["instructions"]
    paragraphs = [f"{title}: {notes[field]}" for field, title in NOTE_TITLES.items() if has_words(notes.get(field))]
    if not paragraphs:
        raise ValueError("its user_scenario says nothing")
    calls = [Call(action["name"], action["arguments"]) for action in entry["evaluation_criteria"]["actions"] or []]
    return Task(task_id, "\n\n".join(paragraphs), calls, changes_after(calls, database))


def has_words(text: str | None) -> bool:
    """Some notes are only a full stop."""
    return text is not None and any(character.isalnum() for character in text)


def changes_after(calls: list[Call], database: Database) -> dict[tuple[str, str], Row]:
    shop = Shop(database)
    for call in calls:
        if call.name in WRITES:
            # Some gold calls are meant to be refused.
            with suppress(Refused):
                WRITES[call.name](shop, **call.arguments)
    return shop.changes()
