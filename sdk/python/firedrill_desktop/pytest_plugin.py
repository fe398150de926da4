"""Firedrill's fixtures and options. pytest loads this module by itself once the package is installed."""

from collections.abc import Iterator
from typing import Any

import pytest

from ._agent import Agent
from ._pytest_collection import DrillCollection
from ._pytest_options import add_options
from ._world import LocalWorld, create_local_world


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("firedrill_root", "The folder with firedrill.json, relative to pytest's rootdir", default=".")
    add_options(parser)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "firedrill(**options): arguments of create_local_world for firedrill_world")
    config.addinivalue_line("markers", "firedrill_drill: a test that was collected from a drill's file")
    config.pluginmanager.register(DrillCollection(config), "firedrill_drills")


@pytest.fixture
def firedrill_agent() -> Agent | None:
    """Override it in a conftest.py, to play the collected drills whose target is `external`."""
    return None


@pytest.fixture
def firedrill_world(request: pytest.FixtureRequest) -> Iterator[LocalWorld]:
    """A fresh world for this test. The nearest `firedrill` marker wins, option by option."""
    options: dict[str, Any] = {}
    for marker in request.node.iter_markers("firedrill"):
        if marker.args:
            raise pytest.UsageError('The firedrill marker takes only keywords, such as scenario="outage".')
        options = {**marker.kwargs, **options}
    root = request.config.rootpath / options.pop("root", request.config.getini("firedrill_root"))
    with create_local_world(root, **options) as world:
        yield world
