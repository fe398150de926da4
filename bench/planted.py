"""What `firedrill explore` finds in the agents of examples/explore, and how reliably each finding reproduces."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .compare import failable
from .markdown import header, line, target
from .measures import Settings
from .operated import expect
from .projects import scratch
from .sides import ours, start

REPOSITORY = Path(__file__).parents[1]
TRIALS = 20
NEEDS_PAIRS = "assumes"
# This agent is a service, with a usual port for each of its two programs.
SERVICE = "webhook"
SERVICE_PORTS = {"faulty": 4242, "twin": 4243}


@dataclass(frozen=True)
class Player:
    """A target of the example, with the options that it needs."""

    root: Path
    options: list[str]

    def explore(self, drill: str) -> list[str]:
        """The ids of the findings."""
        pairs = ["--pairs"] if drill == NEEDS_PAIRS else []
        run = failable(self.root, "explore", drill, "--only", "faults", *pairs, *self.options)
        expect(f"Why {drill} was not explored", run["exploration"]["stopped"], None)
        return [finding["id"] for finding in run["findings"]]

    def count_trials(self, drill: str, trials: int, verdict: str) -> int:
        return int(failable(self.root, "run", drill, "--trials", str(trials), *self.options)["drills"][0][verdict])


def planted(settings: Settings) -> Iterator[str]:
    yield from header("Planted faults", "Found", "Twins accused", "Saved drills", "They fail", "Twins pass", "Target")
    trials = settings.shrunk(TRIALS)
    found = accused = saved = failed = passed = 0
    with example() as root:
        names = sorted(program.parent.name for program in root.glob("agents/*/faulty.mjs"))
        for name in names:
            with player(root, name, "faulty") as faulty, player(root, name, "twin") as twin:
                accused += bool(twin.explore(name))
                findings = faulty.explore(name)
                found += bool(findings)
                for finding in findings:
                    ours().run(root, "explore", "--add", finding)
                    saved += 1
                    failed += faulty.count_trials(finding, trials, "failed")
                    passed += twin.count_trials(finding, trials, "passed")
    total = saved * trials
    is_met = found == len(names) and accused == 0 and failed == passed == total
    cells = [found, accused, saved, f"{failed} of {total}", f"{passed} of {total}"]
    yield line(str(len(names)), *map(str, cells), target("no miss", is_met))


@contextmanager
def example() -> Iterator[Path]:
    with scratch() as root:
        ignored = shutil.ignore_patterns(".firedrill", "node_modules")
        shutil.copytree(REPOSITORY / "examples/explore", root, ignore=ignored, dirs_exist_ok=True)
        (root / "node_modules").mkdir()
        (root / "node_modules/stripe").symlink_to(REPOSITORY / "node_modules/stripe")
        yield root


@contextmanager
def player(root: Path, name: str, program: str) -> Iterator[Player]:
    target_id = name if program == "faulty" else f"{name}-twin"
    if name != SERVICE:
        yield Player(root, ["--target", target_id, "--concurrency", "2"])
        return
    os.environ["WEBHOOK_SECRET"] = "whsec_made_up"
    with start(["node", f"agents/{name}/{program}.mjs", "0"], root) as service:
        origin = service.read_line().strip()
        file = root / f"firedrill/targets/{target_id}.target.yaml"
        file.write_text(file.read_text("utf-8").replace(f"http://127.0.0.1:{SERVICE_PORTS[program]}", origin), "utf-8")
        receiver = ["--callback-receiver", f"payments={origin}", "--callback-secret-env", "payments=WEBHOOK_SECRET"]
        yield Player(root, ["--target", target_id, "--concurrency", "1", *receiver])
