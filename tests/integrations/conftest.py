"""What every integration shares. The frameworks call home by default, so they run only where there is no way out."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

links = json.loads(subprocess.check_output(["ip", "-json", "link", "show"]))
if [link["ifname"] for link in links if "UP" in link["flags"]] != ["lo"]:
    raise pytest.UsageError("These tests need a network that has only loopback. Run: ./dev test integrations")

REPO = Path(__file__).parents[2]
BIN_DIR = REPO / os.environ.get("FIREDRILL_BIN_DIR", Path(os.environ.get("CARGO_TARGET_DIR", "target"), "debug"))
FIREDRILL = str(BIN_DIR / "firedrill")
SDK = str(REPO / "sdk/python")

# In the environment, so that the processes which a framework starts, such as Ray's workers, have them too.
os.environ.update(
    FIREDRILL_BIN=FIREDRILL,
    PYTHONPATH=SDK,
    DO_NOT_TRACK="1",
    FASTMCP_CHECK_FOR_UPDATES="off",
    GRADIO_ANALYTICS_ENABLED="False",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_OFFLINE="1",
    RAY_USAGE_STATS_ENABLED="0",
)
sys.path.insert(0, SDK)


@pytest.fixture(scope="module")
def serve_gym(tmp_path_factory):
    """Starts `firedrill gym` on the bank with the drills of `openenv/drills`, and gives its URL."""
    root = tmp_path_factory.mktemp("bank")
    shutil.copytree(
        REPO / "tests/fixtures/bank", root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("drills", "suites")
    )
    shutil.copytree(REPO / "tests/integrations/openenv/drills", root / "firedrill/drills")

    with ExitStack() as stack:

        def serve(*arguments, env=None):
            command = [FIREDRILL, "gym", "--json", *arguments]
            process = subprocess.Popen(command, cwd=root, env=os.environ | (env or {}), stdout=subprocess.PIPE)
            stack.enter_context(process)
            stack.callback(process.send_signal, signal.SIGINT)
            ready = json.loads(process.stdout.readline())
            assert ready["status"] == "ready", ready
            return ready["url"]

        yield serve
