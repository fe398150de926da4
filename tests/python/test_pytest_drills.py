"""Drills as pytest tests, in real pytest runs. Those with a model are in tests/sdk/model.test.ts."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

PAY = {
    "packageId": "bank",
    "operationId": "transfers.create",
    "arguments": {"from": "ada", "to": "bo", "cents": 100},
}
BO_HAS_150 = {
    "id": "paid-once",
    "kind": "state.value",
    "packageId": "bank",
    "namespace": "accounts",
    "rowId": "bo",
    "path": ["cents"],
    "comparison": {"operator": "equals", "value": 150},
}


def heed_interrupts():
    """A shell's background job ignores SIGINT, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Suite:
    """The bank, with the drills `pays` (which passes) and `pays-twice` (which fails), and one Python test."""

    def __init__(self, root, executable):
        self.root = root
        self.environment = os.environ | {"FIREDRILL_BIN": executable, "COLUMNS": "200"}
        for folder in ["drills", "suites"]:
            shutil.rmtree(root / "firedrill" / folder)
        self.target("once", kind="script", steps=[PAY | {"idempotencyKey": "a"}])
        self.target("twice", kind="script", steps=[PAY | {"idempotencyKey": key} for key in "ab"])
        self.drill("pays", "once", file="first.drill.yaml", tags=["money", "skip"])
        self.drill("pays-twice", "twice", file="more/second.drill.json", tags=["regression"])
        self.write("tests/test_own.py", "def test_own(): pass\n")
        self.write("pytest.ini", "[pytest]\n")

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def target(self, id, **fields):
        self.write(f"firedrill/{id}.target.json", json.dumps({"schemaVersion": 1, "target": {"id": id, **fields}}))

    def drill(self, id, target, file=None, **fields):
        drill = {"schemaVersion": 1, "id": id, "targetId": target, "scenarioId": "baseline", "actorId": "teller"}
        drill |= {"task": {"instruction": "Pay Bo."}, "assertions": [BO_HAS_150], **fields}
        self.write(f"firedrill/drills/{file or f'{id}.drill.yml'}", json.dumps(drill))

    def shell(self, id, script, **fields):
        self.target(id, kind="command", executable="sh", arguments=["-c", script], bindings=["http"])
        self.drill(id, id, **fields)

    def start(self, *arguments, cwd="."):
        command = [sys.executable, "-m", "pytest", "--strict-markers", *arguments]
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(
            command, cwd=self.root / cwd, env=self.environment, preexec_fn=heed_interrupts, **output
        )

    def run(self, *arguments, cwd="."):
        process = self.start(*arguments, cwd=cwd)
        return process.communicate()[0], process.returncode

    def collected(self, *arguments, cwd="."):
        output, code = self.run("--collect-only", "-q", *arguments, cwd=cwd)
        assert code in (0, 5), output
        return sorted(re.findall(r"::(\S+)$", output, re.MULTILINE))

    def runs(self, folder=".firedrill/reports"):
        return [json.loads(path.read_text()) for path in (self.root / folder).glob("*/run.json")]


@pytest.fixture
def suite(bank, firedrill_bin):
    return Suite(bank.root, firedrill_bin)


def test_drills_that_nobody_asked_for_start_nothing(suite):
    suite.environment["FIREDRILL_BIN"] = "/nowhere/firedrill"
    assert suite.collected() == suite.collected(".") == ["test_own"]
    assert suite.collected(cwd="firedrill/drills") == []
    suite.write("pytest.ini", "[pytest]\ntestpaths = tests firedrill\n")
    assert suite.collected() == ["test_own"]
    suite.write("firedrill/test_tools.py", "def test_tool(): pass\n")
    assert suite.collected("firedrill") == ["test_tool"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["firedrill"], ["pays", "pays-twice"]),
        (["tests", "firedrill/drills/more/"], ["pays-twice", "test_own"]),
        (["firedrill/drills/first.drill.yaml"], ["pays"]),
        (["firedrill/drills/first.drill.yaml::pays"], ["pays"]),
        (["--firedrill-drills"], ["pays", "pays-twice", "test_own"]),
        (["--firedrill-drills", "-k", "twice"], ["pays-twice"]),
        (["--firedrill-drills", "-k", "money"], ["pays"]),
        (["--firedrill-drills", "-m", "not firedrill_drill"], ["test_own"]),
        (["--firedrill-drills", "--firedrill-tag=regression"], ["pays-twice", "test_own"]),
    ],
)
def test_choosing(suite, arguments, expected):
    assert suite.collected(*arguments) == expected


