"""The files that travel between the caller and the nodes: the build, the agent's own files, and reports."""

import io
import os
import shutil
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from ._control import FiredrillError, StrPath

BUILDS = Path(".firedrill", "builds")
REPORTS = Path(".firedrill", "reports")
# A report's own copy of the build.
REPORT_BUILDS = "_build"

NEVER_SENT = (".env", ".env.*", "*.env", ".envrc", ".git", ".firedrill", "__pycache__")


def pack_build(root: Path, build_hash: str) -> bytes:
    """Unpacked in a folder of builds, it makes the build's own folder."""
    folder = root / BUILDS / build_hash.removeprefix("sha256:")
    # One with a suffix is still being written, by another process.
    assets = [path for path in (folder / "assets").iterdir() if not path.suffix]
    return _pack(root / BUILDS, [folder / "build.json", *assets])


def pack_files(root: Path, names: Iterable[StrPath]) -> bytes:
    """The files and folders that the user named, each at its place in the project."""
    paths: set[Path] = set()
    for name in names:
        path = Path(os.path.abspath(root / name))
        if not path.is_relative_to(root):
            raise FiredrillError("request.INVALID", f"`files` names {name}, which is outside the project {root}.")
        if is_never_sent(path.relative_to(root)):
            advice = "Give the nodes their variables with `env_vars` in Ray's `runtime_env`."
            raise FiredrillError("request.INVALID", f"`files` names {name}, which a pool never sends. {advice}")
        if not path.exists():
            raise FiredrillError("request.NOT_FOUND", f"`files` names {name}, which is not in the project {root}.")
        paths.update(_walk(path))

    for path in paths:
        if path.is_symlink():
            target = Path(os.readlink(path))
            if target.is_absolute() or Path(os.path.abspath(path.parent / target)) not in paths:
                message = (
                    f"`files` includes {path.relative_to(root)}, a link to {target}, which would lead nowhere on a "
                    "node. A link must be relative, and lead to something else in `files`."
                )
                raise FiredrillError("request.INVALID", message)
    return _pack(root, sorted(paths - {root}))


def is_never_sent(relative: Path) -> bool:
    return any(Path(part).match(pattern) for part in relative.parts for pattern in NEVER_SENT)


def take_report(folder: Path) -> bytes:
    """Packs a run's folder and removes it. The build is left out, since the caller has it."""
    shutil.rmtree(folder / REPORT_BUILDS)
    archive = _pack(folder, sorted(folder.rglob("*")))
    shutil.rmtree(folder)
    return archive


def restore_report(report: bytes, build: bytes, folder: Path) -> None:
    """Makes the folder that `take_report` took, byte for byte, so that its seal holds."""
    unpack(build, folder / REPORT_BUILDS)
    unpack(report, folder)


def unpack(archive: bytes, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        # Python has it from 3.11.4.
        tar.extraction_filter = getattr(tarfile, "data_filter", None)
        tar.extractall(folder)


def _walk(path: Path) -> Iterator[Path]:
    yield path
    if path.is_dir() and not path.is_symlink():
        for child in path.iterdir():
            if not is_never_sent(Path(child.name)):
                yield from _walk(child)


def _pack(base: Path, paths: Iterable[Path]) -> bytes:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=1) as tar:
        for path in paths:
            tar.add(path, path.relative_to(base).as_posix(), recursive=False)
    return archive.getvalue()
