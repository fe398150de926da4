"""These tests name vendors' real hosts, so they run only where there is no way out."""

import functools
import json
import subprocess
import tarfile
from pathlib import Path

import pytest
from projects import FILES, Project

links = json.loads(subprocess.check_output(["ip", "-json", "link", "show"]))
if [link["ifname"] for link in links if "UP" in link["flags"]] != ["lo"]:
    raise pytest.UsageError("These tests name real hosts. Run: ./dev test descriptions ARCHIVE")

TABLES = pytest.StashKey[dict]()


def pytest_addoption(parser):
    parser.addoption("--archive", type=Path, required=True, help="a tar archive of descriptions; see README.md")


def pytest_terminal_summary(terminalreporter, config):
    for titles, rows in config.stash.get(TABLES, {}).items():
        terminalreporter.write_line("")
        for cells in [titles, ["---"] + ["--:"] * (len(titles) - 1), *rows]:
            terminalreporter.write_line(f"| {' | '.join(cells)} |")


@pytest.fixture(scope="session")
def report(pytestconfig):
    """Adds a row, by its columns' titles, to a Markdown table that is printed at the end."""
    tables = pytestconfig.stash.setdefault(TABLES, {})

    def add(row):
        cells = [f"{cell:,}" if isinstance(cell, int) else cell for cell in row.values()]
        tables.setdefault(tuple(row), []).append(cells)

    return add


@pytest.fixture(scope="session")
def imported(pytestconfig, tmp_path_factory):
    """The project for a Tool id and options of `tool import`. Each is imported once."""
    folder = tmp_path_factory.mktemp("archive")
    with tarfile.open(pytestconfig.getoption("archive")) as archive:
        archive.extractall(folder, filter="data")

    @functools.cache
    def project(id, *options):
        return Project(tmp_path_factory.mktemp(id), folder / "openapi" / FILES[id], id, *options)

    return project
