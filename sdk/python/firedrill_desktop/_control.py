import itertools
import json
import os
import subprocess
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import IO, Any, cast

StrPath = str | os.PathLike[str]

# For a parameter whose null means something.
NULL = object()


class FiredrillError(Exception):
    """A request that Firedrill refused, or could not be asked. Match on `code`."""

    def __init__(self, code: str, message: str, diagnostics: Sequence[dict[str, Any]] = ()) -> None:
        super().__init__(code, message, diagnostics)
        self.code = code
        self.message = message
        self.diagnostics = list(diagnostics)

    def __str__(self) -> str:
        places = [f"{d['span']['path']}:{d['span']['start']['line']}: {d['message']}" for d in self.diagnostics]
        return "\n".join([self.message, *places])


class Control:
    """A `firedrill control` process, for any thread. It ends when its input closes, so it cannot outlive this one."""

    def __init__(self, executable: StrPath | None) -> None:
        executable = executable or os.environ.get("FIREDRILL_BIN") or "firedrill"
        try:
            self._process = subprocess.Popen([executable, "control"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            advice = "Put Firedrill Desktop's `firedrill` on PATH, or set FIREDRILL_BIN to it."
            message = f"Could not start {executable}: {error.strerror}. {advice}"
            raise FiredrillError("control.NOT_STARTED", message) from error
        # Called on the reading thread, so it must not wait for a request.
        self.on_notification: Callable[[str, dict[str, Any]], None] = lambda method, params: None
        self._input = cast(IO[bytes], self._process.stdin)
        self._ids = itertools.count(1)
        self._waiting: dict[int, Future[Any]] = {}
        self._ended: tuple[str, str] | None = None
        self._lock = threading.Lock()
        self._reader = threading.Thread(target=self._read, name="firedrill-control", daemon=True)
        self._reader.start()

    def request(self, method: str, /, **params: Any) -> Any:
        """Parameters that are None are left out, and those that are NULL are sent as null."""
        request_id = next(self._ids)
        given = {name: None if value is NULL else value for name, value in params.items() if value is not None}
        line = json.dumps({"jsonrpc": "2.0", "id": request_id, "method": method, "params": given}, allow_nan=False)
        with self._lock:
            if self._ended:
                raise FiredrillError(*self._ended)
            reply = self._waiting[request_id] = Future()
        # The reader reports a closed pipe, with the exit code.
        with suppress(OSError, ValueError):
            self._input.write(f"{line}\n".encode())
            self._input.flush()
        return reply.result()

    def close(self) -> None:
        self._end("world.CLOSED", "This world is closed.")
        self._reader.join()

    def _read(self) -> None:
        with cast(IO[bytes], self._process.stdout) as output:
            for line in output:
                try:
                    message = json.loads(line)
                except ValueError:
                    self._end("control.ENDED", f"This is not Firedrill Desktop's `firedrill`. It printed: {line!r}")
                else:
                    self._receive(message)
        self._end("control.ENDED", f"firedrill control ended with exit code {self._process.wait()}.")

    def _receive(self, message: dict[str, Any]) -> None:
        if "id" not in message:
            self.on_notification(message["method"], message["params"])
            return
        with self._lock:
            reply = self._waiting.pop(message["id"], None)
        if reply and (error := message.get("error")):
            data = error.get("data") or {}
            code = data.get("code", "request.INVALID")
            reply.set_exception(FiredrillError(code, error["message"], data.get("diagnostics", ())))
        elif reply:
            reply.set_result(message["result"])

    def _end(self, code: str, message: str) -> None:
        with self._lock:
            self._ended = self._ended or (code, message)
            while self._waiting:
                self._waiting.popitem()[1].set_exception(FiredrillError(*self._ended))
        with suppress(OSError):
            self._input.close()
