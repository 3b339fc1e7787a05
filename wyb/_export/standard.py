"""Python's own library: where a thing is in it, and the oldest version that some code needs."""

import ast
import sys
from types import ModuleType
from typing import Any, NamedTuple

from wyb._export.syntax import value_of

_IN_MODULES = {
    9: "lcm nextafter ulp cache randbytes TopologicalSorter",
    10: "pairwise KW_ONLY NoneType",
    11: "cbrt exp2 StrEnum ReprEnum verify member nonmember assert_never call",
    12: "batched sumprod",
    13: "fma",
}
_METHODS = {"removeprefix": 9, "removesuffix": 9, "bit_count": 10}
_KEYWORDS = {
    10: "dataclass.slots dataclass.kw_only dataclass.match_args field.kw_only zip.strict "
    "bisect_left.key bisect_right.key insort_left.key insort_right.key",
    11: "dataclass.weakref_slot",
}
_SYNTAX = {"Match": (10, "match"), "TryStar": (11, "except*"), "TypeVar": (12, "[T]")}


class Need(NamedTuple):
    minor: int = 8
    cause: str = ""

    @property
    def version(self) -> str:
        return f"3.{self.minor}"

    @property
    def notes(self) -> list[str]:
        return [f"It needs Python {self.version} or later, for {self.cause}."] * bool(self.cause)


def need_of(node: Any) -> Need:
    """For this node alone, whose outer names have been resolved."""
    match node:
        case ast.Attribute(_, name) if name in _METHODS:
            return Need(_METHODS[name], name)
        case ast.Call(ast.Attribute(_, "to_bytes" | "from_bytes" as name), [] | [_], []):
            return Need(11, f"{name} with no byteorder")
        case ast.Call(function, _, keywords):
            options = (f"{_library_name(function)}.{each.arg}" for each in keywords)
            found = max((_listed(_KEYWORDS, each) for each in options), default=Need())
            return found._replace(cause=f"{found.cause.replace('.', '(')}=)")
        case ast.BinOp(left, ast.BitOr(), right) | ast.AugAssign(left, ast.BitOr(), right):
            for operand in (left, right):
                if isinstance(value_of(operand), type):
                    return Need(10, "| between classes")
                if isinstance(operand, ast.Dict | ast.DictComp) or type(value_of(operand)) is dict:
                    return Need(9, "| between dicts")
        case ast.Subscript(table) if value_of(table) in (list, dict, set, tuple):
            return Need(9, f"{value_of(table).__name__}[...]")
    return max(
        Need(*_SYNTAX.get(type(node).__name__, ())), _listed(_IN_MODULES, _library_name(node))
    )


def _library_name(node: Any) -> str:
    if isinstance(node, ast.Attribute) and isinstance(value_of(node.value), ModuleType):
        return getattr(getattr(value_of(node.value), node.attr, None), "__name__", node.attr)
    return value_of(node).__name__ if home_of(value_of(node)) else ""


def _listed(table: dict[int, str], name: str) -> Need:
    found = (Need(minor, name) for minor in table if name and name in table[minor].split())
    return next(found, Need())


def home_of(value: Any) -> str | None:
    """The standard module to import it from, if it is in one."""
    if isinstance(value, ModuleType):
        return value.__name__ if _is_standard(value.__name__) else None
    name, module = getattr(value, "__name__", None), getattr(value, "__module__", None)
    if isinstance(name, str) and isinstance(module, str) and _is_standard(module):
        for home in (module.lstrip("_").partition(".")[0], module):  # private ones come and go
            if getattr(sys.modules.get(home), name, None) is value:
                return home
    return None


def _is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names
