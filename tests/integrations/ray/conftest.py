"""One cluster of two nodes for all the tests. Like a machine, each has its own programs and temporary folder."""

import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
import ray
from firedrill_desktop.ray import Pool
from ray.cluster_utils import Cluster

HERE = Path(__file__).parent
BANK = HERE.parents[1] / "fixtures/bank"


@dataclass
class Machine:
    # Ray's own object for the node.
    node: object
    bin: Path
    temp: Path

    @property
    def id(self):
        return self.node.node_id

    def pool_folders(self):
        return set(self.temp.glob("firedrill*"))

    def processes(self, folder):
        """The ids of those that a pool started with `folder` as its own."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if os.fsencode(folder) in (process / "environ").read_bytes() + (process / "cmdline").read_bytes():
                    found.append(int(process.name))
            except OSError:
                continue
        return found


@pytest.fixture(scope="session")
def cluster():
    # Not under pytest's own folder, where the paths of Ray's sockets would be too long.
    with tempfile.TemporaryDirectory(prefix="ray-") as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_TMPDIR", folder)
        # Token authentication would write a token in the user's home.
        cluster = Cluster(enable_token_auth=False)
        cluster.folder = Path(folder)
        try:
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()


@pytest.fixture(scope="session")
def machines(cluster):
    """The head, and then the node that the last test kills."""
    head_options = {
        "include_dashboard": False,
        # So a node's death is noticed in seconds.
        "_system_config": {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500},
    }
    machines = []
    for name, options in [("head", head_options), ("worker", {})]:
        bin, temp = cluster.folder / name / "bin", cluster.folder / name / "tmp"
        bin.mkdir(parents=True)
        temp.mkdir()
        (bin / "firedrill").symlink_to(os.environ["FIREDRILL_BIN"])
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("FIREDRILL_BIN", str(bin / "firedrill"))
            patch.setenv("PATH", str(bin), prepend=os.pathsep)
            patch.setenv("TMPDIR", str(temp))
            patch.setenv("MACHINE", name)
            node = cluster.add_node(num_cpus=1, object_store_memory=80 << 20, node_ip_address="127.0.0.1", **options)
        machines.append(Machine(node, bin, temp))
    ray.init(address=cluster.address)
    return machines


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """The bank, with the drills and agents of `project`, and secrets that must stay here."""
    root = tmp_path_factory.mktemp("my project")
    shutil.copytree(BANK, root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("drills", "suites", "targets"))
    shutil.copytree(HERE / "project", root, dirs_exist_ok=True)
    for name in [".env", "agents/.env.local"]:
        (root / name).write_text("KEY=stays-here\n")
    git = ["git", "-C", root, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run([*git, "init", "--quiet"], check=True)
    subprocess.run([*git, "commit", "--quiet", "--allow-empty", "--no-gpg-sign", "--message=Start"], check=True)
    return root


@pytest.fixture(scope="session")
def pool(machines, project):
    with Pool(project, files=["agents", "graders/approve.sh"], max_live=3) as pool:
        yield pool
