import asyncio
import json
import subprocess
import sys
import threading
import time
import typing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import UnionType
from urllib.request import urlopen

import pytest
from firedrill_desktop import (
    CaptureFile,
    FiredrillError,
    ToolCallError,
    compare_runs,
    create_local_world,
    run_drills,
    types,
)

PAY = {"from": "ada", "to": "bo", "cents": 100}


@pytest.fixture(autouse=True)
def executable(firedrill_bin, monkeypatch):
    monkeypatch.setenv("FIREDRILL_BIN", firedrill_bin)


@pytest.fixture
def world(bank):
    with create_local_world(bank.root, seed=7) as world:
        yield world


@pytest.fixture
def play(bank):
    """Runs a drill in which Bo must end with 150 cents."""

    def play(agent, timeout_ms=60_000, **options):
        target = {"id": "scripted", "kind": "external", "bindings": ["http", "direct"], "timeoutMs": timeout_ms}
        (bank.root / "firedrill/targets/scripted.target.yaml").write_text(
            json.dumps({"schemaVersion": 1, "target": target})
        )
        return run_drills(bank.root, agent=agent, drill="pays-twice", **options)

    return play


def pay(context):
    context.binding.world.invoke("bank", "transfers.create", PAY, idempotency_key="k")


def first_trial(run):
    return run["drills"][0]["trials"][0]


def target_of(trial):
    return trial["result"]["interactions"][0]["targetResult"]


def kept(trial):
    captures = trial["result"]["captures"]
    return {item["kind"]: Path(trial["reportDirectory"], item["path"]).read_text().strip() for item in captures}


def balances(world, **options):
    return [row["value"]["cents"] for row in world.state("bank", "accounts", **options)]


def is_listening(url):
    try:
        with urlopen(f"{url}/health"):
            return True
    except OSError:
        return False


def test_calls_faults_clock_evidence_and_reset(world, bank):
    def transfer(key, **more):
        return world.call("bank", "transfers.create", PAY | more, actor_id="teller", idempotency_key=key)["outcome"]

    assert transfer("a", noticeAfterUs=10) == {"status": "ok", "value": {"balance": 900}}
    world.set_fault("bank", "outage")
    assert transfer("b")["error"]["code"] == "tool.UNAVAILABLE"
    assert [entry["detail"]["faultId"] for entry in world.evidence(statuses=["tool_error"])] == ["outage"]
    assert world.advance_time(by_us=10)["virtualTimeUs"] == 1767225600000010
    assert (bank.root / world.save_scenario("paid")).is_file()

    world.reset(packages=["bank"])
    assert (balances(world), len(world.state("notices", "sent"))) == ([1000, 50, 0], 1)
    with create_local_world(bank.root, scenario="paid") as saved:
        assert balances(saved) == [900, 150, 0]


def test_rows_the_clock_and_a_scenario_can_be_taken_from_an_earlier_entry(world, bank):
    start_us = world.status()["virtualTimeUs"]
    first = world.call("bank", "transfers.create", PAY, actor_id="teller", idempotency_key="a")["seq"]
    world.call("bank", "transfers.create", PAY, actor_id="teller", idempotency_key="b")
    world.advance_time(by_us=5)

    assert (balances(world, as_of=0), balances(world, as_of=first)) == ([1000, 50, 0], [900, 150, 0])
    assert (world.status(as_of=first)["virtualTimeUs"], world.status()["virtualTimeUs"]) == (start_us, start_us + 5)
    world.save_scenario("then", as_of=first)
    with create_local_world(bank.root, scenario="then") as saved:
        assert balances(saved) == [900, 150, 0]


def test_a_row_is_written_only_if_it_is_as_expected(world):
    seen = world.state("bank", "accounts")[1]["value"]
    world.call("bank", "transfers.create", PAY, actor_id="teller", idempotency_key="a")
    for expected in [seen, None]:
        with pytest.raises(FiredrillError) as raised:
            world.put_row("bank", "accounts", "bo", None, expected=expected)
        assert raised.value.code == "world.ROW_CHANGED"
    assert balances(world) == [900, 150, 0]

    world.put_row("bank", "accounts", "bo", None)
    assert balances(world) == [900, 0]
    world.put_row("bank", "accounts", "bo", seen, expected=None)
    assert balances(world) == [900, 50, 0]


def test_a_lost_reply_is_an_error_for_the_caller_and_a_success_in_the_evidence(project):
    project.init("--template", "support-desk")
    with create_local_world(project.root, scenario="lost-reply") as world:
        binding = world.listen("agent", protocols=["direct", "mcp"])
        with pytest.raises(ToolCallError) as raised:
            binding.world.tool_function("payments", "refunds.create")(charge="ch_maya_2")
        [entry] = world.evidence(operation_ids=["refunds.create"])
    assert_fits(entry, types.Entry)
    assert (entry["status"], entry["replyLost"]) == ("ok", True)
    assert entry["detail"]["lostReply"]["code"] == raised.value.code
    assert {(recipe.package_id, recipe.view) for recipe in binding.connections} >= {("mail", "tool")}


