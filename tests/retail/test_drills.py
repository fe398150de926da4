"""What the 114 drills reward."""

import json
import re
from pathlib import Path

import pytest
from firedrill_desktop import Gym, run_drills
from shop import WRITES

README = Path(__file__).parents[2] / "examples/retail/README.md"


@pytest.fixture(scope="module")
def gym(root, executable):
    with Gym(root, executable=executable) as gym:
        yield gym


@pytest.fixture(scope="module")
def gold(recorded):
    assert len(recorded["gold"]) == 114
    return {sequence["taskId"]: sequence["calls"] for sequence in recorded["gold"]}


def reward(gym, task_id, calls):
    with gym.start(f"task-{task_id}") as episode:
        for call in calls:
            episode.call(call["name"], call["arguments"])
        grade = episode.finish()
    assert grade["verdict"] != "inconclusive", grade
    return grade["reward"]


def tasks_in_readme(title):
    """The ids in the last cell of the table's row that begins so."""
    (row,) = [line for line in README.read_text("utf-8").splitlines() if line.startswith(f"| {title}")]
    return re.findall(r"\d+", row.split("|")[-2])


def test_the_tools_have_the_benchmarks_names_and_parameters(gym, recorded):
    with gym.start("task-0") as episode:
        schemas = {tool["name"]: tool["input_schema"] for tool in episode.tools("anthropic")}
    for schema in schemas.values():
        for parameter in schema["properties"].values():
            parameter.pop("description", None)
    assert schemas == recorded["parameters"]


def test_the_agent_is_shown_the_policy_and_the_request_and_no_input(gym, data):
    policy = (data / "policy.md").read_text("utf-8").strip()
    for task in json.loads((data / "tasks.json").read_bytes()):
        with gym.start(f"task-{task['id']}") as episode:
            assert policy in episode.instruction
            assert task["user_scenario"]["instructions"]["reason_for_call"] in episode.instruction
            assert episode.input is None


def test_each_drill_passes_with_its_gold_calls(gym, gold):
    assert {drill["id"] for drill in gym.drills} == {f"task-{id}" for id in gold}
    assert [id for id, calls in gold.items() if reward(gym, id, calls) != 1] == []


def test_a_run_plays_the_gold_calls(root, executable, gold):
    result = run_drills(root, executable=executable, concurrency=2)
    assert (result["verdict"], len(result["drills"])) == ("passed", 114)
    calls = {drill["drillId"]: drill["trials"][0]["result"]["usage"]["calls"] for drill in result["drills"]}
    assert calls == {f"task-{id}": len(calls) for id, calls in gold.items()}


def test_each_drill_fails_with_any_one_write_left_out(gym, gold):
    refused, overwritten = [], []
    for id, calls in gold.items():
        for n, call in enumerate(calls):
            if call["name"] in WRITES and reward(gym, id, calls[:n] + calls[n + 1 :]) == 1:
                (refused if "error" in call else overwritten).append(id)
    assert refused == tasks_in_readme("A gold write is refused")
    assert overwritten == tasks_in_readme("A gold write leaves no trace")


def test_each_drill_fails_with_a_write_too_many(gym, gold, data):
    user = next(iter(json.loads((data / "db.json").read_bytes())["users"].values()))
    move = {"name": "modify_user_address", "arguments": {"user_id": user["user_id"], **user["address"], "zip": "0"}}
    assert [id for id, calls in gold.items() if reward(gym, id, [*calls, move]) != 0] == []


def test_an_idle_agent_passes_the_tasks_that_the_readme_names(gym, gold):
    passed = [id for id in gold if reward(gym, id, []) == 1]
    assert passed == tasks_in_readme("An agent that does nothing passes")
    assert {f"task-{id}" for id in passed} == {
        drill["id"] for drill in gym.drills if "changes-nothing" in drill["tags"]
    }
