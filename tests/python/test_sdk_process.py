import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from firedrill_desktop import FiredrillError, create_local_world
from test_sdk import balances

START = [1000, 50, 0]


@pytest.fixture
def pids(firedrill_bin, tmp_path, monkeypatch):
    """Puts the real executable behind a script that notes the id of each process."""
    script = tmp_path / "firedrill"
    script.write_text(f'#!/bin/sh\necho $$ >> "$0.pids"\nexec "{firedrill_bin}" "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("FIREDRILL_BIN", str(script))
    return lambda: [int(pid) for pid in Path(f"{script}.pids").read_text().split()]


def is_running(pid):
    """A zombie has ended, even where nothing reaps it."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return state != "" and not state.startswith("Z")


def wait_until_ended(pid):
    deadline = time.monotonic() + 30
    while is_running(pid):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_worlds_share_a_process_which_ends_with_the_last_of_them(bank, pids, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        worlds = list(pool.map(create_local_world, [bank.root] * 4))
        with pytest.raises(FiredrillError, match="firedrill.json"):
            create_local_world(tmp_path)
        with worlds[0].fork() as fork:
            list(pool.map(lambda world: world.close(), worlds * 2))
            assert balances(fork) == START
    assert [is_running(pid) for pid in pids()] == [False]


def test_closing_the_last_world_never_fails_one_that_is_opening(bank, pids):
    def visit(_):
        with create_local_world(bank.root) as world, world.fork() as fork:
            return balances(fork)

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(visit, range(20))) == [START] * 20
    assert not any(is_running(pid) for pid in pids())


def test_another_environment_or_folder_gets_another_process(bank, pids, monkeypatch):
    with create_local_world(bank.root):
        monkeypatch.setenv("PYTEST_CURRENT_TEST", "the next test")
        create_local_world(bank.root).close()
        assert len(pids()) == 1
        monkeypatch.setenv("FIREDRILL_SDK_TEST", "other")
        with create_local_world(bank.root):
            monkeypatch.chdir(bank.root)
            create_local_world().close()
    assert len(pids()) == 3


def test_a_crash_fails_its_worlds_and_the_next_ones_share_a_new_process(bank, pids):
    with create_local_world(bank.root) as lost, lost.listen("teller"):
        os.kill(pids()[0], signal.SIGKILL)
        with create_local_world(bank.root) as fresh:
            with pytest.raises(FiredrillError, match="exit code -9") as raised:
                lost.status()
            assert raised.value.code == "control.ENDED"
            lost.close()
            with create_local_world(bank.root) as another:
                assert balances(fresh) == balances(another) == START
    assert len(pids()) == 2


FORKING_CLIENT = """
import os, sys, threading
from firedrill_desktop import FiredrillError, create_local_world

world = create_local_world()
direct = world.listen("teller", protocols=["direct"]).world

def stay_busy():
    while True:
        world.status()

threading.Thread(target=stay_busy, daemon=True).start()
child_is_done, tell_parent = os.pipe()
if os.fork() == 0:
    try:
        world.status()
    except FiredrillError as error:
        print(error.code)
    world.close()
    with create_local_world() as own:
        own.call("bank", "accounts.close", {"id": "ada"}, actor_id="teller")
    direct.invoke("bank", "accounts.close", {"id": "bo"})
    sys.stdout.flush()
    os.close(tell_parent)
    sys.stdin.read()
else:
    os.close(tell_parent)
    os.read(child_is_done, 1)
    print(len(world.state("bank", "accounts")))
"""


def test_a_forked_child_neither_uses_nor_holds_its_parents_process(bank, pids):
    pipe = subprocess.PIPE
    command = [sys.executable, "-c", FORKING_CLIENT]
    with subprocess.Popen(command, cwd=bank.root, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as client:
        # The parent exits with its world open, while its child lives on until its input ends.
        assert client.wait(60) == 0
        assert len(pids()) == 2
        wait_until_ended(pids()[0])
        assert client.communicate(timeout=60) == ("control.ENDED\n2\n", "")
