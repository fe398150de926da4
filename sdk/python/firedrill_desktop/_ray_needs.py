"""What a drill's programs need of the machine that runs them.

On one machine, a target that cannot start has failed. On a node that says nothing of the agent, so it is an error.
"""

import json
import os
import re
import shutil
import socket
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from ._control import FiredrillError
from ._ray_files import BUILDS, is_never_sent
from .types import Attempt, RunResult

MISSING = "pool.MISSING_ON_NODE"

# Without these, the key for the user's own server would go to the vendor.
BASE_URL_VARIABLES = ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL")

SEND_OR_INSTALL = "Name it in the pool's `files`, or install it on every node."

# How Node and Python say that an import failed.
IMPORT_FAILED = re.compile(r"Cannot find (module|package) '|No module named ")
# How they and the shells name a file or a program that is absent.
NAMES_ABSENT_FILE = [
    re.compile(r"ENOENT: no such file or directory, \w+ '(.+?)'"),
    re.compile(r"spawn(?:Sync)? (.+) ENOENT"),
    re.compile(r"No such file or directory: '(.+?)'"),
    re.compile(r"can't open file '(.+?)'"),
    re.compile(r": (?:cannot open )?'?([^:']+)'?: (?:No such file|command not found$|not found$)"),
]


@dataclass(frozen=True)
class Need:
    # A path is relative to the project, or absolute.
    kind: Literal["path", "program", "variable", "server"]
    name: str
    # Such as "The target `support`".
    user: str


class Programs:
    """The targets and command graders of a build, as seen from the caller's project."""

    def __init__(self, root: Path, build_hash: str) -> None:
        build = json.loads((root / BUILDS / build_hash.removeprefix("sha256:") / "build.json").read_bytes())
        self._root = root
        self._targets = {target["id"]: target for target in build["targets"]}
        # By drill, then by what to call each in a message: the graders and the other parties.
        self._helpers = {drill["id"]: self._helpers_of(drill) for drill in build["drills"]}

    def episode_needs(self) -> dict[str, list[Need]]:
        """By drill. An episode does not run the drill's own target."""
        return {drill_id: self._needs_of(helpers) for drill_id, helpers in self._helpers.items()}

    def trial_needs(self, drill_id: str, target_id: str) -> list[Need]:
        return self._needs_of(self._programs_of(drill_id, target_id))

    def check_failures(self, run: RunResult, node_name: str, node_root: str) -> None:
        """A program's imports and data are in no target's file, so their absence shows only in how it failed."""
        for drill in run["drills"]:
            programs = self._programs_of(drill["drillId"], drill["targetId"]).values()
            folders = [Path.cwd(), *(self._root / program.get("workingDirectory", ".") for program in programs)]
            for trial in drill["trials"]:
                for attempt in [*trial["earlierAttempts"], trial]:
                    if line := self._find_lack(attempt, node_root, folders):
                        message = (
                            f"Trial {trial['trial']} of the drill `{drill['drillId']}` lacked something on "
                            f"{node_name}. {SEND_OR_INSTALL}\n{line.replace(node_root, '.').strip()}"
                        )
                        raise FiredrillError(MISSING, message)

    def _find_lack(self, attempt: Attempt, node_root: str, folders: list[Path]) -> str | None:
        """The line that tells of it. A file that is not here either is the agent's own mistake."""
        endings = [interaction["targetResult"] for interaction in attempt["result"]["interactions"]]
        errors = [ending["error"]["message"] for ending in endings if "error" in ending]
        # Such as a grader or the other party that broke.
        if attempt["result"]["error"]:
            errors.append(attempt["result"]["error"])
        if attempt["verdict"] == "passed" and not errors:
            return None

        for line in "\n".join(errors).splitlines():
            if IMPORT_FAILED.search(line):
                return line
        for line in "\n".join([*errors, *(ending.get("stderr", "") for ending in endings)]).splitlines():
            for name in absent_files(line):
                name = name.replace(node_root, str(self._root))
                if shutil.which(name) or any(os.path.exists(folder / name) for folder in folders):
                    return line
        return None

    def _programs_of(self, drill_id: str, target_id: str) -> dict[str, Any]:
        return {f"The target `{target_id}`": self._targets[target_id], **self._helpers[drill_id]}

    def _helpers_of(self, drill: dict[str, Any]) -> dict[str, Any]:
        timeline = drill.get("timeline") or {}
        helpers = {}
        for assertion in [*drill["assertions"], *timeline.get("invariants", [])]:
            if assertion["kind"] == "grader.command":
                helpers[f"The grader `{assertion['id']}` of the drill `{drill['id']}`"] = assertion
        for interaction in [drill, *timeline.get("interactions", [])]:
            if target_id := (interaction.get("conversation") or {}).get("targetId"):
                helpers[f"The target `{target_id}`"] = self._targets[target_id]
        return helpers

    def _needs_of(self, programs: dict[str, Any]) -> list[Need]:
        needs: list[Need] = []
        for user, program in programs.items():
            variables: list[str] = []
            if program["kind"] in ("command", "grader.command"):
                needs += self._command_needs(program, user)
                variables = [*program["environmentFromHost"].values(), *BASE_URL_VARIABLES]
            elif program["kind"] == "module":
                needs += [Need("program", "node", user), Need("path", program["module"], user)]
                variables = [*BASE_URL_VARIABLES]
            elif program["kind"] == "http":
                needs.append(Need("server", program["url"], user))
                variables = [*program["headersFromEnvironment"].values()]
            # One that is unset here too is for the core to judge, as on one machine.
            needs += [Need("variable", name, user) for name in variables if name in os.environ]
        return needs

    def _command_needs(self, program: dict[str, Any], user: str) -> Iterator[Need]:
        folder = Path(program.get("workingDirectory", "."))
        yield Need("path", str(folder), user)
        executable = program["executable"]
        if "/" in executable or "\\" in executable:
            yield Need("path", str(folder / executable), user)
        else:
            yield Need("program", executable, user)
        for argument in program["arguments"]:
            value = argument.partition("=")[2] if argument.startswith("-") else argument
            if os.path.isfile(self._root / folder / value):
                yield Need("path", str(folder / value), user)


