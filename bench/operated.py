"""A world of ours, operated over stdio, for the tables that have no peer."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .sides import Child, Timed, ours, start


def expect(what: str, got: object, wanted: object) -> None:
    if got != wanted:
        raise RuntimeError(f"{what} is {got!r:.300}, and should be {wanted!r:.300}")


@dataclass(frozen=True)
class Call:
    package: str
    operation: str
    arguments: Mapping[str, object]


@dataclass(frozen=True)
class Endpoint:
    url: str
    token: str


@dataclass(frozen=True)
class OperatedWorld:
    child: Child
    id: str
    actor: str

    def request(self, method: str, **params: object) -> Any:
        return self.child.request(method, worldInstanceId=self.id, **params)

    def call(self, call: Call, **params: object) -> Timed:
        """The value of a call that must succeed."""
        params |= {"packageId": call.package, "operationId": call.operation, "arguments": call.arguments}
        answer = self.child.timed_request("world.call", worldInstanceId=self.id, actorId=self.actor, **params)
        outcome = answer.result["outcome"]
        if outcome["status"] != "ok":
            raise RuntimeError(f"{call.package}.{call.operation}: {outcome}")
        return Timed(outcome["value"], answer.seconds)

    def fork(self) -> "OperatedWorld":
        return replace(self, id=self.request("world.fork", brief=True)["worldInstanceId"])

    def listen(self, *, shared: bool) -> Endpoint:
        http = self.request("world.listen", actorId=self.actor, protocols=["http"], shared=shared)["endpoints"]["http"]
        return Endpoint(http["url"], http["token"])

    def last_seq(self) -> int:
        return int(self.request("world.status")["revision"]["lastSeq"])


@contextmanager
def operate(root: Path, actor: str, **options: object) -> Iterator[OperatedWorld]:
    """In a process of its own. Unless `options` say so, the world is not kept, as an SDK's is not."""
    with start(ours().control, root, ends_with_input=True) as child:
        yield OperatedWorld(child, child.request("world.open", root=str(root), **options)["worldInstanceId"], actor)
