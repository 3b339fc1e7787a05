"""From Python functions to the text of a C library."""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from wyb._compiler import calls, intrinsics, statements, views  # noqa: F401
from wyb._compiler.memory import signature
from wyb._compiler.program import Function, Program
from wyb._compiler.sources import code_of
from wyb._compiler.traps import Site, Trap
from wyb._compiler.types import NONE
from wyb._compiler.values import Value
from wyb._compiler.writer import Scope, Writer

_SHORT = 1500  # characters of C, up to which a function is always inlined
_MOST_DRAFTS = 40
_STACK = 20_000  # Python frames: each level of the source takes about ten


@dataclass(frozen=True)
class Translation:
    text: str
    sites: list[Site]  # from number 1 up
    reached: dict[str, list[int]]  # the sites under each entry
    tables: Mapping[str, Any]  # the arrays of constants, by their names in C


class _Translator(Writer):
    def block(self, nodes: Sequence[ast.stmt]) -> None:
        statements.block(self, nodes)

    def constant(self, value: Any) -> Value:
        return views.constant(self, value)

    def call(self, function: Any, /, *arguments: Value, **keywords: Value) -> Value:
        callee = function if isinstance(function, Value) else self.constant(function)
        return calls.call(self, callee, list(arguments), keywords)

    def rewritten(self, function: Function, fill: Callable[[Writer], None]) -> None:
        function.is_being_written, function.written_in = True, self.program.round
        for _ in range(_MOST_DRAFTS):
            function.callees, function.sites, could_trap = [], set(), function.may_trap
            fill(writer := _Translator(self.program, function))
            function.body = writer.text()
            function.cost, function.effects = writer.cost, set(writer.effects)
            if not writer.is_stale and (
                could_trap == function.may_trap or not function.is_recursive
            ):
                break
        else:
            raise Trap("has types that never settle")
        function.is_being_written, function.is_settled = False, not writer.is_open
        function.size = len(function.body) + sum(x.size for x in function.callees if x.is_short)
        function.is_short = function.size < _SHORT and not function.is_recursive
        function.head = f"{'INLINE' if function.is_short else 'static'} {function.head}"


def translate(*libraries: tuple[Mapping[str, Any], Mapping[Any, Any], int]) -> Translation:
    """Each has its entries, its substitutes and its wideness.

    An entry becomes `W k_NAME(R *r, arguments, result *out)`, which returns 0 or a site.
    """
    program, limit = Program(), sys.getrecursionlimit()
    roots = {}
    sys.setrecursionlimit(max(limit, _STACK))
    try:
        for entries, substitutes, wideness in libraries:
            program.begin(substitutes, wideness)
            for name, entry in entries.items():
                roots[name] = root = Function(f"k_{name}")
                fill = partial(_fill_entry, entry, *signature(entry))
                calls.settle(_Translator(program, root), root, fill)
                root.head = root.head.split(" ", 1)[1]
    finally:
        sys.setrecursionlimit(limit)
    reached = {
        name: sorted({site for each in program.reached(root) for site in each.sites})
        for name, root in roots.items()
    }
    return Translation(program.text(*roots.values()), list(program.sites), reached, program.tables)


def _fill_entry(entry: Any, parameters: list[Any], result: Any, w: Writer) -> None:
    code = code_of(entry)
    w.scope, w.function.may_trap = Scope(code, set(), (), False, code.node), True
    with w.attempt():
        value = w.call(entry, *(Value(kind, f"a{at}") for at, kind in enumerate(parameters)))
        w.emit(
            f"*out={0 if value.type == NONE else calls.coerced(w, value, result).code};return 0;"
        )
    given = "".join(f"{w.program.c(kind)} a{at}," for at, kind in enumerate(parameters))
    w.function.head = f"W {w.function.name}(R*r,{given}{result.c}*out)"
