import asyncio
import gc
import json
import threading
from pathlib import Path

import pytest
from firedrill_desktop import FiredrillError, run_drills
from firedrill_desktop.inspect_ai import current_episode, drills_task
from inspect_ai.solver import solver
from inspect_support import Scripted, bo_has, pay, says, score_of


def metrics_of(log):
    return {name: metric.value for score in log.results.scores for name, metric in score.metrics.items()}


def test_each_drill_is_a_sample_with_a_world_and_a_reward(bank, evaluate):
    bank.drill("pay", bo_has(150), says("Paid"), task={"instruction": "Pay Bo.", "input": {"to": "Zoë"}})
    bank.drill("pay-more", bo_has(987654), says("Paid"))
    scripted = Scripted(pay(100), "Paid.")
    log = evaluate(drills_task(bank.root), scripted)

    passed, failed = (sample.scores["reward"] for sample in log.samples)
    assert [sample.id for sample in log.samples] == ["pay", "pay-more"]
    assert log.samples[0].messages[0].text == 'Pay Bo.\n\nInput: {"to": "Zoë"}'
    assert (passed.value, passed.answer, passed.explanation) == (1, "Paid.", "Passed.")
    assert (failed.value, failed.metadata["score"]) == (0, 0.5)
    assert "to be 987654, but found 150" in failed.explanation
    assert [result["status"] for result in failed.metadata["assertionResults"]] == ["failed", "passed"]
    assert (metrics_of(log)["accuracy"], metrics_of(log)["inconclusive"]) == (0.5, 0)

    assert "Pay Bo." in scripted.all_it_saw()
    assert "hidden" not in scripted.all_it_saw() and "987654" not in scripted.all_it_saw()
    assert not (bank.root / ".firedrill").exists()


def test_drills_are_selected_as_for_a_run(bank):
    bank.drill("one", bo_has(50), tags=["quick"])
    bank.drill("two", bo_has(50))
    bank.write("both.suite.json", {"id": "only-two", "drills": ["two"]})
    for options, ids in [({"tags": ["quick"]}, ["one"]), ({"filter": "tw"}, ["two"]), ({"suite": "only-two"}, ["two"])]:
        assert [sample.id for sample in drills_task(bank.root, **options).dataset] == ids
    with pytest.raises(FiredrillError):
        drills_task(bank.root, tags=["none"])
    with pytest.raises(ValueError, match="keep must be"):
        drills_task(bank.root, keep=True)


def test_epochs_have_the_seeds_of_trials(bank, evaluate):
    bank.write("idle.target.json", {"target": {"id": "idle", "kind": "command", "executable": "true", "bindings": []}})
    bank.drill("wraps", bo_has(50), targetId="idle", seed=str(2**64 - 2))
    log = evaluate(drills_task(bank.root), Scripted("Done."), epochs=3)
    trials = run_drills(bank.root, trials=3)["drills"][0]["trials"]
    assert [sample.scores["reward"].metadata["seed"] for sample in log.samples] == [trial["seed"] for trial in trials]


def test_one_task_serves_several_models_and_evaluations(bank, evaluate):
    bank.drill("pay", bo_has(150))
    task = drills_task(bank.root)
    models = [Scripted(pay(100), "Paid.", name="good"), Scripted(pay(1), "Paid.", name="bad")]
    for _ in range(2):
        logs = evaluate(task, models)
        assert {log.eval.model: score_of(log).value for log in logs} == {"mockllm/good": 1, "mockllm/bad": 0}


def test_an_inconclusive_verdict_is_visible(bank, evaluate):
    bank.drill("judged", {"id": "judge", "kind": "grader.command", "executable": "false"})
    bank.drill("plain", bo_has(50))
    log = evaluate(drills_task(bank.root), Scripted("Done."), epochs=2)
    score = log.samples[0].scores["reward"]
    assert (score.value, score.reason, score.metadata["verdict"]) == (0, "inconclusive", "inconclusive")
    assert score.explanation.startswith("Inconclusive") and "judge" in score.explanation
    assert metrics_of(log)["inconclusive"] == 0.5


@pytest.mark.parametrize(("keep", "kept"), [("failed", ["fails"]), ("all", ["fails", "passes"])])
def test_episodes_are_kept_as_reports(bank, evaluate, keep, kept):
    bank.drill("fails", bo_has(150))
    bank.drill("passes", bo_has(50))
    log = evaluate(drills_task(bank.root, keep=keep), Scripted("Done."))
    runs = [json.loads(path.read_text()) for path in bank.root.glob(".firedrill/reports/*/run.json")]
    assert sorted(run["drills"][0]["drillId"] for run in runs) == kept
    assert runs[0]["labels"] == {"model": "mockllm/model", "epoch": "1"}
    assert Path(log.samples[0].scores["reward"].metadata["reportIndex"]).is_file()


@pytest.mark.parametrize(
    ("ending", "options", "rewards"),
    [
        ("returns", {}, [1, 1]),
        ("returns", {"score": False}, []),
        ("raises", {"fail_on_error": False, "retry_on_error": 1}, []),
        ("hangs", {"time_limit": 3}, [1, 1]),
        # The error of the one cancels the other.
        ("one raises", {}, []),
    ],
)
def test_a_world_is_closed_however_its_sample_ends(bank, evaluate, ending, options, rewards):
    episodes = []

    @solver
    def ends():
        async def solve(state, generate):
            episodes.append(current_episode())
            await current_episode().call(*pay(100))
            while len(episodes) < 2:
                await asyncio.sleep(0.01)
            if ending == "raises" or (ending, state.sample_id) == ("one raises", "a"):
                raise RuntimeError("The solver broke.")
            if ending != "returns":
                await asyncio.Event().wait()
            return state

        return solve

    bank.drill("a", bo_has(150))
    bank.drill("b", bo_has(150))
    task = drills_task(bank.root, keep="all")
    log = evaluate(task, Scripted(), solver=ends(), **options)
    assert [score.value for sample in log.samples for score in (sample.scores or {}).values()] == rewards
    assert len(list(bank.root.glob(".firedrill/reports/*/run.json"))) == len(episodes) >= 2
    for episode in episodes:
        with pytest.raises(FiredrillError) as caught:
            asyncio.run(episode.grade())
        assert caught.value.code == "episode.CLOSED" and "gym is closed" not in caught.value.message


def test_a_task_that_is_dropped_ends_its_process(bank, evaluate):
    bank.drill("pay", bo_has(150))
    threads_before = set(threading.enumerate())
    task = drills_task(bank.root)
    # It reads the process's answers, and lasts as long as the process.
    [reader] = [thread for thread in set(threading.enumerate()) - threads_before if thread.name == "firedrill-replies"]
    evaluate(task, Scripted("Done."))
    del task
    gc.collect()
    reader.join(30)
    assert not reader.is_alive()
