"""One module that holds some statements, and all that they reach."""

import ast
import sys
from copy import copy
from dataclasses import replace
from enum import Enum
from graphlib import CycleError, TopologicalSorter
from pathlib import PurePath
from pprint import pformat
from types import FunctionType, ModuleType
from typing import Any

from wyb._base.errors import UserCodeError
from wyb._compiler.shapes import is_immutable
from wyb._export.inliner import Inliner
from wyb._export.literals import is_data, literal
from wyb._export.runtime.primitives import quickest_popcount
from wyb._export.scopes import bound
from wyb._export.simplifier import UNROLLING, simplified
from wyb._export.sources import (
    NO_LIBRARY,
    OPENS_A_FILE,
    Sources,
    Unexportable,
    Variable,
    is_search,
    refusal,
)
from wyb._export.standard import home_of
from wyb._export.syntax import (
    Outer,
    assign,
    is_plain,
    load,
    named_constant,
    nodes,
    outer_of,
    rebuilt,
)
from wyb._rules.usercode.program import PREFIX
from wyb.kernel import popcount

_SPELLED_OUT = (type(None), bool, int, float, str, bytes, range, list, dict, set, frozenset)
_LONGEST_READABLE = 10_000  # characters, of a table


class Assembly:
    def __init__(self, sources: Sources, unrolling: int = UNROLLING[0]) -> None:
        self._sources, self._unrolling, self.inliner = sources, unrolling, Inliner(sources)
        self._roots: list[ast.stmt] = []
        self._outers: dict[object, Outer] = {}
        self._statements: dict[object, Any] = {}

    def add(self, statement: ast.stmt) -> None:
        """It keeps its names."""
        self._roots.append(self._following(statement, as_written=False))

    def _following(self, statement: ast.stmt, as_written: bool) -> ast.stmt:
        """Code that the optimiser cannot read may pass anything, so its helpers stay as written."""

        def change(node: Any) -> Any:
            if outer := outer_of(node):
                is_optimisable = self._sources.is_optimisable(outer.value)
                node.value = replace(
                    outer, as_written=is_optimisable and not is_search(outer.value)
                )
            return node

        statement = rebuilt(statement, change) if as_written else statement
        for outer in filter(None, map(outer_of, nodes(statement))):
            if outer.key not in self._outers:
                self._outers[outer.key] = outer
                try:
                    if not home_of(outer.value):
                        self._statements[outer.key] = self._following(*self._definition(outer))
                except Unexportable as failure:
                    cause = str(failure).partition(": ")[2]
                    is_named = cause.startswith(outer.name) or not outer.place
                    raise refusal(f"{outer.name}: " * (not is_named) + cause, outer.place) from None
        return statement

    def _definition(self, outer: Outer) -> tuple[Any, bool]:
        value, sources = outer.value, self._sources
        kind = value if isinstance(value, type | FunctionType) else type(value)
        home = kind.__module__.split(".")
        if home[0] == "numpy" or isinstance(value, ModuleType):
            raise refusal(f"{outer.name} {NO_LIBRARY}")
        if home[home[0].startswith(PREFIX)] == "referee":
            raise refusal(f"{outer.name} is the referee's; import it inside the function")
        if isinstance(value, PurePath):
            raise refusal(OPENS_A_FILE)
        if value is popcount:
            return sources.generated("anonymous = make()", {"make": quickest_popcount}), True
        if isinstance(value, ast.FunctionDef):  # generated
            is_ours = is_plain(value) and not sources.as_written
            return simplified(
                self.inliner.inlined(value), self._unrolling
            ) if is_ours else value, False
        if sources.is_optimisable(value) and not outer.as_written:
            inlined: Any = self.inliner.definition(value)
            return simplified(inlined, 0 if is_search(value) else self._unrolling), False
        if isinstance(value, FunctionType | type):
            return sources.read(value), isinstance(value, type) or not is_search(value)
        if isinstance(value, Variable):
            return assign("anonymous", self._spelled(sources.portable(value.first))), True
        return assign("anonymous", self._spelled(value)), True

    def _spelled(self, value: Any) -> ast.expr:
        if self._sources.as_written and is_data(value) and len(repr(value)) <= _LONGEST_READABLE:
            return load(pformat(value, width=88, compact=True, sort_dicts=False))
        try:
            return literal(value, self._part)
        except TypeError:
            raise refusal(f"a {type(value).__name__} {NO_LIBRARY}") from None

    def _part(self, value: Any) -> ast.expr:
        """What may be compared by identity gets a name, so that there is only one of it."""
        value = self._sources.portable(value)
        if type(value) in _SPELLED_OUT or isinstance(value, Enum) or is_immutable(type(value)):
            return literal(value, self._part)
        return named_constant(value, getattr(value, "__name__", type(value).__name__.lower()))

    def parts(self) -> tuple[list[str], list[str], list[str]]:
        """The imports, what was reached, and what was added.

        Outer names are chosen last, when every local name that could hide one is known.
        """
        parts = (part for each in self._statements.values() for part in ast.iter_child_nodes(each))
        taken = bound(nodes([*self._roots, *parts]))
        chosen: dict[object, str] = {}
        for key, outer in self._outers.items():
            wanted = _own_name(outer)
            copies = (f"{wanted}_{number}" for number in range(2, sys.maxsize))
            chosen[key] = next(x for x in copies if x not in taken) if wanted in taken else wanted
            taken.add(chosen[key])

        def named(node: Any) -> Any:
            if outer := outer_of(node):
                return load(chosen[outer.key])
            if isinstance(node, ast.Constant) and repr(node.value).startswith("-"):
                return ast.UnaryOp(ast.USub(), ast.Constant(-node.value))  # type: ignore[operator]
            if isinstance(node, ast.Global):
                node.names = [*map(ast.unparse, node.names)]  # type: ignore[arg-type]
            return node

        def text(key: object) -> str:
            statement, name = rebuilt(self._statements[key], named), chosen[key]
            statement.name, statement.targets, statement.lineno = name, [load(name)], 0
            own = self._outers[key].value
            is_renamed = isinstance(own, type) and own.__name__ != name  # a move's number needs it
            return ast.unparse(statement) + (
                f"\n{name}.__name__ = {name}.__qualname__ = {own.__name__!r}" if is_renamed else ""
            )

        imports = {_import(each.value, chosen[key]) for key, each in self._outers.items()} - {""}
        roots = [ast.unparse(rebuilt(each, named)) for each in self._roots]
        return sorted(imports), [*map(text, self._in_order())], roots

    def _in_order(self) -> list[object]:
        """Each comes after those that it needs as it runs."""
        kinds, order = (ast.FunctionDef, ast.Assign, ast.ClassDef), TopologicalSorter[object]()
        keys = sorted(self._statements, key=lambda key: kinds.index(type(self._statements[key])))
        for key in keys:
            order.add(key)
        for key in keys:
            head = rebuilt(_headed(copy(self._statements[key])), _headed)
            now = filter(None, map(outer_of, nodes(head)))
            order.add(key, *(each.key for each in now if each.key in self._statements))
        try:
            return list(order.static_order())
        except CycleError as cycle:
            outer = self._outers[cycle.args[1][0]]
            raise UserCodeError(f"cannot export {outer.name}, which holds itself") from None


def _headed(node: Any) -> Any:
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        node.body = []
    return node


def _own_name(outer: Outer) -> str:
    own = outer.value.__name__ if isinstance(outer.value, FunctionType | type) else ""
    return next(each for each in (own, outer.name, "anonymous") if each.isidentifier())


def _import(value: Any, name: str) -> str:
    if not (home := home_of(value)) or (home == "builtins" and name == value.__name__):
        return ""
    alias = f" as {name}" * (name != value.__name__)
    if isinstance(value, ModuleType):
        return f"import {home}{alias}"
    return f"from {home} import {value.__name__}{alias}"
