"""Stopping kernels from outside. Python cannot interrupt machine code, so kernels poll a flag."""

import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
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


@contextmanager
def holding_ctrl_c() -> Iterator[Callable[[], None]]:
    """For work in which a KeyboardInterrupt could be lost, as it is in a callback from C.

    The work calls what it is given wherever it can safely stop, for Ctrl-C or for the stop flag.
    """
    handler = signal.getsignal(signal.SIGINT)
    held: list[Any] = []
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield raise_if_stopped
        return

    def deliver() -> None:
        while held:
            handler(*held.pop())

    def checkpoint() -> None:
        deliver()
        raise_if_stopped()

    signal.signal(signal.SIGINT, lambda *arguments: held.append(arguments))
    try:
        yield checkpoint
    finally:
        signal.signal(signal.SIGINT, handler)
        deliver()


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
