"""The official Python MCP client, over HTTP and stdio, with the handshake and with server/discover."""

import asyncio
import json
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

ADA = {"cents": 1000, "owner": "Ada", "version": 1}
PAY = {"from": "ada", "to": "bo", "cents": 10}
REVISIONS = {"legacy": "2025-11-25", "auto": "2026-07-28"}

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def world(bank):
    return bank.open()


@pytest.fixture(params=list(REVISIONS))
def mode(request):
    return request.param


@asynccontextmanager
async def over_http(url, token, mode):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


def over_stdio(project, mode, *flags):
    arguments = ["world", "mcp", "--root", str(project.root), *flags]
    return Client(StdioServerParameters(command=project.executable, args=arguments), mode=mode)


@pytest.fixture(params=["http", "stdio"])
def connect(request, bank, world, mode):
    env = world.listen("teller", publish=True)["environment"]

    def client(portable=False):
        if request.param == "stdio":
            return over_stdio(bank, mode, *(["--names", "portable"] if portable else []))
        url = env["FIREDRILL_MCP_URL"] + ("?names=portable" if portable else "")
        return over_http(url, env["FIREDRILL_MCP_TOKEN"], mode)

    return client


async def test_lists_and_calls(connect, world, mode):
    async with connect() as client:
        assert client.protocol_version == REVISIONS[mode]
        listed = {tool.name for tool in (await client.list_tools()).tools}
        assert {"GetAccount_v2", "bank.accounts.get", "notices.list"} <= listed
        for name in ("GetAccount_v2", "bank.accounts.get"):
            result = await client.call_tool(name, {"id": "ada"})
            assert result.structured_content == json.loads(result.content[0].text) == ADA
        await client.call_tool("bank.transfers.create", PAY | {"to": "zoë"})
        [notice] = (await client.call_tool("notices.list")).structured_content["result"]
        assert notice["to"] == "zoë"
    calls = [(entry["via"], entry["operationId"]) for entry in world.activity(kinds=["operation", "refused"])]
    assert calls == [("mcp", name) for name in ("accounts.get", "accounts.get", "transfers.create", "list")]


async def test_portable_view(connect):
    async with connect(portable=True) as client:
        listed = [tool.name for tool in (await client.list_tools()).tools]
        assert len(listed) == 8
        assert not [name for name in listed if "." in name]
        assert (await client.call_tool("bank_transfers_create", PAY)).structured_content == {"balance": 990}


async def test_failures_reach_the_agent(connect, world):
    async with connect() as client:

        async def error_of(name, arguments):
            result = await client.call_tool(name, arguments)
            assert (result.is_error, result.structured_content) == (True, None)
            return json.loads(result.content[0].text)["error"]

        await client.list_tools()
        assert (await error_of("bank.transfers.create", PAY | {"cents": 5000}))["code"] == "tool.INSUFFICIENT_FUNDS"
        assert (await error_of("bank.transfers.create", PAY | {"cents": "ten"}))["issues"][0]["path"] == ["cents"]
        assert "serial" in json.dumps(await error_of("bank.probe", {"what": "echo", "serial": 2**53 + 1}))
        world.request("fault.set", packageId="bank", faultId="outage", active=True)
        assert (await error_of("bank.transfers.create", PAY))["retryable"] is True
        with pytest.raises(MCPError, match="GetAccount_v2"):
            await client.call_tool("getaccount_v2", {"id": "ada"})
        assert (await client.call_tool("GetAccount_v2", {"id": "ada"})).structured_content == ADA


async def test_each_request_pays_unless_a_key_says_otherwise(connect, world):
    key = {"dev.firedrill/idempotency-key": "rent"}
    async with connect() as first, connect() as second:
        for meta in (None, key):
            await asyncio.gather(*(one.call_tool("bank.transfers.create", PAY, meta=meta) for one in (first, second)))
    assert world.rows("bank", "accounts")["ada"]["cents"] == 970


async def test_a_wrong_token_fails_and_is_shown_to_the_operator(world, mode):
    url = world.listen("teller")["environment"]["FIREDRILL_MCP_URL"]
    with pytest.raises((MCPError, ExceptionGroup)):
        async with over_http(url, "wrong", mode) as client:
            await client.list_tools()
    assert {entry["errorCode"] for entry in world.activity()} == {"framework.HTTP_UNAUTHORIZED"}


async def test_with_no_world_the_bridge_lists_tools_and_says_how_to_start_one(bank, mode):
    async with over_stdio(bank, mode) as client:
        assert "GetAccount_v2" in {tool.name for tool in (await client.list_tools()).tools}
        result = await client.call_tool("GetAccount_v2", {"id": "ada"})
        assert result.is_error
        assert "firedrill serve" in result.content[0].text
        bank.open().listen("teller", publish=True)
        assert (await client.call_tool("GetAccount_v2", {"id": "ada"})).structured_content == ADA
