import pytest
from firedrill_desktop.inspect_ai import drills_task, play_turns, world_tools
from inspect_ai.agent import react
from inspect_ai.solver import basic_agent, generate, system_message
from inspect_support import TRANSFER, Scripted, bo_has, pay, says, score_of

CONVERSATION = {"replies": [{"when": {"operator": "contains", "value": "How much"}, "say": "30 cents."}]}


def submit(answer):
    return ("submit", {"answer": answer})


def texts(messages, role):
    return [message.text for message in messages if message.role == role]


def test_a_conversation_is_played_turn_by_turn(bank, evaluate):
    task = {"instruction": "Pay Bo.", "input": {"from": "ada"}}
    bank.drill("talk", bo_has(80), says("Paid"), task=task, conversation=CONVERSATION)
    solver = [system_message("Be brief."), generate()]
    log = evaluate(drills_task(bank.root, solver=solver), Scripted("How much?", pay(30), "Paid."))
    assert (score_of(log).value, score_of(log).explanation) == (1, "Passed.")
    assert texts(log.samples[0].messages, "user") == ['Pay Bo.\n\nInput: {"from": "ada"}', "30 cents."]
    assert texts(log.samples[0].messages, "system") == ["Be brief."]


def test_each_interaction_of_a_timeline_has_its_actors_tools(bank, evaluate):
    interactions = [
        {"id": "pay", "afterStartUs": 0, "actorId": "teller", "task": {"instruction": "Pay Bo."}},
        {"id": "look", "afterStartUs": 5, "actorId": "auditor", "task": {"instruction": "Look.", "input": "bo"}},
    ]
    bank.drill("later", bo_has(150), says("150"), timeline={"horizonUs": 10, "interactions": interactions})
    scripted = Scripted(pay(100), "Paid.", ("GetAccount_v2", {"id": "bo"}), "Bo has 150.")
    assert score_of(evaluate(drills_task(bank.root), scripted)).value == 1

    (_, first_tools), *_, (messages, last_tools) = scripted.requests
    assert TRANSFER in [tool.name for tool in first_tools]
    assert [tool.name for tool in last_tools] == ["GetAccount_v2"]
    assert texts(messages, "user") == ["Pay Bo.", 'Look.\n\nInput: "bo"']


@pytest.mark.parametrize(
    ("solver", "last_step"),
    [
        (generate(), "Paid."),
        (react(tools=[world_tools()]), submit("Paid.")),
        (basic_agent(tools=[world_tools()]), submit("Paid.")),
    ],
    ids=["generate", "react", "basic_agent"],
)
def test_another_solver_can_be_swapped_in(bank, evaluate, solver, last_step):
    bank.drill("pay", bo_has(150), says("Paid"))
    score = score_of(evaluate(drills_task(bank.root), Scripted(pay(100), last_step), solver=solver))
    assert (score.value, score.explanation) == (1, "Passed.")


def test_an_agent_plays_every_turn_of_a_conversation(bank, evaluate):
    bank.drill("talk", bo_has(80), says("Paid"), conversation=CONVERSATION)
    scripted = Scripted(submit("How much?"), pay(30), submit("Paid."))
    log = evaluate(drills_task(bank.root), scripted, solver=play_turns(react(tools=[world_tools()])))
    assert (score_of(log).value, score_of(log).explanation) == (1, "Passed.")
    assert len(texts(scripted.requests[-1][0], "system")) == 1


def test_a_solver_without_the_tools_or_the_turns_is_told_so(bank, evaluate):
    bank.drill("talk", bo_has(80), conversation=CONVERSATION)
    score = score_of(evaluate(drills_task(bank.root), Scripted(submit("How much?")), solver=react()))
    assert "react(tools=[world_tools()])" in score.explanation
    assert "play_turns()" in score.explanation


def test_a_score_on_the_way_neither_ends_the_episode_nor_shows_its_assertions(bank, evaluate):
    bank.drill("pay", bo_has(150))
    scripted = Scripted(submit("Nothing to do."), pay(100), submit("Paid."))
    log = evaluate(drills_task(bank.root, solver=react(tools=[world_tools()], attempts=2)), scripted)
    assert (score_of(log).value, len(scripted.requests)) == (1, 3)
    assert "hidden" not in scripted.all_it_saw()


def test_a_sample_that_meets_a_limit_is_graded_as_it_is(bank, evaluate):
    bank.drill("pay", bo_has(150))
    log = evaluate(drills_task(bank.root), Scripted(pay(100), "Paid."), message_limit=3)
    assert (log.samples[0].limit.type, score_of(log).value, score_of(log).answer) == ("message", 1, None)
