"""The Tool, and the rules that make.py uses, beside what the benchmark's own tools answered."""

import pytest
from benchmark import read_database
from firedrill_desktop import create_local_world
from shop import WRITES, Refused, Shop

REFUSED = "(refused)"


@pytest.fixture(scope="module")
def sequences(recorded):
    both = recorded["gold"] + recorded["more"]
    assert (len(both), sum(len(sequence["calls"]) for sequence in both)) == (455, 990)
    return both


def recorded_answer(call):
    return REFUSED if "error" in call else call["result"]


def recorded_changes(sequence):
    return {(namespace, id): row for namespace, rows in sequence["changed"].items() for id, row in rows.items()}


def answer_of(world, call):
    outcome = world.call("retail", call["name"], call["arguments"])["outcome"]
    if outcome["status"] == "ok":
        return outcome["value"]
    # A crash is an error too, but no refusal.
    assert outcome["error"]["source"] == "tool", outcome
    return REFUSED


def test_the_tool_gives_every_recorded_answer_and_changes_the_same_rows(root, executable, sequences):
    with create_local_world(root, executable=executable) as start:
        for sequence in sequences:
            with start.fork() as world:
                for call in sequence["calls"]:
                    assert answer_of(world, call) == recorded_answer(call), call
                changes = world.history.diff({"seq": 0})
            rows = {(change["namespace"], change["rowId"]): change["after"] for change in changes}
            assert rows == recorded_changes(sequence), sequence["calls"]


def test_so_do_the_writes_in_python(data, sequences):
    database = read_database(data / "db.json")
    for sequence in sequences:
        shop = Shop(database)
        for call in sequence["calls"]:
            if call["name"] in WRITES:
                try:
                    answer = WRITES[call["name"]](shop, **call["arguments"])
                except Refused:
                    answer = REFUSED
                assert answer == recorded_answer(call), call
        assert shop.changes() == recorded_changes(sequence), sequence["calls"]
