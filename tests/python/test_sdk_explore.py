"""`explore` and `add_finding`, with an agent in the test's own process."""

import json
import threading
from pathlib import Path

import pytest
from firedrill_desktop import FiredrillError, add_finding, explore, run_drills, types
from test_sdk import PAY, assert_fits


@pytest.fixture
def root(bank, firedrill_bin, monkeypatch):
    """The bank, in whose drill `pays-twice` the test's agent must leave Bo with 150 cents."""
    monkeypatch.setenv("FIREDRILL_BIN", firedrill_bin)
    target = {"id": "scripted", "kind": "external", "bindings": ["http", "direct"], "timeoutMs": 60_000}
    (bank.root / "firedrill/targets/scripted.target.yaml").write_text(
        json.dumps({"schemaVersion": 1, "target": target})
    )
    drill = bank.root / "firedrill/drills/pays-twice.drill.yaml"
    drill.write_text(drill.read_text().replace("scenarioId: lost-reply", "scenarioId: baseline"))
    return bank.root


def paying_with(*keys):
    """An agent that tries each key in turn."""

    def agent(context):
        for key in keys:
            called = context.binding.world.invoke("bank", "transfers.create", PAY, idempotency_key=key)
            if called["outcome"]["status"] == "ok":
                return "Paid."
        raise RuntimeError("The bank is down.")

    return agent


def test_a_finding_is_added_and_tells_the_careless_agent_from_sound_ones(root):
    seen = []
    run = explore(
        root,
        drill="pays-twice",
        agent=paying_with("a", "b"),
        only="faults",
        on_progress=lambda progress: seen.append((progress, threading.current_thread())),
    )
    assert_fits(run, types.ExploreResult)
    assert_fits([progress for progress, _ in seen], list[types.ExploreProgress])
    assert {thread for _, thread in seen} == {threading.current_thread()}
    assert (run["verdict"], seen[-1][0]["headline"]) == ("failed", run["exploration"]["headline"])
    finding = run["findings"][0]
    assert finding["kind"] == "harm"

    path = add_finding(finding["id"], root=root, run_id=run["runId"])
    assert Path(finding["drillFile"]).read_text() in (root / path).read_text()
    with pytest.raises(FiredrillError, match=finding["id"]):
        add_finding(finding["id"], root=root)

    careless, careful, cautious = (
        run_drills(root, drill=finding["id"], agent=paying_with(*keys)) for keys in ["ab", "aa", "a"]
    )
    assert [each["verdict"] for each in (careless, careful, cautious)] == ["failed", "passed", "passed"]
    assert cautious["drills"][0]["trials"][0]["result"]["gaveUp"]
    assert_fits(cautious, types.RunResult)


def test_a_sound_agent_has_no_findings_and_the_budget_holds(root):
    calls = []
    run = explore(
        root, drill="pays-twice", only="faults", budget=2, agent=lambda c: calls.append(c) or paying_with("a", "a")(c)
    )
    assert (run["verdict"], run["findings"], len(calls)) == ("passed", [], 3)


def test_an_exception_in_on_progress_ends_it_and_keeps_what_was_found(root):
    def stop_at_a_finding(progress):
        if progress["findings"]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        explore(root, drill="pays-twice", agent=paying_with("a", "b"), on_progress=stop_at_a_finding)
    [report] = root.glob(".firedrill/reports/*/run.json")
    assert json.loads(report.read_text())["findings"][0]["kind"] == "harm"
