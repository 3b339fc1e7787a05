"""Syntax trees in which every name from outside a function is replaced by what it stands for.

A number is an ordinary constant. Anything else is a constant that holds an `Outer`.
"""

import ast
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from wyb.kernel import popcount

_PURE_FUNCTIONS = (abs, bool, float, int, len, max, min, popcount, range)
# Contexts and operators hold nothing, so walks pass them by, and copies share them.
_NODES = frozenset(
    kind
    for kind in vars(ast).values()
    if isinstance(kind, type) and (issubclass(kind, ast.stmt) or getattr(kind, "_fields", None))
)
_BRANCHES = _NODES | {list}
_PLAIN = (
    *(ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Pass),
    *(ast.If, ast.While, ast.For, ast.Break, ast.Continue),
    *(ast.Constant, ast.Name, ast.Tuple, ast.Subscript, ast.Attribute, ast.Call),
    *(ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp),
)


@dataclass(frozen=True, eq=False)
class Outer:
    """A table, a function, a class or a module, and the name that the source knew it by."""

    value: Any
    name: str
    place: str = ""  # the user's file and line that mention it
    as_written: bool = False  # for a function that could be optimised, but not for this caller

    @property
    def key(self) -> object:
        """Equal numbers are often one object, and must still keep their own names."""
        if _is_number(self.value):
            return self.name, repr(self.value)
        return id(self.value), self.as_written


def _is_number(value: Any) -> bool:
    return value is None or type(value) in (bool, int, float)


def constant(value: Any, name: str = "TABLE", place: str = "") -> ast.Constant:
    return ast.Constant(value) if _is_number(value) else named_constant(value, name, place)


def named_constant(value: Any, name: str, place: str = "") -> ast.Constant:
    held: Any = Outer(value, name, place)
    return ast.Constant(held)


def outer_of(node: Any) -> Outer | None:
    held: Any = node.value if isinstance(node, ast.Constant) else None
    return held if isinstance(held, Outer) else None


def value_of(node: ast.AST) -> Any:
    """What a constant stands for. None if the node is no constant."""
    held: Any = node.value if isinstance(node, ast.Constant) else None
    return held.value if isinstance(held, Outer) else held


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value, lineno=0)


def rebuilt(tree: Any, change: Callable[[Any], Any] = lambda node: node) -> Any:
    """A copy of a node or a list of them, with `change` applied from the leaves up.

    `change` may turn a statement into a list of any number.
    """
    if type(tree) is list:
        parts: list[Any] = []
        for each in tree:
            part = rebuilt(each, change)
            parts += part if type(part) is list else (part,)
        return parts
    if type(tree) not in _NODES:
        return tree
    node = ast.AST.__new__(type(tree))
    node.__dict__ = fields = tree.__dict__.copy()
    for name, field in fields.items():
        if type(field) in _BRANCHES:
            fields[name] = rebuilt(field, change)
    return change(node)


def nodes(tree: Any) -> list[Any]:
    found = [*tree] if type(tree) is list else [tree]
    for node in found:  # which grows
        for name in node._fields:
            if type(field := getattr(node, name, None)) in _NODES:
                found.append(field)
            elif type(field) is list:
                found += [each for each in field if type(each) in _NODES]
    return found


def size(tree: Any) -> int:
    return sum(isinstance(node, ast.expr) for node in nodes(tree))


def names(tree: Any, use: type[ast.expr_context]) -> set[str]:
    return {n.id for n in nodes(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def is_pure_function(function: Any) -> bool:
    return function in _PURE_FUNCTIONS or getattr(function, "__self__", None) is math


def is_pure_call(call: ast.Call) -> bool:
    if isinstance(call.func, ast.Attribute):
        return call.func.attr == "bit_length"
    return is_pure_function(value_of(call.func))


def is_pure(tree: Any) -> bool:
    """Whether evaluating it changes nothing, so that it can be repeated, delayed or dropped."""
    return not any(
        isinstance(node, ast.NamedExpr)
        or (isinstance(node, ast.Call) and not is_pure_call(node))
        or (isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store))
        for node in nodes(tree)
    )


def is_plain(function: ast.FunctionDef) -> bool:
    """Whether it keeps to the part of Python that the optimiser understands."""
    taken = function.args
    fancy = taken.vararg or taken.kwarg or taken.kwonlyargs or taken.posonlyargs
    return not fancy and all(isinstance(node, _PLAIN) for node in nodes(function.body))
