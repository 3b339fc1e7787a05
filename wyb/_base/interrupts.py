"""Changes that Ctrl-C must not cut in two."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def uninterrupted() -> Iterator[Callable[[], None]]:
    """Hold back Ctrl-C until the end, or until the work calls what it is given."""
    handler = signal.getsignal(signal.SIGINT)
    held: list[Any] = []
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield lambda: None
        return

    def deliver() -> None:
        while held:
            handler(*held.pop())

    signal.signal(signal.SIGINT, lambda *arguments: held.append(arguments))
    try:
        yield deliver
    finally:
        signal.signal(signal.SIGINT, handler)
        deliver()
