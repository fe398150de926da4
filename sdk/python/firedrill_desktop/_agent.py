import asyncio
import inspect
import json
import threading
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._binding import Binding
from ._capture import Capture, CaptureFile
from ._control import Control, FiredrillError, StrPath
from ._intercept import Interception, intercept
from .types import CaptureOptions, Message

# How long a stopped agent gets to return before the run goes on without it.
GRACE_SECONDS = 2


@dataclass(frozen=True)
class Task:
    instruction: str
    input: Any = None


class DrillBinding(Binding):
    """An interaction's binding. Its `interception` is already in force for the agent."""

    def __init__(self, binding: dict[str, Any], interception: Interception) -> None:
        super().__init__(binding)
        self.interception = interception


@dataclass(frozen=True)
class AgentContext:
    """`signal` is set on the target's timeout. `root` is the project's folder.

    `session_id` is the same in every turn of an attempt, and in no other attempt. `history` has its earlier turns.
    """

    task: Task
    binding: DrillBinding
    signal: threading.Event
    capture: Capture
    root: Path
    drill_id: str
    trial: int
    attempt: int
    interaction_id: str
    session_id: str
    turn: int
    history: list[Message]

    def attach(self, path: StrPath, media_type: str | None = None, name: str | None = None) -> None:
        """Keeps a file in the report, whatever the capture policy."""
        self.capture._keep("attachment", CaptureFile(path, media_type, name))


Agent = Callable[[AgentContext], Any]


class Interaction:
    """One call of the agent."""

    def __init__(self, control: Control, start: dict[str, Any], root: Path, policies: CaptureOptions) -> None:
        invocation = start["invocation"]
        binding = {**start["binding"], "environment": invocation["bindingEnvironment"]}
        self._control = control
        self._id = start["invocationId"]
        self._returned = threading.Event()
        self._cancel_task: Callable[[], object] = lambda: None
        self._context = AgentContext(
            task=Task(invocation["instruction"], invocation.get("input")),
            binding=DrillBinding(binding, Interception.from_json(start["interception"])),
            signal=threading.Event(),
            capture=Capture(control, self._id, policies),
            root=root,
            drill_id=start["drillId"],
            trial=start["trial"],
            attempt=start["attempt"],
            interaction_id=invocation["interactionId"],
            session_id=invocation["sessionId"],
            turn=invocation["turn"],
            history=invocation["history"],
        )

    def play(self, agent: Agent) -> None:
        try:
            with intercept(self._context.binding.interception), self._context.capture._drivers:
                try:
                    output = agent(self._context)
                    if inspect.isawaitable(output):
                        output = asyncio.run(self._cancellable(output))
                finally:
                    self._returned.set()
            self._finish(output=json.loads(json.dumps(output, allow_nan=False)))
        except BaseException as error:  # pytest.fail() and sys.exit() are not Exceptions.
            self._finish(error=f"{type(error).__name__}: {error}\n{traceback.format_exc()}")

    def stop(self) -> None:
        if self._returned.is_set() or self._context.signal.is_set():
            return
        self._context.signal.set()
        with suppress(RuntimeError):  # The loop has just closed.
            self._cancel_task()
        threading.Thread(target=self._abandon_if_stuck, daemon=True).start()

    async def _cancellable(self, work: Awaitable[Any]) -> Any:
        task = asyncio.ensure_future(work)
        self._cancel_task = lambda: task.get_loop().call_soon_threadsafe(task.cancel)
        if self._context.signal.is_set():
            task.cancel()
        return await task

    def _abandon_if_stuck(self) -> None:
        if not self._returned.wait(GRACE_SECONDS):
            self._finish(error="The agent did not stop.")

    def _finish(self, **result: Any) -> None:
        self._context.capture._finished = True
        # The core may have stopped waiting, and then the run's result already says why.
        with suppress(FiredrillError):
            self._control.request("agent.finish", invocationId=self._id, **result)
