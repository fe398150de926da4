"""The example, made from the benchmark's data, which is not in this repository: ./dev test retail ARCHIVE

ARCHIVE is a tar archive whose folder retail/ has db.json, tasks.json, policy.md and recorded.json. The last holds what
the benchmark's own tools answered: `parameters` (their schemas), and the sequences `gold` and `more`, each played on a
fresh database, with its `calls` and the rows that `changed`.
"""

import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

REPO = Path(__file__).parents[2]
EXAMPLE = REPO / "examples/retail"
BIN_DIR = REPO / os.environ.get("FIREDRILL_BIN_DIR", Path(os.environ.get("CARGO_TARGET_DIR", "target"), "debug"))

sys.path.insert(0, str(EXAMPLE))


def pytest_addoption(parser):
    parser.addoption("--archive", type=Path, required=True, help="a tar archive of the retail data; see conftest.py")


@pytest.fixture(scope="session")
def executable():
    return BIN_DIR / "firedrill"


@pytest.fixture(scope="session")
def recorded(pytestconfig):
    with tarfile.open(pytestconfig.getoption("archive")) as archive:
        return json.load(archive.extractfile("retail/recorded.json"))


@pytest.fixture(scope="session")
def data(pytestconfig, tmp_path_factory):
    """Only the files that a user has."""
    folder = tmp_path_factory.mktemp("archive")
    with tarfile.open(pytestconfig.getoption("archive")) as archive:
        for name in ("db.json", "tasks.json", "policy.md"):
            archive.extract(f"retail/{name}", folder, filter="data")
    return folder / "retail"


@pytest.fixture(scope="session")
def root(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    subprocess.run([sys.executable, EXAMPLE / "make.py", data, folder], check=True)
    return folder
