"""Official SDKs, unchanged and with made-up keys, at their vendors' real hosts."""

import json
import sys
from pathlib import Path

import pytest

# Each program in clients/ makes three items, reads the first, lists them two at a time, renames the first, deletes it,
# and asks for it again.
EXPECTED = {
    "created": 3,
    "read": "one",
    "pages": [2, 1],
    "listed": ["one", "three", "two"],
    "updated": "uno",
    "missing": 404,
    "left": ["three", "two"],
}


@pytest.mark.parametrize("id", ["twilio", "asana", "box", "resend", "intercom"])
def test_it_creates_reads_pages_updates_and_deletes(imported, id):
    project = imported(id)
    program = Path(__file__).with_name("clients") / f"use_{id}.py"
    with project.serve():
        done = project.run("world", "exec", "--", sys.executable, program)
        assert done.returncode == 0, done.stderr + project.run("world", "activity").stdout
    assert json.loads(done.stdout) == EXPECTED