def check_needs(needs: Iterable[Need], root: Path, node_name: str) -> None:
    """Runs on the node, where `root` stands in for the project."""
    problems = []
    for need in needs:
        if problem := _problem(need, root, node_name):
            problems.append(f"{need.user} needs {problem}")
    if problems:
        raise FiredrillError(MISSING, "\n".join(problems))


def _problem(need: Need, root: Path, node_name: str) -> str | None:
    set_variables = "with `env_vars` in Ray's `runtime_env`."
    if need.kind == "path" and not (root / need.name).exists():
        advice = SEND_OR_INSTALL
        if is_never_sent(Path(need.name)):
            advice = f"A pool never sends it. Set variables {set_variables}"
        return f"`{need.name}`, which is not on {node_name}. {advice}"
    if need.kind == "program" and not shutil.which(need.name):
        return f"the program `{need.name}`, which is not on the PATH of {node_name}. Install it on every node."
    if need.kind == "variable" and need.name not in os.environ:
        return f"the variable {need.name}, which is set here but not on {node_name}. Set it {set_variables}"
    if need.kind == "server" and not _is_listening(need.name):
        return f"a server at {need.name}, and {node_name} has none. Start it on every node."
    return None


def _is_listening(url: str) -> bool:
    """The compiler allows only loopback here."""
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    try:
        socket.create_connection((parts.hostname, port), timeout=5).close()
    except OSError:
        return False
    return True


def absent_files(line: str) -> list[str]:
    """Those that a line of a program's errors names."""
    return [name for pattern in NAMES_ABSENT_FILE for name in pattern.findall(line)]
