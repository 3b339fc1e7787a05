"""Where compiled code is kept between runs: a file for each thing, named by all that made it."""

import atexit
import logging
import os
import pickle
import re
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import platformdirs

from wyb._base.errors import SettingError
from wyb._base.files import check_writable, write_atomically

LARGEST_BYTES = 500_000_000
LONGEST_IDLE_SECONDS = 30 * 24 * 3600

_Result = TypeVar("_Result")
_OURS = re.compile(r"[0-9a-f]{32}\.[a-z]+")  # the folder may be shared with other programs


def _chosen() -> Path:
    return Path(os.environ.get("WYB_CACHE_DIR") or platformdirs.user_cache_dir("wyb"))


def cached_file(name: str) -> Path:
    """It may not be there yet."""
    file = _chosen() / name
    with suppress(OSError):
        os.utime(file)  # pruning goes by the last use
    return file if os.access(file, os.R_OK) else _writable(_chosen()) / name


def remembered(name: str, make: Callable[[], _Result]) -> _Result:
    """Processes that race write the same file twice."""
    file = cached_file(name)
    with suppress(Exception):  # it is missing, or damaged, as after a power cut
        return pickle.loads(file.read_bytes())
    made = make()
    with suppress(SettingError, pickle.PicklingError, AttributeError):
        write_atomically(file, pickle.dumps(made))
    return made


@cache
def _writable(folder: Path) -> Path:
    """Asked when a process first has something to add, which is also the time to prune."""
    try:
        check_writable(folder / "probe")
    except SettingError:
        logging.getLogger("wyb").warning(
            "Cannot keep compiled code in %s: set WYB_CACHE_DIR", folder
        )
        atexit.register(shutil.rmtree, passing := tempfile.mkdtemp(prefix="wyb-"), True)
        return Path(passing)
    prune(folder)
    return folder


def prune(folder: Path) -> None:
    """Delete what has long been idle, and then the least recently used beyond the size limit."""
    found = []
    for file in folder.iterdir():
        with suppress(OSError):  # another process may be pruning too
            found += [(file.stat(), file)] if _OURS.fullmatch(file.name) else []
    size = 0
    for status, file in sorted(found, key=lambda each: -each[0].st_mtime):
        size += status.st_size
        if size > LARGEST_BYTES or time.time() - status.st_mtime > LONGEST_IDLE_SECONDS:
            with suppress(OSError):
                file.unlink()
