"""Noticing what a tournament may forbid."""

import sys
import threading
import traceback
from collections.abc import Container
from pathlib import Path
from typing import Any

from .loader import folder_of, packages_of

_PROCESS_EVENTS = {"os.fork", "os.forkpty", "os.posix_spawn", "os.system", "subprocess.Popen"}
# Imports and tracebacks read files too, and those are not the guest's doing.
_OPENERS = {"numpy", *sys.stdlib_module_names} - {
    "importlib",
    "_frozen_importlib_external",
    "linecache",
}


class Watch:
    """Notes the libraries that the guest's own code imports, and what it starts and opens."""

    def __init__(self, path: Path) -> None:
        self.noticed: dict[str, str] = {}  # "import NAME", "thread", "process" or "file", and where
        self._folder = folder_of(path)
        self._packages = {each.name for each in packages_of(self._folder)}
        sys.meta_path.insert(0, self)
        sys.addaudithook(self._audit)
        start = threading.Thread.start

        def noted_start(thread: threading.Thread) -> None:  # Python 3.11 has no audit event for it
            self._note("thread", through=sys.stdlib_module_names)
            start(thread)

        threading.Thread.start = noted_start  # type: ignore[assignment,method-assign]

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        places = (self._folder / name, self._folder / f"{name}.py")
        own = name in self._packages or any(place.exists() for place in places)
        if path is None and not own and name not in sys.stdlib_module_names:
            self._note(f"import {name}", through={"importlib", "_frozen_importlib"})

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _PROCESS_EVENTS:
            self._note("process", through=sys.stdlib_module_names)
        elif event == "open" and not isinstance(arguments[0], int):
            self._note("file", through=_OPENERS)

    def _note(self, what: str, through: Container[str]) -> None:
        """Only if the guest's code asked for it, directly or `through` these packages."""
        for frame, line in traceback.walk_stack(sys._getframe()):
            file = Path(frame.f_code.co_filename)
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            if package == __package__ or package in through:
                continue
            installed = "site-packages" in file.parts[len(self._folder.parts) :]
            if file.is_relative_to(self._folder) and not installed:
                self.noticed.setdefault(what, f"{file.name}, line {line}")
            return
