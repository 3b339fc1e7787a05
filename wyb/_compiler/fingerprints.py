"""A digest of all that a translation depends on, which is far quicker to make than it is."""

import hashlib
import marshal
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from wyb._compiler.sources import in_library, source_of


def fingerprint(*subjects: Any) -> str:
    digest = hashlib.sha256(_engine())
    for part in _parts(subjects):
        digest.update(part if isinstance(part, bytes) else repr(part).encode(errors="replace"))
        digest.update(b"\0")
    return digest.hexdigest()[:32]


@cache
def _engine() -> bytes:
    """All of its own files stand for whichever of its functions are used."""
    package, digest = Path(__file__).parents[1], hashlib.sha256(sys.version.encode())
    for folder in ("_compiler", "_rules", "_eval", "_search", "_play", "games", "../learning"):
        files = (package / folder).rglob("*.*")
        for file in sorted(each for each in files if each.suffix in (".py", ".h", ".zlib")):
            digest.update(file.read_bytes())
    return digest.digest() + (package / "kernel.py").read_bytes()


def _is_fixed(module: object) -> bool:
    """An export's own kernels lie outside `_engine`, so they count by their source."""
    is_ours = str(module).partition(".")[0] in ("wyb", "learning")
    return in_library(module) or (is_ours and not str(module).startswith("wyb._export."))


def _parts(root: Any) -> Iterator[Any]:
    waiting, seen = [root], dict[int, tuple[int, Any]]()
    while waiting:
        value = waiting.pop()
        if value is None or type(value) in (int, float, str, bool):
            yield value
        elif id(value) in seen:
            yield f"again {seen[id(value)][0]}"
        else:
            seen[id(value)] = len(seen), value
            own, inner = _opened(value)
            yield from (type(value).__name__, own, len(inner))
            waiting += inner


def _opened(value: Any) -> tuple[Any, list[Any]]:
    """What it is by itself, and what it refers to."""
    cls = type(value)
    if isinstance(value, np.ndarray):
        return value.tobytes(), [str(value.dtype), value.shape]
    if cls in (list, tuple, dict, set, frozenset, bytes):
        with suppress(ValueError):  # it is quick, for a large table
            return marshal.dumps(value, 2), []
    if isinstance(value, list | tuple | set | frozenset | dict):
        return None, [cls, *(value.items() if isinstance(value, dict) else value)]
    if isinstance(value, FunctionType):
        inner = [value.__defaults__, value.__kwdefaults__]
        with suppress(ValueError):  # an empty cell
            inner += [cell.cell_contents for cell in value.__closure__ or ()]
        code, names = value.__code__, value.__globals__
        if _is_fixed(names.get("__name__")):
            return (names["__name__"], code.co_name, code.co_firstlineno), inner
        inner += [(name, names[name]) for name in sorted(_names_in(code)) if name in names]
        return (code.co_filename, hash_of_text(source_of(value)), marshal.dumps(code, 2)), inner
    if isinstance(value, ModuleType | type):
        if _is_fixed(value.__name__ if isinstance(value, ModuleType) else value.__module__):
            return (getattr(value, "__module__", ""), value.__name__), []
        members = [x for x in vars(value).items() if x[0][:2] != "__" or callable(x[1])]
        return value.__name__.rpartition(".")[2], [*getattr(value, "__bases__", ()), *members]
    if isinstance(value, MethodType | partial | property | staticmethod | classmethod):
        parts = ("__func__", "__self__", "func", "args", "keywords", "fget", "fset")
        return None, [getattr(value, name, None) for name in parts]
    if hasattr(value, "__dict__") and (
        not in_library(cls.__module__) or cls.__module__ in ("types", "functools")
    ):
        unread = getattr(cls, "NEVER_COMPILED", ())
        return None, [cls, *(each for each in vars(value).items() if each[0] not in unread)]
    if hasattr(cls, "__slots__") and not in_library(cls.__module__):
        return None, [cls, *(getattr(value, name, None) for name in cls.__slots__)]
    return repr(value), []


@cache
def hash_of_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)
