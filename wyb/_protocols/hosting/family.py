"""The processes that a guest has started, and the CPU time that they have used."""

import time
from contextlib import suppress

import psutil

_SECONDS_BETWEEN_SEARCHES = 0.25  # each reads about every process on the machine


class Family:
    """It starts from the keeper, which adopts any orphan. One that is found late counts in full."""

    def __init__(self, keeper: psutil.Process) -> None:
        self._keeper, self._members, self._searched = keeper, [keeper], time.monotonic()
        self._last_seen: dict[psutil.Process, float] = {}
        self._seconds = 0.0
        self.worker: psutil.Process | None = None  # whose own time is counted call by call

    def members(self) -> list[psutil.Process]:
        """Parents come before their children."""
        if time.monotonic() > self._searched + _SECONDS_BETWEEN_SEARCHES:
            with suppress(psutil.Error):
                self._members = self._keeper.children(recursive=True)
            self._searched = time.monotonic()
        return list(dict.fromkeys([self.worker or self._keeper, *self._members]))

    def new_seconds(self) -> float:
        """Since this was last asked."""
        total = 0.0
        for member in self.members():
            with suppress(psutil.Error):  # it has just ended
                times = member.cpu_times()
                total += times.children_user + times.children_system
                if member not in (self._keeper, self.worker):
                    self._last_seen[member] = times.user + times.system
                    total += self._last_seen[member]
        # The time of a child that has ended goes to its parent only on Linux, and if that waits.
        before, self._seconds = (
            self._seconds,
            max(self._seconds, total, sum(self._last_seen.values())),
        )
        return self._seconds - before
