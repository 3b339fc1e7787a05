"""Syntax trees in which every name from outside a function is replaced by what it stands for.

A number is an ordinary constant. Anything else is a constant that holds an `Outer`.
"""

import ast
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from wyb.kernel import popcount

_PURE_FUNCTIONS = (abs, bool, float, int, len, max, min, popcount, range)
_PLAIN = (
    *(ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Pass),
    *(ast.If, ast.While, ast.For, ast.Break, ast.Continue),
    *(ast.Constant, ast.Name, ast.Tuple, ast.Subscript, ast.Attribute, ast.Call),
    *(ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp),
    *(ast.expr_context, ast.unaryop, ast.operator, ast.boolop, ast.cmpop),
)


@dataclass(frozen=True, eq=False)
class Outer:
    """A table, a function or a module, and the name that the source knew it by."""

    value: Any
    name: str

    @property
    def key(self) -> object:
        """Equal numbers are often one object, and must still keep their own names."""
        return (self.name, repr(self.value)) if _is_simple(self.value) else id(self.value)


def _is_simple(value: Any) -> bool:
    return value is None or type(value) in (bool, int, float, str)


def constant(value: Any, name: str = "TABLE") -> ast.Constant:
    return ast.Constant(value) if _is_simple(value) else named_constant(value, name)


def named_constant(value: Any, name: str) -> ast.Constant:
    held: Any = Outer(value, name)
    return ast.Constant(held)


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
    if isinstance(tree, list):
        parts = (rebuilt(each, change) for each in tree)
        return [each for part in parts for each in (part if isinstance(part, list) else [part])]
    if not isinstance(tree, ast.AST):
        return tree
    node = type(tree)(**{name: rebuilt(field, change) for name, field in ast.iter_fields(tree)})
    return change(ast.copy_location(node, tree))


def nodes(tree: Any) -> Iterator[Any]:
    for root in tree if isinstance(tree, list) else [tree]:
        yield from ast.walk(root)


def size(tree: Any) -> int:
    return sum(isinstance(node, ast.expr) for node in nodes(tree))


def names(tree: Any, use: type[ast.expr_context]) -> set[str]:
    return {n.id for n in nodes(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def local_names(function: ast.FunctionDef) -> set[str]:
    found = names(function, ast.Store)
    for node in nodes([function.args, *function.body]):
        match node:
            case ast.alias(name, other):
                found.add(other or name.partition(".")[0])
            case ast.arg(name) | ast.FunctionDef(name) | ast.ExceptHandler(name=str(name)):
                found.add(name)
            case ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
                found.add(name)
    return found


def is_pure_call(call: ast.Call) -> bool:
    if isinstance(call.func, ast.Attribute):
        return call.func.attr == "bit_length"
    function = value_of(call.func)
    return function in _PURE_FUNCTIONS or getattr(function, "__self__", None) is math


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
