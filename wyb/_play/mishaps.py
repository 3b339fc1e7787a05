"""Failures of an outside program that its machine may have caused, such as a missing file.

A cluster believes a worker's only once the same work has one here too.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_noted: ContextVar[list[str]] = ContextVar("mishaps")


def note_mishap(reason: str) -> None:
    _noted.get([]).append(reason)


@contextmanager
def noting_mishaps() -> Iterator[list[str]]:
    """Those of this thread."""
    token = _noted.set(noted := list[str]())
    try:
        yield noted
    finally:
        _noted.reset(token)
