"""Runs `wyb` as a user does, and measures what that costs."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

from ._files import new_folder

INSTALLED = Path(sys.executable).with_name("wyb")

# A small parent, since a child's peak memory counts its parent's at the time of the fork.
_METER = """
import resource, subprocess, sys, time
began = time.perf_counter()
status = subprocess.run(sys.argv[1:]).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss)
sys.exit(status)
"""
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Run(NamedTuple):
    json: dict[str, Any]
    seconds: float
    cpu_seconds: float
    megabytes: float  # at its peak


class Failed(Exception):
    """A command's exit status was not 0. The message is its standard error."""


def run(*words: object, wyb: Path = INSTALLED, cache: Path | None = None, **options: object) -> Run:
    """Keywords become flags, as in `move_time=0.01`, and None leaves one out."""
    flags = [f"--{key.replace('_', '-')}={v}" for key, v in options.items() if v is not None]
    done = subprocess.run(
        [sys.executable, "-S", "-c", _METER, wyb, *map(str, words), *flags, "--json"],
        env=os.environ | ({"WYB_CACHE_DIR": str(cache)} if cache else {}),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise Failed(done.stderr)
    printed, _, cost = done.stdout.rstrip().rpartition("\n")
    seconds, cpu_seconds, peak = map(float, cost.split())
    return Run(json.loads(printed), seconds, cpu_seconds, peak * _RSS_UNIT / 1e6)


def learn(*words: object, **options: Any) -> tuple[Path, Run]:
    """The weights of a `train`, `evolve` or `fit`, by default with no closing match."""
    folder = new_folder()
    options.setdefault("test_games", 0)
    return folder / "weights.xml", run(*words, run_dir=folder, **options)
