"""Progress on standard error: a bar on a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Show = Callable[[float, str], None]
"""Takes the fraction done and a short note."""

_SECONDS_BETWEEN_LINES = 10.0


@contextmanager
def progress_bar(label: str, enabled: bool) -> Iterator[Show]:
    if not enabled:
        yield lambda done, note: None
    elif not sys.stderr.isatty():
        yield _lines(label)
    else:
        from rich import progress
        from rich.console import Console

        with progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            progress.TextColumn("{task.fields[note]}", markup=False),
            console=Console(stderr=True),
            refresh_per_second=4,
            transient=True,
            redirect_stdout=False,
        ) as bar:
            task = bar.add_task(label, total=1.0, note="")
            yield lambda done, note: bar.update(task, completed=done, note=note)


def _lines(label: str) -> Show:
    last = time.monotonic()

    def show(done: float, note: str) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{label}: {done:.0%}, {note}", file=sys.stderr, flush=True)

    return show
