"""Turning a feature set's `out.add(index, value)` calls into a sum in a local variable."""

import ast
from functools import lru_cache
from typing import Any

from wyb._export.syntax import (
    assign,
    constant,
    is_pure,
    load,
    names,
    nodes,
    rebuilt,
    value_of,
)

_REMEMBERED = 1 << 13


def summed(definition: ast.FunctionDef) -> ast.FunctionDef | None:
    """With each `out.add(i, v)` as `total += weights[i] * v`, if `out` has no other use."""

    def change(node: Any) -> Any:
        if pair := _added(node):
            weight = ast.Subscript(load("weights"), pair[0], ast.Load())
            term = ast.BinOp(weight, ast.Mult(), pair[1])
            return assign("total", ast.BinOp(load("total"), ast.Add(), term))
        return node

    changed = rebuilt(_with_remembered_patterns(definition), change)
    return None if "out" in names(changed, ast.Load) else changed


def _added(node: Any) -> tuple[ast.expr, ast.expr] | None:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("out"), "add"), [index, value])):
            return index, value
    return None


def _with_remembered_patterns(definition: ast.FunctionDef) -> ast.FunctionDef:
    """Moves each inner loop that only lists pattern indices into a function with a cache.

    Such a loop reads a small part of the board, and most moves leave that part as it was.
    """
    definition = rebuilt(definition)
    for loop in nodes(definition):
        if isinstance(loop, ast.For) and (lister := _pattern_lister(loop, definition)):
            arguments: list[ast.expr] = [load(each.arg) for each in lister.args.args]
            replacement: Any = ast.parse("for index in _: out.add(index, 1)").body[0]
            loop.target, loop.body = replacement.target, replacement.body
            loop.iter = ast.Call(constant(lister, lister.name), arguments, [])
    return definition


def _pattern_lister(loop: ast.For, whole: ast.FunctionDef) -> ast.FunctionDef | None:
    """The loop as a function that returns its indices, if that is all that the loop does."""

    def listing(node: Any) -> Any:
        if (pair := _added(node)) and value_of(pair[1]) == 1:
            one_more = ast.Tuple([pair[0]], ast.Load())
            return assign("found", ast.BinOp(load("found"), ast.Add(), one_more))
        return node

    body, inside = rebuilt(loop, listing), set(nodes(loop))
    outside = {n.id for n in nodes(whole) if isinstance(n, ast.Name) and n not in inside}
    changed = names(body, ast.Store)
    inputs = names(body, ast.Load) - changed
    if (
        "found" not in changed
        or loop.orelse
        or not is_pure(body)
        or changed & outside
        or any(isinstance(node, ast.For | ast.While | ast.Return) for node in nodes(body.body))
        or not inputs.isdisjoint(_list_names(whole))
    ):
        return None
    lister: Any = ast.parse(f"def pattern_indices({', '.join(sorted(inputs))}): found = ()").body[0]
    lister.body += [body, ast.Return(load("found"))]
    lister.decorator_list = [
        ast.Call(constant(lru_cache, "lru_cache"), [constant(_REMEMBERED)], [])
    ]
    return lister


def _list_names(definition: ast.FunctionDef) -> set[str]:
    """The variables that may hold the state or a table, which make no cheap key for a cache."""
    indexed = [node.value for node in nodes(definition) if isinstance(node, ast.Subscript)]
    return {"state", "out", *(each.id for each in indexed if isinstance(each, ast.Name))}
