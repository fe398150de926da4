"""A mock model that follows a script, and a project for it."""

import json
import shutil
from pathlib import Path
from uuid import uuid4

from inspect_ai.model import ChatMessageAssistant, ModelOutput, ModelUsage, get_model
from inspect_ai.tool import ToolCall

BANK = Path(__file__).parents[2] / "fixtures/bank"
TRANSFER = "bank_transfers_create"


def pay(cents):
    return (TRANSFER, {"from": "ada", "to": "bo", "cents": cents})


def bo_has(cents):
    row = {"packageId": "bank", "namespace": "accounts", "rowId": "bo", "path": ["cents"]}
    return {"id": "hidden-paid", "kind": "state.value", **row, "comparison": {"operator": "equals", "value": cents}}


def says(text):
    return {"id": "hidden-said", "kind": "output", "comparison": {"operator": "contains", "value": text}}


class Bank:
    """The bank fixture, with no drill at first."""

    def __init__(self, root):
        self.root = root
        shutil.copytree(BANK, root, ignore=shutil.ignore_patterns("drills", "suites"))

    def write(self, name, content):
        (self.root / "firedrill" / name).write_text(json.dumps({"schemaVersion": 1, **content}))

    def drill(self, id, *assertions, **fields):
        task = {} if "timeline" in fields else {"actorId": "teller", "task": {"instruction": f"Do {id}."}}
        drill = {"id": id, "targetId": "scripted", "scenarioId": "baseline", "assertions": assertions}
        self.write(f"{id}.drill.json", {**drill, **task, **fields})


class Scripted:
    """Takes the same steps in every sample. A step is an answer, a call as (name, arguments), or a list of calls."""

    def __init__(self, *steps, name="model"):
        self.steps = steps
        self.requests = []
        self.model = get_model(f"mockllm/{name}", custom_outputs=self._respond, memoize=False)

    def _respond(self, messages, tools, tool_choice, config):
        self.requests.append((list(messages), tools))
        step = self.steps[sum(message.role == "assistant" for message in messages)]
        if isinstance(step, str):
            output = ModelOutput.from_content("mockllm", step)
        else:
            calls = [ToolCall(uuid4().hex, *call) for call in (step if isinstance(step, list) else [step])]
            output = ModelOutput.from_message(ChatMessageAssistant(content="", tool_calls=calls), "tool_calls")
        # Without it, the mock counts tokens with an encoding that it has to download.
        output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
        return output

    def all_it_saw(self):
        return "\n".join(part.model_dump_json() for messages, tools in self.requests for part in [*messages, *tools])


def score_of(log):
    """Of the only sample."""
    assert log.status == "success", log.error
    [sample] = log.samples
    return sample.scores["reward"]
