"""Where compiled kernels are kept between runs: a file for each, named by all that made it.

Numba's own cache goes by a source file's path and date, so saving a file or moving a checkout
would empty it.
"""

import hashlib
import logging
import os
import pickle
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from wyb._base.errors import SettingError
from wyb._base.files import check_writable, write_atomically

LARGEST_BYTES = 500_000_000
LONGEST_IDLE_SECONDS = 30 * 24 * 3600

# The folder may be shared with other programs. The second form is that of earlier versions.
_OURS = re.compile(r"[0-9a-f]{32}\.(kernel|passed)|.*_[0-9a-f]{20}-\d+\.py3\d+(\.\d+)?\.nb[ic]")
_log = logging.getLogger("wyb")


class KernelCache(NullCache):
    """Calls `on_miss` before anything is compiled. Racing processes write the same code twice."""

    def __init__(self, fingerprint: str, self_contained: bool, on_miss: Callable[[], None]) -> None:
        self._fingerprint, self._self_contained = fingerprint, self_contained
        self._on_miss = on_miss

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import every NumPy function that it supports, which doubles the
        # start-up time. Only users' code can need them.
        if self._self_contained:
            rtsys.initialize(context)
        else:
            context.refresh()
        made_for = (
            self._fingerprint,
            numba.__version__,
            sys.version,
            context.codegen().magic_tuple(),
        )
        self._name = _file_name(made_for, "kernel")
        for file in (folder / self._name for folder in _folders()):
            with suppress(Exception):  # it is missing, or damaged, as after a power cut
                loaded = CompileResult._rebuild(context, *pickle.loads(file.read_bytes()))
                with suppress(OSError):
                    os.utime(file)  # pruning goes by the last use
                return loaded
        context.refresh()
        self._on_miss()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that only this process knows
            return
        if folder := _writable_folder(_folders()):
            try:
                write_atomically(folder / self._name, serialize.dumps(compiled._reduce()))
            except SettingError as cause:
                _log.warning("Cannot cache compiled code: %s", cause)


def has_passed(subject: object) -> bool:
    for folder in _folders():
        if os.access(file := folder / _file_name(subject, "passed"), os.F_OK):
            with suppress(OSError):
                os.utime(file)
            return True
    return False


def note_pass(subject: object) -> None:
    if folder := _writable_folder(_folders()):
        with suppress(OSError):  # the check is then repeated
            (folder / _file_name(subject, "passed")).touch()


def _file_name(subject: object, suffix: str) -> str:
    return f"{hashlib.sha256(repr(subject).encode()).hexdigest()[:32]}.{suffix}"


def prune(folder: Path) -> None:
    """Delete what has long been idle, and then the least recently used beyond the size limit."""
    found = []
    for file in [*folder.glob("*.kernel"), *folder.glob("*.passed"), *folder.glob("*/*.nb[ic]")]:
        with suppress(OSError):  # another process may be pruning too
            found += [(file.stat(), file)] if _OURS.fullmatch(file.name) else []
    size = 0
    for status, file in sorted(found, key=lambda each: -each[0].st_mtime):
        size += status.st_size
        if size > LARGEST_BYTES or time.time() - status.st_mtime > LONGEST_IDLE_SECONDS:
            with suppress(OSError):
                file.unlink()


def _folders() -> tuple[Path, ...]:
    chosen = os.environ.get("WYB_CACHE_DIR") or numba.config.CACHE_DIR
    beside_sources = Path(__file__).with_name("__pycache__")
    return Path(chosen or platformdirs.user_cache_dir("wyb")), beside_sources


@cache
def _writable_folder(folders: tuple[Path, ...]) -> Path | None:
    """Asked when a process first has something to add, which is also the time to prune."""
    for folder in folders:
        with suppress(SettingError):
            check_writable(folder / "probe")
            prune(folder)
            return folder
    _log.warning("No writable folder for compiled code: set WYB_CACHE_DIR to one")
    return None
