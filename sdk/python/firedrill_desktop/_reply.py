"""An answer on its way, which a thread can wait for and a coroutine can await."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from dataclasses import dataclass
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar

T = TypeVar("T")
P = ParamSpec("P")


def _unchanged(answer: Any) -> Any:
    return answer


@dataclass(slots=True)
class Reply(Generic[T]):
    future: Future[Any]
    convert: Callable[[Any], T] = _unchanged
    # Gets the answer if its caller was interrupted or cancelled. It may run on any thread, and must not wait.
    if_abandoned: Callable[[Any], object] | None = None

    def wait(self) -> T:
        try:
            return self.convert(self.future.result())
        except BaseException:
            self.future.add_done_callback(self._abandon)
            raise

    async def wait_async(self) -> T:
        try:
            return self.convert(await asyncio.wrap_future(self.future))
        except BaseException:
            self.future.add_done_callback(self._abandon)
            raise

    def _abandon(self, future: Future[Any]) -> None:
        if self.if_abandoned and not future.cancelled() and future.exception() is None:
            self.if_abandoned(future.result())


def blocking(send: Callable[P, Reply[T]]) -> Callable[P, T]:
    """The method that sends a request and waits for its answer."""

    @wraps(send)
    def method(*args: P.args, **kwargs: P.kwargs) -> T:
        return send(*args, **kwargs).wait()

    return method


def awaitable(send: Callable[P, Reply[T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    """The method that sends a request and awaits its answer."""

    @wraps(send)
    async def method(*args: P.args, **kwargs: P.kwargs) -> T:
        return await send(*args, **kwargs).wait_async()

    return method
