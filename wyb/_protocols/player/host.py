"""The program that hosts an outside Player. It uses only the standard library, to start quickly.

It runs as two processes. The worker imports the Player and answers requests, a JSON object a
line. The keeper only waits for its standard input to close, which happens however the run ends,
and then ends the worker and everything that the Player started.
"""

import contextlib
import faulthandler
import importlib
import importlib.util
import io
import json
import linecache
import marshal
import os
import random
import re
import resource
import signal
import sys
import threading
import time
import traceback
from ast import literal_eval
from collections.abc import Container
from importlib.machinery import ModuleSpec, SourceFileLoader
from itertools import takewhile
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar, NoReturn

_LONGEST_TRACEBACK = 6000
_SET_CHILD_SUBREAPER = 36
_RELATIVE_IMPORT = re.compile(rb"\bfrom +\.[\w.]* +import\b")
_PROCESS_EVENTS = {"os.fork", "os.posix_spawn", "os.system", "subprocess.Popen"}


class _Pinned(SourceFileLoader):
    """Imports the Player's modules as they were when the run began, and from no bytecode."""

    modules: ClassVar[dict[str, tuple[str, bytes]]] = {}  # each one's file and source

    @classmethod
    def install(cls) -> None:
        cls.modules = marshal.load(sys.stdin.buffer)
        sys.meta_path.insert(0, cls)
        for file, source in cls.modules.values():
            with contextlib.suppress(SyntaxError, UnicodeError):  # importing it will say so
                lines = io.StringIO(importlib.util.decode_source(source)).readlines()
                linecache.cache[file] = len(source), None, lines, file

    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return cls.spec_of(name, cls.modules[name][0]) if name in cls.modules else None

    @classmethod
    def spec_of(cls, name: str, file: str) -> Any:
        return importlib.util.spec_from_file_location(name, file, loader=cls(name, file))

    @classmethod
    def source_of(cls, file: str) -> bytes:
        pinned = [source for known, source in cls.modules.values() if known == file]
        return pinned[0] if pinned else Path(file).read_bytes()

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.source_of(self.path), self.path)


class _Worker:
    def __init__(self, channel: int, settings: dict[str, Any]) -> None:
        self._requests = os.fdopen(channel, "rb")
        self._replies = os.fdopen(os.dup(channel), "wb")
        os.set_inheritable(channel, False)
        self._path, self._seed = Path(settings["path"]), settings["seed"]
        self._watch = _Watch(self._path) if settings["watched"] else None
        self._players: dict[str, Any] = {}
        self._at_start = _peak_memory()

    def serve(self) -> None:
        self.reply(pid=os.getpid())
        for line in self._requests:
            request = json.loads(line)
            call = getattr(self, request.pop("call"))
            started = time.process_time()
            try:
                result = call(**request)
            except BaseException as failure:
                self._players.clear()  # frees memory for the report
                result = _described(failure)
            self.reply(seconds=time.process_time() - started, **result)

    def reply(self, **fields: Any) -> None:
        resident, virtual = (a - b for a, b in zip(_peak_memory(), self._at_start, strict=True))
        fields |= {"cpu": time.process_time(), "resident": resident, "virtual": virtual}
        fields["at"] = time.monotonic()
        if self._watch:
            fields["noticed"] = self._watch.noticed
        self._replies.write(json.dumps(fields).encode() + b"\n")
        self._replies.flush()

    def load(self) -> dict[str, Any]:
        random.seed(self._seed)
        module = _import(self._path)
        if not callable(getattr(module, "Player", None)):
            return {"fault": "defines no class named Player"}
        self._player_class = module.Player
        return {}

    def survey(self) -> dict[str, Any]:
        """Where imports come from, now that the Player is loaded."""
        modules = {}
        for name, module in list(sys.modules.items()):
            scope = vars(module) if type(module) is ModuleType else {}
            file, folders = (
                scope.get("__file__"),
                [*map(os.path.abspath, scope.get("__path__") or ())],
            )
            file = os.path.abspath(file) if file and os.path.isfile(file) else None  # noqa: PTH100, PTH113
            installed = "site-packages" in str(file).removeprefix(str(_folder_of(self._path)))
            if scope.get("__name__") == name and (file or folders) and not installed:
                modules[name] = file, folders
        return {"modules": modules, "path": [*map(os.path.abspath, sys.path)]}

    def create(self, colour: str) -> dict[str, Any]:
        # Interned as a literal is, for players that compare it with `is`.
        self._players[colour] = self._player_class(sys.intern(colour))
        return {}

    def action(self, colour: str, turns: int) -> dict[str, Any]:
        action = self._players[colour].action(turns)
        try:
            return {"action": repr(_plain(action))}
        except TypeError as flaw:
            return {"fault": f"returned the malformed action {action!r:.80}: {flaw}"}

    def update(self, colour: str, action: str) -> dict[str, Any]:
        self._players[colour].update(literal_eval(action))
        return {}


class _ForbiddenInput(io.RawIOBase):
    """Reading ends the worker at once, since a Player could catch an exception and ask again."""

    def __init__(self, worker: _Worker) -> None:
        self._worker = worker

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> NoReturn:
        stack = "".join(traceback.format_list(_without_host(traceback.extract_stack())))
        self._worker.reply(fault="read standard input", traceback=stack[-_LONGEST_TRACEBACK:])
        os._exit(0)


