"""Plays a plan's episodes with OpenEnv's stock client.

client.py answers PLAN URL                     prints what each message was answered, once through
client.py load PLAN CONNECTIONS URL SECONDS    does what generator.go does with `reuse`
"""

import asyncio
import itertools
import json
import sys
import time
from pathlib import Path
from typing import Any

from openenv import GenericEnvClient  # type: ignore[import-not-found]

Messages = list[dict[str, Any]]


async def play(client: Any, messages: Messages) -> list[object]:
    """The instruction, and then each call's value, or None if it failed."""
    reset, *calls, finish = messages
    answers = [(await client.reset(**reset["data"])).observation["instruction"]]
    for call in calls:
        answers.append((await client.step(call["data"])).observation["result"].get("data"))
    end = await client.step(finish["data"])
    if not end.done or end.reward != 1:
        raise RuntimeError(f"{reset['data']} ended with {end}")
    return answers


async def all_answers(plan: list[Messages], url: str) -> list[object]:
    async with GenericEnvClient(base_url=url) as client:
        return [answer for messages in plan for answer in await play(client, messages)]


async def load(plan: list[Messages], connections: int, url: str, seconds: int) -> dict[str, float]:
    episodes = itertools.cycle(plan)
    started, processor_started = time.perf_counter(), time.process_time()

    async def play_until_the_end() -> int:
        count = 0
        async with GenericEnvClient(base_url=url) as client:
            while time.perf_counter() < started + seconds:
                await play(client, next(episodes))
                count += 1
        return count

    counts = await asyncio.gather(*(play_until_the_end() for _ in range(connections)))
    return {
        "episodes": sum(counts),
        "seconds": time.perf_counter() - started,
        "processorSeconds": time.process_time() - processor_started,
    }


def main() -> None:
    plan = json.loads(Path(sys.argv[2]).read_bytes())
    if sys.argv[1] == "answers":
        print(json.dumps(asyncio.run(all_answers(plan, sys.argv[3]))))
    else:
        connections, url, seconds = sys.argv[3:]
        print(json.dumps(asyncio.run(load(plan, int(connections), url, int(seconds)))))


main()
