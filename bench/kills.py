"""Kills a kept world under concurrent writes, again and again, and looks for what it answered.

A write is a transfer of one cent. It changes two accounts, and adds a scheduled event, a receipt and a journal entry.
"""

import itertools
import json
import random
import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import urlsplit

from .markdown import header, line, target
from .measures import Settings
from .operated import Call, Endpoint, OperatedWorld, expect, operate
from .projects import ACTOR, Size, bank

WRITERS = 4
LONGEST_LIFE_SECONDS = 0.04
RESET_CHANCE = REWIND_CHANCE = 0.1
VAULT_CENTS = 1_000_000_000
PAGE_SIZE = 10_000

Entry = dict[str, Any]


@dataclass
class Tally:
    """A write is known by its idempotency key."""

    answered: set[str] = field(default_factory=set)
    lost: set[str] = field(default_factory=set)
    # The times that a branch's rows, events or receipts did not agree with its journal.
    half_done: int = 0
    # Resets and rewinds that were sent.
    moves: int = 0


def kills(settings: Settings) -> Iterator[str]:
    yield from header("Kills", "Resets and rewinds", "Answered writes", "Lost", "Half done", "Target")
    count, tally, draws = settings.shrunk(1_000), Tally(), random.Random(1)
    with bank(Size(rows=0)) as root:
        with (root / "firedrill/world.yaml").open("a", encoding="utf-8") as source:
            for name, cents in starting_balances().items():
                row = {"action": "upsert", "packageId": "bank", "namespace": "accounts", "rowId": name}
                print("  -", json.dumps({**row, "value": {"version": 1, "owner": name, "cents": cents}}), file=source)
        with operate(root, ACTOR, keep=True) as world:
            # Only a world that was changed is kept.
            world.call(Call("bank", "transfers.create", transfer_to(0)), idempotencyKey="first")
        resume = {"keep": True, "resume": True, "resumeId": world.id}
        latest = {"first"}
        for life in range(count):
            with operate(root, ACTOR, **resume) as world:
                transfers = check_latest(world, latest, tally)
                latest = write_until_killed(world, life, transfers, draws, tally)
        with operate(root, ACTOR, **resume) as world:
            check_latest(world, latest, tally)
            check_every_branch(world, tally)
    cells = [count, tally.moves, len(tally.answered), len(tally.lost), tally.half_done]
    yield line(*(f"{cell:,}" for cell in cells), target("none", not tally.lost and not tally.half_done))


def starting_balances() -> dict[str, int]:
    return {"vault": VAULT_CENTS} | {f"writer{writer}": 0 for writer in range(WRITERS)}


def transfer_to(writer: int) -> dict[str, object]:
    return {"from": "vault", "to": f"writer{writer}", "cents": 1, "noticeAfterUs": 1_000_000}


def write_until_killed(
    world: OperatedWorld, life: int, transfers: list[Entry], draws: random.Random, tally: Tally
) -> set[str]:
    """Gives the keys of the writes that were answered."""
    endpoint = world.listen(shared=False)
    # One call loads the behavior, so that the kill comes while writes flow and not before the first.
    world.call(Call("bank", "accounts.get", {"id": "vault"}))
    is_killed = threading.Event()

    def kill() -> None:
        is_killed.set()
        world.child.process.kill()

    lifetime, chance = draws.uniform(0, LONGEST_LIFE_SECONDS), draws.random()
    with ThreadPoolExecutor(WRITERS) as pool:
        writers = [pool.submit(write, endpoint, life, writer, is_killed) for writer in range(WRITERS)]
        threading.Timer(lifetime, kill).start()
        if chance < RESET_CHANCE + REWIND_CHANCE and not is_killed.wait(draws.uniform(0, lifetime)):
            tally.moves += 1
            # The kill may come before the answer.
            with suppress(EOFError, BrokenPipeError):
                if chance < RESET_CHANCE:
                    world.request("world.reset")
                else:
                    world.request("world.rewind", seq=draws.choice([0, *(entry["seq"] for entry in transfers)]))
        return {key for writer in writers for key in writer.result()}


def write(endpoint: Endpoint, life: int, writer: int, is_killed: threading.Event) -> list[str]:
    answered = []
    headers = {"Authorization": f"Bearer {endpoint.token}", "Content-Type": "application/json"}
    with closing(HTTPConnection(urlsplit(endpoint.url).netloc, timeout=60)) as connection:
        for n in itertools.count():
            key = f"{life}-{writer}-{n}"
            body = json.dumps({"arguments": transfer_to(writer), "idempotencyKey": key}).encode()
            try:
                connection.request("POST", "/v1/operations/bank/transfers.create", body, headers)
                reply = json.load(connection.getresponse())
            except (OSError, HTTPException):
                if is_killed.is_set():
                    break
                raise
            expect(f"The status in {reply}", reply.get("outcome", {}).get("status"), "ok")
            answered.append(key)
    return answered


def check_latest(world: OperatedWorld, answered: set[str], tally: Tally) -> list[Entry]:
    """Checks the current branch and the last life's writes, and gives that branch's transfers."""
    tally.answered |= answered
    transfers = transfers_of(world)
    tally.half_done += not agrees_with_journal(world, transfers)
    missing = answered - keys_of(transfers)
    if missing:
        for branch in reversed(world.request("history.list")["branches"]):
            missing -= keys_of(transfers_of(world, branchId=branch["id"]))
            if not missing:
                break
    tally.lost |= missing
    return transfers


def check_every_branch(world: OperatedWorld, tally: Tally) -> None:
    """A later kill must not have taken what an earlier check found."""
    found: set[str] = set()
    for branch in world.request("history.list")["branches"]:
        world.request("history.switch", branchId=branch["id"])
        transfers = transfers_of(world)
        found |= keys_of(transfers)
        tally.half_done += not agrees_with_journal(world, transfers)
    tally.lost |= tally.answered - found


def transfers_of(world: OperatedWorld, **branch: str) -> list[Entry]:
    wanted = {"operationIds": ["transfers.create"], "changedState": True, "details": True, "count": False, **branch}
    entries: list[Entry] = []
    while True:
        page = world.request("activity.list", **wanted, offset=len(entries), limit=PAGE_SIZE)["entries"]
        entries += page
        if len(page) < PAGE_SIZE:
            return entries


def keys_of(transfers: list[Entry]) -> set[str]:
    return {entry["detail"]["idempotencyKey"] for entry in transfers}


def agrees_with_journal(world: OperatedWorld, transfers: list[Entry]) -> bool:
    """Whether the current branch holds all that its transfers did, and nothing of any other."""
    # With its receipt in place, a repeat changes nothing. The last writes are the ones that a kill could cut.
    for entry in transfers[-WRITERS:]:
        repeat = Call("bank", "transfers.create", entry["detail"]["arguments"])
        world.call(repeat, idempotencyKey=entry["detail"]["idempotencyKey"])
    wanted = starting_balances() | Counter(entry["detail"]["arguments"]["to"] for entry in transfers)
    wanted["vault"] -= len(transfers)
    rows = world.request("state.list", packageId="bank", namespace="accounts")["rows"]
    balances = {row["rowId"]: row["value"]["cents"] for row in rows if row["rowId"] in wanted}
    return balances == wanted and world.request("clock.pending")["totalEvents"] == len(transfers)
