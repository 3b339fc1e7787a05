"""Users' Python files: games and features."""

import importlib.util
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint
from types import ModuleType
from typing import Any

from wyb._base.errors import UserCodeError
from wyb._base.files import PathLike, is_python, read_bytes
from wyb._rules.form import declared
from wyb._rules.usercode.program import (
    PREFIX,
    PROGRAM,
    Parcel,
    Program,
    load_program,
    receive_program,
)
from wyb._rules.usercode.watchdog import RanTooLong

MAX_SOURCE_BYTES = 4_000_000
_PACKAGE_NAME = re.compile(rf"{PREFIX}\w+\.")


@dataclass(frozen=True)
class UserFile:
    """A file and all that it imports, as they were when it was read. It can travel to workers.

    Two are equal if they are one file with one source bundle, by whatever paths they were named.
    """

    path: str = field(compare=False)
    source: bytes = field(compare=False)
    package: str = ""  # for the relative imports of an installed module
    parcel: Parcel | None = field(default=None, compare=False, repr=False)  # if it has travelled
    program: Program = field(init=False)

    def __post_init__(self) -> None:
        with blaming(self.path):
            file = self.path, self.source, self.package
            program = receive_program(*file, self.parcel) if self.parcel else load_program(*file)
        object.__setattr__(self, "program", program)

    def __reduce__(self) -> tuple[Any, ...]:
        return UserFile, (self.path, self.source, self.package, self.program.parcel())

    @classmethod
    def read(cls, path: PathLike, package: str = "") -> "UserFile":
        return cls(str(path), read_bytes(path, MAX_SOURCE_BYTES, UserCodeError), package)

    @property
    def module(self) -> ModuleType:
        return self.program.module


def registered_file(entry: EntryPoint) -> UserFile:
    """An installed game runs as a user's file does, so that it gets the same help and guards."""
    with blaming(entry.value):
        spec = importlib.util.find_spec(entry.module)
    if entry.attr or not spec or not is_python(spec.origin or ""):
        raise UserCodeError(
            f"the entry point {entry.name} = {entry.value} must name an installed Python module, "
            "with no colon"
        )
    return UserFile.read(str(spec.origin), spec.parent or "")


def recall_source(function: Callable[..., object]) -> None:
    """Have messages quote this function's files, though others of those paths have run since."""
    if program := getattr(declared(function), "__globals__", {}).get(PROGRAM):
        program.quote()


def innermost_line(failure: BaseException) -> tuple[str, int] | None:
    """Where it was raised in a user's file or any of its helpers."""
    frames = traceback.walk_tb(failure.__traceback__)
    own = [(frame.f_code.co_filename, line) for frame, line in frames if PROGRAM in frame.f_globals]
    return own[-1] if own else None


def _described(failure: BaseException, path: str) -> str:
    """An exception from a user's file, as one line that says where."""
    if isinstance(failure, SyntaxError) and is_python(failure.filename or ""):
        return f"{failure.filename}, line {failure.lineno or 1}: {failure.msg}"
    place = innermost_line(failure)
    where = f"{place[0]}, line {place[1]}" if place else path
    return f"{where}: {type(failure).__name__}: {_PACKAGE_NAME.sub('', str(failure))}"


@contextmanager
def blaming(path: str) -> Iterator[None]:
    """What users' code raises is laid at its line, or else at this file."""
    try:
        yield
    except UserCodeError:
        raise
    except (Exception, SystemExit, RanTooLong) as failure:
        raise UserCodeError(_described(failure, path)) from None
