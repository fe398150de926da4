"""A node's temporary folder, which is removed however its actor ends."""

import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

# It reads the id of the process that writes in the folder, then waits for another line or for its input's end.
# It goes into the background, since Ray kills an actor's own children.
WATCHDOG = """
exec 3<&0
(
    read -r writer <&3
    read -r nothing <&3
    waited=0
    while [ $waited -lt 15 ] && kill -0 "$writer"; do
        sleep 1
        waited=$((waited + 1))
    done
    rm -rf -- "$1"
) &
"""


class ScratchFolder:
    """An actor that is killed cannot clean up, so where there is a shell, one watches over the folder."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="firedrill-pool-")).resolve()
        self._watchdog: subprocess.Popen[bytes] | None = None
        if os.path.exists("/bin/sh"):
            self._watchdog = subprocess.Popen(
                ["/bin/sh", "-c", WATCHDOG, "firedrill-watchdog", self.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,
            )
            self._watchdog.wait()

    def keep_while_running(self, process_id: int) -> None:
        """A process that is still ending would make the folder again."""
        if self._watchdog and self._watchdog.stdin:
            with suppress(BrokenPipeError):
                self._watchdog.stdin.write(f"{process_id}\n".encode())

    def remove(self) -> None:
        if self._watchdog:
            self._watchdog.communicate(b"\n\n")
        shutil.rmtree(self.path, ignore_errors=True)
