"""Replacing calls to small helpers by their bodies, since a call costs Python more than they do."""

import ast
import itertools
from collections.abc import Callable
from types import FunctionType
from typing import Any

from wyb._export.sources import Sources, is_library
from wyb._export.syntax import (
    assign,
    is_plain,
    is_pure,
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
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._done: dict[FunctionType, ast.FunctionDef | None] = {}
        self._copies = itertools.count(1)

    def definition(self, function: FunctionType) -> ast.FunctionDef | None:
        """The function with its helpers inlined, or None while it is being worked on."""
        if function not in self._done:
            self._done[function] = None
            self._done[function] = self.inlined(self._sources.definition(function))
        return self._done[function]

    def inlined(self, definition: ast.FunctionDef) -> ast.FunctionDef:
        return rebuilt(definition, self._inline) if is_plain(definition) else definition

    def _inline(self, node: Any) -> Any:
        match node:
            case ast.Call() if is_pure(node.args) and (found := self._callee(node)):
                callee, arguments = found
                return (is_pure(callee.body) and _as_expression(callee.body, arguments)) or node
            case ast.Expr(ast.Call() as call):
                return self._spliced(call, ast.Expr, any_size=True) or node
            case ast.Assign(targets, ast.Call() as call):
                return self._spliced(call, lambda last: ast.Assign(targets, last, lineno=0)) or node
            case ast.Return(ast.Call() as call):
                return self._spliced(call, ast.Return) or node
        return node

    def _callee(self, call: ast.Call) -> tuple[ast.FunctionDef, dict[str, ast.expr]] | None:
        """A plain function, and the argument for each of its parameters."""
        function = value_of(call.func)
        if function in (min, max) and len(call.args) == 2:
            function = _smaller if function is min else _larger
        if not isinstance(function, FunctionType) or is_library(function):
            return None
        callee = self.definition(function)
        if callee is None or not is_plain(callee):
            return None
        parameters, defaults = [each.arg for each in callee.args.args], callee.args.defaults
        missing = len(parameters) - len(call.args)
        if not 0 <= missing <= len(defaults):
            return None
        arguments = call.args + defaults[len(defaults) - missing :]
        return callee, dict(zip(parameters, arguments, strict=True))

    def _spliced(
        self, call: ast.Call, finish: Callable[[Any], ast.stmt], any_size: bool = False
    ) -> list[ast.stmt] | None:
        """The callee's statements, if it returns only at its end. `finish` takes its result."""
        if not (found := self._callee(call)):
            return None
        callee, arguments = found
        body, result = callee.body, None
        if isinstance(last := body[-1], ast.Return):
            body, result = body[:-1], last.value
        leaves_early = any(isinstance(node, ast.Return) for node in nodes(body))
        if leaves_early or not (any_size or size(body) <= _LARGEST_BODY):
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

        return [
            *(assign(f"{n}__{copy}", value) for n, value in arguments.items() if n not in passed),
            *rebuilt(body, rename),
            finish(rebuilt(result, rename) or ast.Constant(None)),
        ]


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
