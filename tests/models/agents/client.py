"""client.mjs, on the official Python clients."""

import json
import os
import sys
from pathlib import Path
from urllib.request import Request, urlopen

options = json.loads(sys.argv[1])
invocation = json.load(sys.stdin)
headers = options.get("headers", {})
system = options.get("system", "You are a teller.")
settings = {
    "base_url": options.get("baseUrl"),
    "max_retries": options.get("maxRetries", 0),
    "timeout": options.get("timeoutMs", 50_000) / 1000,
    "default_headers": headers,
}

MODEL = "scripted"
OPERATIONS = {"look": "accounts.get", "pay": "transfers.create"}
PARAMETERS = {"type": "object"}
messages = [*invocation.get("history", []), {"role": "user", "content": invocation["instruction"]}]


def use(name, arguments, key):
    body = {"arguments": arguments, **({"idempotencyKey": key} if name == "pay" else {})}
    request = Request(
        f"{os.environ['FIREDRILL_HTTP_URL']}/v1/operations/bank/{OPERATIONS[name]}",
        json.dumps(body).encode(),
        {"authorization": f"Bearer {os.environ['FIREDRILL_HTTP_TOKEN']}", "content-type": "application/json"} | headers,
    )
    with urlopen(request) as response:
        return json.dumps(json.load(response)["outcome"])


def listen(stream, word_event):
    for event in stream:
        if event.type == word_event and "heardFile" in options:
            Path(options["heardFile"]).touch()


def chat():
    from openai import OpenAI

    completions = OpenAI(**settings).chat.completions
    tools = [{"type": "function", "function": {"name": name, "parameters": PARAMETERS}} for name in OPERATIONS]
    request = {"model": MODEL, "tools": tools, "messages": [{"role": "system", "content": system}, *messages]}
    if options.get("stream"):
        with completions.stream(**request, stream_options={"include_usage": True}) as stream:
            listen(stream, "content.delta")
            message = stream.get_final_completion().choices[0].message
    else:
        message = completions.create(**request).choices[0].message
    if not message.tool_calls:
        return message.refusal or message.content
    messages.append(message.model_dump(include={"role", "content", "tool_calls"}, exclude_none=True))
    for call in message.tool_calls:
        result = use(call.function.name, json.loads(call.function.arguments), call.id)
        messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    return None


def responses():
    from openai import OpenAI

    client = OpenAI(**settings).responses
    tools = [{"type": "function", "name": name, "parameters": PARAMETERS, "strict": False} for name in OPERATIONS]
    request = {"model": MODEL, "tools": tools, "instructions": system, "input": messages}
    if options.get("stream"):
        with client.stream(**request) as stream:
            listen(stream, "response.output_text.delta")
            response = stream.get_final_response()
    else:
        response = client.create(**request)
    calls = [item for item in response.output if item.type == "function_call"]
    if not calls:
        return response.output_text or response.output[-1].content[0].refusal
    messages.extend(response.output)
    for call in calls:
        result = use(call.name, json.loads(call.arguments), call.call_id)
        messages.append({"type": "function_call_output", "call_id": call.call_id, "output": result})
    return None


def anthropic_messages():
    from anthropic import Anthropic

    client = Anthropic(**settings).messages
    tools = [{"name": name, "input_schema": PARAMETERS} for name in OPERATIONS]
    request = {"model": MODEL, "tools": tools, "max_tokens": 1000, "system": system, "messages": messages}
    if options.get("stream"):
        with client.stream(**request) as stream:
            listen(stream, "text")
            content = stream.get_final_message().content
    else:
        content = client.create(**request).content
    calls = [block for block in content if block.type == "tool_use"]
    if not calls:
        return content[-1].text
    results = [{"type": "tool_result", "tool_use_id": c.id, "content": use(c.name, c.input, c.id)} for c in calls]
    messages.extend([{"role": "assistant", "content": content}, {"role": "user", "content": results}])
    return None


step = {"openai.chat": chat, "openai.responses": responses, "anthropic.messages": anthropic_messages}[options["api"]]
while (words := step()) is None:
    pass
print(words)
