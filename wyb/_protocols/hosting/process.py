"""The arena's end of a guest's process: requests, limits, and ending it."""

import json
import marshal
import math
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

import psutil

from wyb._base.errors import SettingError
from wyb._compiler.threads import raise_if_stopped
from wyb._play.forfeit import Forfeited
from wyb._play.mishaps import note_mishap
from wyb._protocols.hosting.family import Family
from wyb._protocols.hosting.log import Log
from wyb._protocols.hosting.stopwatch import Stopwatch
from wyb._search.settings import Limit

MEGABYTE = 2**20
_HOST = Path(__file__).with_name("wyb_host")
_LAUNCH = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); from wyb_host.main import main; "
    "del sys.path[0]; main()"
)
_SECONDS_BETWEEN_LOOKS = 0.05
_LEAST_IMPORT_SECONDS = 60.0
_LONGEST_CLOSE_SECONDS = 10.0
_LONGEST_REPLY = MEGABYTE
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
    increment: float | None = None  # which the clock and the wall time gain after each action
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


class GuestProcess:
    """Every failure of the guest is raised as Forfeited, after which the process is gone."""

    def __init__(
        self, guest: Guest, allowance: Allowance, seed: int, log: Log | None = None
    ) -> None:
        self.usage, self._allowance, self._log = Usage(), allowance, log
        self._times_the_import = bool(guest.home and guest.referee)
        self._cpu_at_reply, self._resident_at_start = 0.0, 0
        self.fault: Forfeited | None = None
        most_bytes = int((2 * allowance.memory + 1024) * MEGABYTE)
        settings = guest._replace(pinned={})._asdict() | {"seed": seed, "most_bytes": most_bytes}
        settings["output"] = log and log.writing
        self._channel, theirs = socket.socketpair()
        self._channel.settimeout(_SECONDS_BETWEEN_LOOKS)
        with theirs:
            arguments = [str(_HOST.parent), str(theirs.fileno()), json.dumps(settings)]
            try:
                self._keeper = subprocess.Popen(
                    [sys.executable, "-B", "-P", "-c", _LAUNCH, *arguments],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    pass_fds=[theirs.fileno(), *([log.writing] if log else [])],
                    env=_environment(guest, seed),
                    start_new_session=True,  # Ctrl-C is for the arena, and is no forfeit
                )
            except OSError as cause:
                raise SettingError(f"cannot start a process: {cause.strerror}") from None
        if log:
            os.close(log.writing)
        with suppress(BrokenPipeError):  # loading will say why
            pipe = cast(IO[bytes], self._keeper.stdin)
            pipe.write(marshal.dumps(dict(guest.pinned)))
            pipe.flush()
        self._family = Family(psutil.Process(self._keeper.pid))
        self._stopwatch = Stopwatch(self._family)

    @property
    def _worker(self) -> psutil.Process | None:
        return self._family.worker

    def load(self) -> None:
        if self._worker:  # for another Player in the same process
            return
        wall = max(self._allowance.wall, _LEAST_IMPORT_SECONDS)
        try:
            self._family.worker = psutil.Process(self._exchange(None, wall, timed=False)["pid"])
            self._resident_at_start = self._family.worker.memory_info().rss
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

    def close(self) -> str:
        """End it all. Returns the stack at which the worker died, if it wrote one."""
        if self._keeper.returncode is not None:
            return ""
        try:
            dump, _ = self._keeper.communicate(timeout=_LONGEST_CLOSE_SECONDS)
        except subprocess.TimeoutExpired:  # the keeper has failed, or something escaped it
            with suppress(psutil.Error):
                if self._worker:
                    self._worker.kill()
            with self._keeper:
                self._keeper.kill()
            dump = b""
        self._channel.close()
        if self._log:
            self._log.close()
        lines = dump.decode(errors="replace").splitlines(keepends=True)
        return "".join(
            [line for line in lines if str(_HOST) not in line and "<string>" not in line][:30]
        )

    def _exchange(self, request: dict[str, Any] | None, wall: float, timed: bool) -> dict[str, Any]:
        if self.fault:
            raise self.fault
        try:
            self._stopwatch.start(lambda: self._send(request))
            reply = self._receive(wall, timed)
            self._account(reply, timed)
        except Forfeited as fault:
            self.fault = fault
            self.close()
            raise
        return reply

    def _send(self, request: dict[str, Any] | None) -> None:
        if request:
            with suppress(ConnectionError):  # its reply, or the lack of one, will say why
                self._channel.sendall(json.dumps(request).encode() + b"\n")

    def _receive(self, wall: float, timed: bool) -> dict[str, Any]:
        line, earlier = b"", self.usage.wall
        longest = self._allowance.reply if timed else math.inf

        def charge(until: float) -> None:
            self.usage.wall = earlier + self._stopwatch.read(until)
            if self.usage.wall > wall:
                raise self._stopped(f"ran out of wall-clock time ({wall:g} s)")
            if self.usage.wall - earlier > longest:
                raise self._stopped(f"gave no reply within the referee's {longest:g} s")

        while not line.endswith(b"\n") and len(line) < _LONGEST_REPLY:
            raise_if_stopped()
            listened = time.monotonic()
            try:
                part = self._channel.recv(65536)
            except TimeoutError:
                part = None
            except ConnectionError:
                part = b""
            if part is None:
                self._look(timed)
            elif not part:
                raise self._died()
            else:
                line += part
            if not line.endswith(b"\n"):
                charge(listened)
        with suppress(ValueError):
            if isinstance(reply := json.loads(line), dict) and "cpu" in reply:
                charge(min(reply.get("at", listened), time.monotonic()))  # we may read it late
                return reply
        raise Forfeited("wrote to the arena's channel")

    def _account(self, reply: dict[str, Any], timed: bool) -> None:
        usage, self._cpu_at_reply = self.usage, reply["cpu"]
        usage.resident, usage.virtual = reply["resident"] / MEGABYTE, reply["virtual"] / MEGABYTE
        usage.current = reply["current"] / MEGABYTE
        usage.noticed = reply.get("noticed", {})
        seconds = reply.get("seconds", 0.0) + (self._family.new_seconds() if self._worker else 0.0)
        usage.cpu += seconds if timed else 0.0
        if "fault" in reply:
            if reply.get("is_mishap"):
                note_mishap(printable(reply["fault"]))
            raise Forfeited(printable(reply["fault"]), printable(reply.get("traceback", "")))
        if reason := self._excess(usage.cpu, usage.resident):
            raise Forfeited(reason)

    def _look(self, timed: bool) -> None:
        """Check on a worker that has not answered yet."""
        if self._worker is None:
            return
        try:
            if self._worker.status() == psutil.STATUS_ZOMBIE:  # its children hold the channel open
                raise self._died()
            times, resident = self._worker.cpu_times(), self._worker.memory_info().rss
        except psutil.NoSuchProcess:
            raise self._died() from None
        self.usage.cpu += self._family.new_seconds() if timed else 0.0
        cpu = self.usage.cpu + (times.user + times.system - self._cpu_at_reply if timed else 0.0)
        megabytes = (resident - self._resident_at_start) / MEGABYTE
        if reason := self._excess(cpu, megabytes):
            self.usage.cpu, self.usage.resident = cpu, max(megabytes, self.usage.resident)
            raise self._stopped(reason)

    def _excess(self, cpu: float, megabytes: float) -> str | None:
        if megabytes > self._allowance.memory:
            return f"ran out of memory (the limit is {self._allowance.memory:g} MB)"
        if cpu > self._allowance.clock + self.usage.earned:
            return f"ran out of time ({self._allowance.clock:g} CPU seconds a game)"
        return None

    def _stopped(self, reason: str) -> Forfeited:
        """SIGTERM makes the worker write where it is, and die."""
        if self._worker:
            with suppress(psutil.NoSuchProcess, OSError):
                self._worker.terminate()
                self._channel.settimeout(0.5)
                self._channel.recv(1)
        return Forfeited(reason, self.close())

    def _died(self) -> Forfeited:
        stack, status = self.close(), self._keeper.returncode
        if {status - 128, -status} & {signal.SIGKILL, signal.SIGTERM}:
            note_mishap("was killed, perhaps for want of memory")
        if status - 128 in signal.valid_signals():
            return Forfeited(
                f"died of signal {status - 128} ({signal.strsignal(status - 128)})", stack
            )
        return Forfeited(f"ended its process with exit status {status}", stack)


def _environment(guest: Guest, seed: int) -> dict[str, str]:
    """A referee leaves NumPy its threads, and counts their memory. A match needs the cores."""
    inherited = {name: each for name, each in os.environ.items() if name not in _THREAD_COUNTS}
    own = {"PYTHONIOENCODING": "utf-8:backslashreplace", "PYTHONHASHSEED": str(seed % 2**32)}
    return inherited | own | ({} if guest.home else dict.fromkeys(_THREAD_COUNTS, "1"))


def printable(text: str) -> str:
    """A guest's message may hold terminal codes, or characters that no encoding can write."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
