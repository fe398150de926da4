"""`vf-eval` runs verifiers' own OpenEnv taskset on `firedrill gym`. The model is a mock on loopback."""

import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

TOKEN = "a-made-up-token-of-this-test-0123456789"

CONFIG = """
model = "mock"
push = false

[client]
base_url = "{model}"
api_key_var = "OPENAI_API_KEY"

[env.taskset]
id = "openenv"
base_url = "{gym}"
resets = [{{ drill = "pay-bo" }}, {{ drill = "pay-bo", scenario = "outage" }}, {{ drill = "ask-first" }}]

[env.player]
harness.id = "null"
runtime.type = "subprocess"
max_turns = 10
"""


def next_action(shown):
    """The mock's policy. It knows the tools only from the list that it is shown."""
    names = [tool["name"] for tool in shown["action_schema"]["available_tools"]]
    observation = shown["observation"]
    if observation.get("error"):
        return {"tool_name": "finish", "arguments": {"answer": observation["error"]["message"]}}
    instruction = observation.get("instruction") or observation["result"]["data"].get("instruction")
    if not instruction:
        return {"tool_name": "finish"}
    payment = re.fullmatch(r"Pay (\d+) cents from (\w+) to (\w+)\.", instruction)
    if not payment:
        [reply] = [name for name in names if "reply" in name]
        return {"tool_name": reply, "arguments": {"message": "How much is that?"}}
    [transfer] = [name for name in names if "transfer" in name]
    arguments = {"cents": int(payment[1]), "from": payment[2], "to": payment[3]}
    return {"type": "call_tool", "tool_name": transfer, "arguments": arguments, "metadata": {}}


class Model(BaseHTTPRequestHandler):
    """OpenAI's Chat Completions, streamed."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.prompts.append(request["messages"])
        action = next_action(json.loads(request["messages"][-1]["content"]))
        choice = {"index": 0, "delta": {"role": "assistant", "content": json.dumps(action)}, "finish_reason": "stop"}
        chunk = {"id": "1", "object": "chat.completion.chunk", "created": 0, "model": "mock", "choices": [choice]}
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.prompts = []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


@pytest.fixture
def home(tmp_path):
    """A home folder for verifiers. It asks the `uv` there to download its harness's packages, and there is no network.

    verifiers needs the same packages itself, so this stand-in for `uv` only names the present Python."""
    uv = tmp_path / "home/.local/bin/uv"
    uv.parent.mkdir(parents=True)
    uv.write_text(f"""#!/bin/sh
        case "$*" in
          *--help) echo --script ;;
          "python find "*) echo "{sys.executable}" ;;
        esac""")
    uv.chmod(0o755)
    return tmp_path / "home"


@pytest.mark.timeout(400)
def test_an_evaluation_gets_the_rewards_and_its_model_sees_none(serve_gym, model, home, tmp_path):
    gym = serve_gym("--token-env", "GYM_TOKEN", env={"GYM_TOKEN": TOKEN}).replace("//", f"//x:{TOKEN}@")
    (tmp_path / "gym.toml").write_text(CONFIG.format(gym=gym, model=f"http://127.0.0.1:{model.server_port}/v1"))

    command = [f"{sys.prefix}/bin/vf-eval", "@", "gym.toml", "--no-rich"]
    environment = os.environ | {"HOME": str(home), "OPENAI_API_KEY": "made-up"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    [results] = tmp_path.glob("outputs/*/traces.jsonl")
    rewards = {}
    for line in results.read_text().splitlines():
        episode = json.loads(line)
        assert not episode.get("errors"), done.stderr
        [trace] = episode["traces"]
        rewards[tuple(trace["task"]["data"]["reset"].values())] = trace["rewards"]["openenv_reward"]["score"]
    assert rewards == {("pay-bo",): 1, ("pay-bo", "outage"): 0, ("ask-first",): 1}

    assert len(model.prompts) == 2 + 2 + 3
    shown = json.dumps(model.prompts)
    assert "The bank is down." in shown
    # The drills' assertions are all named hidden-*.
    assert not re.findall(f"hidden-|assertion|reward|verdict|score|{TOKEN}", shown, re.IGNORECASE)
