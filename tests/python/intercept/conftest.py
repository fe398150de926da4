"""These tests name vendors' real hosts, so they run only where there is no way out."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from firedrill_desktop import create_local_world
from internet import Internet

# Every key in these tests has this in it.
SECRET = "MadeUpSecret"

links = json.loads(subprocess.check_output(["ip", "-json", "link", "show"]))
if [link["ifname"] for link in links if "UP" in link["flags"]] != ["lo"]:
    raise pytest.UsageError("These tests name real hosts. Run: scripts/no-network.sh pytest tests/python/intercept")


@pytest.fixture(scope="session")
def whole_internet(tmp_path_factory):
    return Internet(tmp_path_factory.mktemp("internet"))


@pytest.fixture(autouse=True)
def internet(whole_internet, firedrill_bin, monkeypatch):
    """Fails any test in which a request reached a vendor."""
    monkeypatch.setenv("FIREDRILL_BIN", firedrill_bin)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "HTTPLIB2_CA_CERTS"):
        monkeypatch.setenv(name, str(whole_internet.root))
    for seen in (whole_internet.lookups, whole_internet.requests, whole_internet.proxied):
        seen.clear()
    yield whole_internet
    assert whole_internet.take_vendor_requests() == []


@pytest.fixture(scope="session")
def first_world(whole_internet, firedrill_bin, tmp_path_factory):
    """Compiled once. Each test has a fork of it, or a copy of its project."""
    root = tmp_path_factory.mktemp("desk")
    subprocess.run([firedrill_bin, "init", "--template", "support-desk"], cwd=root, check=True)
    with create_local_world(root, executable=firedrill_bin) as world:
        yield world


@pytest.fixture
def desk(project, first_world):
    shutil.copytree(first_world.describe()["root"], project.root, dirs_exist_ok=True)
    yield project
    for file in (project.root / ".firedrill").rglob("*"):
        assert not file.is_file() or SECRET.encode() not in file.read_bytes(), file


@pytest.fixture
def world(first_world):
    with first_world.fork() as world:
        yield world
        assert SECRET not in json.dumps(world.evidence())


@pytest.fixture
def add_drill(desk):
    """Writes the drill `mine`, for a target with these fields."""

    def add(target, assertions):
        drill = {"id": "mine", "targetId": "mine", "scenarioId": "baseline", "actorId": "agent"}
        drill |= {"task": {"instruction": "Refund it."}, "assertions": assertions}
        target = {"target": {"id": "mine", "bindings": ["http"], "timeoutMs": 120_000} | target}
        (desk.root / "firedrill/mine.drill.json").write_text(json.dumps({"schemaVersion": 1} | drill))
        (desk.root / "firedrill/mine.target.json").write_text(json.dumps({"schemaVersion": 1} | target))

    return add


@pytest.fixture
def python(world):
    """Runs a program with only an interception's variables, and returns the lines that it prints."""
    binding = world.listen("agent", shared=True)

    def run(program, *, allow_hosts=None, env=None):
        with binding.intercept(allow_hosts=allow_hosts) as interception:
            pass
        environment = os.environ | interception.environment | (env or {})
        command = [sys.executable, "-c", textwrap.dedent(program)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.splitlines()

    return run
