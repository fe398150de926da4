"""Which drills pytest collects. They start agents, so it is only those that someone asked for."""

import json
import os
import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import pytest

from ._control import Control, FiredrillError
from ._intercept import outside_blocks
from ._pytest_drill import VERDICT_PROPERTY, Drill, DrillItem
from ._pytest_options import run_options
from ._pytest_progress import ProgressLines

DRILL_FILE = re.compile(r"[^.].*\.drill\.(yaml|yml|json)")


class DrillCollection:
    """A pytest plugin, for one session."""

    def __init__(self, config: pytest.Config) -> None:
        self.options = run_options(config)
        self.progress = ProgressLines()
        config.add_cleanup(self.progress.close)
        self._config = config
        self._wants_all: bool = config.option.firedrill_drills or config.getini("firedrill_drills")
        # For each project, its drills by their files.
        self._drills: dict[Path, dict[Path, Drill] | None] = {}
        self._named: list[Path] = []
        self._named_for_drills: dict[Path, bool] = {}

    def pytest_sessionstart(self) -> None:
        config = self._config
        paths = [_absolute(config.invocation_params.dir / argument.partition("::")[0]) for argument in config.args]
        if config.option.file_or_dir:
            self._named = paths
        elif self._wants_all:
            # `testpaths` seldom includes it.
            source = _source_root(_absolute(config.rootpath / config.getini("firedrill_root")))
            if source.is_dir() and not any(source.is_relative_to(path) for path in paths):
                config.args.append(str(source))

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if not DRILL_FILE.fullmatch(file_path.name):
            return None
        root = next((folder for folder in file_path.parents if (folder / "firedrill.json").is_file()), None)
        if file_path not in self._named and not (root and self._is_wanted(file_path, _source_root(root))):
            return None
        return DrillFile.from_parent(parent, path=file_path, collection=self, root=root)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if tags := set(self._config.option.firedrill_tag or []):
            others = {item for item in items if isinstance(item, DrillItem) and tags.isdisjoint(item.drill.tags)}
            self._config.hook.pytest_deselected(items=[item for item in items if item in others])
            items[:] = [item for item in items if item not in others]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        """A skipped drill is listed by its own file, not by the line of ours that skipped it."""
        report = (yield).get_result()
        if isinstance(item, DrillItem) and report.skipped and isinstance(report.longrepr, tuple):
            report.longrepr = (str(item.path), 1, report.longrepr[2])

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        """An inconclusive drill counts as an error, as it does in Firedrill's own JUnit."""
        if report.failed and report.when == "call" and (VERDICT_PROPERTY, "inconclusive") in report.user_properties:
            return "error", "I", "INCONCLUSIVE"
        return None

    def drills_of(self, root: Path) -> dict[Path, Drill] | None:
        """If the project cannot be read, this raises once, and then gives None."""
        if root not in self._drills:
            self._drills[root] = None
            self._drills[root] = _list_drills(root, self.options["target"])
        return self._drills[root]

    def _is_wanted(self, file: Path, source: Path) -> bool:
        if not file.is_relative_to(source):
            return False
        named = (folder for folder in self._named if file.is_relative_to(folder) and folder.is_relative_to(source))
        return self._wants_all or any(map(self._is_named_for_drills, named))

    def _is_named_for_drills(self, folder: Path) -> bool:
        """A folder with Python tests may have been named for those alone."""
        if folder not in self._named_for_drills:
            tests = (test for pattern in self._config.getini("python_files") for test in folder.rglob(pattern))
            self._named_for_drills[folder] = not any(tests)
        return self._named_for_drills[folder]


class DrillFile(pytest.File):
    def __init__(self, *, collection: DrillCollection, root: Path | None, **node: Any) -> None:
        super().__init__(**node)
        self._collection = collection
        self._root = root

    def collect(self) -> Iterator[pytest.Item]:
        if self._root is None:
            raise self.CollectError(f"{self.path} is in no project: no folder above it has a firedrill.json.")
        try:
            drills = self._collection.drills_of(self._root)
        except FiredrillError as error:
            raise self.CollectError(f"{self._root}: {error}") from None
        if drills is None:
            return
        if drill := drills.get(self.path.resolve()):
            yield DrillItem.of(self, drill, self._collection.options, self._collection.progress)
        elif self.session.isinitpath(self.path):
            raise self.CollectError(f"{self.path} is not among the drills in {_source_root(self._root)}.")


def _list_drills(root: Path, target_id: str | None) -> dict[Path, Drill]:
    with outside_blocks():
        control = Control(None)
    with closing(control):
        catalog = control.request("drills.list", root=str(root))
    kinds = {target["id"]: target["kind"] for target in catalog["targets"]}
    drills = {}
    for drill in catalog["drills"]:
        kind = kinds.get(target_id or drill["targetId"])
        drills[(root / drill["path"]).resolve()] = Drill(root, drill["id"], drill["tags"], kind)
    return drills


def _source_root(root: Path) -> Path:
    # A mistake in the file is the compiler's to report.
    with suppress(OSError, ValueError, KeyError, TypeError):
        return _absolute(root / json.loads((root / "firedrill.json").read_bytes())["sourceRoot"])
    return root / "firedrill"


def _absolute(path: Path) -> Path:
    """As pytest's own paths are: without `..`, and with links not followed."""
    return Path(os.path.abspath(path))
