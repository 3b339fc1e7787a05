"""Folding constants, unrolling short loops, and computing each repeated expression once.

This is value numbering. Expressions get the same number when they must have the same value. The
first one is saved with `:=`, and later ones read it back. Whatever is never read is then dropped.
"""

import ast
import itertools
import operator
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from wyb._export.syntax import (
    constant,
    is_plain,
    is_pure,
    is_pure_call,
    load,
    names,
    nodes,
    rebuilt,
    size,
    value_of,
)

_MEMORY = "<memory>"  # a variable that changes whenever any list might
_MOST_TURNS = 64
UNROLLING = (20_000, 1000, 200, 0)
"""Limits on the nodes in an unrolled loop, from the quickest code to the shortest."""

_OPERATIONS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_NEUTRAL_ON_LEFT: dict[type, int] = {ast.Add: 0, ast.BitOr: 0, ast.BitXor: 0, ast.Mult: 1}
_NEUTRAL_ON_RIGHT = _NEUTRAL_ON_LEFT | {ast.Sub: 0, ast.LShift: 0, ast.RShift: 0}

Numbered = tuple[ast.expr, int]


def simplified(definition: ast.FunctionDef, unrolling: int = UNROLLING[0]) -> ast.FunctionDef:
    if not is_plain(definition):
        return definition
    result = rebuilt(definition)
    result.body = _Numbering(unrolling).block(result.body)
    wanted = None
    while wanted != (wanted := names(result, ast.Load)):
        result = _without_unread(result, wanted)
    return _with_short_names(result)


def _with_short_names(definition: ast.FunctionDef) -> ast.FunctionDef:
    """Those that inlining and sharing have made up, since a contest counts characters."""
    used = [node for node in nodes(definition) if isinstance(node, ast.Name)]
    taken = {node.id for node in used} | {each.arg for each in definition.args.args}
    short: dict[str, str] = {}
    for name in sorted(names(definition, ast.Store) - {each.arg for each in definition.args.args}):
        stem, gap, _ = name.rpartition("__")
        if gap and (stem := stem.partition("__")[0]):
            options = (f"{stem}{copy or ''}" for copy in itertools.count())
            taken.add(short.setdefault(name, next(x for x in options if x not in taken)))
    for node in used:
        node.id = short.get(node.id, node.id)
    return definition


def pruned(node: Any) -> Any:
    """Without what its constant parts rule out. Those parts must have been pruned already."""
    match node:
        case ast.Name() | ast.Constant():
            return node
        case ast.If(ast.Constant() as test) | ast.IfExp(ast.Constant() as test):
            return node.body if value_of(test) else node.orelse
        case ast.IfExp(test, ast.Constant(0) as zero, ast.Constant(0)) if is_pure(test):
            return zero
        case ast.For() if value_of(node.iter) == range(0):
            return node.orelse
        case ast.BoolOp(kind, [ast.Constant() as first, *rest]):
            if bool(value_of(first)) == isinstance(kind, ast.Or):
                return first
            return pruned(ast.BoolOp(kind, rest)) if rest[1:] else rest[0]
        case ast.FunctionDef() | ast.If() | ast.While() | ast.For():
            ends = [at for at, each in enumerate(node.body) if isinstance(each, ast.Return)]
            node.body = node.body[: ends[0] + 1 if ends else None] or [ast.Pass()]
    return _folded(node) or node


def _without_unread(definition: ast.FunctionDef, wanted: set[str]) -> ast.FunctionDef:
    def change(node: Any) -> Any:
        match node:
            case ast.NamedExpr(ast.Name(name), value) if name not in wanted:
                return value
            case ast.Assign([ast.Name(name)], value) if name not in wanted and is_pure(value):
                return []
            case ast.Expr(ast.Constant()) | ast.Pass():
                return []
        return pruned(node)

    return rebuilt(definition, change)