def test_a_binding_prints_no_credential_and_closes(world):
    with world.listen("teller") as binding:
        assert binding.connections[0].environment == {"BANK_URL": binding.http.url, "API_TOKEN": binding.http.token}
        assert [app.package_id for app in binding.apps] == ["bank", "notices"]
        assert binding.http.token.startswith("fdt_")
        assert "fdt_" not in repr([binding, binding.http, binding.apps, binding.connections, world.describe()])
        assert is_listening(binding.http.url)
    assert not is_listening(binding.http.url)
    binding.close()


def test_a_direct_function_stands_in_for_the_agents_own(world):
    direct = world.listen("teller", protocols=["direct"]).world
    pay_to = direct.tool_function(
        "bank",
        "transfers.create",
        input=lambda to, cents: {"from": "ada", "to": to, "cents": cents},
        idempotency_key=lambda to, cents: f"{to}-{cents}",
    )
    assert pay_to("zoë", cents=5) == pay_to("zoë", 5) == {"balance": 995}
    assert direct.tool_function("bank", "accounts.get")(id="zoë")["cents"] == 5
    with pytest.raises(ToolCallError, match="Not enough money") as raised:
        pay_to("bo", 9999)
    assert raised.value.code == "tool.INSUFFICIENT_FUNDS"
    world.close()
    for call in [world.describe, lambda: pay_to("bo", 1)]:
        with pytest.raises(FiredrillError) as raised:
            call()
        assert raised.value.code == "world.CLOSED"


def test_threads_share_a_world_and_listings_are_whole(world):
    def open_account(n):
        opened = world.call("bank", "accounts.open", {"id": f"n{n}", "owner": "N"}, actor_id="teller")
        return opened["outcome"]["value"]["id"]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(open_account, range(5001))) == [f"n{n}" for n in range(5001)]
    assert len({row["rowId"] for row in world.state("bank", "accounts")}) == 5004
    assert len({entry["seq"] for entry in world.evidence()}) == 5001


@pytest.mark.parametrize(
    ("executable_path", "code", "text"),
    [
        (None, "project.INVALID", "firedrill/world.yaml:5"),
        ("no-such-firedrill", "control.NOT_STARTED", "FIREDRILL_BIN"),
        ("false", "control.ENDED", "exit code 1"),
        ("echo", "control.ENDED", "not Firedrill Desktop"),
    ],
)
def test_errors_have_a_code_and_name_their_cause(bank, executable_path, code, text):
    source = bank.root / "firedrill/world.yaml"
    source.write_text(source.read_text().replace("actors:", "actorz:"))
    with pytest.raises(FiredrillError, match=text) as raised:
        create_local_world(bank.root, executable=executable_path)
    assert raised.value.code == code


