"""Keeping what a program prints."""

import fcntl
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from wyb._base.files import unwritable
from wyb._base.outputs import LOG, check_output

MAX_BYTES = 10_000_000  # of one process


def log_file(path: str) -> str:
    check_output(path, LOG)
    return str(Path(path).absolute())


def log_of(agent: Any, side: int) -> "Log | None":
    return agent.log and Log(agent.log, f"{agent.name} as {agent.game.sides[side]}")


class Log:
    """Each process's output is appended whole, so games that run at once never mingle."""

    def __init__(self, path: str, heading: str) -> None:
        self._path, self._heading = path, f"=== {heading} ===\n".encode(errors="replace")
        self._printed, self._dropped = bytearray(), 0

    def add(self, part: bytes) -> None:
        room = MAX_BYTES - len(self._printed)
        self._printed += part[:room]
        self._dropped += len(part[room:])

    def close(self) -> None:
        rest = f"[and {self._dropped:,} more bytes]\n".encode() if self._dropped else b""
        body = self._printed.removesuffix(b"\n") + b"\n" * bool(self._printed)
        try:
            with Path(self._path).open("ab") as file:
                with suppress(OSError):  # many network disks have no locks
                    fcntl.flock(file, fcntl.LOCK_EX)
                file.write(self._heading + body + rest)
        except OSError as cause:  # no reason to lose the game
            logging.getLogger("wyb").warning("%s", unwritable(self._path, cause))
