"""What each thread gives compiled code: an arena, a stop flag, and the way back into Python."""

import ctypes
import mmap
import threading
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, TypeVar

import numpy as np

from wyb._compiler.memory import words

_Result = TypeVar("_Result")

_ARENA_BYTES, _MEMORY_BYTES = 1 << 24, 10 << 20  # pages that are never used cost nothing
_FUEL = 10_000_000
_HOOKS = (
    *("PyEval_SaveThread", "PyEval_RestoreThread", "PyErr_CheckSignals"),
    *("PyObject_CallFunction", "PyLong_AsLong", "Py_DecRef"),
)
_STOP, _RESULT = 6, 10
_KEPT = 4


class Stopped(Exception):
    """The work was abandoned because its flag was set."""


class Thread(threading.local):
    """`host.h` names its words."""

    def __init__(self) -> None:
        self._pages = mmap.mmap(-1, _ARENA_BYTES + _MEMORY_BYTES, mmap.MAP_PRIVATE)
        self._words, self.flag = words(19), words(1)
        self.address = self._words.ctypes.data
        top = ctypes.addressof(ctypes.c_char.from_buffer(self._pages))
        end, is_main = top + _ARENA_BYTES, threading.current_thread() is threading.main_thread()
        hooks = [*(getattr(ctypes.pythonapi, x) for x in _HOOKS), ctypes.CDLL(None).clock_gettime]
        self._words[:8] = top, end, _FUEL, 0, end, self.address, self.flag.ctypes.data, is_main
        self._words[12:] = [ctypes.cast(each, ctypes.c_void_p).value for each in hooks]
        result = memoryview(self._words[_RESULT:]).cast("B")
        self.whole, self.real = result.cast("q"), result.cast("d")

    def obey(self, flag: np.ndarray) -> None:
        self.flag, self._words[_STOP] = flag, flag.ctypes.data


thread = Thread()


def stop_flag() -> np.ndarray:
    """Setting this word stops the kernels that this thread runs. Ctrl-C stops the main one's."""
    return thread.flag


def raise_if_stopped() -> None:
    if thread.flag[0]:
        raise Stopped


def obeying(flag: np.ndarray, work: Callable[..., _Result], *arguments: Any) -> _Result:
    """Do `work`, with `flag` as this thread's stop flag."""
    before = thread.flag
    thread.obey(flag)
    try:
        return work(*arguments)
    finally:
        thread.obey(before)


def per_thread(make: Callable[..., _Result]) -> Callable[..., _Result]:
    """As `lru_cache`, but each thread has its own few results, and so may write to them."""
    local = threading.local()

    @wraps(make)
    def reuse(*key: Hashable) -> _Result:
        if not hasattr(local, "cached"):
            local.cached = lru_cache(_KEPT)(make)
        return local.cached(*key)

    return reuse
