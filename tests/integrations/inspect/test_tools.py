import json
import os
import subprocess

from firedrill_desktop import Gym
from firedrill_desktop.inspect_ai import drills_task
from inspect_support import Scripted, bo_has, pay, score_of

TEXT = {"type": "string"}
FIELDS = {
    "from": TEXT,
    "kwargs": {"type": "integer"},
    "day": {"type": "string", "format": "date"},
    "maybe": {"type": ["string", "null"]},
    "unsent": {"type": "integer", "default": 3},
    "anything": True,
    "names": {"type": "array", "items": {"type": "string", "pattern": "^\\p{L}+$"}},
    "either": {"oneOf": [TEXT, {"type": "object", "properties": {"a": TEXT}}]},
}


def add_echo(bank):
    """A Tool that answers with its arguments, and the drill `echo`, whose actor has only that."""
    operation = {"id": "say", "outputSchema": {}, "idempotency": "none", "fidelity": "contract"}
    operation["inputSchema"] = {"type": "object", "properties": FIELDS}
    manifest = {"schemaVersion": 1, "id": "echo", "version": "1.0.0", "engine": ">=0.1.0 <0.2.0", "capabilities": []}
    bank.write("echo.tool.json", {"module": "./echo.mjs", "manifest": {**manifest, "operations": [operation]}})
    (bank.root / "firedrill/echo.mjs").write_text("export default { operations: { say: (input) => input } };")
    actor = {"id": "parrot", "grants": [{"packageId": "echo", "operationId": "say"}]}
    bank.write("echo.scenario.json", {"id": "echo", "actors": [actor]})
    bank.drill("echo", bo_has(50), scenarioId="echo", actorId="parrot")


def results_of(log):
    assert log.status == "success", log.error
    return [message for message in log.samples[0].messages if message.role == "tool"]


def test_arguments_and_results_pass_unchanged(bank, evaluate):
    add_echo(bank)
    arguments = {
        "from": "long " * 5000,
        "kwargs": 1,
        "day": "2026-01-02",
        "maybe": None,
        "anything": [1.5, {"deep": [None]}],
        "names": ["Zoë"],
        "either": {"a": "007", "b": 2},
        "not-listed": True,
    }
    scripted = Scripted(("echo_say", arguments), ("echo_say", {"names": ["R2"]}), "Done.")
    echoed, refused = results_of(evaluate(drills_task(bank.root), scripted))
    assert (echoed.error, json.loads(echoed.text)) == (None, arguments)
    assert json.loads(refused.error.message)["status"] == "invalid"
    [tool] = scripted.requests[0][1]
    assert tool.parameters.properties["names"].items.description == "Must match: ^\\p{L}+$"


def test_a_tools_error_goes_to_the_model(bank, evaluate):
    bank.drill("pay", bo_has(150))
    log = evaluate(drills_task(bank.root), Scripted(pay(10**6), pay(100), "Paid."))
    assert json.loads(results_of(log)[0].error.message)["status"] == "tool_error"
    assert (score_of(log).value, score_of(log).metadata["calls"]) == (1, 2)


def test_every_operation_of_the_built_in_packs_is_a_tool(tmp_path, evaluate):
    root = tmp_path / "desk"
    root.mkdir()
    subprocess.run([os.environ["FIREDRILL_BIN"], "init", "--template", "support-desk"], cwd=root, check=True)
    with Gym(root) as gym, gym.start("double-charge") as episode:
        schemas = {tool["name"]: tool["inputSchema"] for tool in episode.tools("mcp")}

    scripted = Scripted([(name, {}) for name in schemas], "Done.")
    results = results_of(evaluate(drills_task(root, filter="double-charge"), scripted))
    offered = {tool.name: set(tool.parameters.properties) for tool in scripted.requests[0][1]}
    assert offered == {name: set(schema["properties"]) for name, schema in schemas.items()}
    # Inspect itself refuses a call that lacks a required field, and no other.
    refused = {result.function for result in results if result.error and result.error.type == "parsing"}
    assert refused == {name for name, schema in schemas.items() if schema.get("required")}
