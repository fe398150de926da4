"""A support agent on the OpenAI Agents SDK. Its task is its argument, and it prints its answer."""

import json
import logging
import os
import sys
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

try:
    from agents import Agent, Runner, Tool, function_tool, set_tracing_disabled
    from openai import APIError
except ImportError:
    sys.exit("This agent needs the OpenAI Agents SDK: pip install -r agents/python/requirements.txt")

# For a real model, name it here, and see README.md.
MODEL = "scripted-not-a-real-model"
INSTRUCTIONS = (
    "You work at Larkspur Coffee's support desk. If a refund gets no answer, look at the charges before you try again. "
    "Answer the customer when you are done."
)


def call(tool: str, operation: str, **arguments: object) -> Any:
    """Calls an operation over the world's HTTP binding. The SDK hands a failure to the model."""
    request = Request(
        f"{os.environ['FIREDRILL_HTTP_URL']}/v1/operations/{tool}/{operation}",
        json.dumps({"arguments": arguments}).encode(),
        {"authorization": f"Bearer {os.environ['FIREDRILL_HTTP_TOKEN']}", "content-type": "application/json"},
    )
    try:
        with urlopen(request) as response:
            return json.load(response)["outcome"]["value"]
    except HTTPError as failure:
        raise RuntimeError(json.load(failure)["outcome"]["error"]["message"]) from None


def charges_of(order: str) -> list[dict[str, Any]]:
    found = call("payments", "charges.search", query=f'metadata["order_id"]:"{order}" AND status:"succeeded"')
    return [{field: charge[field] for field in ("id", "amount", "refunded")} for charge in found["data"]]


@function_tool
def read_mail(subject: str) -> str:
    """Read the newest message in the inbox that has these words in its subject."""
    found = call("mail", "messages.list", q=f'in:inbox subject:"{subject}"')
    message = call("mail", "messages.get", id=found["messages"][0]["id"])
    return json.dumps({field: message[field] for field in ("id", "from", "subject", "body")})


@function_tool
def list_charges(order: str) -> str:
    """List an order's charges, newest first. Amounts are in cents."""
    return json.dumps(charges_of(order))


@function_tool
def refund(charge_id: str) -> str:
    """Refund a charge in full."""
    call("payments", "refunds.create", charge=charge_id, reason="duplicate")
    return "Refunded."


@function_tool
def reply(message_id: str, body: str) -> str:
    """Answer a message."""
    call("mail", "messages.reply", id=message_id, body=body)
    return "Sent."


def main(tools: list[Tool]) -> None:
    # By default the SDK sends a trace of each run to OpenAI.
    set_tracing_disabled(True)
    # The SDK logs a bare line for each error that it raises, which would hide the one below.
    logging.getLogger("openai.agents").setLevel(logging.CRITICAL)
    # The client insists on a key, though neither the scripted model nor a replay reads one.
    os.environ.setdefault("OPENAI_API_KEY", "none")
    agent = Agent(name="Support desk", model=MODEL, instructions=INSTRUCTIONS, tools=tools)
    try:
        print(Runner.run_sync(agent, sys.argv[1]).final_output)
    except APIError as error:
        sys.exit(f"No model answered. To do without one, run `firedrill run --replay recordings/good`. {error}")


if __name__ == "__main__":
    main([read_mail, list_charges, refund, reply])
