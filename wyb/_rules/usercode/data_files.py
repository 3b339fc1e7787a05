"""The data files that a user's code has read. A table from one is as much its code as any line."""

import hashlib
import os
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any

from wyb._base.digests import digest_of

_MARK = "data file "  # no module's name has a space
_LOADERS = ("importlib._bootstrap", "wyb._rules.usercode")


class DataFiles:
    def __init__(self) -> None:
        self._digests: dict[Path, str | None] = {}

    def note(self, path: Path) -> None:
        if path not in self._digests and (digest := _digest(path)):
            self._digests[path] = digest

    def are_current(self) -> bool:
        return all(_digest(path) == digest for path, digest in list(self._digests.items()))

    def digests(self) -> dict[str, str]:
        """By name and content alone, like the modules' beside which they are stored."""
        found: dict[str, str] = {}
        for path, digest in list(self._digests.items()):
            name = _MARK + path.name
            found[name] = digest_of(f"{found.get(name, '')}{digest}".encode())
        return found


def differences(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """The modules and data files that have changed.

    A file that only one has read does not count: it may be a cache, or be read only when needed.
    """
    names = [name for name in {**now, **before} if before.get(name) != now.get(name)]
    return [n for n in names if not n.startswith(_MARK) or (n in before and n in now)]


def watch(mark: str, on_read: Callable[[Path, FrameType, Any], None]) -> None:
    """From now on, tell of each file that is opened to read under code with the global `mark`.

    `on_read` also gets the frame that opens it, and the nearest such global.
    """

    def hook(event: str, arguments: tuple) -> None:
        if event == "open":
            path, _, flags = arguments
            caller: FrameType | None = sys._getframe()
            while caller and mark not in caller.f_globals:  # every opening pays for this
                caller = caller.f_back
            if caller and not isinstance(path, int) and flags & os.O_ACCMODE == os.O_RDONLY:
                with suppress(OSError, ValueError):  # the opening itself will explain
                    file = Path(os.fsdecode(path)).absolute()
                    on_read(file, sys._getframe(1), caller.f_globals[mark])

    sys.addaudithook(hook)


def readers(frame: FrameType) -> Iterator[FrameType]:
    """The callers on whose behalf a file is opened. What an import opens is not the importer's."""
    for caller, _ in traceback.walk_stack(frame):
        if str(caller.f_globals.get("__name__")).startswith(_LOADERS):
            return
        yield caller


def _digest(path: Path) -> str | None:
    """None for what is not a plain file. Those of /proc have no size."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None
