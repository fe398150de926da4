"""The official clients, unchanged, in each of the places where an agent runs."""

import json
import sys
from threading import Barrier

import pytest
import requests
import stripe
import vendors
from firedrill_desktop import run_drills
from googleapiclient.errors import HttpError
from internet import VENDORS

EXPECTED = [300, ["simple", "multipart"], "support@larkspur.example", True, ["async", "sync"]]
USE_ALL = "import json, vendors; print(json.dumps(vendors.use_all()))"
REFUND = """
import stripe
stripe.api_key = "sk_live_MadeUpSecret"
print(stripe.Refund.create(charge="ch_maya_2").amount)
"""


def refunds(count):
    operation = {"packageId": "payments", "operationId": "refunds.create"}
    comparison = {"operator": "equals", "value": count}
    return [
        {
            "id": "refunds",
            "kind": "operation.count",
            "operation": operation,
            "outcomes": ["ok"],
            "comparison": comparison,
        }
    ]


def outputs(run):
    results = [trial["result"]["interactions"][0]["targetResult"] for trial in run["drills"][0]["trials"]]
    assert run["verdict"] == "passed", results
    return [result.get("output") for result in results]


@pytest.fixture(autouse=True)
def no_vendor_is_looked_up(internet):
    yield
    assert set(internet.lookups).isdisjoint(VENDORS)


def test_under_world_exec(desk):
    desk.serve("--actor", "agent")
    done = desk.run("world", "exec", "--", sys.executable, "-c", USE_ALL)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == EXPECTED


def test_as_a_command_target(desk, add_drill):
    program = f"import sys; sys.path.append({vendors.__file__.removesuffix('vendors.py')!r}); {USE_ALL}"
    add_drill({"kind": "command", "executable": sys.executable, "arguments": ["-c", program]}, refunds(3))
    assert outputs(run_drills(desk.root, drill="mine")) == [EXPECTED]


def test_in_this_process(world):
    with world.intercept("agent"):
        assert vendors.use_all() == EXPECTED
    assert {entry["via"] for entry in world.evidence(kinds=["operation"])} == {"proxy"}
    assert world.evidence(kinds=["egress"]) == []


def test_a_resumable_upload_is_refused_by_name(world):
    with world.intercept("agent"), pytest.raises(HttpError) as raised:
        vendors.use_gmail(resumable=True)
    assert "resumable" in raised.value.reason.lower()


@pytest.mark.parametrize("flags", [[], ["--isolate"]])
def test_a_program_with_only_a_live_key_refunds_under_world_exec(desk, flags):
    desk.serve("--actor", "agent")
    done = desk.run("world", "exec", *flags, "--", sys.executable, "-c", REFUND)
    assert done.stdout == "4800\n", done.stderr
    assert "refunds.create" in desk.run("world", "activity").stdout


def test_it_refunds_in_four_trials_at_once(desk, add_drill):
    (desk.root / "agent.py").write_text(REFUND)
    add_drill({"kind": "command", "executable": sys.executable, "arguments": ["agent.py"]}, refunds(1))
    assert outputs(run_drills(desk.root, drill="mine", trials=4, concurrency=4)) == [4800] * 4


@pytest.mark.parametrize("kind", ["sync", "async", "one pool"])
def test_four_trials_in_this_process_share_a_client(desk, add_drill, monkeypatch, kind):
    monkeypatch.setattr(stripe, "api_key", "sk_live_MadeUpSecret")
    monkeypatch.setattr(stripe, "max_network_retries", 0)
    # By itself stripe keeps a pool for each thread.
    client = stripe.RequestsClient(session=requests.Session()) if kind == "one pool" else None
    monkeypatch.setattr(stripe, "default_http_client", client)
    together = Barrier(4, timeout=60)

    def agent(context):
        for _ in range(3):
            together.wait()
            stripe.Refund.create(charge="ch_maya_2", amount=context.trial)
        return stripe.Charge.retrieve("ch_maya_2").amount_refunded / context.trial

    async def async_agent(context):
        for _ in range(3):
            together.wait()
            await stripe.Refund.create_async(charge="ch_maya_2", amount=context.trial)
        return (await stripe.Charge.retrieve_async("ch_maya_2")).amount_refunded / context.trial

    add_drill({"kind": "external"}, refunds(3))
    run = run_drills(desk.root, drill="mine", trials=4, concurrency=4, agent=async_agent if kind == "async" else agent)
    assert outputs(run) == [3] * 4
