"""Replacing calls to small helpers by their bodies, since a call costs Python more than they do."""

import ast
import itertools
from collections.abc import Callable
from functools import reduce
from types import FunctionType
from typing import Any

from wyb._export.simplifier import pruned
from wyb._export.sources import Sources, is_search
from wyb._export.syntax import (
    assign,
    is_pure,
    load,
    names,
    nodes,
    rebuilt,
    size,
    value_of,
)

_LARGEST_EXPRESSION = 2000  # in nodes, before repeats are shared
_LARGEST_BODY = 200


def _smaller(first: float, second: float) -> float:
    return second if second < first else first


def _larger(first: float, second: float) -> float:
    return second if second > first else first


class Inliner:
    """For functions that `Sources.is_optimisable`."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._done: dict[FunctionType, ast.FunctionDef | None] = {}
        self._copies = itertools.count(1)

    def definition(self, function: FunctionType) -> ast.FunctionDef | None:
        """The function with its helpers inlined, or None while it is being worked on."""
        if function not in self._done:
            self._done[function] = None
            self._done[function] = self.inlined(self._sources.read(function), is_search(function))
        return self._done[function]

    def inlined(self, definition: ast.FunctionDef, is_sparing: bool = False) -> ast.FunctionDef:
        """If it `is_sparing`, it copies no loop, and no variable's value, and so stays short."""
        return rebuilt(definition, lambda node: self._inline(pruned(node), is_sparing))

    def _inline(self, node: Any, is_sparing: bool) -> Any:
        finish: Callable[[Any], ast.stmt]
        match node:
            case ast.AugAssign(ast.Name(name), operator, value):
                return assign(name, ast.BinOp(load(name), operator, value))
            case ast.Subscript(table, ast.Tuple(indices), ast.Load()):  # of an array
                return reduce(lambda row, at: ast.Subscript(row, at, ast.Load()), indices, table)
            case ast.Call() if is_pure(node.args) and (found := self._callee(node)):
                callee, arguments = found
                if is_sparing and names(callee.body, ast.Store):
                    return node
                result = _only_calls_last(callee) and _as_expression(callee.body, arguments)
                if isinstance(result, ast.Call):  # perhaps of a function that was an argument
                    return self._inline(result, is_sparing)
                return rebuilt(result, pruned) or node
            case ast.Expr(ast.Call() as call):
                finish = ast.Expr
            case ast.Assign(targets, ast.Call() as call):
                finish = lambda last: ast.Assign(rebuilt(targets), last, lineno=0)  # noqa: E731
            case ast.Return(ast.Call() as call):
                finish = ast.Return
            case _:
                return node
        return self._spliced(call, finish, is_sparing) or node

    def _callee(self, call: ast.Call) -> tuple[ast.FunctionDef, dict[str, ast.expr]] | None:
        """A plain function, and the argument for each of its parameters."""
        function = value_of(call.func)
        if function in (min, max) and len(call.args) == 2:
            function = _smaller if function is min else _larger
        if not self._sources.is_optimisable(function):
            return None
        callee = self.definition(function)
        if callee is None or any(value_of(each) is function for each in nodes(callee)):
            return None
        parameters, defaults = [each.arg for each in callee.args.args], callee.args.defaults
        missing = len(parameters) - len(call.args)
        if not 0 <= missing <= len(defaults):
            return None
        arguments = call.args + defaults[len(defaults) - missing :]
        return callee, dict(zip(parameters, arguments, strict=True))

    def _spliced(
        self, call: ast.Call, finish: Callable[[Any], ast.stmt], is_sparing: bool
    ) -> list[ast.stmt] | None:
        """The callee's statements. `finish` takes its result."""
        if not (found := self._callee(call)):
            return None
        callee, arguments = found
        body, kinds = callee.body, {*map(type, nodes(callee.body))}
        any_size = finish is ast.Expr and ast.Return not in kinds and not is_sparing
        if (is_sparing and kinds & {ast.For, ast.While}) or (
            size(body) > _LARGEST_BODY and not any_size
        ):
            return None
        copy, changed = next(self._copies), names(body, ast.Store)
        passed = {
            name: argument
            for name, argument in arguments.items()
            if name not in changed and isinstance(argument, ast.Name | ast.Constant)
        }

        def rename(node: Any) -> Any:
            if not isinstance(node, ast.Name):
                return node
            return rebuilt(passed.get(node.id)) or ast.Name(f"{node.id}__{copy}", node.ctx)

        given = [assign(f"{n}__{copy}", value) for n, value in arguments.items() if n not in passed]
        ended = _ended(rebuilt(body, rename), finish)
        return ended and given + ended


def _ended(body: list[ast.stmt], finish: Callable[[Any], ast.stmt]) -> list[ast.stmt] | None:
    """With `finish` in place of each return, and nothing after it. None if one is in a loop."""
    for at, statement in enumerate(body):
        if isinstance(statement, ast.Return):
            return [*body[:at], finish(statement.value or ast.Constant(None))]
        if any(isinstance(node, ast.Return) for node in nodes(statement)):
            if not isinstance(statement, ast.If):
                return None
            first = _ended(statement.body + rebuilt(body[at + 1 :]), finish)
            second = _ended(statement.orelse + body[at + 1 :], finish)
            return first and second and [*body[:at], ast.If(statement.test, first, second)]
    return [*body, finish(ast.Constant(None))]


def _only_calls_last(callee: ast.FunctionDef) -> bool:
    """Whether nothing that it does could change what an argument means."""
    match callee.body:
        case [*before, ast.Return(ast.Call(function, arguments))]:
            return is_pure([*before, function, *arguments])
    return is_pure(callee.body)


def _as_expression(body: list[ast.stmt], known: dict[str, ast.expr]) -> ast.expr | None:
    """What a body of assignments and early returns gives, in terms of the `known` values."""

    def filled(tree: Any) -> Any:
        return rebuilt(tree, lambda n: rebuilt(known[n.id]) if isinstance(n, ast.Name) else n)

    for at, statement in enumerate(body):
        if isinstance(statement, ast.Assign | ast.Return) and (
            not names(statement, ast.Load) <= known.keys()
            or max(map(size, known.values()), default=0) > _LARGEST_EXPRESSION
        ):
            return None
        match statement:
            case ast.Pass():
                pass
            case ast.Return(value) if value:
                return filled(value)
            case ast.Assign([ast.Name(name)], value):
                known = known | {name: filled(value)}
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                if not all(isinstance(target, ast.Name) for target in targets):
                    return None
                known = known | dict(zip(map(ast.unparse, targets), filled(values), strict=True))
            case ast.If(test, [*_, ast.Return()] as chosen, otherwise):
                first = _as_expression(chosen, known)
                second = _as_expression(otherwise + body[at + 1 :], known)
                whole = first and second and names(test, ast.Load) <= known.keys()
                return (
                    ast.IfExp(filled(test), first, second) if first and second and whole else None
                )
            case _:
                return None
    return None
