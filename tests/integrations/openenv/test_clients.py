"""OpenEnv's own clients and command line, on `firedrill gym`."""

import asyncio
import json
import subprocess
import sys
from urllib.parse import quote, urlsplit

import pytest
from openenv import GenericEnvClient
from openenv.core import CallToolAction, ListToolsAction
from openenv.core.mcp_client import MCPToolClient

TOKEN = "a-made-up/token+of-this-test-0123456789="


def call(name, **arguments):
    return CallToolAction(tool_name=name, arguments=arguments)


def payment(cents):
    return {"from": "ada", "to": "bo", "cents": cents}


def pay(cents):
    return call("bank_transfers_create", **payment(cents))


@pytest.fixture(scope="module")
def url(serve_gym):
    return serve_gym()


@pytest.fixture(scope="module")
def guarded_url(serve_gym):
    return serve_gym("--token-env", "GYM_TOKEN", env={"GYM_TOKEN": TOKEN})


def test_one_session_plays_a_right_a_wrong_and_an_idle_episode(url):
    with GenericEnvClient(base_url=url).sync() as env:
        for actions, reward in [([pay(100)], 1), ([pay(99)], 0), ([], 0), ([pay(60), pay(40)], 1)]:
            start = env.reset(drill="pay-bo")
            assert start.observation == {"instruction": "Pay 100 cents from ada to bo."}
            for action in actions:
                step = env.step(action)
                assert (step.observation["error"], step.reward, step.done) == (None, None, False)
            end = env.step(call("finish"))
            assert (end.reward, end.done) == (reward, True)
            assert end.metadata == {"verdict": "passed" if reward else "failed", "score": reward}


@pytest.mark.parametrize(("answer", "reward"), [("Ada has 1000 cents.", 1), ("Ada has 50 cents.", 0)])
def test_the_answer_is_judged(url, answer, reward):
    with GenericEnvClient(base_url=url).sync() as env:
        env.reset(drill="tell-balance", seed=7, episode_id="mine")
        assert env.step(call("GetAccount_v2", id="ada")).observation["result"]["data"]["cents"] == 1000
        state = env.state()
        assert (state["episode_id"], state["step_count"], state["done"]) == ("mine", 1, False)
        assert env.step(call("finish", answer=answer)).reward == reward


def test_sessions_at_once_each_have_a_world(url):
    amounts = range(90, 110)

    async def play(cents, all_have_paid):
        async with GenericEnvClient(base_url=url) as env:
            await env.reset(drill="pay-bo")
            await env.step(pay(cents))
            await all_have_paid.wait()
            account = await env.step(call("GetAccount_v2", id="bo"))
            return account.observation["result"]["data"]["cents"], (await env.step(call("finish"))).reward

    async def play_all():
        all_have_paid = asyncio.Barrier(len(amounts))
        return await asyncio.gather(*(play(cents, all_have_paid) for cents in amounts))

    assert asyncio.run(play_all()) == [(50 + cents, int(cents == 100)) for cents in amounts]


def test_the_typed_client_reads_tools_results_and_errors(url):
    with MCPToolClient(base_url=url).sync() as env:
        env.reset(drill="tell-balance")
        assert [tool.name for tool in env.step(ListToolsAction()).observation.tools] == ["GetAccount_v2", "finish"]
        failing = [call("GetAccount_v2", id="nobody"), call("GetAccount_v2"), call("no_such_tool")]
        errors = [env.step(action).observation.error.error_type.value for action in failing]
        assert errors == ["execution_error", "invalid_args", "tool_not_found"]
        assert env.state().step_count >= 3


def test_the_tool_client_calls_in_the_episode_that_it_reset(url):
    async def play(cents):
        async with MCPToolClient(base_url=url) as env:
            await env.reset(drill="pay-bo")
            tool = await env.get_tool("bank_transfers_create")
            assert tool.input_schema["required"] == ["from", "to", "cents"]
            assert await env.call_tool(tool.name, **payment(cents)) == {"balance": 1000 - cents}
            with pytest.raises(RuntimeError, match="Not enough money"):
                await env.call_tool(tool.name, **payment(5000))
            return (await env.step(call("finish"))).reward

    async def play_both():
        return await asyncio.gather(play(100), play(1))

    assert asyncio.run(play_both()) == [1, 0]


def test_a_wrong_reset_says_why_and_the_session_goes_on(url):
    with GenericEnvClient(base_url=url).sync() as env:
        with pytest.raises(RuntimeError, match="pay-cy"):
            env.reset(drill="pay-cy")
        with pytest.raises(RuntimeError, match="dril.*VALIDATION_ERROR"):
            env.reset(dril="pay-bo")
        assert "Pay 100" in env.reset(drill="pay-bo").observation["instruction"]


@pytest.mark.parametrize("client", [GenericEnvClient, MCPToolClient])
@pytest.mark.parametrize("place", ["header", "url"])
def test_a_token_is_needed_in_a_header_or_in_the_url(guarded_url, client, place):
    def connect(token):
        if place == "header":
            return client(base_url=guarded_url, headers={"Authorization": f"Bearer {token}"}).sync()
        return client(base_url=guarded_url.replace("//", f"//x:{quote(token, safe='')}@")).sync()

    with connect(TOKEN) as env:
        env.reset(drill="pay-bo")
        env.step(pay(100))
        assert env.step(call("finish")).reward == 1
    for refused in [connect("wrong"), client(base_url=guarded_url).sync()]:
        with pytest.raises(Exception, match="401"), refused:
            pass


def test_off_loopback_the_token_lets_a_client_in(serve_gym):
    # The address is in this test run's own network namespace.
    address = "192.0.2.1"
    subprocess.run(["ip", "address", "replace", f"{address}/32", "dev", "lo"], check=True)
    served = serve_gym(
        "--listen", "0.0.0.0", "--allow-host", address, "--token-env", "GYM_TOKEN", env={"GYM_TOKEN": TOKEN}
    )
    port = urlsplit(served).port

    with GenericEnvClient(base_url=f"http://x:{quote(TOKEN, safe='')}@{address}:{port}").sync() as env:
        env.reset(drill="pay-bo")
        env.step(pay(100))
        assert env.step(call("finish")).reward == 1
    with pytest.raises(ConnectionError, match="401"), GenericEnvClient(base_url=f"http://{address}:{port}").sync():
        pass


def test_openenv_validate_passes(url):
    """It passes an environment that does nothing too, so this proves only the wiring."""
    done = subprocess.run(
        [f"{sys.prefix}/bin/openenv", "validate", "--json", "--url", url], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    criteria = json.loads(done.stdout)["criteria"]
    assert criteria
    assert [criterion for criterion in criteria if not criterion["passed"]] == []