def test_a_killed_clients_world_closes(bank):
    source = (
        "import firedrill_desktop as f; print(f.create_local_world().listen('teller').http.url, flush=True); input()"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", source], cwd=bank.root, stdin=pipe, stdout=pipe, text=True) as client:
        url = client.stdout.readline().strip()
        assert is_listening(url)
        client.kill()
    while is_listening(url):
        time.sleep(0.02)


def test_agents_run_side_by_side_and_are_judged_by_what_they_did(play):
    together = threading.Barrier(3, timeout=30)

    def agent(context):
        together.wait()
        if context.trial == 1:
            pay(context)
        if context.trial == 3:
            pytest.fail(f"no entry at {context.binding.apps[0].url}")
        return context.task.instruction[:5]

    paid, idle, crashed = play(agent, trials=3, concurrency=3)["drills"][0]["trials"]
    assert [trial["verdict"] for trial in (paid, idle, crashed)] == ["passed", "failed", "failed"]
    assert target_of(idle)["output"] == "Retry"
    assert "no entry at [REDACTED]" in target_of(crashed)["error"]["message"]


def test_an_async_agent_is_awaited_and_cancelled(play):
    async def agent(context):
        pay(context)
        try:
            await asyncio.sleep(0 if context.trial == 1 else 300)
        finally:
            context.capture.log(f"stopped: {context.signal.is_set()}")

    quick, slow = play(agent, timeout_ms=2000, trials=2, capture={"logs": "always"})["drills"][0]["trials"]
    assert (quick["verdict"], kept(quick)) == ("passed", {"log": "stopped: False"})
    assert (target_of(slow)["status"], kept(slow)) == ("timed_out", {"log": "stopped: True"})


def test_an_agent_that_ignores_its_timeout_is_left_behind(play):
    release = threading.Event()
    trial = first_trial(play(lambda context: release.wait(), timeout_ms=100))
    release.set()
    assert target_of(trial)["status"] == "timed_out"


def test_drivers_report_in_order_when_the_agent_raises(play, bank):
    calls = []

    def hook(name):
        def run():
            calls.append(name)
            (bank.root / name).write_text(name)
            return CaptureFile(name, "text/plain")

        return run

    def agent(context):
        context.capture.register_driver(
            **{name: hook(name) for name in ["start_video", "screenshot", "stop_video", "dispose"]}
        )
        context.attach(context.root / "start_video")
        context.capture.file("start_video")
        raise KeyError("model")

    trial = first_trial(play(agent, capture={"screenshots": "retain-on-failure", "video": "always"}))
    assert calls == ["start_video", "screenshot", "stop_video", "dispose"]
    assert kept(trial) == {"attachment": "start_video", "screenshot": "screenshot", "video": "stop_video"}


def assert_fits(value, hint):
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if typing.is_typeddict(hint):
        fields = typing.get_type_hints(hint)
        assert hint.__required_keys__ <= value.keys() <= fields.keys(), hint
        for key, field in value.items():
            assert_fits(field, fields[key])
    elif origin is list:
        for item in value:
            assert_fits(item, arguments[0])
    elif origin is typing.Literal:
        assert value in arguments
    elif origin in (UnionType, typing.Union):
        if value is not None:
            assert_fits(value, arguments[0])
    elif hint is not typing.Any:
        assert isinstance(value, dict if origin is dict else int | float if hint is float else hint), (value, hint)


def test_the_declared_types_fit_the_cores_answers(world, play, bank):
    assert_fits(world.call("bank", "accounts.get", {"id": "nobody"}, actor_id="teller"), types.CallResult)
    assert_fits(world.describe(), types.WorldInfo)
    assert_fits(world.set_fault("bank", "outage"), types.WorldStatus)
    assert_fits(world.state("bank", "accounts"), list[types.Row])
    assert_fits(world.evidence(), list[types.Entry])
    assert_fits(play(lambda context: context.attach("firedrill.json"), retries=1), types.RunResult)
    without_agent = run_drills(bank.root)
    assert "pays-twice" in [drill["drillId"] for drill in without_agent["skipped"]]
    assert_fits(without_agent, types.RunResult)


def test_runs_are_compared_by_their_results_folders_or_ids(play, bank):
    good, bad = play(pay, labels={"prompt": "v1"}), play(lambda context: None)
    compared = compare_runs(good, bad)
    assert (compared["regressed"], compared["a"]["labels"]) == (True, {"prompt": "v1"})
    assert compared["drills"][0]["firstDifference"]["a"]["operation"] == "bank.transfers.create"
    assert_fits(compared, types.RunComparison)
    assert compare_runs(good["runId"], Path(bad["reportDirectory"]), root=bank.root) == compared


def test_an_agent_gets_its_session_its_turn_and_the_earlier_turns(play, bank):
    with (bank.root / "firedrill/drills/pays-twice.drill.yaml").open("a") as drill:
        drill.write("\nconversation: { replies: [{ say: Bo. }] }\n")
    seen = []
    play(lambda context: seen.append(context) or "Whom?", trials=2)
    asked, answered, other_trial, _ = seen
    assert asked.session_id == answered.session_id != other_trial.session_id
    assert (asked.turn, asked.history, answered.turn, answered.task.instruction) == (1, [], 2, "Bo.")
    assert [message["content"] for message in answered.history] == [asked.task.instruction, "Whom?"]


def test_progress_comes_on_the_callers_thread_and_its_exception_ends_the_run(play):
    seen = []
    play(pay, trials=2, on_progress=lambda progress: seen.append((progress, threading.current_thread())))
    assert [progress["verdict"] for progress, _ in seen] == [None, "passed", None, "passed"]
    assert {thread for _, thread in seen} == {threading.current_thread()}
    assert_fits(seen[0][0], types.Progress)
    with pytest.raises(ZeroDivisionError):
        play(lambda context: context.signal.wait(), on_progress=lambda progress: 1 / 0)


def test_the_fixture_gives_each_test_a_fresh_world(bank):
    suite = bank.root.parent
    (suite / "pytest.ini").write_text("[pytest]\nfiredrill_root = my project\n")
    (suite / "test_user.py").write_text("""
import pytest

pytestmark = pytest.mark.firedrill(seed=5, scenario="baseline")

@pytest.mark.parametrize("again", [1, 2])
def test_fresh(firedrill_world, again):
    closed = firedrill_world.call("bank", "accounts.close", {"id": "bo"}, actor_id="teller")
    assert closed["outcome"]["value"] == {"existed": True}

@pytest.mark.firedrill(scenario="outage")
def test_marked(firedrill_world):
    info = firedrill_world.describe()
    assert (info["scenario"], info["seed"]) == ("outage", "5")
""")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--strict-markers"], cwd=suite, capture_output=True, text=True
    )
    assert "3 passed" in done.stdout, done.stdout