class _Numbering:
    def __init__(self, unrolling: int) -> None:
        self._unrolling, self._fresh = unrolling, itertools.count()
        self._numbers: dict[Hashable, int] = {}
        self._constants: dict[int, ast.Constant] = {}
        self._variables = {_MEMORY: next(self._fresh)}
        self._holders: dict[int, str] = {}  # a variable that had this value, and may still
        self._saved: dict[int, str] = {}  # values that every path to here has computed

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        return [done for each in statements for done in self._statement(each)]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        match node:
            case ast.Assign():
                return self._assignment(node)
            case ast.AugAssign():
                self._visit_parts(node.target)
                node.value, _ = self._visit(node.value)
                self._forget({_MEMORY})
            case ast.Expr(value) | ast.Return(value) if value:
                node.value, _ = self._visit(value)
            case ast.If():
                changed = _changed_by(node)
                node.test, _ = self._visit(node.test)
                if isinstance(node.test, ast.Constant):
                    return self.block(node.body if value_of(node.test) else node.orelse)
                node.body, node.orelse = self._branch(node.body), self._branch(node.orelse)
                self._forget(changed)
            case ast.For() | ast.While():
                return self._loop(node)
        return [node]

    def _assignment(self, node: ast.Assign) -> list[ast.stmt]:
        targets = node.targets
        if isinstance(node.value, ast.Tuple) and len(_elements(targets)) == len(node.value.elts):
            targets = _elements(targets)
            parts = [self._visit(each) for each in node.value.elts]
            node.value.elts, numbers = [part for part, _ in parts], [number for _, number in parts]
        else:
            node.value, number = self._visit(node.value)
            numbers, row = [number] * len(targets), value_of(node.value)
            if isinstance(row, tuple | list) and row and len(_elements(targets)) == len(row):
                pairs = zip(_elements(targets), row, strict=True)
                return self.block([ast.Assign([to], constant(v), lineno=0) for to, v in pairs])
        for target, number in zip(targets, numbers, strict=True):
            if isinstance(target, ast.Name):
                self._variables[target.id] = number
                self._holders[number] = target.id
            else:
                if not isinstance(target, ast.Tuple):
                    self._visit_parts(target)
                self._forget(_changed_by(target))
        return [node]

    def _loop(self, node: ast.For | ast.While) -> list[ast.stmt]:
        changed = _changed_by(node)
        if isinstance(node, ast.For):
            node.iter, _ = self._visit(node.iter)
            if _can_unroll(node, self._unrolling):
                turns = (
                    [ast.Assign([node.target], constant(each), lineno=0), *node.body]
                    for each in value_of(node.iter)
                )
                return self.block(rebuilt([*itertools.chain(*turns), *node.orelse]))
        self._forget(changed)
        with self._perhaps():
            if isinstance(node, ast.While):
                node.test, _ = self._visit(node.test)
            node.body = self.block(node.body)
        self._forget(changed)
        node.orelse = self._branch(node.orelse)
        self._forget(changed)
        return [node]

    def _branch(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        before = dict(self._variables)
        with self._perhaps():
            statements = self.block(statements)
        self._variables = before
        return statements

    @contextmanager
    def _perhaps(self) -> Iterator[None]:
        """Code that may not run: what it saves cannot be read after it."""
        mark = len(self._saved)
        yield
        self._unsave(mark)

    def _unsave(self, mark: int) -> None:
        while len(self._saved) > mark:
            self._saved.popitem()

    def _forget(self, variables: set[str]) -> None:
        self._variables.update((name, next(self._fresh)) for name in sorted(variables))

    def _number(self, *key: Hashable) -> int:
        return self._numbers.setdefault(key, next(self._fresh))

    def _visit(self, node: ast.expr) -> Numbered:
        """Follows Python's order of evaluation, so that a value is saved before it is read."""
        match node:
            case ast.Constant():
                value = value_of(node)
                number = self._number(repr(value) if value is node.value else id(value))
                return self._constants.setdefault(number, node), number
            case ast.Name(name):
                number = self._variables.setdefault(name, next(self._fresh))
                return self._constants.get(number, node), number
        mark = len(self._saved)
        if isinstance(node, ast.IfExp):
            node.test, test = self._visit(node.test)
            if isinstance(node.test, ast.Constant):
                return self._visit(node.body if value_of(node.test) else node.orelse)
            node.body, first = self._visit_perhaps(node.body)
            node.orelse, second = self._visit_perhaps(node.orelse)
            parts = [test, first, second]
        else:
            parts = self._visit_parts(node)
        if isinstance(folded := pruned(node), ast.Constant):
            return self._visit(folded)
        if isinstance(node, ast.BinOp):
            if _is_neutral(node.right, _NEUTRAL_ON_RIGHT.get(type(node.op))):
                return node.left, parts[0]
            if _is_neutral(node.left, _NEUTRAL_ON_LEFT.get(type(node.op))):
                return node.right, parts[1]
        if isinstance(node, ast.Call) and not is_pure_call(node):
            self._forget({_MEMORY})
            return node, next(self._fresh)
        if _may_read_a_list(node):
            parts.append(self._variables[_MEMORY])
        if isinstance(node, ast.Attribute):  # a method, which must stay next to its call
            return node, self._number(node.attr, *parts, self._variables[_MEMORY])
        return self._shared(node, self._number(_kind(node), *parts), mark)

    def _shared(self, node: ast.expr, number: int, mark: int) -> Numbered:
        holder = self._holders.get(number, "")
        name = holder if self._variables.get(holder) == number else self._saved.get(number)
        if name:
            self._unsave(mark)
            return load(name), number
        self._saved[number] = f"t__{number}_"
        return ast.NamedExpr(ast.Name(self._saved[number], ast.Store()), node), number

    def _visit_perhaps(self, node: ast.expr) -> Numbered:
        with self._perhaps():
            return self._visit(node)

    def _visit_parts(self, node: ast.expr) -> list[int]:
        """Rewrites the node's operands in place. `and`, `or` and `a < b < c` may skip some."""
        certain = {ast.BoolOp: 1, ast.Compare: 2}.get(type(node))
        numbers: list[int] = []

        def visit(part: Any) -> Any:
            if not isinstance(part, ast.expr):
                return part
            optional = certain is not None and len(numbers) >= certain
            part, number = self._visit_perhaps(part) if optional else self._visit(part)
            numbers.append(number)
            return part

        for name, field in ast.iter_fields(node):
            setattr(node, name, list(map(visit, field)) if type(field) is list else visit(field))
        return numbers


def _may_read_a_list(node: ast.expr) -> bool:
    match node:
        case ast.Subscript(table):
            return not isinstance(table, ast.Constant)
        case ast.Call(function, [_]):
            return value_of(function) in (len, max, min)
    return isinstance(node, ast.Compare)


def _changed_by(tree: ast.AST) -> set[str]:
    return names(tree, ast.Store) | (set() if is_pure(tree) else {_MEMORY})


def _elements(targets: list[ast.expr]) -> list[ast.expr]:
    return targets[0].elts if len(targets) == 1 and isinstance(targets[0], ast.Tuple) else []


def _can_unroll(loop: ast.For, largest: int) -> bool:
    turns = value_of(loop.iter)
    return (
        isinstance(turns, tuple | list | range)
        and len(turns) <= _MOST_TURNS
        and len(turns) * size(loop.body) <= largest
        and not any(isinstance(node, ast.Break | ast.Continue) for node in nodes(loop.body))
    )


def _kind(node: ast.expr) -> Hashable:
    operators = (each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr))
    return type(node), *map(type, operators)


def _is_neutral(operand: ast.expr, neutral: int | None) -> bool:
    return type(value_of(operand)) is int and value_of(operand) == neutral


def _folded(node: ast.AST) -> ast.Constant | None:
    """The value of an operation on constants, unless it fails: it may never be reached."""
    if not isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare | ast.Subscript | ast.Call):
        return None
    operands = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
    if not all(isinstance(each, ast.Constant) for each in operands):
        return None
    operation: Any
    values = [*map(value_of, operands)]
    match node:
        case ast.BinOp(op=kind) | ast.UnaryOp(op=kind) | ast.Compare(ops=[kind]):
            operation = _OPERATIONS.get(type(kind))
        case ast.Subscript():
            operation = operator.getitem
        case ast.Call() if is_pure_call(node):
            operation = operator.call
        case _:
            return None
    try:
        if not operation or (isinstance(node, ast.BinOp) and list in map(type, values)):
            return None
        return constant(operation(*values))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return None
