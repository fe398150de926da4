"""A pool on two nodes. The tests share the cluster, so those that kill come last."""

import json
import os
import shlex
import signal
import subprocess
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
import ray
from firedrill_desktop import FiredrillError, Gym, run_drills
from firedrill_desktop.ray import Pool

TRANSFER = "bank_transfers_create"
PAY_BO = {"from": "ada", "to": "bo", "cents": 100}


@contextmanager
def refused(code, words=None):
    with pytest.raises(FiredrillError, match=words) as caught:
        yield caught
    assert caught.value.code == code, caught.value


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def firedrill(project, *arguments):
    done = subprocess.run([os.environ["FIREDRILL_BIN"], *arguments], cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def outcomes(run):
    """All of a run's result that does not depend on when or where it ran."""
    drills = []
    for drill in run["drills"]:
        trials = [
            (t["trial"], t["seed"], t["verdict"], t["result"]["stateHash"], t["reproduce"]) for t in drill["trials"]
        ]
        drills.append({**drill, "trials": trials})
    keys = ["verdict", "status", "buildHash", "gitCommit", "shard", "skipped"]
    return {"drills": drills, **{key: run[key] for key in keys}}


def answers(run):
    return [trial["result"]["interactions"][0]["targetResult"]["output"] for trial in run["drills"][0]["trials"]]


def reports(project):
    return set(project.glob(".firedrill/reports/*"))


def pay_in_even_trials(before=lambda context: None):
    """Made inside a function, so that it is pickled whole: the nodes cannot import this file."""

    def agent(context):
        before(context)
        if context.trial % 2 == 0:
            context.binding.world.invoke("bank", "transfers.create", PAY_BO, idempotency_key="k")
        return os.environ.get("MACHINE")

    return agent


def play(episode):
    seen = [episode.instruction, episode.input, episode.seed, episode.tools("anthropic"), episode.grade()]
    with episode.fork() as fork:
        seen += [fork.call(TRANSFER, json.dumps(PAY_BO), idempotency_key="k"), fork.finish("Paid."), fork.done]
        with refused("episode.DONE"):
            fork.call(TRANSFER, PAY_BO)
    return [*seen, episode.call("no_such_tool")["content"], episode.finish()]


def test_a_node_gets_the_build_and_the_named_files_and_nothing_else(pool, machines):
    for machine in machines:
        [folder] = machine.pool_folders()
        root = folder / "project"
        files = {str(path.relative_to(root)) for path in root.rglob("*") if path.is_file()}
        own = {"agents/amount.txt", "agents/lib/transfer.py", "agents/payer.py", "graders/approve.sh"}
        build = f".firedrill/builds/{pool.build_hash.removeprefix('sha256:')}/"
        assert {name for name in files if not name.startswith(build)} == own
        assert f"{build}build.json" in files


def test_an_episode_gives_what_a_local_one_does(pool, project):
    with Gym(project) as gym, gym.start("graded", seed=7) as local, pool.start("graded", seed=7) as remote:
        assert (pool.build_hash, pool.drills) == (gym.build_hash, gym.drills)
        seen = play(remote)
        assert seen == play(local)
    assert [step["reward"] for step in seen if isinstance(step, dict) and "reward" in step] == [0, 1, 0]
    with refused("episode.CLOSED"):
        remote.grade()
    with refused("request.NOT_FOUND", "no-such-drill"):
        pool.start("no-such-drill")


def test_episodes_are_spread_and_refused_only_when_every_node_is_full(pool, machines):
    with ExitStack() as stack:
        first, second = [stack.enter_context(pool.start("pays")) for _ in range(2)]
        assert {first.node_id, second.node_id} == {machine.id for machine in machines}
        forks = [stack.enter_context(first.fork()) for _ in range(2)]
        assert [(fork.node_id, fork.fork_of) for fork in forks] == [(first.node_id, first.id)] * 2

        later = [stack.enter_context(pool.start("pays")) for _ in range(2)]
        assert [episode.node_id for episode in later] == [second.node_id] * 2
        assert pool.live_episodes() == {first.node_id: 3, second.node_id: 3}
        with refused("episode.LIMIT_REACHED", "Every node") as caught:
            pool.start("pays")
        assert caught.value.retryable

        forks[0].close()
        assert stack.enter_context(pool.start("pays")).node_id == first.node_id


def test_tasks_and_actors_use_the_pool_and_its_episodes(pool):
    @ray.remote
    def start_and_pay(pool):
        episode = pool.start("pays")
        episode.call(TRANSFER, PAY_BO, idempotency_key="k")
        return episode

    @ray.remote(num_cpus=0)
    class Finisher:
        def finish(self, episode):
            return episode.finish("Paid.")["reward"]

    with ray.get(start_and_pay.remote(pool)) as episode:
        finisher = Finisher.remote()
        assert ray.get(finisher.finish.remote(episode)) == 1
        episode.refresh()
        assert episode.done


def test_a_kept_episode_and_its_trajectory_are_written_here(pool, project, machines, tmp_path):
    with pool.start("pays") as episode:
        episode.call(TRANSFER, PAY_BO, idempotency_key="k")
        kept = episode.keep(labels={"model": "none"})
        elsewhere = episode.keep(report_dir=tmp_path / "kept")
        steps = episode.trajectory(tmp_path / "steps.jsonl")
        episode.trajectory(tmp_path / "steps.jsonl")

    assert (kept["verdict"], kept["labels"]) == ("passed", {"model": "none"})
    for run, folder in [(kept, project / ".firedrill/reports"), (elsewhere, tmp_path / "kept")]:
        assert run["reportDirectory"] == str(folder / run["runId"])
        assert Path(run["drills"][0]["trials"][0]["htmlReport"]).is_relative_to(folder)
        assert "firedrill-pool-" not in json.dumps(run)
        firedrill(project, "report", "verify", run["reportDirectory"])
    assert [step["type"] for step in steps] == ["start", "instruction", "call", "grade"]
    assert [json.loads(line) for line in (tmp_path / "steps.jsonl").read_text().splitlines()] == steps * 2
    assert not [path for machine in machines for path in machine.temp.rglob("run.json")]


def test_an_episode_listens_only_for_its_own_machine(pool, monkeypatch):
    with pool.start("pays") as episode:
        http = episode.listen().binding.http
        body = json.dumps({"arguments": PAY_BO, "idempotencyKey": "k"}).encode()
        headers = {"authorization": f"Bearer {http.token}", "content-type": "application/json"}
        request = urllib.request.Request(f"{http.url}/v1/operations/bank/transfers.create", body, headers)
        urllib.request.urlopen(request).close()
        assert episode.grade()["reward"] == 1

        monkeypatch.setattr("socket.gethostname", lambda: "another-machine")
        with refused("request.INVALID", "only on the loopback of the node"):
            episode.listen()


def test_trials_merge_into_the_report_that_one_machine_gives(pool, project, tmp_path):
    before, progress = reports(project), []
    run = pool.run_drills(tags=["compared"], labels={"model": "none"}, on_progress=progress.append)

    assert outcomes(run) == outcomes(run_drills(project, tags=["compared"], report_dir=tmp_path))
    verdicts = {drill["drillId"]: {trial["verdict"] for trial in drill["trials"]} for drill in run["drills"]}
    assert verdicts == {"by-chance": {"passed", "failed"}, "pays": {"passed", "failed"}, "misreads": {"failed"}}
    assert [skipped["drillId"] for skipped in run["skipped"]] == ["external"]
    assert run["labels"] == {"model": "none"}
    assert [(step["finishedTrials"], step["totalTrials"]) for step in progress] == [(n, 12) for n in range(1, 13)]
    assert reports(project) - before == {Path(run["reportDirectory"])}
    firedrill(project, "report", "verify", run["reportDirectory"])


def test_an_agent_plays_external_targets_on_both_nodes(pool, project, tmp_path):
    options = {"drill": "external", "agent": pay_in_even_trials(), "trials": 4, "seed": 900, "report_dir": tmp_path}
    run = pool.run_drills(**options)
    assert outcomes(run) == outcomes(run_drills(project, **options))
    assert set(answers(run)) == {"head", "worker"}
    assert Path(run["reportDirectory"]).parent == tmp_path


def test_a_trial_is_reproduced_here_with_its_setup(pool, project):
    row = {"action": "upsert", "packageId": "bank", "namespace": "accounts", "rowId": "bo"}
    setup = {"scenario": {"state": [{**row, "value": {"version": 1, "owner": "Bo", "cents": 150}}]}}
    run = pool.run_drills(drill="external", target="script", trials=2, setup=setup)
    trial = run["drills"][0]["trials"][1]

    command = [os.environ["FIREDRILL_BIN"], *shlex.split(trial["reproduce"])[1:], "--json"]
    again = json.loads(subprocess.run(command, cwd=project, capture_output=True).stdout)
    assert again["drills"][0]["trials"][0]["result"]["stateHash"] == trial["result"]["stateHash"]
    assert trial["verdict"] == "failed"


def test_a_run_with_nothing_to_play_is_as_on_one_machine(pool, project):
    assert outcomes(pool.run_drills(filter="external")) == outcomes(run_drills(project, filter="external"))
    with refused("request.NOT_FOUND", "no-such-drill"):
        pool.run_drills(drill="no-such-drill")


def test_a_run_that_is_interrupted_stops_its_agents_and_leaves_no_report(pool, project, tmp_path):
    def wait_to_be_stopped(context):
        if context.trial == 1:
            while not (tmp_path / "waiting").exists():
                time.sleep(0.05)
        else:
            (tmp_path / "waiting").touch()
            if context.signal.wait(50):
                (tmp_path / "stopped").touch()

    def interrupt(progress):
        raise KeyboardInterrupt

    before = reports(project)
    with pytest.raises(KeyboardInterrupt):
        pool.run_drills(drill="external", trials=2, agent=wait_to_be_stopped, on_progress=interrupt)
    wait_until((tmp_path / "stopped").exists)
    assert reports(project) == before


def test_what_a_node_lacks_is_an_error_and_not_a_verdict(pool, project, machines, monkeypatch):
    head, worker = machines
    before = reports(project)
    (head.bin / "installed-agent").symlink_to("/bin/true")
    with refused("pool.MISSING_ON_NODE", f"program `installed-agent`, which is not on the PATH .*{worker.id[:8]}"):
        pool.run_drills(drill="pays", target="installed")
    (worker.bin / "installed-agent").symlink_to("/bin/true")
    monkeypatch.setenv("AGENT_KEY", "only-here")
    with refused("pool.MISSING_ON_NODE", "the variable AGENT_KEY"):
        pool.run_drills(drill="pays", target="installed")
    with refused("pool.MISSING_ON_NODE", "The target `module` needs `agent.mjs`.*`files`"):
        pool.run_drills(drill="pays", target="module")
    with refused("pool.MISSING_ON_NODE", "The target `customer` needs the program `installed-customer`"):
        pool.start("talks")
    with refused("pool.MISSING_ON_NODE", "needs a server at http://127.0.0.1:8123"):
        pool.run_drills(drill="pays", target="server")
    with refused("pool.MISSING_ON_NODE", "The agent cannot be loaded .* No module named 'test_pool'"):
        pool.run_drills(drill="external", agent=play)
    lock = threading.Lock()
    with refused("request.INVALID", "The agent cannot be sent"):
        pool.run_drills(drill="external", agent=lambda context: lock.locked())
    assert reports(project) == before


def test_files_that_were_not_named_are_an_error_and_a_closed_pool_leaves_nothing(pool, project, machines):
    before = [machine.pool_folders() for machine in machines]
    with Pool(project, files=["agents/payer.py"]) as sparse:
        folders = [(machine.pool_folders() - old).pop() for machine, old in zip(machines, before, strict=True)]
        assert all(machine.processes(folder) for machine, folder in zip(machines, folders, strict=True))

        with refused("pool.MISSING_ON_NODE", "The grader `approved` of the drill `graded` needs `graders/approve.sh`"):
            sparse.start("graded")
        with refused("pool.MISSING_ON_NODE", "(?s)Trial 1 of the drill `pays` lacked .*No module named 'lib'"):
            sparse.run_drills(drill="pays", trials=1)
        with refused("pool.MISSING_ON_NODE", r"No such file or directory: '\./agents/amount.txt'"):
            sparse.run_drills(drill="external", agent=lambda context: (context.root / "agents/amount.txt").read_text())
        episode = sparse.start("pays")

    assert [machine.pool_folders() for machine in machines] == before
    wait_until(lambda: not any(machine.processes(folder) for machine, folder in zip(machines, folders, strict=True)))
    with refused("pool.NODE_LOST", "the pool was closed"):
        episode.grade()
    with refused("pool.NO_NODES", "closed"):
        sparse.start("pays")


def test_a_node_without_firedrill_is_named(pool, project, machines):
    worker = machines[1]
    before = [machine.pool_folders() for machine in machines]
    (worker.bin / "firedrill").rename(worker.bin / "hidden")
    try:
        with refused("control.NOT_STARTED", f"On the node .*{worker.id[:8]}.*Could not start"):
            Pool(project)
    finally:
        (worker.bin / "hidden").rename(worker.bin / "firedrill")
    assert [machine.pool_folders() for machine in machines] == before


def test_a_pool_goes_on_until_its_last_firedrill_has_died(pool, project, machines):
    def kill_firedrill(machine):
        [folder] = machine.pool_folders() - before
        for process_id in machine.processes(folder):
            if Path(f"/proc/{process_id}/comm").read_text() == "firedrill\n":
                os.kill(process_id, signal.SIGKILL)

    head, worker = machines
    before = head.pool_folders() | worker.pool_folders()
    with Pool(project) as dying:

        def kill_once(progress):
            if progress["finishedTrials"] == 1:
                kill_firedrill(worker)

        run = dying.run_drills(drill="external", trials=6, agent=pay_in_even_trials(), on_progress=kill_once)
        assert [trial["verdict"] for trial in run["drills"][0]["trials"]] == ["failed", "passed"] * 3
        assert list(dying.live_episodes()) == [head.id]

        kill_firedrill(head)
        with refused("pool.NO_NODES"):
            dying.start("pays")
        with refused("pool.NO_NODES"):
            dying.run_drills(drill="by-chance")
    assert head.pool_folders() | worker.pool_folders() == before


def test_when_a_node_is_killed_its_trials_run_again_and_its_episodes_fail(pool, project, cluster, machines, tmp_path):
    head, worker = machines
    [folder] = worker.pool_folders()
    episodes = {episode.node_id: episode for episode in [pool.start("pays"), pool.start("pays")]}
    killed = tmp_path / "killed"

    def hold_up(context):
        """The worker ends one trial and hangs in its next. The head waits, so that the worker gets that far."""
        machine = os.environ["MACHINE"]
        (tmp_path / f"{machine}-{context.trial}").touch()
        if machine == "worker" and len(list(tmp_path.glob("worker-*"))) > 1:
            context.signal.wait()
        while machine == "head" and not killed.exists():
            time.sleep(0.05)

    with ThreadPoolExecutor() as threads:
        running = threads.submit(pool.run_drills, drill="external", trials=8, agent=pay_in_even_trials(hold_up))
        try:
            wait_until(lambda: running.done() or len(list(tmp_path.glob("worker-*"))) == 2)
            cluster.remove_node(worker.node, allow_graceful=False)
        finally:
            killed.touch()
        run = running.result()

    local = run_drills(project, drill="external", trials=8, agent=pay_in_even_trials(), report_dir=tmp_path / "local")
    assert outcomes(run) == outcomes(local)
    assert [trial["trial"] for trial in run["drills"][0]["trials"]] == list(range(1, 9))
    assert answers(run).count("head") >= 7
    begun_twice = [n for n in range(1, 9) if len(list(tmp_path.glob(f"*-{n}"))) == 2]
    assert begun_twice
    firedrill(project, "report", "verify", run["reportDirectory"])

    with refused("pool.NODE_LOST", f"lost the node .*{worker.id[:8]}") as caught:
        episodes[worker.id].call(TRANSFER, PAY_BO)
    assert not caught.value.retryable
    episodes[worker.id].close()
    assert episodes[head.id].grade()["reward"] == 0
    assert [pool.start("pays").node_id for _ in range(2)] == [head.id] * 2
    with refused("episode.LIMIT_REACHED"):
        pool.start("pays")
    wait_until(lambda: not worker.pool_folders() and not worker.processes(folder))
