"""Shows that a long drill is still going."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .types import Progress

EVERY_SECONDS = 10


class ProgressLines:
    """Make it while pytest captures nothing. It keeps the real stderr, which a worker of xdist has too."""

    def __init__(self) -> None:
        self._stderr = os.dup(2)

    def close(self) -> None:
        os.close(self._stderr)

    @contextmanager
    def shown(self, drill_id: str) -> Iterator[Callable[[Progress], None]]:
        """Gives the function for `on_progress`."""
        started = time.monotonic()
        ended = threading.Event()
        state = "starting"

        def update(progress: Progress) -> None:
            nonlocal state
            state = f"{progress['finishedTrials']} of {progress['totalTrials']} trials done"

        def write_lines() -> None:
            while not ended.wait(EVERY_SECONDS):
                # pytest's own line is unfinished while a test runs.
                os.write(
                    self._stderr, f"\nfiredrill: {drill_id}, {state} ({time.monotonic() - started:.0f} s) ".encode()
                )

        writer = threading.Thread(target=write_lines, name="firedrill-progress", daemon=True)
        writer.start()
        try:
            yield update
        finally:
            ended.set()
            writer.join()
