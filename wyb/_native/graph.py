"""Everything that a kernel can reach, and a fingerprint of it.

Numba's own cache notices edits to one file only. The fingerprint covers the code of every
function and the value of every constant that ends up in the machine code, wherever it is
defined, so an edited kernel is never served stale.
"""

import dis
import hashlib
import sys
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import EnumType
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, get_type_hints

import numpy as np

from wyb import kernel
from wyb._native import memory
from wyb._native.tables import Constant, as_array, as_constant

_LIBRARIES = sys.stdlib_module_names | {"numpy", "numba"}
_THIS_PROCESS = uuid.uuid4().hex


@dataclass(frozen=True)
class Checked:
    """A user's function: it and all that it calls get bounds checks and inferred types."""

    function: Any


@dataclass(eq=False)
class Node:
    """A function, with what each of its global and enclosed names stands for."""

    function: FunctionType
    checked: bool
    annotations: dict[str, Any] = field(default_factory=dict)
    names: dict[str, Any] = field(default_factory=dict)
    imports_numpy: bool = False
    recursive: bool = False
    fingerprint: str = ""


def trace(function: Any, substitutes: Mapping[Any, Any]) -> Node:
    """The graph under `function`, with placeholder functions, modules and types replaced."""
    return _Tracer(substitutes).resolve(function, checked=False, attributes=[])


def nodes_within(root: Any) -> list[Node]:
    """Each once, starting with the root."""
    found: dict[Node, None] = {}

    def visit(value: Any) -> None:
        if isinstance(value, SimpleNamespace):
            for member in vars(value).values():
                visit(member)
        elif isinstance(value, Node) and value not in found:
            found[value] = None
            for member in value.names.values():
                visit(member)

    visit(root)
    return list(found)


def checked_nodes(function: Any) -> list[Node]:
    """A user's function, and all that it calls."""
    return nodes_within(trace(Checked(function), {}))


class _Tracer:
    def __init__(self, substitutes: Mapping[Any, Any]) -> None:
        self.substitutes = {id(old): new for old, new in substitutes.items()}
        self.nodes: dict[tuple[FunctionType, bool], Node] = {}

    def resolve(
        self, value: Any, checked: bool, attributes: list[str], within: tuple[int, ...] = ()
    ) -> Any:
        value = self.substitutes.get(id(value), value)
        if isinstance(value, Checked):
            value, checked = value.function, True
        value = getattr(value, "py_func", value)  # a user may have applied numba.njit already
        if isinstance(value, FunctionType) and not _is_primitive(value):
            return self._node(value, checked)
        if isinstance(value, SimpleNamespace) or (
            isinstance(value, ModuleType) and not _in_library(value.__name__)
        ):
            members = {name: vars(value)[name] for name in attributes if name in vars(value)}
            # As in `package.module.NAME`. Modules may import one another.
            further, within = [] if id(value) in within else attributes, (*within, id(value))
            return SimpleNamespace(
                **{
                    name: self.resolve(each, checked, further, within)
                    for name, each in members.items()
                }
            )
        return as_constant(value) if checked else as_array(value)

    def _node(self, function: FunctionType, checked: bool) -> Node:
        if known := self.nodes.get((function, checked)):
            known.recursive |= not known.fingerprint
            return known
        node = self.nodes[function, checked] = Node(function, checked)
        if not checked:
            hints = get_type_hints(function).items()
            node.annotations = {name: self.substitutes.get(id(hint), hint) for name, hint in hints}
        used = sorted({name for code in codes_within(function.__code__) for name in code.co_names})
        loaded = _globals_loaded(function.__code__) if checked else used
        visible = {
            name: function.__globals__[name] for name in loaded if name in function.__globals__
        }
        cells = (cell.cell_contents for cell in function.__closure__ or ())
        visible.update(zip(function.__code__.co_freevars, cells, strict=True))
        node.names = {name: self.resolve(value, checked, used) for name, value in visible.items()}
        parts: tuple[Any, ...] = function.__code__, function.__defaults__, checked
        parts += node.annotations, node.names
        if checked:
            node.imports_numpy = imports_numpy(function)
            parts += node.imports_numpy, function.__kwdefaults__, _lines_down(function.__code__)
        node.fingerprint = _digest(_toolchain(checked), _describe(parts))
        return node


def imports_numpy(function: Any) -> bool:
    """Whether the function's file holds NumPy, or anything imported from it."""
    homes = (
        each.__name__ if isinstance(each, ModuleType) else getattr(each, "__module__", None)
        for each in getattr(function, "py_func", function).__globals__.values()
        if isinstance(each, ModuleType) or callable(each)
    )
    return any(str(home).partition(".")[0] == "numpy" for home in homes)


def _lines_down(code: CodeType) -> list[tuple[int, int]]:
    """A Departure gives its line from the top of the function, so that only this can shift it."""
    spans = (span for each in codes_within(code) for span in each.co_lines())
    return [(start, line - code.co_firstlineno) for start, _, line in spans if line]


def _in_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES


def _is_primitive(function: FunctionType) -> bool:
    module = function.__module__
    return module in (kernel.__name__, memory.__name__) or _in_library(module)


def codes_within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_within(constant)


def _globals_loaded(code: CodeType) -> list[str]:
    """Slower than `co_names`, but a function `count` that uses `.count` does not call itself."""
    steps = (step for each in codes_within(code) for step in dis.get_instructions(each))
    return sorted({step.argval for step in steps if step.opname == "LOAD_GLOBAL"})


def _describe(value: Any) -> str:
    match value:
        case Node():
            return value.fingerprint or value.function.__qualname__  # a recursive call
        case CodeType():
            body = value.co_code, value.co_exceptiontable, value.co_consts, value.co_names
            return _describe((*body, value.co_argcount, value.co_freevars))
        case np.ndarray():
            return _digest(f"{value.dtype}{value.shape}", value.tobytes())
        case Constant():
            return _digest(repr(value))
        case SimpleNamespace():
            return _describe(vars(value))
        case dict():
            return _describe(tuple(value.items()))
        case tuple() | list():
            return f"{getattr(value, '_fields', '')}({','.join(map(_describe, value))})"
        case EnumType():
            return _describe(dict(value.__members__))
        case type() if issubclass(value, tuple):
            return repr((value, getattr(value, "_fields", 0), getattr(value, "_field_defaults", 0)))
        case type() if issubclass(value, memory.Struct):
            methods = [each.__code__ for each in vars(value).values() if type(each) is FunctionType]
            return _describe((value.__name__, value.fields, methods))
        case FunctionType():
            return f"{value.__module__}.{value.__qualname__}"
        case ModuleType():
            return value.__name__
    maker = type(value).__module__
    if maker.startswith("numba.") and not maker.startswith("numba.core.types"):
        return f"{_THIS_PROCESS}{id(value)}"  # such as a jitclass, whose code cannot be traced
    return repr(value)


@cache
def _toolchain(checked: bool) -> bytes:
    """The files that decide what machine code a given kernel becomes."""
    here = Path(__file__).parent
    files = [here / "link.py", here / "lowering.py", here / "lanes.py"]
    if checked:
        files += [here / "departures.py", *sorted(here.glob("faithful/*.py"))]
    return _digest(*(file.read_bytes() for file in files)).encode()


def _digest(*parts: str | bytes) -> str:
    joined = b"\0".join(part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(joined).hexdigest()[:20]
