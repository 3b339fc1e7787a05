"""Statements."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any

from wyb._compiler.attributes import attribute, is_instance, set_attribute, set_subscript, subscript
from wyb._compiler.comparisons import compare, identical, truth
from wyb._compiler.expressions import (
    assign,
    binary,
    branch,
    closure,
    expression,
    note_write,
    spread,
)
from wyb._compiler.numbers import OPERATORS
from wyb._compiler.prelude import lists
from wyb._compiler.sequences import each, is_sequence, length, method_of
from wyb._compiler.sources import assigned
from wyb._compiler.traps import Trap, error
from wyb._compiler.types import class_of
from wyb._compiler.values import NOTHING, Value, scalar, tuple_of
from wyb._compiler.writer import Label, Writer


def block(w: Writer, nodes: Sequence[ast.stmt]) -> None:
    for node in nodes:
        if w.variables is None:
            break
        before, w.scope.node = w.scope.node, node
        with w.attempt():
            _statement(w, node)
        w.scope.node = before


def _statement(w: Writer, node: ast.stmt) -> None:
    scope = w.scope
    match node:
        case ast.Pass() | ast.Global() | ast.Nonlocal() | ast.Expr(value=ast.Constant()):
            pass
        case ast.Expr(value=ast.Yield(value=given)) if scope.on_yield:
            scope.on_yield(expression(w, given) if given else NOTHING)
        case ast.Expr(value=ast.YieldFrom(value=given)) if scope.on_yield:
            each(w, expression(w, given), scope.on_yield)
        case ast.Expr():
            expression(w, node.value)
        case ast.Assign():
            value = w.hold(expression(w, node.value))
            for target in node.targets:
                assign(w, target, value)
        case ast.AnnAssign():
            if node.value:
                assign(w, node.target, expression(w, node.value))
        case ast.AugAssign():
            _update(w, node)
        case ast.Return() if scope.on_return:
            scope.on_return(expression(w, node.value) if node.value else NOTHING)
        case ast.If():
            branch(w, node.test, otherwise := w.label(), when=False)
            block(w, node.body)
            w.jump(end := w.label())
            w.land(otherwise)
            block(w, node.orelse)
            w.land(end)
        case ast.While() | ast.For():
            _loop(w, node)
        case ast.Continue() | ast.Break():
            w.jump(scope.loops[-1][isinstance(node, ast.Break)])
        case ast.Assert():
            branch(w, node.test, holds := w.label(), when=True)
            with w.attempt():
                raise error("fails an assertion")
            w.land(holds)
        case ast.Raise():
            raise error()
        case ast.FunctionDef(decorator_list=[]):
            w.bind(scope, {node.name: closure(w, node)})
        case ast.Match():
            _match(w, node)
        case ast.Try(finalbody=[]) if scope.is_checked:
            block(w, [*node.body, *node.orelse])  # Python is left to handle what is raised
        case ast.Try():
            _catch_traps(w, node)
        case ast.Delete(targets=[ast.Subscript(slice=ast.Slice(step=None)) as target]):
            assign(w, target, tuple_of([]))
        case ast.Delete(targets=[ast.Subscript() as target]) if not isinstance(
            target.slice, ast.Slice
        ):
            note_write(w, container := expression(w, target.value))
            w.call(attribute(w, container, "pop"), expression(w, target.slice))
        case _:
            raise Trap(f"has `{ast.unparse(node).splitlines()[0]:.40}`")


def _update(w: Writer, node: ast.AugAssign) -> None:
    target, name = node.target, OPERATORS[type(node.op)]

    def updated(old: Value) -> Value:
        def apply(one: Value) -> Value:
            method = method_of(one.type, f"__i{name}__")
            if class_of(one.type) in lists.GROWING and name in ("add", "mul"):
                method = getattr(lists.List, f"__i{name}__")
            if not method:
                return binary(w, name, one, operand)
            note_write(w, one)
            return w.call(method, one, operand)

        old, operand = w.hold(old), w.hold(expression(w, node.value))
        return w.cases(old, apply)

    if isinstance(target, ast.Name):
        return assign(w, target, updated(expression(w, target)))
    note_write(w, owner := w.hold(expression(w, target.value)))
    if isinstance(target, ast.Attribute):
        return set_attribute(w, owner, target.attr, updated(attribute(w, owner, target.attr)))
    index = w.hold(expression(w, target.slice))
    set_subscript(w, owner, index, updated(subscript(w, owner, index)))


def _loop(w: Writer, node: ast.While | ast.For) -> None:
    scope, end = w.scope, w.label()
    owners = ((scope.owner(name), name) for name in sorted(assigned(node)))
    changing = [(owner.path, name) for owner, name in owners if owner]

    def body(value: Value | None = None) -> None:
        scope.loops.append((following := w.label(), end))
        with w.attempt():
            if value:
                assign(w, node.target, value)  # type: ignore[union-attr]
            block(w, node.body)
        scope.loops.pop()
        w.land(following)

    if isinstance(node, ast.For):
        each(w, expression(w, node.iter), body, changing)
    else:
        done = w.label()
        with w.loop(None, changing):
            branch(w, node.test, done, when=False)
            if w.variables is not None:
                body()
        w.land(done)
    block(w, node.orelse)
    w.land(end)


def _catch_traps(w: Writer, node: ast.Try) -> None:
    """The engine's `except Trap`. An exception from Python itself passes through."""
    if w.scope.is_checked:
        raise Trap("has `finally`")
    before, outer, called = dict(w.variables), w.handler, len(w.function.callees)
    w.handler = handler = Label(w.name("L"))
    block(w, node.body)
    w.jump(end := w.label())
    w.handler, w.variables, w.tried = outer, before, w.function.callees[called:]
    w.emit(f"{handler.name}:;")
    w.leave("s<0", "s")
    block(w, node.handlers[0].body)
    w.land(end)


