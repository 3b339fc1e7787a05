"""Answering the arena's requests, a JSON object a line."""

import gc
import importlib
import importlib.util
import io
import json
import os
import random
import re
import resource
import sys
import time
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO, NoReturn

from .guests import Agents, Players
from .loader import folder_of, import_anyhow, import_from
from .watch import Watch

_LONGEST_TRACEBACK = 6000


class Worker:
    def __init__(self, replies: BinaryIO, settings: dict[str, Any]) -> None:
        self._replies, self._path, self._seed = replies, Path(settings["path"]), settings["seed"]
        self._home, referee = settings["home"], settings["referee"]
        self._guests = Agents(referee, is_exact=bool(self._home)) if referee else Players()
        if settings["preloads_numpy"]:
            importlib.import_module("numpy")
        self._watch = Watch(self._path) if self._home else None
        self._ours = {__package__, *["referee"] * bool(referee)}
        gc.freeze()  # or a check would spend most of its time sweeping the host's own objects
        resident, _, size = _memory()
        self._at_start = resident, size, size

    def serve(self, requests: BinaryIO) -> None:
        self.reply(pid=os.getpid())
        for line in requests:
            request = json.loads(line)
            name = request.pop("call")
            call = getattr(self, name, None) or getattr(self._guests, name)
            if self._home:
                gc.collect()  # every referee does, off the clock
            started = time.process_time()
            try:
                result = call(**request)
            except BaseException as failure:
                self._guests.made.clear()  # frees memory for the report
                result = _described(failure)
            self.reply(seconds=time.process_time() - started, **result)

    def reply(self, **fields: Any) -> None:
        resident, virtual, current = (a - b for a, b in zip(_memory(), self._at_start, strict=True))
        fields |= {"cpu": time.process_time(), "resident": resident, "virtual": virtual}
        fields |= {"at": time.monotonic(), "current": current}
        if self._watch:
            fields["noticed"] = self._watch.noticed
        self._replies.write(json.dumps(fields).encode() + b"\n")
        self._replies.flush()

    def load(self) -> dict[str, Any]:
        random.seed(self._seed)
        home, name = self._home, self._guests.class_name
        module = import_from(Path(home), self._path) if home else import_anyhow(self._path)
        self._class: Any = getattr(module, name, None)
        return {} if callable(self._class) else {"fault": f"defines no class named {name}"}

    def survey(self) -> dict[str, Any]:
        """Where imports come from, now that the guest is loaded."""
        modules = {}
        for name, module in list(sys.modules.items()):
            scope = vars(module) if type(module) is ModuleType else {}
            file, folders = (
                scope.get("__file__"),
                [*map(os.path.abspath, scope.get("__path__") or ())],
            )
            file = os.path.abspath(file) if file and os.path.isfile(file) else None  # noqa: PTH100, PTH113
            installed = "site-packages" in str(file).removeprefix(str(folder_of(self._path)))
            is_ours = name.partition(".")[0] in self._ours
            if scope.get("__name__") == name and (file or folders) and not (installed or is_ours):
                modules[name] = file, folders
        entry = _entry_of(self._class)
        return {
            "export": entry and {**_clock_of(entry), "limit": dict(entry.limit)},
            "modules": modules,
            "ours": [*self._ours],
            "path": [*map(os.path.abspath, sys.path)],
        }

    def create(self, clock: Any = None, **arguments: Any) -> dict[str, Any]:
        """A Player is told no `clock`, but one of ours can be fitted to a shorter one."""
        if clock and (entry := _entry_of(self._class)):
            shorter = {
                name: clock[name] for name, own in _clock_of(entry).items() if clock[name] < own
            }
            self._class._entry = entry._replace(**shorter)
        return self._guests.create(self._class, **arguments)


class ForbiddenInput(io.RawIOBase):
    """Reading ends the worker at once, since a guest could catch an exception and ask again."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> NoReturn:
        stack = "".join(traceback.format_list(_without_host(traceback.extract_stack())))
        self._worker.reply(fault="read standard input", traceback=stack[-_LONGEST_TRACEBACK:])
        os._exit(0)


def _entry_of(kind: Any) -> Any:
    """What an export of ours plays by, or None for any other guest."""
    entry = getattr(kind, "_entry", None)
    return entry if {"clock", "limit", "rules"} <= {*getattr(entry, "_fields", ())} else None


def _clock_of(entry: Any) -> dict[str, float]:
    return {name: getattr(entry, name, 0.0) for name in ("clock", "increment")}


def _described(failure: BaseException) -> dict[str, Any]:
    traceback.clear_frames(failure.__traceback__)
    report = traceback.TracebackException.from_exception(failure)
    report.stack = _without_host(report.stack)
    kind = type(failure).__name__
    reason = f"raised {kind}: {report!s:.200}".splitlines()[0].rstrip(": ")
    if isinstance(failure, SystemExit):
        reason = f"called sys.exit({failure.code!r:.80})"
    elif isinstance(failure, MemoryError):
        reason = "ran out of memory (MemoryError)"
    return {
        "fault": reason,
        "traceback": "".join(report.format())[-_LONGEST_TRACEBACK:],
        "is_mishap": isinstance(failure, ImportError | OSError | MemoryError),
    }


def _without_host(stack: traceback.StackSummary) -> traceback.StackSummary:
    hidden = (str(Path(__file__).parent), importlib.__file__, "<frozen importlib")
    return traceback.StackSummary.from_list([f for f in stack if not f.filename.startswith(hidden)])


def _memory() -> tuple[int, int, int]:
    """Bytes: the resident peak, the virtual peak and the virtual size. Only Linux has all."""
    resident = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    if sys.platform != "linux":
        return resident, 0, 0
    sizes = re.findall(rb"Vm(?:Peak|Size):\s*(\d+)", Path("/proc/self/status").read_bytes())
    peak, size = map(int, sizes or (0, 0))
    return 1024 * resident, 1024 * peak, 1024 * size
