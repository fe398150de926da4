"""The caller's side of a node's actor. Ray's errors become Firedrill's here."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Self

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from ._control import FiredrillError
from ._ray_node import Node

NODE_LOST = "pool.NODE_LOST"

# It takes no CPU of its own: a shard's task holds one while the node plays it.
# Requests that wait for a slow grader or a delayed reply must not hold up the others.
NodeActor: Any = ray.remote(num_cpus=0, max_concurrency=100_000)(Node)  # type: ignore[call-overload]


@dataclass(frozen=True)
class NodeLink:
    """It can be sent to Ray's tasks and actors."""

    id: str
    # Such as "the node 10.0.0.7 (1f3a9c0e)".
    name: str
    host: str
    cpus: int
    actor: Any

    @classmethod
    def start(cls, node: dict[str, Any]) -> Self:
        """`node` is one of `ray.nodes()`."""
        node_id = node["NodeID"]
        name = f"the node {node['NodeManagerAddress']} ({node_id[:8]})"
        pinned = NodeAffinitySchedulingStrategy(node_id, soft=False)
        actor = NodeActor.options(scheduling_strategy=pinned).remote(name)
        return cls(node_id, name, node["NodeManagerHostname"], int(node["Resources"]["CPU"]), actor)

    def ask(self, method: str, /, *arguments: Any) -> Future[Any]:
        """Calls a method of `Node`. A task that waits for this future keeps its CPU, which with ray.get it does not."""
        reply: Future[Any] = Future()
        reply.set_running_or_notify_cancel()

        def pass_on(answered: Future[Any]) -> None:
            if error := answered.exception():
                reply.set_exception(self._explain(error))
            else:
                reply.set_result(answered.result())

        getattr(self.actor, method).remote(*arguments).future().add_done_callback(pass_on)
        return reply

    def _explain(self, error: BaseException) -> BaseException:
        if isinstance(error, RayTaskError):
            error = error.cause
        has_ended = isinstance(error, FiredrillError) and error.code == "control.ENDED"
        if not has_ended and not isinstance(error, RayError):
            return error
        lost = FiredrillError(
            NODE_LOST,
            f"The pool has lost {self.name}, and the episodes that were live there. Either it died, or its "
            "`firedrill` did, or the pool was closed. New episodes go to the nodes that remain.",
        )
        lost.__cause__ = error
        return lost


def ask_all(nodes: Iterable[NodeLink], method: str, /, *arguments: Any) -> dict[str, Any]:
    """The answers of the nodes that remain, by their ids."""
    replies = {node.id: node.ask(method, *arguments) for node in nodes}
    answers = {}
    for node_id, reply in replies.items():
        try:
            answers[node_id] = reply.result()
        except FiredrillError as error:
            if error.code != NODE_LOST:
                raise
    return answers


def ask_in_turn(nodes: Sequence[NodeLink], method: str, /, *arguments: Any) -> tuple[NodeLink, Any]:
    """The first node that is neither lost nor full, and its answer."""
    refusal = None
    for node in nodes:
        try:
            return node, node.ask(method, *arguments).result()
        except FiredrillError as error:
            if error.code == "episode.LIMIT_REACHED":
                message = f"Every node of the pool is full. {error.message}"
                refusal = FiredrillError(error.code, message, retryable=True)
            elif error.code != NODE_LOST:
                raise
    raise refusal or no_nodes_left()


def no_nodes_left() -> FiredrillError:
    return FiredrillError("pool.NO_NODES", "Every node of the pool has died, or the pool was closed. Open another.")
