"""Letting a user compare a value that may be None, such as the piece on a cell off the board.

Numba compiles `==` on such a value, and then raises an error whenever it is None.
"""

import ast
from typing import Any

EQUAL = "_wyb_equal"  # the name of `equal` in a user's module


def equal(first: Any, second: Any) -> Any:
    if first is None:
        return second is None
    if second is None:
        return False
    return first == second


def allow_comparing_none(module: ast.Module) -> None:
    functions = [each for each in module.body if isinstance(each, ast.FunctionDef)]
    givers: set[str] = set()  # the functions that may return None
    while found := {each.name for each in functions if _may_return_none(each, givers)} - givers:
        givers |= found
    for function in functions:
        _Comparer(_sources_in(function, givers)).visit(function)


def _may_return_none(function: ast.FunctionDef, givers: set[str]) -> bool:
    sources = _sources_in(function, givers)
    returns = [node for node in ast.walk(function) if isinstance(node, ast.Return)]
    falls_through = returns and isinstance(function.body[-1], ast.If | ast.For)
    return bool(falls_through) or any(_may_be_none(each.value, sources) for each in returns)


def _sources_in(function: ast.FunctionDef, givers: set[str]) -> set[str]:
    """`givers`, and the function's variables that may hold None."""
    sources = set(givers)
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Name(name)], value) if _may_be_none(value, sources):
                sources.add(name)
    return sources


def _may_be_none(node: ast.expr | None, sources: set[str]) -> bool:
    match node:
        case None | ast.Constant(None):
            return True
        case ast.Name(name) | ast.Call(ast.Name(name)):
            return name in sources
        case ast.IfExp(_, first, second):
            return _may_be_none(first, sources) or _may_be_none(second, sources)
    return False


class _Comparer(ast.NodeTransformer):
    def __init__(self, sources: set[str]) -> None:
        self._sources = sources

    def visit_Compare(self, comparison: ast.Compare) -> ast.AST:
        self.generic_visit(comparison)
        match comparison:
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as kind], [right]) if any(
                _may_be_none(each, self._sources) for each in (left, right)
            ):
                call = ast.Call(ast.Name(EQUAL, ast.Load()), [left, right], [])
                test = call if isinstance(kind, ast.Eq) else ast.UnaryOp(ast.Not(), call)
                return ast.fix_missing_locations(ast.copy_location(test, comparison))
        return comparison