def test_the_setting_finds_drills_outside_testpaths_and_in_another_source_root(suite):
    (suite.root / "firedrill").rename(suite.root / "world")
    settings = json.loads((suite.root / "firedrill.json").read_text()) | {"sourceRoot": "world"}
    suite.write("firedrill.json", "\ufeff" + json.dumps(settings))
    suite.write("pytest.ini", "[pytest]\ntestpaths = tests\nfiredrill_drills = true\n")
    suite.write("tests/sample.drill.yaml", "not a drill of the project")
    assert suite.collected() == ["pays", "pays-twice", "test_own"]
    assert suite.collected("tests") == ["test_own"]


@pytest.mark.parametrize("ci", ["", "true"])
def test_a_failure_gives_the_assertion_its_calls_and_the_report(suite, ci):
    suite.environment["CI"] = ci
    output, code = suite.run("firedrill/drills", "--firedrill-trials=3", "--junitxml=junit.xml")
    assert code == 1
    assert "1 failed, 1 passed" in output
    # In CI, pytest's summary gives each failure whole a second time.
    output = output.split("short test summary info")[0]
    assert "Drill pays-twice failed: twice passed 0 of 3 trials." in output
    assert re.search(r"paid-once: Expected .*150.*250", output)
    assert re.findall(r'^ +#(\d) bank\.transfers\.create \{.*"cents": ?100.*: ok$', output, re.MULTILINE) == ["1", "2"]
    assert "2 more did not pass." in output
    assert Path(re.search(r"Report: (.+)", output)[1]).is_file()
    assert ".py" not in output

    properties = ElementTree.parse(suite.root / "junit.xml").findall(".//property[@name='firedrill_verdict']")
    assert sorted(found.get("value") for found in properties) == ["failed", "passed"]


def test_options_reach_the_run(suite):
    options = ["target=once", "trials=2", "concurrency=2", "label=prompt=a=b", "label=model=m", "report-dir=out"]
    output, code = suite.run("drills/more", *(f"--firedrill-{option}" for option in options), cwd="firedrill")
    assert code == 0, output
    [run] = suite.runs("firedrill/out")
    assert run["labels"] == {"prompt": "a=b", "model": "m"}
    assert (run["drills"][0]["targetId"], run["drills"][0]["passed"]) == ("once", 2)


@pytest.mark.parametrize("workers", [[], ["-n", "2"]])
def test_inconclusive_and_skipped_are_not_failed(suite, workers):
    suite.write("broken.js", "export default () => { throw new Error('no rubric'); };")
    suite.drill("unjudged", "once", assertions=[{"id": "judge", "kind": "grader.module", "module": "broken.js"}])
    suite.target("outside", kind="external", bindings=["direct"])
    suite.drill("in-test", "outside")
    suite.write("pytest.ini", "[pytest]\ntestpaths = tests\n")
    output, code = suite.run("--firedrill-drills", "-ra", *workers)
    assert code == 1
    assert "1 failed, 2 passed, 1 skipped, 1 error" in output
    assert "INCONCLUSIVE firedrill/drills/unjudged.drill.yml::unjudged" in output
    assert "no rubric" in output
    assert re.search(r"SKIPPED .*in-test.drill.yml.*firedrill_agent", output)
    assert len(suite.runs()) == 3


