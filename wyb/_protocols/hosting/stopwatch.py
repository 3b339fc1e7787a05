"""The wall-clock time of a call, less what the Player spent waiting for a core.

Otherwise its opponent's thinking, other workers and other programs would all run down its clock.
"""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from wyb._protocols.hosting.family import Family

_COUNTS_WAITS = os.path.exists("/proc/self/schedstat")  # noqa: PTH110 (it never raises)
_LONGEST_GAP = 1.0  # between two readings; any more means that the arena was suspended


class Stopwatch:
    """Of a process's threads and children, the one that has waited longest counts."""

    def __init__(self, family: Family) -> None:
        self._family = family

    def start(self, send: Callable[[], None]) -> None:
        """We may be kept waiting too, so the time counts only once the request has been sent."""
        self._before = {thread: waited for thread, _, waited in _threads(self._family.members())}
        self._seen: dict[Path, tuple[object, float]] = {}  # its counts, and since when
        self._elapsed = self._longest_wait = 0.0
        send()
        self._read_at = time.monotonic()

    def read(self, until: float) -> float:
        """The seconds up to a time, by `time.monotonic`, at which the call had not yet ended."""
        self._elapsed += min(until - self._read_at, _LONGEST_GAP) * _share_of_a_core()
        self._read_at = until
        for thread, cpu, waited in _threads(self._family.members()):
            # Linux counts a wait only as it ends, so one that is still going on is added here.
            counts, since = self._seen.get(thread, (None, until))
            since = since if counts == (cpu, waited) and _wants_a_core(thread) else until
            self._seen[thread] = (cpu, waited), since
            wait = waited - self._before.get(thread, 0.0) + until - since
            self._longest_wait = max(self._longest_wait, wait)
        return max(self._elapsed - self._longest_wait, 0.0)


def _threads(processes: Iterable[psutil.Process]) -> Iterator[tuple[Path, float, float]]:
    """Each thread's folder, its CPU seconds, and the seconds that it has waited for a core."""
    for process in processes if _COUNTS_WAITS else ():
        with suppress(OSError):  # it has just ended
            for thread in Path(f"/proc/{process.pid}/task").iterdir():
                cpu, waited, _ = (thread / "schedstat").read_bytes().split()
                yield thread, int(cpu) / 1e9, int(waited) / 1e9


def _wants_a_core(thread: Path) -> bool:
    with suppress(OSError):
        return (thread / "stat").read_bytes().rpartition(b") ")[2].startswith(b"R")
    return False


def _share_of_a_core() -> float:
    """Where the system counts no waits, all our workers are taken to be busy."""
    workers = max(threading.active_count() - 1, 1)
    return 1.0 if _COUNTS_WAITS else min((os.cpu_count() or 1) / workers, 1.0)
