"""Sets up the project's virtual environment from the pinned versions, if it needs it."""

from __future__ import annotations

import hashlib
import os
import platform
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / "bin" / "python"


def set_up(requirements: str) -> None:
    if not (3, 11) <= sys.version_info < (3, 15):  # this runs on whatever Python the user has
        sys.exit(
            f"wyb needs Python 3.11 to 3.14, and this is {sys.version.split()[0]}; "
            f"name one, as in `python3.13 {sys.argv[0]}`"
        )
    if sys.platform == "darwin" and not _has_pinned_wheels(*platform.mac_ver()[::2]):
        sys.exit(
            "the pinned versions need macOS 14 or later, and a Python for Apple silicon; "
            "on macOS 12 or 13, run `pip install .` in an environment of your own"
        )
    if os.name != "posix":
        sys.exit("wyb needs Linux or macOS; on Windows, run it in WSL (`wsl --install`)")
    import fcntl

    inputs = [ROOT / "pyproject.toml", *sorted((ROOT / "scripts").glob("requirements*.txt"))]
    wanted = hashlib.sha256(b"".join([bytes(ROOT), *map(Path.read_bytes, inputs)])).hexdigest()
    stamp = ENVIRONMENT / f"{requirements}.installed"
    ENVIRONMENT.mkdir(exist_ok=True)
    with (ENVIRONMENT / "set-up.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # two first runs at once must not both install
        if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
            return
        print(f"Installing into {ENVIRONMENT} (once, in a minute or two)", file=sys.stderr)
        if not (PYTHON.exists() and (ENVIRONMENT / "bin" / "pip").exists()):
            venv.create(ENVIRONMENT, with_pip=True, symlinks=True)
            _unpack_side_by_side(requirements)
        _install("-r", str(ROOT / "scripts" / requirements))
        _install("--no-deps", "--no-build-isolation", "--editable", str(ROOT))
        stamp.write_text(wanted)


def _has_pinned_wheels(macos: str, processor: str) -> bool:
    major = macos.partition(".")[0]
    return processor == "arm64" and major not in ("11", "12", "13")


def _unpack_side_by_side(requirements: str) -> None:
    """pip uses one core, and two packages are as large as all the others."""
    files = dict.fromkeys(ROOT / "scripts" / name for name in ("requirements.txt", requirements))
    pins = [line for file in files for line in file.read_text().splitlines() if line[:1].isalpha()]
    large = [pin for pin in pins if pin.startswith(("torch=", "ziglang="))]
    halves = large, [pin for pin in pins if pin not in large]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda half: _install("--no-deps", *half), halves))


def _install(*arguments: str) -> None:
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", *arguments]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode:
        sys.exit(f"{result.stdout[-4000:]}\nThe installation failed: pip's last words are above.")


def run(program: str, arguments: list[str]) -> NoReturn:
    """Become one of the environment's programs, so that signals reach it directly."""
    path = str(ENVIRONMENT / "bin" / program)
    os.execv(path, [path, *arguments])
