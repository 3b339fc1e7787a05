"""Progress on standard error: a bar on a terminal, and an occasional line in a log."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

Show = Callable[[float, str], None]
"""Takes the fraction done and a short note."""

_SECONDS_BETWEEN_LINES = 10.0
_log = logging.getLogger("wyb")
_drawing = threading.Lock()


@contextmanager
def progress_bar(label: str, enabled: bool, steady: bool = True) -> Iterator[Show]:
    """Progress that is not `steady` may fall back, so it foretells no time."""
    if not enabled:
        yield lambda done, note: None
    elif not sys.stderr.isatty():
        yield _lines(label)
    else:
        with _bar(label, total=1.0, steady=steady) as show:
            yield show


@contextmanager
def compiling(label: str) -> Iterator[None]:
    """One line, however many kernels there are: rewritten on a terminal, and said once in a log."""
    if _log.isEnabledFor(logging.INFO) and sys.stderr and sys.stderr.isatty():
        with _bar(f"Compiling {label}", total=None):
            yield
    else:
        _announce_compiling()
        yield


@cache
def _announce_compiling() -> None:
    _log.info("Compiling what is new or edited (once: the result is cached)")


@contextmanager
def _bar(label: str, total: float | None, steady: bool = True) -> Iterator[Show]:
    """Bars share one display, since a run may compile while its own bar is up."""
    with _drawing:
        display = _display()
        task = display.add_task(label, total=total, note="", steady=steady)
        display.start()
    try:
        yield lambda done, note: display.update(task, completed=done, note=note)
    finally:
        with _drawing:
            display.remove_task(task)
            if not display.tasks:
                display.stop()
                _display.cache_clear()


@cache
def _display() -> Any:
    from rich import progress
    from rich.console import Console
    from rich.text import Text

    class TimeRemaining(progress.TimeRemainingColumn):
        def render(self, task: progress.Task) -> Text:
            return super().render(task) if task.fields["steady"] else Text()

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        TimeRemaining(),
        progress.TextColumn("{task.fields[note]}", markup=False),
        console=Console(stderr=True),
        refresh_per_second=4,
        transient=True,
        redirect_stdout=False,
    )


def _lines(label: str) -> Show:
    last = time.monotonic()

    def show(done: float, note: str) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{label}: {done:.0%}, {note}", file=sys.stderr, flush=True)

    return show