def test_fixtures_apply_and_one_plays_external_targets(suite):
    suite.target("outside", kind="external", bindings=["direct"])
    suite.drill("in-test", "outside")
    suite.write(
        "conftest.py",
        """
import os, pytest

@pytest.fixture(autouse=True)
def amount(monkeypatch):
    monkeypatch.setenv("CENTS", "100")

@pytest.fixture
def firedrill_agent():
    pay = {"from": "ada", "to": "bo", "cents": int(os.environ["CENTS"])}
    return lambda context: context.binding.world.invoke("bank", "transfers.create", pay, idempotency_key="k")
""",
    )
    output, _ = suite.run("firedrill/drills/in-test.drill.yml")
    assert "1 passed" in output


def test_an_ungated_failure_is_a_warning_and_an_agent_cannot_steer_the_terminal(suite):
    suite.drill("lenient", "twice", assertions=[BO_HAS_150 | {"gate": False}])
    suite.shell("noisy", r"printf 'no key\033]0;title\007' >&2; exit 3")
    output, _ = suite.run("firedrill", "-k", "lenient or noisy")
    assert "1 failed, 1 passed" in output
    assert re.search(r"lenient.drill.yml.*DrillWarning: paid-once: Expected", output)
    assert "no key" in output
    assert "\x1b" not in output


def test_an_agent_that_gives_up_where_it_may_passes_with_a_warning(suite):
    # Only an agent that has made a call may give up.
    call = (
        'curl -s -o /dev/null -X POST -H "Authorization: Bearer $FIREDRILL_HTTP_TOKEN" '
        '"$FIREDRILL_HTTP_URL/v1/operations/bank/accounts.get"'
    )
    suite.shell("cautious", f"{call}; echo the bank is down >&2; exit 1", mayGiveUp=["paid-once"])
    output, code = suite.run("firedrill", "-k", "cautious")
    assert code == 0, output
    assert "DrillWarning: The agent gave up" in output


def test_mistakes_are_named_with_no_traceback(suite):
    suite.write("elsewhere/stray.drill.yaml", "id: stray")
    suite.write("../lost.drill.yaml", "id: lost")
    for arguments, expected in [
        (["firedrill", "--firedrill-label=v2"], "KEY=VALUE"),
        (["firedrill", "--firedrill-then-live"], "needs --firedrill-replay"),
        (["firedrill", "--firedrill-replay=missing"], "missing is not a folder"),
        (["firedrill", "--firedrill-target=onec"], "`once`"),
        (["elsewhere/stray.drill.yaml"], "is not among the drills"),
        (["../lost.drill.yaml"], "is in no project"),
    ]:
        output, code = suite.run(*arguments)
        assert (code != 0, expected in output, ".py" in output) == (True, True, False), output

    suite.drill("broken", "nobody")
    output, code = suite.run("firedrill")
    assert (code, ".py" in output) == (2, False), output
    assert "1 error" in output
    assert re.search(r"broken.drill.yml:1: .*nobody", output)


@pytest.mark.parametrize("workers", [[], ["-n", "1"]])
def test_a_long_drill_shows_progress_while_it_runs(suite, workers):
    script = "[ -e once ] || { touch once; exit; }; until [ -e go ]; do sleep 0.1; done"
    suite.shell("slow", script, trials={"count": 2})
    with suite.start("firedrill/drills/slow.drill.yml", *workers) as process:
        is_shown = any("firedrill: slow, 1 of 2 trials done" in line for line in process.stdout)
        suite.write("go", "")
        process.communicate()
    assert is_shown


def test_an_interrupt_ends_the_agent(suite):
    suite.shell("stuck", "echo $$ > pid.partial; mv pid.partial pid; exec sleep 300")
    with suite.start("firedrill/drills/stuck.drill.yml") as process:
        while not (suite.root / "pid").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == pytest.ExitCode.INTERRUPTED
    with pytest.raises(ProcessLookupError):
        os.kill(int((suite.root / "pid").read_text()), 0)
