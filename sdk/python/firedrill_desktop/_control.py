import io
import itertools
import json
import os
import subprocess
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from queue import SimpleQueue
from typing import Any, cast

StrPath = str | os.PathLike[str]

# For a parameter whose null means something.
NULL = object()

# The most rows or entries that one request asks for.
PAGE_SIZE = 5000


class FiredrillError(Exception):
    """A request that Firedrill refused, or could not be asked. Match on `code`.

    If it is `retryable`, the same request may succeed later.
    """

    def __init__(
        self, code: str, message: str, diagnostics: Sequence[dict[str, Any]] = (), retryable: bool = False
    ) -> None:
        super().__init__(code, message, diagnostics)
        self.code = code
        self.message = message
        self.diagnostics = list(diagnostics)
        self.retryable = retryable

    def __str__(self) -> str:
        places = [f"{d['span']['path']}:{d['span']['start']['line']}: {d['message']}" for d in self.diagnostics]
        return "\n".join([self.message, *places])


def choose_executable(given: StrPath | None) -> str:
    return os.fspath(given or os.environ.get("FIREDRILL_BIN") or _packaged_executable() or "firedrill")


@cache
def _packaged_executable() -> Path | None:
    """The one that this package's wheel installed. A package of the SDK alone has none."""
    site = Path(__file__).parent.parent
    name = "firedrill.exe" if os.name == "nt" else "firedrill"
    # `pip install --target` moves it here after it has recorded another place.
    candidates = [site / "bin" / name]
    for distribution in distributions(name="firedrill-desktop", path=[str(site)]):
        candidates += [site / file for file in distribution.files or () if file.name == name]
    return next((path.resolve() for path in candidates if path.is_file()), None)


# A child of os.fork() must close its copies of these, or their processes would not see their input end.
_open_pipes: "set[Control]" = set()
# Held while a pipe opens or closes, and across os.fork(), so that the child knows of every pipe that it has.
_pipes_lock = threading.Lock()


def _close_inherited_pipes() -> None:
    while _open_pipes:
        _open_pipes.pop().disown()
    _pipes_lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_pipes_lock.acquire, after_in_parent=_pipes_lock.release, after_in_child=_close_inherited_pipes
    )


class Control:
    """A `firedrill control` process, for any thread. It ends when its input closes, so it cannot outlive this one."""

    def __init__(self, executable: StrPath | None) -> None:
        executable = choose_executable(executable)
        pipe = subprocess.PIPE
        try:
            with _pipes_lock:
                # Unbuffered pipes can be closed after os.fork(): they have no lock, and nothing to flush.
                self._process = subprocess.Popen([executable, "control"], stdin=pipe, stdout=pipe, bufsize=0)
                self._input = cast(io.FileIO, self._process.stdin)
                self._output = cast(io.FileIO, self._process.stdout)
                _open_pipes.add(self)
        except OSError as error:
            advice = "Put Firedrill Desktop's `firedrill` on PATH, or set FIREDRILL_BIN to it."
            message = f"Could not start {executable}: {error.strerror}. {advice}"
            raise FiredrillError("control.NOT_STARTED", message) from error
        # Called on the reading thread, so it must not wait for a request.
        self.on_notification: Callable[[str, dict[str, Any]], None] = lambda method, params: None
        self._owner_pid = os.getpid()
        # None ends the input.
        self._outgoing: SimpleQueue[bytes | None] = SimpleQueue()
        self._ids = itertools.count(1)
        self._waiting: dict[int, Future[Any]] = {}
        self._ended: tuple[str, str] | None = None
        self._lock = threading.Lock()
        self._writer = threading.Thread(target=self._write, name="firedrill-requests", daemon=True)
        self._reader = threading.Thread(target=self._read, name="firedrill-replies", daemon=True)
        self._writer.start()
        self._reader.start()

    @property
    def is_inherited(self) -> bool:
        return self._owner_pid != os.getpid()

    @property
    def has_ended(self) -> bool:
        return self._ended is not None or self.is_inherited

    def request(self, method: str, /, **params: Any) -> Any:
        """Parameters that are None are left out, and those that are NULL are sent as null."""
        return self.send(method, **params).result()

    def send(self, method: str, /, **params: Any) -> Future[Any]:
        """As `request`, without waiting for the answer."""
        if self.is_inherited:
            message = "This world belongs to the process that opened it. After os.fork(), open another."
            raise FiredrillError("control.ENDED", message)
        request_id = next(self._ids)
        given = {name: None if value is NULL else value for name, value in params.items() if value is not None}
        line = json.dumps({"jsonrpc": "2.0", "id": request_id, "method": method, "params": given}, allow_nan=False)
        reply: Future[Any] = Future()
        # A request cannot be taken back, so neither can its future be cancelled.
        reply.set_running_or_notify_cancel()
        with self._lock:
            if self._ended:
                raise FiredrillError(*self._ended)
            self._waiting[request_id] = reply
        self._outgoing.put(f"{line}\n".encode())
        return reply

    def close(self) -> None:
        self.stop("world.CLOSED", "This world is closed.")
        self.wait_for_exit()

    def stop(self, code: str, message: str) -> None:
        """Tells the process to end, without waiting. Open and later requests fail with this error."""
        if not self.is_inherited:
            self._end(code, message)

    def end_input(self) -> None:
        """The process then ends by itself. This takes no lock, so a finalizer may call it."""
        self._outgoing.put(None)

    def wait_for_exit(self) -> None:
        if not self.is_inherited:
            self._reader.join()

    def disown(self) -> None:
        """In a child of os.fork(), leaves the process to the parent."""
        self._input.close()
        self._output.close()
        # It finds no such child, and so does not warn later that one is still running.
        self._process.poll()

    def _write(self) -> None:
        """On a thread of its own, so that a KeyboardInterrupt cannot leave half a line before the next request."""
        # The reader reports a closed pipe, with the exit code.
        with suppress(OSError):
            while line := self._outgoing.get():
                unwritten = memoryview(line)
                while unwritten:
                    unwritten = unwritten[self._input.write(unwritten) :]
        with _pipes_lock:
            self._input.close()

    def _read(self) -> None:
        lines = io.BufferedReader(self._output)
        for line in lines:
            try:
                message = json.loads(line)
            except ValueError:
                # Without its end, it is an answer that a crash cut short.
                if line.endswith(b"\n"):
                    self._end("control.ENDED", f"This is not Firedrill Desktop's `firedrill`. It printed: {line!r}")
            else:
                self._receive(message)
        code = self._process.wait()
        self._end("control.ENDED", f"firedrill control ended with exit code {code}. Its worlds are gone.")
        self._writer.join()
        with _pipes_lock:
            lines.close()
            _open_pipes.discard(self)

    def _receive(self, message: dict[str, Any]) -> None:
        if "id" not in message:
            self.on_notification(message["method"], message["params"])
            return
        with self._lock:
            reply = self._waiting.pop(message["id"], None)
        if reply and (error := message.get("error")):
            data = error.get("data") or {}
            code = data.get("code", "request.INVALID")
            retryable = data.get("retryable", False)
            reply.set_exception(FiredrillError(code, error["message"], data.get("diagnostics", ()), retryable))
        elif reply:
            reply.set_result(message["result"])

    def _end(self, code: str, message: str) -> None:
        with self._lock:
            self._ended = self._ended or (code, message)
            while self._waiting:
                self._waiting.popitem()[1].set_exception(FiredrillError(*self._ended))
        self.end_input()