def _match(w: Writer, node: ast.Match) -> None:
    subject, end = w.hold(expression(w, node.subject)), w.label()
    for case in node.cases:
        _require(w, case.pattern, subject, failed := w.label())
        if case.guard:
            branch(w, case.guard, failed, when=False)
        block(w, case.body)
        w.jump(end)
        w.land(failed)
    w.land(end)


def _require(w: Writer, pattern: Any, value: Value, failed: Label) -> None:
    """Bind the pattern's names, or jump."""
    if w.variables is None:
        return
    with w.attempt():
        match pattern:
            case ast.MatchValue():
                w.jump(failed, compare(w, "eq", value, expression(w, pattern.value)), when=False)
            case ast.MatchSingleton():
                w.jump(failed, identical(w, value, w.constant(pattern.value)), when=False)
            case ast.MatchAs() | ast.MatchStar():
                if getattr(pattern, "pattern", None):
                    _require(w, pattern.pattern, value, failed)  # type: ignore[union-attr]
                if pattern.name:
                    assign(w, ast.Name(pattern.name), w.alive(value))
            case ast.MatchOr():
                matched = w.label()
                for choice in pattern.patterns:
                    _require(w, choice, value, following := w.label())
                    w.jump(matched)
                    w.land(following)
                w.jump(failed)
                w.land(matched)
            case ast.MatchSequence():
                w.cases(value, lambda one: _require_items(w, pattern.patterns, one, failed))
            case ast.MatchClass():
                cls = expression(w, pattern.cls)
                w.cases(value, lambda one: _require_fields(w, pattern, cls, one, failed))
            case _:
                raise Trap("matches a dict")


def _require_items(w: Writer, patterns: list[Any], value: Value, failed: Label) -> Value:
    star = next((at for at, x in enumerate(patterns) if isinstance(x, ast.MatchStar)), None)
    if not is_sequence(value.type) or class_of(value.type) in (str, bytes):
        w.jump(failed)
        return NOTHING
    least = scalar(len(patterns) - (star is not None))
    w.jump(failed, compare(w, "eq" if star is None else "ge", length(w, value), least), when=False)
    for inner, piece in zip(patterns, spread(w, w.alive(value), len(patterns), star), strict=True):
        _require(w, inner, piece, failed)
    return NOTHING


def _require_fields(w: Writer, pattern: Any, cls: Value, value: Value, failed: Label) -> Value:
    w.jump(failed, truth(w, is_instance(w, value, cls)), when=False)
    names = getattr(cls.known, "__match_args__", [None])[: len(pattern.patterns)]
    inners = [*pattern.patterns, *pattern.kwd_patterns]
    for name, inner in zip([*names, *pattern.kwd_attrs], inners, strict=True):
        _require(w, inner, attribute(w, w.alive(value), name) if name else value, failed)
    return NOTHING
