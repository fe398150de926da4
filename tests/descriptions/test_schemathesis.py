"""Schemathesis, given the vendor's own description, against the stateful operations."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

SCHEMATHESIS = Path(sys.executable).with_name("schemathesis")
SETTINGS = Path(__file__).with_name("schemathesis.toml")
CHECKS = "not_a_server_error,response_schema_conformance,use_after_free,ensure_resource_availability"


# Petstore's callers choose their ids, so a replay can conflict with an earlier row, and that ends a run early.
@pytest.mark.parametrize("id, seed", [("petstore", 1), ("petstore", 2), ("petstore", 3), ("resend", 1)])
def test_it_finds_no_fault(imported, report, tmp_path, id, seed):
    project = imported(id)
    command = [SCHEMATHESIS, "--config-file", SETTINGS, "run", project.description, "--checks", CHECKS, "--no-color"]
    command += ["--seed", str(seed), "--report", "json", "--report-json-path", "report.json"]
    command += [f"--include-name={each['method']} {each['path']}" for each in project.stateful]
    with project.serve() as env:
        token = env["FIREDRILL_HTTP_TOKEN"]
        command += ["--url", env["FIREDRILL_HTTP_URL"] + project.imported["basePath"]]
        # Petstore has both schemes.
        command += ["--header", f"Authorization: Bearer {token}", "--header", f"api_key: {token}"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr

    result = json.loads((tmp_path / "report.json").read_text())
    followed, links = map(int, re.search(r"API Links: +(\d+) covered / (\d+) selected", done.stdout).groups())
    report(
        {
            "Schemathesis on": id,
            "Seed": seed,
            "Operations": result["operations"]["tested"],
            "Requests": result["test_cases"]["generated"],
            "Links": links,
            "Followed": followed,
        }
    )
    # Refusing every request would pass the checks too.
    accepted = [name for name, phases in result["valid_rates"].items() if any(p["accepted"] for p in phases.values())]
    assert result["operations"]["tested"] == len(project.stateful)
    assert len(accepted) >= 0.75 * len(project.stateful), done.stdout
    assert result["phases"]["stateful"]["status"] == "success"
    # The links are inferred, and many of them name a field that an answer need not have.
    assert followed >= links / 5 > 0, done.stdout
