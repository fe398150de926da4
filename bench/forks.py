"""What a fork costs: in time, in memory, and in the rate of calls when there are many."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from . import load
from .markdown import duration, figure, header, line, target
from .measures import Settings
from .operated import Call, Endpoint, OperatedWorld, expect, operate
from .projects import ACTOR, Size, bank
from .sides import demo

FORK_TARGET_CALLS = 5
WORLD_TARGET_KILOBYTES = 100
# Rates vary by about a tenth between runs, so this is "as many".
SPREAD_TARGET_RATIO = 0.9
CHARGE_CENTS = 4800


@dataclass(frozen=True)
class Subject:
    """A project's calls. `write(text)` puts the text in the `field` of the row that `read` gives."""

    actor: str
    read: Call
    write: Callable[[str], Call]
    field: str


BANK = Subject(
    ACTOR,
    Call("bank", "accounts.get", {"id": "ada"}),
    lambda text: Call("bank", "accounts.open", {"id": "ada", "owner": text}),
    "owner",
)
DEMO = Subject(
    "agent",
    Call("payments", "customers.get", {"id": "cus_maya"}),
    lambda text: Call("payments", "customers.update", {"id": "cus_maya", "name": text}),
    "name",
)


def fork(settings: Settings) -> Iterator[str]:
    yield from header("Fork of", "A call", "A fork", "In calls", "Target", "The fork's first call")
    for rows in (settings.shrunk(5_000), settings.shrunk(100_000)):
        with bank(Size(rows=rows)) as root:
            yield from fork_lines(f"{rows:,} rows", root, BANK, settings)
    with demo() as root:
        yield from fork_lines("The demo", root, DEMO, settings)


def fork_lines(title: str, root: Path, subject: Subject, settings: Settings) -> Iterator[str]:
    samples = settings.shrunk(1_000, at_least=10)
    with operate(root, subject.actor) as parent:
        for n in range(100):
            parent.call(subject.write(f"Write {n}"))
        parent.call(subject.write("Parent"))
        # Not between forks: a fork clears module variables, which would make the next call look slow.
        call = statistics.median(parent.call(subject.read).seconds for _ in range(samples))
        for brief in (True, False):
            forks, first_calls = [], []
            for _ in range(samples):
                answer = parent.child.timed_request("world.fork", worldInstanceId=parent.id, brief=brief)
                expect("Whether a fork's answer is brief", answer.result["tools"] == [], brief)
                forked = replace(parent, id=answer.result["worldInstanceId"])
                first = forked.call(subject.read)
                expect("The row in a fork", first.result[subject.field], "Parent")
                forked.call(subject.write("Fork"))
                forked.request("world.close")
                forks.append(answer.seconds)
                first_calls.append(first.seconds)
            expect("The row in the parent", parent.call(subject.read).result[subject.field], "Parent")
            cost = statistics.median(forks)
            yield line(
                f"{title}, `brief`" if brief else title,
                duration(call),
                duration(cost),
                f"{cost / call:.1f}",
                target(str(FORK_TARGET_CALLS), cost <= FORK_TARGET_CALLS * call),
                duration(statistics.median(first_calls)),
            )


@dataclass(frozen=True)
class Usage:
    """Of a process, on Linux."""

    kilobytes: float
    threads: int
    descriptors: int

    @staticmethod
    def of(pid: int) -> "Usage":
        folder = Path(f"/proc/{pid}")
        status = dict(text.split(":", 1) for text in (folder / "status").read_text().splitlines())
        kilobytes = int(status["VmRSS"].split()[0]) * 1.024
        return Usage(kilobytes, int(status["Threads"]), len(list((folder / "fd").iterdir())))

    def cells(self) -> list[str]:
        return [figure(self.kilobytes / 1000, " MB"), str(self.threads), str(self.descriptors)]


def worlds(settings: Settings) -> Iterator[str]:
    yield from header("Demo worlds", "Memory", "Threads", "Descriptors", "Each added world", "Target")
    few = settings.shrunk(100)
    many = settings.shrunk(10_000, at_least=few + 1)
    with demo() as root, operate(root, "agent") as parent:
        endpoints = [refund_in_a_fork(parent, n) for n in range(few)]
        before = Usage.of(parent.child.process.pid)
        yield line(f"{few:,}", *before.cells(), "", "")
        endpoints += [refund_in_a_fork(parent, n) for n in range(few, many)]
        after = Usage.of(parent.child.process.pid)
        expect("The number of ports", len({endpoint.url for endpoint in endpoints}), 1)
        for n, endpoint in enumerate(endpoints):
            load.read_charge(endpoint.url, endpoint.token, f'"amount_refunded":{refund_cents(n)},').once()
    each = (after.kilobytes - before.kilobytes) / (many - few)
    goal = target(f"{WORLD_TARGET_KILOBYTES} kB", each <= WORLD_TARGET_KILOBYTES)
    yield line(f"{many:,}", *after.cells(), figure(each, " kB"), goal)


def refund_cents(n: int) -> int:
    """It differs from world to world, so that an answer from the wrong one shows."""
    return 1 + n % CHARGE_CENTS


def refund_in_a_fork(parent: OperatedWorld, n: int) -> Endpoint:
    endpoint = parent.fork().listen(shared=True)
    load.refund(endpoint.url, endpoint.token, refund_cents(n)).once()
    return endpoint


def spread(settings: Settings) -> Iterator[str]:
    few, many = 10, settings.shrunk(1_000, at_least=11)
    yield from header("On the shared port", f"{few} worlds", f"{many:,} worlds", "Ratio", "Target")
    for title, work in (("Read a charge", load.read_charge), ("Create a customer", load.create_customer)):
        narrow, wide = (rate_across(count, work, settings) for count in (few, many))
        goal = target("as many", wide >= SPREAD_TARGET_RATIO * narrow)
        yield line(title, figure(narrow, "/s"), figure(wide, "/s"), f"{wide / narrow:.2f}×", goal)


def rate_across(count: int, work: Callable[[str, str], load.Work], settings: Settings) -> float:
    with demo() as root, operate(root, "agent") as parent:
        forks = [parent.fork() for _ in range(count)]
        first, *others = [world.listen(shared=True) for world in forks]
        in_turns = replace(work(first.url, first.token), other_tokens=[other.token for other in others])
        rate = in_turns.rate(settings.seconds)
        entries = [world.last_seq() for world in forks]
    # Each of wrk's two runs may stop partway through a round, with a request on every connection.
    if min(entries) == 0 or max(entries) - min(entries) > 2 * (1 + load.CONNECTIONS):
        raise RuntimeError(
            f"the worlds did not take turns: their journals have {min(entries)} to {max(entries)} entries"
        )
    return rate
