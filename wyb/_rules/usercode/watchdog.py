"""Ends an uncompiled call that runs on and on. Ctrl-C reaches the main thread only."""

import ctypes
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

LONGEST_SECONDS = 5  # of processor time, so a pause in a debugger does not count
_TICK_SECONDS = 0.2

_Result = TypeVar("_Result")
_spent: dict[int, list[float]] = {}  # by thread, for the call that it is in
_raising = threading.Lock()


class RanTooLong(BaseException):
    """It is no Exception, so that the user's own `except` lets it pass."""

    def __str__(self) -> str:
        return f"was still looping after {LONGEST_SECONDS} seconds"


def bounded(call: Callable[..., _Result], *arguments: Any) -> _Result:
    _start_watching()
    thread, spent = threading.get_ident(), [0.0]
    if _spent.setdefault(thread, spent) is not spent:
        return call(*arguments)
    try:
        return call(*arguments)
    finally:
        with _raising:  # so that the error cannot arrive once this has returned
            _spent.pop(thread, None)


@cache
def _start_watching() -> None:
    threading.Thread(target=_watch, name="wyb watchdog", daemon=True).start()


def _watch() -> None:
    while True:
        before, calls = time.process_time(), _spent.copy()
        time.sleep(_TICK_SECONDS)
        used = min(time.process_time() - before, _TICK_SECONDS)
        for thread, spent in calls.items():
            spent[0] += used / len(calls)  # they take turns with the interpreter's lock
            with _raising:
                if spent[0] > LONGEST_SECONDS and _spent.get(thread) is spent:
                    del _spent[thread]
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(RanTooLong)
                    )
