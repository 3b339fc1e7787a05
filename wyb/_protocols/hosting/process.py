"""Another program, which is sent lines and answers in lines."""

import os
import selectors
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from wyb._base.errors import SettingError
from wyb._compiler.threads import raise_if_stopped
from wyb._play.forfeit import Forfeited
from wyb._play.mishaps import note_mishap
from wyb._protocols.hosting.log import Log
from wyb._protocols.hosting.stopwatch import Stopwatch

MAX_LINES, MAX_BYTES = 100_000, 10_000_000  # before an answer
_KEEPER = [sys.executable, "-B", "-P", str(Path(__file__).with_name("keeper.py"))]
_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_TO_DIE = 5.0
_CHUNK = 65_536


class Process:
    """Once it has started, its failures are raised as Forfeited."""

    _keeper: Any

    def __init__(
        self,
        command: Sequence[str],
        folder: Path | None = None,
        environment: Mapping[str, str] | None = None,
        log: Log | None = None,
    ) -> None:
        """The `log` gets its standard error."""
        theirs, ours = os.pipe()
        self._lifeline, self._log = os.fdopen(ours, "wb"), log
        try:
            self._keeper = subprocess.Popen(
                [*_KEEPER, str(theirs), *command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                cwd=folder,
                env=environment,
                pass_fds=[theirs],
                start_new_session=True,  # Ctrl-C is for the arena, and is no forfeit
            )
        except OSError as cause:
            raise SettingError(f"cannot start a process: {cause.strerror}") from None
        finally:
            os.close(theirs)
        os.set_blocking(self._keeper.stdin.fileno(), False)
        self.stopwatch, self._pipes = Stopwatch(self._keeper.pid), selectors.PollSelector()
        for pipe in (self._keeper.stdout, self._keeper.stderr):
            self._pipes.register(pipe, selectors.EVENT_READ)
        self._unsent = self._partial = self._errors = b""
        self._unread: deque[bytes] = deque()

    @property
    def errors(self) -> str:
        """The end of its standard error."""
        return printable(self._errors.decode(errors="replace"))

    def send(self, *lines: str) -> None:
        """It never blocks. If the program has gone, the lack of an answer will say so."""
        self._unsent += "".join(f"{line}\n" for line in lines).encode(errors="replace")
        with suppress(BrokenPipeError):
            self._unsent = self._unsent[self._keeper.stdin.write(self._unsent) or 0 :]

    def ask(self, request: Sequence[str], look: Callable[[float], None]) -> Iterator[str]:
        """Its lines, without end. `look` is given the seconds so far, now and then."""
        self.stopwatch.start(lambda: self.send(*request))
        looked, lines, size = time.monotonic(), 0, 0
        while lines < MAX_LINES and size < MAX_BYTES:
            while self._unread:
                yield self._unread.popleft().decode(errors="replace").strip()
            raise_if_stopped()
            if self._keeper.stdout not in self._pipes.get_map():
                raise self._died()
            listened, part = time.monotonic(), self._read()
            *whole, self._partial = (self._partial + part.replace(b"\r", b"\n")).split(b"\n")
            self._unread += filter(None, whole)
            lines, size = lines + len(whole), size + len(part)
            if listened > looked + _SECONDS_BETWEEN_LOOKS:
                look(self.stopwatch.read(looked := listened))
        amount = f"{MAX_BYTES:,} bytes" if lines < MAX_LINES else f"{MAX_LINES:,} lines"
        raise Forfeited(f"flooded its output, with {amount} and no answer")

    def close(self, grace: float = 0.0) -> None:
        """End it and all that it has started, if it does not end within so many seconds."""
        if self._lifeline.closed:
            return
        with self._keeper:
            with self._lifeline:
                self._await_end(grace)
            if self._await_end(_SECONDS_TO_DIE) is None or self._keeper.returncode < 0:
                for member in [*self.stopwatch.members, self._keeper]:  # the keeper has failed
                    with suppress(psutil.Error):
                        member.kill()
        if self._log:
            self._log.close()

    def _read(self) -> bytes:
        """Whatever comes on its standard output within a moment."""
        output = b""
        if self._unsent:
            self.send()
        for pipe, _ in self._pipes.select(_SECONDS_BETWEEN_LOOKS):
            if not (part := os.read(pipe.fd, _CHUNK)):
                self._pipes.unregister(pipe.fileobj)
            elif pipe.fileobj is self._keeper.stdout:
                output = part
            else:
                self._errors = (self._errors + part)[-_CHUNK:]
                if self._log:
                    self._log.add(part)
        return output

    def _await_end(self, seconds: float) -> int | None:
        """Its exit status, if it ends in time."""
        deadline = time.monotonic() + seconds
        while self._pipes.get_map() and time.monotonic() < deadline:
            self._read()
        with suppress(subprocess.TimeoutExpired):
            self._keeper.wait(max(deadline - time.monotonic(), 0))
        return self._keeper.returncode

    def _died(self) -> Forfeited:
        if (status := self._await_end(_SECONDS_TO_DIE)) is None:
            return Forfeited("closed its output")
        if self.errors.startswith("wyb cannot start"):
            note_mishap("could not be started")
            raise SettingError(self.errors.removeprefix("wyb ").strip())
        if {status - 128, -status} & {signal.SIGKILL, signal.SIGTERM}:
            note_mishap("was killed, perhaps for want of memory")
        if status - 128 in signal.valid_signals():
            return Forfeited(f"died of signal {status - 128} ({signal.strsignal(status - 128)})")
        return Forfeited(f"ended its process with exit status {status}")


def printable(text: str) -> str:
    """A program's message may hold terminal codes, or characters that no encoding can write."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
