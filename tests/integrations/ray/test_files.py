"""What a pool sends and leaves, and how it reads a program's errors. These need no cluster."""

import asyncio
import os
import subprocess
import sys

import pytest
from firedrill_desktop import FiredrillError
from firedrill_desktop._ray_files import pack_files, unpack
from firedrill_desktop._ray_needs import absent_files
from firedrill_desktop._ray_node import Node
from firedrill_desktop.ray import Pool


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "project"
    for name in ["agents/run.sh", "agents/.env", "agents/prod.env", "agents/.git/config", "notes.txt", ".env"]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(name)
    return root


def test_a_folder_arrives_with_its_modes_and_links_and_without_secrets(root, tmp_path):
    (root / "agents/run.sh").chmod(0o755)
    (root / "agents/start").symlink_to("run.sh")
    unpack(pack_files(root, ["agents"]), tmp_path / "node")

    assert sorted(path.name for path in (tmp_path / "node").rglob("*")) == ["agents", "run.sh", "start"]
    assert os.readlink(tmp_path / "node/agents/start") == "run.sh"
    assert os.access(tmp_path / "node/agents/start", os.X_OK)


@pytest.mark.parametrize(
    ("name", "words"),
    [(".env", "never sends"), ("../elsewhere", "outside the project"), ("agent", "not in the project")],
)
def test_a_name_that_cannot_be_sent_is_refused(root, name, words):
    with pytest.raises(FiredrillError, match=words):
        pack_files(root, [name])


@pytest.mark.parametrize("target", [".env", "../notes.txt", "/bin/sh"])
def test_a_link_to_what_is_not_sent_is_refused(root, target):
    (root / "agents/link").symlink_to(target)
    with pytest.raises(FiredrillError, match="agents/link, a link to"):
        pack_files(root, ["agents"])


@pytest.mark.parametrize(
    "command",
    [
        [sys.executable, "-c", "open('is absent')"],
        [sys.executable, "is absent"],
        ["node", "-e", "fs.readFileSync('is absent')"],
        ["node", "-e", "child_process.execFileSync('is absent')"],
        ["sh", "-c", "'is absent'"],
        ["sh", "is absent"],
        ["bash", "-c", "'is absent'"],
        ["cat", "is absent"],
    ],
    ids=" ".join,
)
def test_the_absent_file_is_read_from_a_real_error(command, tmp_path):
    ended = subprocess.run(command, cwd=tmp_path, env=os.environ | {"LC_ALL": "C"}, capture_output=True, text=True)
    named = {name for line in ended.stderr.splitlines() for name in absent_files(line)}
    assert {tmp_path / name for name in named} == {tmp_path / "is absent"}, ended.stderr


def test_a_pool_starts_no_cluster_by_itself(root, monkeypatch):
    monkeypatch.setattr("ray.is_initialized", lambda: False)
    with pytest.raises(FiredrillError, match=r"ray\.init\(\)"):
        Pool(root)


def test_a_node_that_is_closed_before_it_opens_leaves_nothing(root, tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temp"))
    node = Node("the node")
    asyncio.run(node.close())
    files = pack_files(root, ["notes.txt"])
    with pytest.raises(FiredrillError, match="closed"):
        asyncio.run(node.open(None, files, files, {}, {}))
    assert list((tmp_path / "temp").iterdir()) == []
