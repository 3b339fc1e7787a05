"""Keeping what a guest prints."""

import fcntl
import logging
import os
import threading
from contextlib import suppress
from pathlib import Path

from wyb._base.files import unwritable

MAX_BYTES = 10_000_000  # of one process
_LONGEST_WAIT = 2.0  # seconds, for a child that has escaped and holds the pipe open


class Log:
    """Each process's output is appended whole, so games that run at once never mingle."""

    def __init__(self, path: str, heading: str) -> None:
        self._path, self._heading = path, f"=== {heading} ===\n".encode(errors="replace")
        self._printed, self._dropped = bytearray(), 0
        reading, self.writing = os.pipe()
        self._reader = threading.Thread(target=self._read, args=[reading], daemon=True)
        self._reader.start()

    def _read(self, pipe: int) -> None:
        while part := os.read(pipe, 65_536):
            room = MAX_BYTES - len(self._printed)
            self._printed += part[:room]
            self._dropped += len(part[room:])
        os.close(pipe)

    def close(self) -> None:
        self._reader.join(_LONGEST_WAIT)
        rest = f"[and {self._dropped:,} more bytes]\n".encode() if self._dropped else b""
        body = bytes(self._printed).removesuffix(b"\n") + b"\n" * bool(self._printed)
        try:
            with Path(self._path).open("ab") as file:
                with suppress(OSError):  # many network disks have no locks
                    fcntl.flock(file, fcntl.LOCK_EX)
                file.write(self._heading + body + rest)
        except OSError as cause:  # no reason to lose the game
            logging.getLogger("wyb").warning("%s", unwritable(self._path, cause))
