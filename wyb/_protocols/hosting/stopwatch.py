"""The time that a program and all its processes take.

A wait for a core does not count. Otherwise its opponent's thinking, other workers and other
programs would all run down its clock.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_COUNTS_WAITS = os.path.exists("/proc/self/schedstat")  # noqa: PTH110 (it never raises)
_LONGEST_GAP = 1.0  # between two readings; any more means that the arena was suspended
_SECONDS_BETWEEN_SEARCHES = 0.25  # each reads about every process on the machine


class Stopwatch:
    """It starts from the keeper, which adopts any orphan."""

    def __init__(self, keeper: int) -> None:
        self._keeper, self._searched = psutil.Process(keeper), 0.0
        self.members: list[psutil.Process] = []  # parents come before their children
        self._cpu: dict[psutil.Process, float] = {}  # as last seen
        self._total = 0.0

    def start(self, send: Callable[[], None]) -> None:
        """We may be kept waiting too, so the time counts only once the request has been sent."""
        self._before = {thread: waited for thread, _, waited in self._threads()}
        self._seen: dict[str, tuple[object, float]] = {}  # a thread's counts, and since when
        self._elapsed = self._longest_wait = 0.0
        send()
        self._read_at = time.monotonic()

    def read(self, until: float) -> float:
        """The wall-clock seconds up to a `time.monotonic`, less the longest wait of any thread."""
        # Where the system counts no waits, all our workers are taken to be busy.
        cores = (os.cpu_count() or 1) / max(threading.active_count() - 1, 1)
        share = 1.0 if _COUNTS_WAITS else min(cores, 1.0)
        self._elapsed += min(until - self._read_at, _LONGEST_GAP) * share
        self._read_at = until
        for thread, cpu, waited in self._threads():
            # Linux counts a wait only as it ends, so one that is still going on is added here.
            counts, since = self._seen.get(thread, (None, until))
            since = since if counts == (cpu, waited) and _wants_a_core(thread) else until
            self._seen[thread] = (cpu, waited), since
            wait = waited - self._before.get(thread, 0.0) + until - since
            self._longest_wait = max(self._longest_wait, wait)
        return max(self._elapsed - self._longest_wait, 0.0)

    def childrens_cpu(self) -> float:
        """The seconds of all but its first process, since this was last asked."""
        before, total = self._total, 0.0
        for place, member in enumerate([self._keeper, *self.members]):
            with suppress(psutil.Error):  # it has just ended
                times = member.cpu_times()
                total += times.children_user + times.children_system
                if place > 1:
                    self._cpu[member] = times.user + times.system
                    total += self._cpu[member]
        # The time of a child that has ended goes to its parent only on Linux, and if that waits.
        self._total = max(before, total, sum(self._cpu.values()))
        return self._total - before

    def _threads(self) -> Iterator[tuple[str, float, float]]:
        """Each thread's folder, its CPU seconds, and the seconds that it has waited for a core."""
        if not self.members or time.monotonic() > self._searched + _SECONDS_BETWEEN_SEARCHES:
            with suppress(psutil.Error):
                found = self._keeper.children(recursive=True)
                self.members = list(dict.fromkeys([*self.members[:1], *found]))
            self._searched = time.monotonic()
        for process in self.members if _COUNTS_WAITS else ():
            with suppress(OSError):  # it has just ended
                for thread in list(os.scandir(f"/proc/{process.pid}/task")):
                    cpu, waited, _ = Path(thread, "schedstat").read_bytes().split()
                    yield thread.path, int(cpu) / 1e9, int(waited) / 1e9


def _wants_a_core(thread: str) -> bool:
    with suppress(OSError):
        return Path(thread, "stat").read_bytes().rpartition(b") ")[2].startswith(b"R")
    return False
