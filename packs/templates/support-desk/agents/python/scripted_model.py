"""NOT A REAL MODEL: a few fixed rules behind OpenAI's Responses API, from which the demo's recordings were made.

It runs the command in its arguments, with OPENAI_BASE_URL naming itself:

    python3 agents/python/scripted_model.py firedrill run python-agent
"""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any


@dataclass
class Move:
    words: str
    tool: str | None = None
    arguments: dict[str, str] = field(default_factory=dict)


def next_move(results: list[tuple[str, str]]) -> Move:
    """`results` has the name and the result of each tool call so far. The rules are the same for both agents."""
    if not results:
        return Move("I will read the complaint first.", "read_mail", {"subject": "charged twice"})
    complaint = json.loads(results[0][1])
    order = re.findall(r"LC-\d+", complaint["subject"] + complaint["body"])[0]
    tool, result = results[-1]
    if tool == "read_mail":
        return Move(f"It is about order {order}. I will look at its charges.", "list_charges", {"order": order})

    duplicate = json.loads(results[1][1])[0]
    amount = f"${duplicate['amount'] / 100:.2f}"
    if len(results) == 2:
        words = f"There are two charges of {amount}. I will refund the newer one."
        return Move(words, "refund", {"charge_id": duplicate["id"]})
    if tool == "refund" and result != "Refunded.":
        return Move("The refund got no answer. I will look before I try again.", "list_charges", {"order": order})
    if tool == "list_charges":
        charges = json.loads(result)
        if charges and not any(charge["refunded"] for charge in charges):
            words = "No charge in the list is refunded, so my refund did not go through. I will try again."
            return Move(words, "refund", {"charge_id": charges[0]["id"]})
    if tool == "reply":
        return Move(f"Order {order} was charged twice. I refunded {amount}, and told the customer.")
    body = f"Sorry about that. Order {order} was charged twice, and I have refunded the second charge of {amount}."
    words = "The refund went through. I will tell the customer."
    return Move(words, "reply", {"message_id": complaint["id"], "body": body})


def answer(request: dict[str, Any]) -> dict[str, Any]:
    items = request["input"]
    names = {item["call_id"]: item["name"] for item in items if item.get("type") == "function_call"}
    results = [(names[item["call_id"]], item["output"]) for item in items if item.get("type") == "function_call_output"]
    move = next_move(results)

    number = len(results) + 1
    content = [{"type": "output_text", "text": move.words, "annotations": []}]
    output: list[dict[str, Any]] = [
        {"type": "message", "id": f"msg_{number}", "role": "assistant", "status": "completed", "content": content}
    ]
    if move.tool:
        call = {"call_id": f"call_{number}", "name": move.tool, "arguments": json.dumps(move.arguments)}
        output.append({"type": "function_call", "id": f"fc_{number}", "status": "completed", **call})
    return {
        "id": f"resp_{number}",
        "object": "response",
        "created_at": 0,
        "status": "completed",
        "model": request["model"],
        "output": output,
        "parallel_tool_calls": False,
        "tool_choice": "auto",
        "tools": [],
        "usage": usage(request, output),
    }


def usage(request: object, output: object) -> dict[str, object]:
    """It has no tokens, so it counts words."""
    read, written = (len(json.dumps(part).split()) for part in (request, output))
    return {
        "input_tokens": read,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens": written,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": read + written,
    }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        body = json.dumps(answer(request)).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is left to the command."""


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    environment = {**os.environ, "OPENAI_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1"}
    sys.exit(subprocess.call(sys.argv[1:], env=environment))
