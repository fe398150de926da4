"""What the largest of the vendors' descriptions costs to import and to serve."""

import json
import re
import statistics
import tarfile
import time
import urllib.error
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .load import Environment, Work, mcp_request
from .markdown import duration, figure, header, line, target
from .measures import Settings
from .operated import expect
from .projects import scratch
from .sides import ours, start

MEMBER = "openapi/github.json"
TARGET_SECONDS = 3
TARGET_MEGABYTES = 200


def github(settings: Settings) -> Iterator[str]:
    if settings.descriptions is None:
        yield f"`github` is skipped: it needs --descriptions, a tar archive with {MEMBER}."
        return
    yield from header("GitHub's description", "Import", "Target", "Start", "Peak memory, serving", "Target")
    with scratch() as folder:
        with tarfile.open(settings.descriptions) as archive:
            archive.extract(MEMBER, folder, filter="data")
        file = folder / MEMBER
        times = []
        for n in range(settings.repeats):
            root = folder / f"project-{n}"
            root.mkdir()
            started = time.perf_counter()
            imported = ours().run(root, "tool", "import", str(file), "--id", "github")
            times.append(time.perf_counter() - started)
        started = time.perf_counter()
        with start([ours().executable, "serve", "--no-open", "--json"], root) as child:
            env = child.read()["environment"]
            start_seconds = time.perf_counter() - started
            use_everything(env, imported, settings)
            megabytes = peak_megabytes(child.process.pid)
        title = f"{file.stat().st_size / 1e6:.0f} MB, {imported['operations']:,} operations"
    seconds = statistics.median(times)
    yield line(
        title,
        duration(seconds),
        target(duration(TARGET_SECONDS), seconds < TARGET_SECONDS),
        duration(start_seconds),
        figure(megabytes, " MB"),
        target(f"{TARGET_MEGABYTES} MB", megabytes < TARGET_MEGABYTES),
    )


def use_everything(env: Environment, imported: Any, settings: Settings) -> None:
    """Schemas are resolved when they are first needed, so memory at the start would say little."""
    origin, token = env["FIREDRILL_HTTP_URL"], env["FIREDRILL_HTTP_TOKEN"]
    mcp_request(env, "tools/list", {}, '"tools"').once()
    for endpoint in imported["endpoints"]:
        try:
            Work(f"{origin}/v1/operations/github/{endpoint['operationId']}", token, '{"arguments":{}}', "").once()
        except urllib.error.HTTPError as refusal:
            # Most need arguments, and say so once their schema has been used.
            expect(f"A refusal by {endpoint['operationId']}", "outcome" in json.load(refusal), True)
    gist = {"description": "Measured", "files": {"a.txt": {"content": "a"}}}
    created = json.loads(Work(f"{origin}/gists", token, json.dumps(gist), "Measured").once().text)
    Work(f"{origin}/gists/{created['id']}", token, "", "Measured").rate(settings.seconds)


def peak_megabytes(pid: int) -> float:
    """The most that the process has had resident since it began. Only Linux keeps this."""
    kilobytes = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    return int(kilobytes) * 1024 / 1e6
