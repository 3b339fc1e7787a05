"""The manager's end of an outside engine's pipes."""

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import IO, cast

from wyb._base.errors import SettingError
from wyb._compiler.threads import raise_if_stopped
from wyb._play.forfeit import Forfeited
from wyb._play.mishaps import note_mishap

_LONGEST_LINE = 65_536  # the rest is cut, as the protocol asks
_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_TO_END = 0.5


class EngineProcess:
    """Every failure of an engine that has started is raised as Forfeited."""

    def __init__(self, command: Sequence[str], folder: str | None) -> None:
        try:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,  # Ctrl-C is for the arena, and must not look like a forfeit
            )
        except OSError as cause:
            note_mishap(f"could not be started ({cause.strerror})")
            raise SettingError(f"cannot start {command[0]}: {cause.strerror}") from None
        self._input, self._output = (
            cast(IO[bytes], pipe).fileno() for pipe in (self._process.stdin, self._process.stdout)
        )
        os.set_blocking(self._input, False)
        self._unread = b""

    def send(self, *lines: str) -> None:
        """The protocol says CR LF, but engines for Linux are written against c-gomoku-cli's LF."""
        with suppress(BrokenPipeError, BlockingIOError):  # the lack of an answer will say why
            os.write(self._input, "".join(f"{line}\n" for line in lines).encode())

    def lines(self, seconds: float) -> Iterator[str]:
        """Endless, until `seconds` have passed."""
        deadline = time.monotonic() + seconds
        with selectors.DefaultSelector() as waiting:
            waiting.register(self._output, selectors.EVENT_READ)
            while True:
                while b"\n" in self._unread:
                    line, self._unread = self._unread.split(b"\n", 1)
                    yield line.decode(errors="replace").strip()
                raise_if_stopped()
                if time.monotonic() > deadline:
                    raise Forfeited(f"gave no answer within {seconds:.3g} s")
                if waiting.select(_SECONDS_BETWEEN_LOOKS):
                    self._read()

    def _read(self) -> None:
        if not (part := os.read(self._output, _LONGEST_LINE)):
            raise Forfeited("ended its process, or closed its output")
        self._unread = self._unread[:_LONGEST_LINE] + part.replace(b"\r", b"\n")

    def was_killed(self) -> bool:
        """By something else, such as a system that is short of memory."""
        with suppress(subprocess.TimeoutExpired):
            return -self._process.wait(_SECONDS_BETWEEN_LOOKS) in (signal.SIGKILL, signal.SIGTERM)
        return False

    def close(self) -> None:
        """Whatever it has started ends too."""
        self.send("END")
        try:
            with suppress(Forfeited):
                for _ in self.lines(_SECONDS_TO_END):
                    pass
        finally:
            with self._process, suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
