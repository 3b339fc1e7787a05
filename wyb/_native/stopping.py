"""Stopping kernels from outside. Python cannot interrupt machine code, so kernels poll a flag."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from wyb._native.memory import Words, words

_Result = TypeVar("_Result")
_current = threading.local()
_NEVER_SET: Any = words(1)


class Stopped(Exception):
    """The work was abandoned because its flag was set."""


def stop_flag() -> Words:
    """The one-word flag that kernels on this thread should poll."""
    return getattr(_current, "flag", _NEVER_SET)


def raise_if_stopped() -> None:
    if stop_flag()[0]:
        raise Stopped


@contextmanager
def obeying(flag: np.ndarray | Words) -> Iterator[None]:
    before, _current.flag = stop_flag(), flag
    try:
        yield
    finally:
        _current.flag = before


def interruptibly(work: Callable[[], _Result]) -> _Result:
    """Do `work` so that Ctrl-C stops it: on another thread, while the main one waits."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    flag = words(1)

    def run() -> _Result:
        with obeying(flag):
            return work()

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(run).result()
        finally:
            flag[0] = 1
