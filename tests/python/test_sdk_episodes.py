import asyncio
import json
import pickle
import shutil
import threading
import time
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from firedrill_desktop import AsyncGym, FiredrillError, Gym, run_drills, types
from test_sdk import assert_fits

PAY = {"from": "ada", "to": "bo", "cents": 100}
PAID = {
    "id": "paid",
    "kind": "state.value",
    "packageId": "bank",
    "namespace": "accounts",
    "rowId": "bo",
    "path": ["cents"],
    "comparison": {"operator": "equals", "value": 150},
}
TOLD = {"id": "told", "kind": "output", "comparison": {"operator": "contains", "value": "Paid"}}


@pytest.fixture
def root(bank, firedrill_bin, monkeypatch):
    """The bank, with the drills `pay`, and `talk`, which has a second turn."""
    monkeypatch.setenv("FIREDRILL_BIN", firedrill_bin)
    for folder in ("drills", "suites"):
        shutil.rmtree(bank.root / "firedrill" / folder)
    target = {"id": "idle", "kind": "command", "executable": "true", "bindings": [], "output": "text"}
    (bank.root / "firedrill/idle.target.json").write_text(json.dumps({"schemaVersion": 1, "target": target}))
    drill = {"schemaVersion": 1, "targetId": "idle", "scenarioId": "baseline", "actorId": "teller"}
    drill |= {"task": {"instruction": "Pay Bo.", "input": {"cents": 100}}, "assertions": [PAID, TOLD]}
    talk = {"tags": ["talk"], "conversation": {"replies": [{"say": "Yes, now."}]}}
    for name, fields in {"pay": {}, "talk": talk}.items():
        (bank.root / f"firedrill/{name}.drill.json").write_text(json.dumps({**drill, "id": name, **fields}))
    return bank.root


@pytest.fixture
def gym(root):
    with Gym(root) as gym:
        yield gym


def error_of(method, *arguments, **options):
    with pytest.raises(FiredrillError) as caught:
        method(*arguments, **options)
    return caught.value


def test_an_episode_is_played_and_graded_and_nothing_is_written(gym, root):
    assert [(drill["id"], drill["hasTurns"]) for drill in gym.drills] == [("pay", False), ("talk", True)]
    with gym.start("pay", seed=7) as episode:
        assert (episode.instruction, episode.input, episode.actor_id) == ("Pay Bo.", {"cents": 100}, "teller")
        assert episode.seed == "7"
        assert "bank_transfers_create" in [tool["function"]["name"] for tool in episode.tools()]
        assert "input_schema" in episode.tools("anthropic")[0]
        assert episode.grade("Paid.", weights={"paid": 3})["score"] == 0.25

        assert episode.call("bank_transfers_create", json.dumps(PAY))["value"] == {"balance": 900}
        assert episode.call("bank_transfers_create", {**PAY, "cents": float("nan")})["isError"]
        assert (episode.grade()["reward"], episode.done) == (0, False)
        assert (episode.finish("Paid.")["reward"], episode.done, episode.instruction) == (1, True, None)
        assert episode.finish()["reward"] == 1
        assert error_of(episode.finish, "Again.").code == "episode.DONE"
    assert error_of(episode.grade).code == "episode.CLOSED"
    assert not (root / ".firedrill").exists()


def test_a_fork_goes_on_from_its_parents_turn_and_outlives_it(gym):
    with gym.start("talk") as parent:
        parent.answer("Now?")
        assert (parent.turn, parent.instruction) == (2, "Yes, now.")
        fork = parent.fork()
        fork.call("bank_transfers_create", PAY)
        assert parent.finish("Paid.")["reward"] == 0
    assert (fork.fork_of, fork.instruction) == (parent.id, "Yes, now.")
    fork.answer("Paid.")
    assert (fork.done, fork.grade()["reward"]) == (True, 1)


def test_an_agent_with_the_url_and_token_acts_in_the_episode(gym):
    with gym.start("pay") as episode:
        endpoint = episode.listen()
        assert endpoint.token not in repr(endpoint)
        call = {"name": "bank_transfers_create", "arguments": PAY}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        headers = {"authorization": f"Bearer {endpoint.token}", "content-type": "application/json"}
        build_opener(ProxyHandler({})).open(Request(endpoint.url, json.dumps(message).encode(), headers)).close()
        assert endpoint.binding.actor_id == "teller"
        assert episode.finish("Paid.")["reward"] == 1


