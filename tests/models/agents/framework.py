"""client.mjs, on the OpenAI Agents SDK, with the world's MCP server for its tools."""

import asyncio
import json
import os
import sys

from agents import Agent, Runner, set_default_openai_api, set_tracing_disabled
from agents.mcp import MCPServerStreamableHttp

options = json.loads(sys.argv[1])
invocation = json.load(sys.stdin)
set_tracing_disabled(True)
set_default_openai_api("chat_completions" if options["api"] == "openai.chat" else "responses")


async def main():
    headers = {"authorization": f"Bearer {os.environ['FIREDRILL_MCP_TOKEN']}"}
    server = {"url": os.environ["FIREDRILL_MCP_URL"], "headers": headers}
    async with MCPServerStreamableHttp(server, client_session_timeout_seconds=50) as world:
        agent = Agent(name="Teller", model="scripted", instructions="You are a teller.", mcp_servers=[world])
        if options.get("stream"):
            result = Runner.run_streamed(agent, invocation["instruction"])
            async for _ in result.stream_events():
                pass
        else:
            result = await Runner.run(agent, invocation["instruction"])
    print(result.final_output)


asyncio.run(main())
