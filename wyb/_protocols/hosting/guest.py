"""The arena's end of a Player's or an Agent's host: requests and limits."""

import json
import marshal
import math
import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from wyb._play.forfeit import Forfeited
from wyb._play.mishaps import note_mishap
from wyb._protocols.hosting.log import Log
from wyb._protocols.hosting.process import Process, printable
from wyb._search.settings import Limit

MEGABYTE = 2**20
_HOST = Path(__file__).with_name("wyb_host")
_LAUNCH = "import sys; sys.path.insert(0, sys.argv[1]); from wyb_host.main import main; main()"
_LEAST_IMPORT_SECONDS = 60.0
_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Guest(NamedTuple):
    """What a host runs: a Player, or with a `referee` an Agent."""

    path: str
    folder: str  # to work in
    referee: str | None = None
    preloads_numpy: bool = False  # so that neither its memory nor its import counts
    pinned: Mapping[str, tuple[str, bytes]] = {}
    """The file and the source of modules that must not come from the disk."""
    home: str | None = None
    """For a check: it is run just as a referee in this folder would run it, and watched."""


@dataclass(frozen=True)
class Allowance:
    """For one game."""

    clock: float  # CPU seconds
    wall: float  # seconds, without those spent waiting for a core
    memory: float  # megabytes
    increment: float | None = None  # which the clock gains after each action
    reply: float = field(default=math.inf, compare=False)  # as `wall`, but for each call
    own: str = field(default="", compare=False)  # the limit that an export has within these

    def __str__(self) -> str:
        return self.own or str(Limit(clock=self.clock, increment=self.increment or 0.0))


@dataclass
class Usage:
    cpu: float = 0.0
    earned: float = 0.0  # by increments
    wall: float = 0.0
    resident: float = 0.0  # megabytes by which the peak is above the size before the import
    virtual: float = 0.0
    current: float = 0.0  # the virtual size now, and not its peak
    noticed: dict[str, str] = field(default_factory=dict)


class Host:
    """Every failure of its guest is raised as Forfeited, after which the process is gone."""

    def __init__(
        self, guest: Guest, allowance: Allowance, seed: int, log: Log | None = None
    ) -> None:
        self.usage, self._allowance = Usage(), allowance
        self._times_the_import = bool(guest.home and guest.referee)
        self._worker: psutil.Process | None = None
        self.fault: Forfeited | None = None
        command = [sys.executable, "-B", "-P", "-c", _LAUNCH, str(_HOST.parent)]
        self._process = Process(command, None, _environment(guest, seed), log)
        settings = guest._asdict() | {"seed": seed, "prints": bool(log)}
        settings["most_bytes"] = int((2 * allowance.memory + 1024) * MEGABYTE)
        self._process.send(marshal.dumps(settings).hex())

    def load(self) -> None:
        if self._worker:  # for another Player in the same process
            return
        wall = max(self._allowance.wall, _LEAST_IMPORT_SECONDS)
        try:
            self._worker = psutil.Process(self._exchange(None, wall, timed=False)["pid"])
            self._resident_at_start = self._worker.memory_info().rss
            self._exchange({"call": "load"}, wall, timed=self._times_the_import)
        except Forfeited as fault:
            note_mishap(f"could not be imported: it {fault.reason}")
            raise
        self.usage.wall = 0.0

    def survey(self) -> dict[str, Any]:
        return self._exchange({"call": "survey"}, _LEAST_IMPORT_SECONDS, timed=False)

    def call(self, name: str, **arguments: Any) -> dict[str, Any]:
        wall = self._allowance.wall + 3 * self.usage.earned
        reply = self._exchange({"call": name, **arguments}, wall, timed=True)
        self.usage.earned += (self._allowance.increment or 0.0) * (name == "action")
        return reply

    def close(self) -> None:
        self._process.close()

    def _exchange(self, request: dict[str, Any] | None, wall: float, timed: bool) -> dict[str, Any]:
        if self.fault:
            raise self.fault
        self._before, self._wall, self._timed = (self.usage.cpu, self.usage.wall), wall, timed
        self._children = 0.0  # their CPU seconds in this call
        try:
            line = next(self._process.ask([json.dumps(request)] if request else [], self._look))
            with suppress(json.JSONDecodeError):
                if isinstance(reply := json.loads(line), dict) and "cpu" in reply:
                    return self._accepted(reply)
            raise Forfeited("wrote to the arena's channel")
        except Forfeited as fault:
            self.fault = Forfeited(fault.reason, fault.traceback or self._last_stack())
            self.close()
            raise self.fault from None

    def _accepted(self, reply: dict[str, Any]) -> dict[str, Any]:
        usage, self._cpu_at_reply = self.usage, reply["cpu"]
        usage.virtual, usage.current = reply["virtual"] / MEGABYTE, reply["current"] / MEGABYTE
        usage.noticed = reply.get("noticed", {})
        seconds = self._process.stopwatch.read(reply["at"])  # we may have read it late
        excess = self._charge(seconds, reply.get("seconds", 0.0), reply["resident"])
        if reply.get("is_mishap"):
            note_mishap(printable(reply["fault"]))
        if reason := reply.get("fault", excess):
            raise Forfeited(printable(reason), printable(reply.get("traceback", "")))
        return reply

    def _look(self, seconds: float) -> None:
        """Check on a guest that has not answered yet."""
        cpu = growth = 0.0
        with suppress(psutil.Error):  # it has just ended
            if self._worker:
                cpu = sum(self._worker.cpu_times()[:2]) - self._cpu_at_reply
                growth = self._worker.memory_info().rss - self._resident_at_start
        if excess := self._charge(seconds, cpu, growth):
            with suppress(psutil.Error, IndexError):
                self._process.stopwatch.members[0].terminate()
            self._process.close(grace=0.5)  # for it to write where it is
            raise Forfeited(excess)

    def _charge(self, seconds: float, cpu: float, growth: float) -> str | None:
        """For the call so far. Returns any limit that it has passed."""
        usage, allowed = self.usage, self._allowance
        self._children += self._process.stopwatch.childrens_cpu()
        usage.cpu = self._before[0] + (cpu + self._children) * self._timed
        usage.wall = self._before[1] + seconds
        usage.resident = max(usage.resident, growth / MEGABYTE)
        if usage.resident > allowed.memory:
            return f"ran out of memory (the limit is {allowed.memory:g} MB)"
        if usage.cpu > allowed.clock + usage.earned:
            return f"ran out of time ({allowed.clock + usage.earned:g} CPU seconds a game)"
        if usage.wall > self._wall:
            return f"ran out of wall-clock time ({self._wall:g} s)"
        if self._timed and seconds > allowed.reply:
            return f"gave no reply within the referee's {allowed.reply:g} s"
        return None

    def _last_stack(self) -> str:
        """Where the guest was when it died, as `faulthandler` wrote it."""
        dump = re.search(r"(?ms)^(Fatal Python error|Stack \(most).*", self._process.errors)
        lines = dump[0].splitlines(keepends=True) if dump else []
        return "".join([n for n in lines if str(_HOST) not in n and "<string>" not in n][:30])


def _environment(guest: Guest, seed: int) -> dict[str, str]:
    """A referee leaves NumPy its threads, and counts their memory. A match needs the cores."""
    inherited = {name: each for name, each in os.environ.items() if name not in _THREAD_COUNTS}
    own = {"PYTHONIOENCODING": "utf-8:backslashreplace", "PYTHONHASHSEED": str(seed % 2**32)}
    return inherited | own | ({} if guest.home else dict.fromkeys(_THREAD_COUNTS, "1"))
