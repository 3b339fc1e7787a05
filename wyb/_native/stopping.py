"""Stopping kernels from outside. Python cannot interrupt machine code, so kernels poll a flag."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np

from wyb._native.memory import Words, words

_Result = TypeVar("_Result")


class _Current(threading.local):
    flag: Any = words(1)  # this default is never set


_current = _Current()


class Stopped(Exception):
    """The work was abandoned because its flag was set."""


def stop_flag() -> Words:
    """The one-word flag that kernels on this thread should poll."""
    return _current.flag


def raise_if_stopped() -> None:
    if _current.flag[0]:
        raise Stopped


def obeying(flag: np.ndarray, work: Callable[..., _Result], *arguments: Any) -> _Result:
    """Do `work`, with `flag` as this thread's stop flag."""
    before, _current.flag = _current.flag, flag
    try:
        return work(*arguments)
    finally:
        _current.flag = before


def interruptibly(work: Callable[[], _Result]) -> _Result:
    """Do `work` so that Ctrl-C stops it: on another thread, while the main one waits."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    flag = words(1)
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(obeying, flag, work).result()
        finally:
            flag[0] = 1
