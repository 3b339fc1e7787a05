"""Where compiled kernels are kept between runs, on top of Numba's own cache."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
import platformdirs
from numba.core.caching import FunctionCache, NullCache
from numba.core.runtime import rtsys

_log = logging.getLogger("wyb")


class KernelCache(NullCache):
    """A cache that calls `on_miss` before anything is compiled, and that is never in the way.

    A kernel's name holds its fingerprint, so its files hold one entry, and Numba writes them by
    renaming. Processes that race can only write the same code twice.
    """

    def __init__(self, function: Any, self_contained: bool, on_miss: Callable[[], None]) -> None:
        self._self_contained, self._on_miss = self_contained, on_miss
        self._files = _open(function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        if self._files:
            # Numba would first import every NumPy function that it supports, which doubles the
            # start-up time. Only users' code can need them.
            if self._self_contained:
                rtsys.initialize(context)
            else:
                context.refresh()
            try:
                if loaded := self._files._load_overload(signature, context):
                    return loaded
            except Exception:  # a damaged file, as after a power cut
                with suppress(OSError):
                    self._files.flush()
        context.refresh()
        self._on_miss()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            if self._files:
                self._files.save_overload(signature, compiled)
        except OSError as cause:
            _log.warning("Cannot cache compiled code: %s", cause.strerror)


def _open(function: Any) -> Any:
    before = numba.config.CACHE_DIR  # other users of Numba in this process keep their setting
    folder = os.environ.get("WYB_CACHE_DIR") or before or platformdirs.user_cache_dir("wyb")
    numba.config.CACHE_DIR = folder
    try:
        return FunctionCache(function)
    except RuntimeError:
        _log.warning("No writable folder for compiled code: set WYB_CACHE_DIR to one")
        return None
    finally:
        numba.config.CACHE_DIR = before
