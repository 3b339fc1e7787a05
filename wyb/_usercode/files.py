"""Users' Python files: games and features."""

import builtins
import hashlib
import importlib.util
import io
import linecache
import sys
import tokenize
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import EntryPoint
from pathlib import Path
from types import ModuleType
from typing import Any

from wyb._errors import UserCodeError
from wyb._files import PathLike, exists, read_bytes
from wyb._usercode.rewriting import run_rewritten

MAX_SOURCE_BYTES = 4_000_000
_NEVER_SIBLINGS = sys.stdlib_module_names | {"wyb", "numpy", "numba"}
_LINES = "_wyb_lines"  # a global of each user's module: its entry for `linecache`


@dataclass(frozen=True)
class UserFile:
    """A file by its content, so that it can travel to workers that do not have it."""

    path: str
    source: bytes
    package: str = ""  # for the relative imports of an installed module

    @classmethod
    def read(cls, path: PathLike) -> "UserFile":
        return cls(str(path), read_bytes(path, MAX_SOURCE_BYTES, UserCodeError))

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source).hexdigest()[:16]

    @property
    def module(self) -> ModuleType:
        return _run(self)


def registered_file(entry: EntryPoint) -> UserFile:
    """An installed game runs as a user's file does, so that it gets the same help and guards."""
    try:
        spec = importlib.util.find_spec(entry.module)
    except Exception as failure:
        raise UserCodeError(describe_failure(failure, entry.value)) from None
    if entry.attr or not spec or not (spec.origin or "").endswith(".py"):
        raise UserCodeError(
            f"the entry point {entry.name} = {entry.value} must name an installed Python module, "
            "with no colon"
        )
    return replace(UserFile.read(str(spec.origin)), package=spec.parent or "")


@cache
def _run(file: UserFile) -> ModuleType:
    module = ModuleType(f"wyb_user_{file.digest}")
    module.__file__ = str(Path(file.path).resolve())
    module.__package__ = file.package
    if not file.package:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _importer(Path(file.path))}
    sys.modules[module.__name__] = module
    try:
        # Messages, `inspect` and export must see the source that ran, even if the file changes.
        encoding, _ = tokenize.detect_encoding(io.BytesIO(file.source).readline)
        lines = io.TextIOWrapper(io.BytesIO(file.source), encoding).readlines()
        linecache.cache[file.path] = vars(module)[_LINES] = len(file.source), None, lines, file.path
        run_rewritten(file.source, file.path, module)
    except (Exception, SystemExit) as failure:
        del sys.modules[module.__name__]
        raise UserCodeError(describe_failure(failure, file.path)) from None
    return module


def _importer(path: Path) -> Callable[..., ModuleType]:
    """An `__import__` that finds the files beside this one, and runs them as users' files too."""

    def import_module(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        sibling = path.parent / f"{name}.py"
        if level == 0 and name not in _NEVER_SIBLINGS and sibling != path and exists(sibling):
            return UserFile.read(sibling).module
        return __import__(name, globals, locals, fromlist, level)

    return import_module


def recall_source(function: Callable[..., object]) -> None:
    """Have messages quote this function's file, though another of that path has run since."""
    scope = getattr(getattr(function, "py_func", function), "__globals__", {})
    if entry := scope.get(_LINES):
        linecache.cache[entry[-1]] = entry


def describe_failure(failure: BaseException, path: str) -> str:
    """An exception from a user's file, as one line that says where."""
    if isinstance(failure, SyntaxError):
        return f"{path}, line {failure.lineno or 1}: {failure.msg}"
    frames = traceback.extract_tb(failure.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == path]
    place = f"{path}, line {lines[-1]}" if lines else path
    return f"{place}: {type(failure).__name__}: {failure}"