def test_a_report_and_a_trajectory_go_where_the_caller_is(gym, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with gym.start("pay") as episode:
        episode.call("bank_transfers_create", PAY)
        run = episode.keep("kept", answer="Paid.", labels={"model": "none"})
        assert (run["verdict"], run["labels"]) == ("passed", {"model": "none"})
        assert run["reportDirectory"].startswith(str(tmp_path / "kept"))
        episode.finish("Paid.")
        steps = episode.trajectory("steps.jsonl")
    assert [step["type"] for step in steps] == ["start", "instruction", "call", "answer", "grade"]
    assert steps[2]["arguments"] == PAY
    assert [json.loads(line) for line in (tmp_path / "steps.jsonl").read_text().splitlines()] == steps


def test_the_declared_types_fit_the_cores_answers(gym):
    with gym.start("pay") as episode:
        assert_fits(gym.drills, list[types.GymDrill])
        assert_fits(episode.call("GetAccount_v2", {"id": "nobody"}), types.EpisodeCallResult)
        assert_fits(episode.finish(), types.Grade)
        assert_fits(gym.episodes(), types.GymEpisodes)
        assert_fits(episode.keep(), types.RunResult)


def test_only_the_limit_is_retryable(root):
    with Gym(root, max_live=1, tags=["talk"]) as gym:
        assert not error_of(gym.start, "pay").retryable
        with gym.start("talk") as episode:
            for error in (error_of(gym.start, "talk"), pickle.loads(pickle.dumps(error_of(episode.fork)))):
                assert (error.code, error.retryable) == ("episode.LIMIT_REACHED", True)
        gym.start("talk")


def test_closing_an_episode_that_is_gone_is_no_error(root):
    with Gym(root, idle_ms=100) as gym:
        expired = gym.start("pay")
        while gym.episodes()["live"]:
            time.sleep(0.02)
        assert error_of(expired.tools).code == "episode.CLOSED"
        expired.close()
        left_open = gym.start("pay")
    assert error_of(left_open.tools).code == "episode.CLOSED"
    left_open.close()
    gym.close()


def test_asyncio_plays_many_episodes_with_no_thread_for_each(root):
    async def play(gym, cents):
        async with await gym.start("talk") as parent, await parent.fork() as episode:
            await episode.answer("Now?")
            await episode.call("bank_transfers_create", {**PAY, "cents": cents})
            assert threading.active_count() <= threads_before + 3
            return (await episode.finish("Paid."))["reward"]

    async def main():
        async with await AsyncGym.open(root) as gym:
            assert await asyncio.gather(*(play(gym, cents) for cents in [100, 1] * 25)) == [1, 0] * 25
            assert (await gym.episodes())["live"] == 0

    threads_before = threading.active_count()
    asyncio.run(main())


@pytest.mark.parametrize("answer_has_come", [False, True])
def test_a_cancelled_request_leaves_no_episode_and_no_stale_turn(root, answer_has_come):
    async def main():
        async with await AsyncGym.open(root) as gym:
            parent = await gym.start("talk")
            tasks = [asyncio.create_task(work) for work in (gym.start("pay"), parent.fork(), parent.answer("Now?"))]
            await asyncio.sleep(0)
            if answer_has_come:
                time.sleep(0.3)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            assert all(task.cancelled() for task in tasks)
            async with asyncio.timeout(60):
                while (counts := await gym.episodes())["started"] < 3 or counts["live"] > 1 or parent.turn == 1:
                    await asyncio.sleep(0.02)
            assert parent.instruction == "Yes, now."

    asyncio.run(main())


def test_a_gym_that_fails_to_open_or_is_cancelled_leaves_no_process(root):
    async def main():
        with pytest.raises(FiredrillError, match="no-such-suite"):
            await AsyncGym.open(root, suite="no-such-suite")
        opening = asyncio.create_task(AsyncGym.open(root))
        await asyncio.sleep(0)
        opening.cancel()
        # The thread that reads a process's answers lasts as long as the process.
        async with asyncio.timeout(60):
            while set(threading.enumerate()) - threads_before:
                await asyncio.sleep(0.02)
        assert opening.cancelled()

    threads_before = set(threading.enumerate())
    asyncio.run(main())


def test_shards_by_trial_share_one_drill(root):
    runs = [run_drills(root, drill="pay", trials=3, shard=f"{n}/2", shard_by="trial") for n in (1, 2)]
    assert [[trial["trial"] for trial in run["drills"][0]["trials"]] for run in runs] == [[1, 3], [2]]


def test_the_weights_of_a_finish_are_checked_first_and_then_kept(gym):
    with gym.start("pay") as episode:
        with pytest.raises(FiredrillError, match="piad"):
            episode.finish("Paid.", weights={"piad": 3})
        assert not episode.done
        assert episode.finish("Paid.", weights={"paid": 3})["score"] == 0.25
        assert episode.trajectory()[-1]["score"] == 0.25
