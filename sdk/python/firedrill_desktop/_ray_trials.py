"""A run on a pool: each shard of its trials is a Ray task, and their reports are merged on the caller's machine."""

import math
import pickle
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ray
import ray.cloudpickle
from ray.exceptions import RayError, RayTaskError

from ._agent import Agent
from ._control import Control, FiredrillError, StrPath
from ._intercept import outside_blocks
from ._ray_files import restore_report
from ._ray_link import NODE_LOST, NodeLink, ask_all, ask_in_turn, no_nodes_left
from ._ray_needs import Need, Programs
from ._ray_node import PackedReport
from .types import Progress, RunResult

# More shards even out slow trials and lose less with a node, but each loads the build and writes a report.
SHARDS_PER_CPU = 4
# How often to see whether any node remains, while no shard ends.
CHECK_SECONDS = 2


@ray.remote(num_cpus=1, scheduling_strategy="SPREAD")
def play_shard(nodes: list[NodeLink], run_id: str, shard: str) -> PackedReport:
    """Ray queues and places this, and runs it again if its node dies. It holds the CPU that the trials use."""
    here = ray.get_runtime_context().get_node_id()
    # The others are asked only if this node has outlived its actor.
    local_first = sorted(nodes, key=lambda node: node.id != here)
    report: PackedReport = ask_in_turn(local_first, "play_shard", run_id, shard)[1]
    return report


@dataclass(frozen=True)
class PoolRun:
    nodes: list[NodeLink]
    root: Path
    build: "ray.ObjectRef[bytes]"
    programs: Programs
    executable: StrPath | None
    # Those of `drills.run`, without any place on this machine.
    params: dict[str, Any]
    agent: Agent | None
    on_progress: Callable[[Progress], object] | None

    def run(self, report_dir: str | None) -> RunResult:
        with outside_blocks():
            control = Control(self.executable)
        with closing(control), tempfile.TemporaryDirectory(prefix="firedrill-shards-") as shards:
            plan = control.request("drills.plan", root=str(self.root), agent=self.agent is not None, **self.params)
            self._play(plan, Path(shards))
            merged: RunResult = control.request(
                "reports.merge", root=str(self.root), directories=[shards], reportDir=report_dir, noteCommit=True
            )
            return merged

    def _play(self, plan: dict[str, Any], shards_folder: Path) -> None:
        needs: list[Need] = []
        for drill in plan["drills"]:
            needs += self.programs.trial_needs(drill["drillId"], drill["targetId"])
        run_id = uuid.uuid4().hex
        tasks: list[ray.ObjectRef[PackedReport]] = []
        try:
            ready = ask_all(self.nodes, "begin_run", run_id, self.params, list(dict.fromkeys(needs)), self._put_agent())
            nodes = [node for node in self.nodes if node.id in ready]
            if not nodes:
                raise no_nodes_left()
            tasks = self._submit(nodes, run_id, plan["trials"])

            build = ray.get(self.build)
            finished = 0
            for report in _as_they_end(tasks, nodes):
                self.programs.check_failures(report.run, report.node_name, report.node_root)
                restore_report(report.archive, build, shards_folder / report.run["runId"])
                finished = self._report_progress(report.run, finished, plan["trials"])
        finally:
            for task in tasks:
                ray.cancel(task, recursive=False)
                # Or Ray would print its error, which is the one being raised, as unhandled.
                task.future()
            for node in self.nodes:
                node.ask("end_run", run_id)

    def _put_agent(self) -> "ray.ObjectRef[bytes]":
        try:
            return ray.put(ray.cloudpickle.dumps(self.agent))  # type: ignore[no-untyped-call]
        except (TypeError, pickle.PicklingError) as error:
            message = f"The agent cannot be sent to the nodes: {error}. Make clients and locks inside it."
            raise FiredrillError("request.INVALID", message) from error

    def _submit(self, nodes: list[NodeLink], run_id: str, trials: int) -> "list[ray.ObjectRef[PackedReport]]":
        cpus = sum(node.cpus for node in nodes)
        # A shard needs as many trials as it may play at once. A run with none still has a report.
        full_shards = math.ceil(trials / (self.params["concurrency"] or 1))
        total = max(1, min(full_shards, cpus * SHARDS_PER_CPU))

        node_ids = ",".join(node.id for node in nodes)
        task = play_shard.options(label_selector={"ray.io/node-id": f"in({node_ids})"}, max_retries=len(nodes) + 2)
        stored_nodes = ray.put(nodes)
        return [task.remote(stored_nodes, run_id, f"{number}/{total}") for number in range(1, total + 1)]

    def _report_progress(self, shard: RunResult, finished: int, total: int) -> int:
        for drill in shard["drills"]:
            for trial in drill["trials"]:
                finished += 1
                if self.on_progress:
                    progress = Progress(
                        drillId=drill["drillId"],
                        trial=trial["trial"],
                        attempt=trial["attempt"],
                        verdict=trial["verdict"],
                        finishedTrials=finished,
                        totalTrials=total,
                    )
                    self.on_progress(progress)
        return finished


def _as_they_end(tasks: "list[ray.ObjectRef[PackedReport]]", nodes: list[NodeLink]) -> Iterator[PackedReport]:
    """Each task's report once, however often Ray ran it. A task leaves `tasks` as it ends, which frees its report."""
    while tasks:
        ended, _ = ray.wait(tasks, timeout=CHECK_SECONDS)
        if not ended:
            # Ray would wait for ever for a node that suits the tasks.
            ask_in_turn(nodes, "count_live_episodes")
            continue
        tasks.remove(ended[0])
        try:
            report = ray.get(ended[0])
        except RayTaskError as error:
            raise error.cause from None
        except RayError as error:
            raise FiredrillError(NODE_LOST, f"Ray gave up on a shard of the run: {error}") from error
        yield report