class _Watch:
    """Notes the libraries that the Player's own code imports, and what it starts."""

    def __init__(self, path: Path) -> None:
        self.noticed: dict[str, str] = {}  # "import NAME", "thread" or "process", and where
        self._folder = _folder_of(path)
        self._packages = {each.name for each in _packages_of(self._folder)}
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

    def _audit(self, event: str, arguments: object) -> None:
        if event in _PROCESS_EVENTS:
            self._note("process", through=sys.stdlib_module_names)

    def _note(self, what: str, through: Container[str]) -> None:
        """Only if the Player's code asked for it, directly or `through` these packages."""
        for frame, line in traceback.walk_stack(sys._getframe()):
            file = Path(frame.f_code.co_filename)
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            if package == __name__ or package in through:
                continue
            installed = "site-packages" in file.parts[len(self._folder.parts) :]
            if file.is_relative_to(self._folder) and not installed:
                self.noticed.setdefault(what, f"{file.name}, line {line}")
            return


def _folder_of(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def _import(path: Path) -> Any:
    folder = _folder_of(path)
    if path == folder:  # a package, whose members must not hide the standard library
        sys.path += [str(folder), str(folder.parent)]
        return _execute(_free_name(folder.name), folder / "__init__.py")
    packages = _packages_of(folder)
    sys.path[:] = [str(folder), *sys.path, str(folder.parent), str(packages[0].parent)]
    # Their token.py or resource/ is what they mean, though we have loaded one of that name.
    theirs = {each.stem for each in folder.iterdir() if each.suffix == ".py" or _is_package(each)}
    for name in list(sys.modules):
        if name.partition(".")[0] in theirs - {path.stem, "__main__"}:
            del sys.modules[name]
    if not _RELATIVE_IMPORT.search(_Pinned.source_of(str(path))):
        return _execute(_free_name(path.stem), path)
    name = ""
    for package in packages:
        name = f"{name}.{package.name}" if name else _free_name(package.name)
        if name not in sys.modules:
            _enter_package(name, package)
    return sys.modules.get(f"{name}.{path.stem}") or _execute(f"{name}.{path.stem}", path)


def _packages_of(folder: Path) -> list[Path]:
    """The packages that hold this folder, the outermost first, and then the folder itself."""
    return [folder, *takewhile(_is_package, folder.parents)][::-1]


def _is_package(folder: Path) -> bool:
    return os.path.isfile(folder / "__init__.py")  # noqa: PTH113 (it never raises)


def _enter_package(name: str, folder: Path) -> None:
    if _is_package(folder):
        _execute(name, folder / "__init__.py")
    else:
        package = sys.modules[name] = ModuleType(name)
        package.__path__ = [str(folder)]


def _free_name(name: str) -> str:
    return "outside_player" if name in sys.stdlib_module_names or "." in name else name


def _execute(name: str, file: Path) -> Any:
    spec = _Pinned.spec_of(name, str(file))
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _plain(action: Any, depth: int = 0) -> Any:
    """The action in built-in types, with its lists and tuples as they are."""
    if action is None:
        return None
    if isinstance(action, int | str) and not isinstance(action, bool):
        if len(str(action)) > 100:
            raise TypeError("it is too long")
        return int(action) if isinstance(action, int) else str(action)
    if not isinstance(action, list | tuple):
        raise TypeError(f"only Python's int, tuple and list will do, not {type(action).__name__}")
    if depth > 2 or len(action) > 8:
        raise TypeError("it is too long")
    parts = [_plain(part, depth + 1) for part in action]
    if {list, tuple} <= set(map(type, parts)):
        raise TypeError("it mixes a list with a tuple")
    return parts if isinstance(action, list) else tuple(parts)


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
    return {"fault": reason, "traceback": "".join(report.format())[-_LONGEST_TRACEBACK:]}


def _without_host(stack: traceback.StackSummary) -> traceback.StackSummary:
    hidden = (__file__, "<frozen importlib")
    return traceback.StackSummary.from_list([f for f in stack if not f.filename.startswith(hidden)])


def _peak_memory() -> tuple[int, int]:
    """Resident and virtual bytes. Only Linux keeps the virtual peak."""
    resident = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    if sys.platform != "linux":
        return resident, 0
    _, _, rest = Path("/proc/self/status").read_bytes().partition(b"VmPeak:")
    return 1024 * resident, 1024 * int(rest.split()[0]) if rest else 0


def _work(channel: int, settings: dict[str, Any]) -> None:
    os.setsid()
    faulthandler.enable(stack_dump := os.dup(1), all_threads=False)
    faulthandler.register(signal.SIGTERM, stack_dump, all_threads=False, chain=True)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    # The arena watches the memory in use. This stops one huge allocation between two looks.
    for limit, value in ((resource.RLIMIT_DATA, settings["most_bytes"]), (resource.RLIMIT_CORE, 0)):
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(limit, (value, value))
    os.chdir(_folder_of(Path(settings["path"])))
    sys.argv = [settings["path"]]
    worker = _Worker(channel, settings)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_ForbiddenInput(worker)))
    worker.serve()


def _keep(worker: int) -> int:
    """Returns how the worker ended, as a shell would give it."""
    if sys.platform == "linux":  # adopt whatever leaves the worker's process group
        import ctypes

        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    sys.stdin.buffer.read()
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            kill(worker, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    with contextlib.suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                _end_adopted()
    return status if status >= 0 else 128 - status


def _end_adopted() -> None:
    import psutil

    for child in psutil.Process().children():
        with contextlib.suppress(psutil.Error):
            child.kill()


def _main() -> None:
    channel, settings = int(sys.argv[1]), json.loads(sys.argv[2])
    _Pinned.install()
    if worker := os.fork():
        os.close(channel)
        os._exit(_keep(worker))
    try:
        _work(channel, settings)
    finally:
        os._exit(1)


if __name__ == "__main__":
    _main()
