"""A PEP 517 backend: builds the wheel of sdk/python, and adds the `firedrill` executable to it as a script."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.tags import platform_tags

EXECUTABLE = "firedrill.exe" if os.name == "nt" else "firedrill"


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    """Lets pip refuse a Python that is too old before the long build, and not after it."""
    with TemporaryDirectory() as work:
        [metadata] = unpack_sdk(Path(work)).glob("*.dist-info")
        shutil.move(metadata, metadata_directory)
    return metadata.name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    with TemporaryDirectory() as folder:
        work = Path(folder)
        package = unpack_sdk(work)
        scripts = package / f"{package.name}.data" / "scripts"
        scripts.mkdir(parents=True)
        shutil.copy(build_executable(work), scripts)

        [metadata] = package.glob("*.dist-info")
        fields = "Wheel-Version: 1.0\nGenerator: firedrill\nRoot-Is-Purelib: false\n"
        (metadata / "WHEEL").write_text(f"{fields}Tag: py3-none-{platform_tag()}\n")

        run_module("wheel", "pack", package, "--dest-dir", package.parent)
        [wheel] = package.parent.glob("*.whl")
        shutil.copy(wheel, wheel_directory)
    return wheel.name


def unpack_sdk(work: Path) -> Path:
    run_module("flit_core.wheel", "sdk/python", "--outdir", work)
    [wheel] = work.glob("*.whl")
    run_module("wheel", "unpack", wheel, "--dest", work / "unpacked")
    [package] = (work / "unpacked").iterdir()
    return package


def build_executable(work: Path) -> Path:
    if prebuilt := os.environ.get("FIREDRILL_BIN_DIR"):
        return Path(prebuilt, EXECUTABLE)
    cargo = shutil.which("cargo")
    if not cargo:
        sys.exit("Building firedrill needs Rust, and cargo is not on PATH. Install it from https://rustup.rs")
    # Unlike `cargo build`, this leaves the executable in a known place, wherever the target folder is.
    subprocess.run([cargo, "install", "--locked", "--no-default-features", "--path", ".", "--root", work], check=True)
    return work / "bin" / EXECUTABLE


def platform_tag() -> str:
    """The newest tag that this machine takes, since the executable may need a system as new as the one that built it.

    A plain `linux_` tag would not say which C library, nor which version of it.
    """
    return next(tag for tag in platform_tags() if not tag.startswith("linux_"))


def run_module(module: str, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", module, *arguments], check=True)
