"""Calls every operation of the eleven, each time in a world that has only its sample rows."""

import pytest
import requests
from calls import Operation, Tool
from projects import FILES

# The others are refused for a reason, such as a singleton that the sample has already.
SUCCEEDING_SHARE = 0.95


@pytest.fixture(scope="module", params=FILES)
def tool(request, imported):
    project = imported(request.param, "--sample", "2")
    with project.open() as world, requests.Session() as session:
        yield Tool(project, world, session)


class Trial:
    """One call with the arguments as they are, and one by the operation's route."""

    def __init__(self, operation, arguments):
        assert arguments is not None, f"No arguments were found that fit {operation.name}: {operation.schema}"
        self.operation, self.arguments = operation, arguments
        world = operation.tool.world
        names = {"packageId": operation.tool.project.id, "operationId": operation.id}
        self.outcome = world.request("world.call", **names, arguments=arguments)["outcome"]
        self.entries = take_journal(world)
        self.response = operation.send(arguments) if operation.route else None
        self.entries += take_journal(world)

    def __str__(self):
        answer = "no route" if self.response is None else f"{self.response.status_code} {self.response.text:.300}"
        return f"{self.operation.name} {self.arguments!s:.200} -> {answer} {self.outcome!s:.300}"

    def is_success(self):
        return self.outcome["status"] == "ok" and self.response.ok

    def is_broken(self):
        is_misrouted = any(entry["operationId"] != self.operation.id for entry in self.entries)
        has_world_error = any((entry["errorCode"] or "").startswith("world.") for entry in self.entries)
        return self.response.status_code >= 500 or is_misrouted or has_world_error

    def is_refused_as_unmodelled(self):
        is_refused = self.outcome.get("error", {}).get("code") == "tool.NOT_MODELLED"
        return is_refused and (self.response is None or self.response.status_code == 501)


def take_journal(world):
    """The calls since the last reset. It then resets the world."""
    entries = world.request("activity.list", kinds=["operation"])["entries"]
    world.request("world.reset")
    return entries


def test_stateful_operations_take_valid_arguments(tool, report):
    least, most = [], []
    for endpoint in tool.project.stateful:
        operation = Operation(tool, endpoint)
        least.append(Trial(operation, operation.arguments(optional=False)))
        if (arguments := operation.arguments(optional=True)) not in (None, least[-1].arguments):
            most.append(Trial(operation, arguments))
    successes = sum(trial.is_success() for trial in least)
    report(
        {
            "Sweep of": tool.project.id,
            "With the required arguments": len(least),
            "Succeed": successes,
            "With the optional fields too": len(most),
            "Succeed then": sum(trial.is_success() for trial in most),
        }
    )
    for title, trials in [("Refused:", least), ("Refused with optional fields:", most)]:
        print(title, *(trial for trial in trials if not trial.is_success()), sep="\n")
    broken = "\n".join(str(trial) for trial in least + most if trial.is_broken())
    assert not broken, broken
    assert successes >= SUCCEEDING_SHARE * len(tool.project.stateful)


def test_no_other_operation_claims_a_success(tool):
    operations = [Operation(tool, endpoint) for endpoint in tool.project.unmodelled]
    trials = [Trial(operation, operation.arguments(optional=False)) for operation in operations]
    wrong = "\n".join(str(trial) for trial in trials if not trial.is_refused_as_unmodelled())
    assert not wrong, wrong
