"""Expressions."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from types import UnionType
from typing import Any

from wyb._compiler.attributes import (
    Bound,
    attribute,
    set_attribute,
    set_subscript,
    sliced,
    subscript,
)
from wyb._compiler.calls import Closure, call
from wyb._compiler.comparisons import compare, contains, identical, negated, truth
from wyb._compiler.inference import LONGEST_TUPLE
from wyb._compiler.numbers import OPERATORS, arithmetic, is_number, plain, unary
from wyb._compiler.prelude import iteration, lists, sets, text
from wyb._compiler.sequences import (
    Body,
    append,
    collect,
    each,
    fixed_length,
    fixed_list,
    is_sequence,
    is_tuple,
    lazy,
    method_of,
    new_list,
    unpacked,
)
from wyb._compiler.shapes import field_names
from wyb._compiler.sources import MUTATORS, Definition, assigned
from wyb._compiler.traps import Trap, error
from wyb._compiler.types import Heap, Static, View, alternatives, class_of
from wyb._compiler.values import FALSE, NOTHING, TRUE, Value, parts, scalar, static, tuple_of
from wyb._compiler.writer import Label, Scope, Writer

_ORDERS = {ast.Eq: "eq", ast.NotEq: "eq", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_UNARY = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}
_KEEPS_LOW_BITS = (
    ast.Add,
    ast.Sub,
    ast.Mult,
    ast.LShift,
    ast.BitAnd,
    ast.BitOr,
    ast.BitXor,
    ast.Pow,
)
_USE_UP_A_SLICE = ("len", "sum", "min", "max", "any", "all", "list", "tuple", "sorted", "set")
_TAKE_ANY_NUMBER = (
    (zip, lists.transposed),
    (chain, iteration.chained),
    (sets.Algebra.union, sets.union_with),
)


def expression(w: Writer, node: ast.expr) -> Value:
    before, w.scope.node = w.scope.node, node
    value = w.alive(_evaluate(w, node))
    w.scope.node = before
    return value


def _evaluate(w: Writer, node: ast.expr) -> Value:
    match node:
        case ast.Constant():
            return w.constant(node.value)
        case ast.Name():
            return _name(w, node.id)
        case ast.Attribute():
            return attribute(w, expression(w, node.value), node.attr)
        case ast.Subscript():
            return _subscript(w, node, is_brief=False)
        case ast.Call():
            return _call(w, node)
        case ast.BinOp():
            return _binary(w, node, is_masked=False)
        case ast.UnaryOp(op=ast.Not()):
            return negated(truth(w, expression(w, node.operand)))
        case ast.UnaryOp():
            return w.cases(
                expression(w, node.operand), lambda x: signed(w, _UNARY[type(node.op)], x)
            )
        case ast.Compare(ops=[operator], comparators=[right]):
            return _comparison(w, operator, _brief(w, node.left), _operand(w, operator, right))
        case ast.Compare():
            return _conditional(w, node, lambda: TRUE, lambda: FALSE)
        case ast.BoolOp():
            return _first_that_decides(w, node)
        case ast.IfExp():
            return _conditional(
                w, node.test, lambda: expression(w, node.body), lambda: expression(w, node.orelse)
            )
        case ast.NamedExpr():
            assign(w, node.target, value := w.hold(expression(w, node.value)))
            return value
        case ast.Tuple() | ast.List():
            return _display(w, node.elts, tuple if isinstance(node, ast.Tuple) else list)
        case ast.Set():
            items = _display(w, node.elts, tuple)
            return w.call(sets.display, items, scalar(items.is_known and len(node.elts) > 2))
        case ast.Dict() if None not in node.keys:
            pairs: Any = zip(node.keys, node.values, strict=True)
            return w.call(dict, tuple_of([_display(w, each, tuple) for each in pairs]))
        case ast.ListComp():
            return _list_comprehension(w, node)
        case ast.GeneratorExp() | ast.SetComp():
            items = _comprehension(w, node, expression(w, node.generators[0].iter), node.elt)
            return items if isinstance(node, ast.GeneratorExp) else w.call(set, items)
        case ast.DictComp():
            first = expression(w, node.generators[0].iter)
            return w.call(dict, _comprehension(w, node, first, node.key, node.value))
        case ast.Lambda():
            return closure(w, node)
        case ast.JoinedStr():
            return w.call(text.String.join, scalar(""), _display(w, node.values, tuple))
        case ast.FormattedValue(conversion=-1, format_spec=None):
            return w.call(format, expression(w, node.value))
    raise Trap(f"has `{ast.unparse(node):.40}`")


def _name(w: Writer, name: str) -> Value:
    if owner := w.scope.owner(name):
        return w.read((owner.path, name))
    code = w.scope.code
    if name in code.changing and not code.is_engine:
        raise Trap(f"uses the global {name}, which changes")
    for names in (code.enclosed, code.module, vars(builtins)):
        if name in names:
            return w.constant(names[name])
    raise error(f"uses {name}, which is not defined")


def closure(w: Writer, node: Definition) -> Value:
    syntax = node.args
    names = [each.arg for each in [*syntax.posonlyargs, *syntax.args]]
    given = [*zip(reversed(names), reversed(syntax.defaults), strict=False)]
    given += [
        (x.arg, each) for x, each in zip(syntax.kwonlyargs, syntax.kw_defaults, strict=True) if each
    ]
    defaults = {name: w.hold(expression(w, each)) for name, each in given}
    return Value(Closure(w.scope.code.inner(node), w.scope, defaults))


def _bounds(w: Writer, node: ast.Slice) -> list[Value]:
    return [w.hold(expression(w, x)) if x else NOTHING for x in (node.lower, node.upper, node.step)]


def _subscript(w: Writer, node: ast.Subscript, is_brief: bool) -> Value:
    container = expression(w, node.value)
    if isinstance(node.slice, ast.Slice):
        return sliced(w, container, _bounds(w, node.slice), is_brief)
    return subscript(w, container, expression(w, node.slice))


def _brief(w: Writer, node: ast.expr) -> Value:
    """An operand that is used up at once, unless a call comes between."""
    is_slice = isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)
    calls = (each for each in ast.walk(w.scope.node) if isinstance(each, ast.Call))
    if not is_slice or any(each is not w.scope.node for each in calls):
        return expression(w, node)
    before, w.scope.node = w.scope.node, node
    value, w.scope.node = _subscript(w, node, is_brief=True), before  # type: ignore[arg-type]
    return value


def note_write(w: Writer, value: Value) -> None:
    if not w.scope.code.is_prelude:
        kinds = alternatives(value.type)
        w.effects += [
            (True, x if isinstance(x, Heap) else View) for x in kinds if isinstance(x, Heap | View)
        ]


def _call(w: Writer, node: ast.Call) -> Value:
    function, evaluate = node.func, expression
    match function:
        case ast.Attribute(
            value=ast.Call(func=ast.Name(id="bin"), args=[number]), attr="count"
        ) if ast.unparse(node).endswith(".count('1')"):
            return w.call(int.bit_count, expression(w, number))
        case ast.Attribute():
            owner = (
                _brief(w, function.value)
                if function.attr in ("count", "index")
                else expression(w, function.value)
            )
            if function.attr in MUTATORS:
                note_write(w, owner)
            if len(alternatives(owner.type)) > 1:
                arguments, keywords = _arguments(w, node, evaluate)
                return w.cases(
                    owner, lambda x: call(w, attribute(w, x, function.attr), arguments, keywords)
                )
            callee = attribute(w, owner, function.attr)
        case _:
            callee = expression(w, function)
            if (
                any(callee.known is getattr(builtins, name) for name in _USE_UP_A_SLICE)
                and not node.keywords
            ):
                evaluate = _brief
    if [type(each) for each in node.args] == [ast.Starred] and not node.keywords:
        own = [callee.type.owner] if isinstance(callee.type, Bound) else []
        for spreader, whole in _TAKE_ANY_NUMBER:
            if (callee.type.function if own else callee).known is spreader:
                return w.call(whole, *own, expression(w, node.args[0].value))  # type: ignore[attr-defined]
    arity = getattr(
        getattr(callee.known, "__code__", None),
        "co_argcount",
        len(field_names(callee.known)) or None,
    )
    arguments, keywords = _arguments(w, node, evaluate, arity or None)
    if getattr(callee.known, "__module__", None) == "_heapq" and arguments:
        note_write(w, arguments[0])
    return call(w, callee, arguments, keywords)


def _arguments(
    w: Writer, node: ast.Call, evaluate: Any, arity: int | None = None
) -> tuple[list[Value], dict[str, Value]]:
    arguments: list[Value] = []
    for each_node in node.args:
        if isinstance(each_node, ast.Starred):
            items = w.hold(expression(w, each_node.value))
            is_open = (
                fixed_length(items) is None and arity is not None and each_node is node.args[-1]
            )
            arguments += unpacked(w, items, arity - len(arguments) if is_open else None)  # type: ignore[operator]
        else:
            arguments.append(evaluate(w, each_node))
    if any(each.arg is None for each in node.keywords):
        raise Trap("spreads keywords")
    return arguments, {str(x.arg): w.hold(expression(w, x.value)) for x in node.keywords}


def _binary(w: Writer, node: ast.BinOp, is_masked: bool) -> Value:
    def operand(inner: ast.expr, masked: bool) -> Value:
        if masked and isinstance(inner, ast.BinOp) and isinstance(inner.op, _KEEPS_LOW_BITS):
            return _binary(w, inner, is_masked=True)
        return expression(w, inner)

    masks = is_masked or _is_mask(w, node.op, node.right)
    left = operand(node.left, masks)
    right = operand(node.right, is_masked and not isinstance(node.op, ast.LShift | ast.Pow))
    return binary(w, OPERATORS[type(node.op)], left, right, is_masked)


def _is_mask(w: Writer, operator: ast.operator, node: ast.expr) -> bool:
    """A large constant, under which a product or a shift may well overflow."""
    if not (isinstance(operator, ast.BitAnd | ast.Mod) and w.scope.is_checked):
        return False
    is_simple = all(
        isinstance(x, ast.Constant | ast.BinOp | ast.operator | ast.Load)
        or (isinstance(x, ast.Name) and not w.scope.owner(x.id))
        for x in ast.walk(node)
    )
    mask = expression(w, node).known if is_simple else None
    is_bits = isinstance(operator, ast.BitAnd) or (type(mask) is int and mask.bit_count() == 1)
    return type(mask) is int and mask >= 2**24 and is_bits


def binary(w: Writer, name: str, left: Value, right: Value, is_masked: bool = False) -> Value:
    def apply(a: Value, b: Value) -> Value:
        for owner, operand, method in ((a, b, f"__{name}__"), (b, a, f"__r{name}__")):
            if found := method_of(owner.type, method):
                return w.call(found, owner, operand)
        if name == "or" and isinstance(a.known, type | UnionType) and b.is_known:
            return static(a.known | b.known)
        if is_number(a) and is_number(b):
            return arithmetic(w, name, a, b, is_masked)
        a, b = plain(w, a), plain(w, b)
        if name == "mul" and is_number(a):
            a, b = b, a
        one, other = (
            tuple if issubclass(x, tuple) else x for x in (class_of(a.type), class_of(b.type))
        )
        if one not in (list, tuple, str) or not is_sequence(a.type) or name not in ("add", "mul"):
            raise Trap(f"does arithmetic on a {one.__name__}")
        if not (is_number(b) if name == "mul" else one is other):
            raise error()
        if one is str:
            return w.call(text.joined if name == "add" else text.repeated, a, b)
        if (
            one is tuple
            and is_tuple(a.type)
            and (b.is_known if name == "mul" else is_tuple(b.type))
        ):
            items = parts(a) * min(b.known, 99) if name == "mul" else parts(a) + parts(b)
            if _keeps_its_length(w, len(items)):
                return tuple_of(items)
        return w.call(lists.joined if name == "add" else lists.repeated, w.constant(one), a, b)

    left, right = w.hold(left), w.hold(right)
    return w.cases(left, lambda a: w.cases(right, lambda b: apply(a, b)))


def _keeps_its_length(w: Writer, length: int) -> bool:
    """A tuple that is built with several lengths goes in the arena."""
    if w.scope.code.is_prelude:
        return True
    guess = w.guess(w.scope.node, "length")
    if w.program.lengths.setdefault(w.scope.node, length) != length or length > 2 * LONGEST_TUPLE:
        guess.revoke()
    return guess.holds


def signed(w: Writer, name: str, value: Value) -> Value:
    if method := method_of(value.type, f"__{name}__"):
        return w.call(method, value)
    if not is_number(value):
        raise Trap(f"does arithmetic on a {class_of(value.type).__name__}")
    return unary(w, name, value)


def _operand(w: Writer, operator: ast.cmpop, node: ast.expr) -> Value:
    if isinstance(operator, ast.In | ast.NotIn) and isinstance(node, ast.Set | ast.List):
        return _display(w, node.elts, tuple)
    return _brief(w, node)


def _comparison(w: Writer, operator: ast.cmpop, left: Value, right: Value) -> Value:
    if isinstance(operator, ast.In | ast.NotIn):
        result = contains(w, right, left)
    elif isinstance(operator, ast.Is | ast.IsNot):
        result = identical(w, left, right)
    else:
        result = compare(w, _ORDERS[type(operator)], left, right)
    return negated(result) if isinstance(operator, ast.NotEq | ast.NotIn | ast.IsNot) else result


def branch(w: Writer, node: ast.expr, label: Label, when: bool) -> None:
    """Jump if the test's truth is `when`."""
    if w.variables is None:
        return
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return branch(w, node.operand, label, not when)
    if isinstance(node, ast.BoolOp):
        decider, past = isinstance(node.op, ast.Or), w.label()
        for inner in node.values[:-1]:
            branch(w, inner, label if decider == when else past, decider)
        branch(w, node.values[-1], label, when)
        return w.land(past)
    past = w.label()
    with w.attempt():
        if isinstance(node, ast.Compare) and len(node.ops) > 1:
            left = w.hold(expression(w, node.left))
            for operator, inner in zip(node.ops, node.comparators, strict=True):
                right = w.hold(expression(w, inner))
                w.jump(past if when else label, _comparison(w, operator, left, right), when=False)
                left = w.alive(right)
            w.jump(label if when else past)
        else:
            w.jump(label, truth(w, expression(w, node)), when)
    w.land(past)


def _conditional(
    w: Writer, test: ast.expr, yes: Callable[[], Value], no: Callable[[], Value]
) -> Value:
    with w.meeting() as (give, found):
        branch(w, test, otherwise := w.label(), when=False)
        for arm in (yes, no):
            if w.variables is not None:
                with w.attempt():
                    give(arm())
            if arm is yes:
                w.land(otherwise)
    return found[0]


def _first_that_decides(w: Writer, node: ast.BoolOp) -> Value:
    with w.meeting() as (give, found):
        for inner in node.values:
            if w.variables is None:
                break
            undecided = w.label()
            with w.attempt():
                value = w.hold(expression(w, inner))
                if inner is not node.values[-1]:
                    w.jump(undecided, truth(w, value), when=isinstance(node.op, ast.And))
                give(value)
            w.land(undecided)
    return found[0]


def _display(w: Writer, nodes: Sequence[ast.expr], cls: Any) -> Value:
    items: list[Value] = []
    made = None
    for node in nodes:
        value = w.hold(expression(w, node.value if isinstance(node, ast.Starred) else node))
        if not made and isinstance(node, ast.Starred):
            count = fixed_length(value)
            if count is not None and _keeps_its_length(w, count) and count <= LONGEST_TUPLE:
                items += unpacked(w, value)
                continue
            made = collect(w, tuple_of(items), cls)
        if not made:
            items.append(value)
        else:
            more = value if isinstance(node, ast.Starred) else tuple_of([value])
            each(w, more, partial(append, w, made))
    return made or (tuple_of(items) if cls is tuple else fixed_list(w, items))


def _inner_scope(w: Writer, node: Any) -> Scope:
    outer = w.scope
    names = assigned(*(each.target for each in node.generators))
    return Scope(outer.code, names, w.key(), outer.is_checked, node, outer, outer)


def _comprehension(w: Writer, node: Any, first: Value, *elements: ast.expr) -> Value:
    scope, first = _inner_scope(w, node), w.hold(first)

    def run(body: Body) -> None:
        consumer = w.scope

        def nest(depth: int) -> None:
            if depth == len(node.generators):
                values = [expression(w, element) for element in elements]
                return w.within(consumer, body, values[0] if len(values) == 1 else tuple_of(values))
            clause = node.generators[depth]

            def step(value: Value) -> None:
                assign(w, clause.target, value)
                skipped = w.label()
                for test in clause.ifs:
                    branch(w, test, skipped, when=False)
                if w.variables is not None:
                    with w.attempt():
                        nest(depth + 1)
                w.land(skipped)

            scope.node = clause.iter
            each(w, expression(w, clause.iter) if depth else first, step)

        with w.inside(scope):
            nest(0)
        w.forget(scope)

    return lazy(w, run)


def _list_comprehension(w: Writer, node: ast.ListComp) -> Value:
    first = w.hold(expression(w, node.generators[0].iter))
    count, clause = fixed_length(first), node.generators[0]
    is_one_for_one = len(node.generators) == 1 and not clause.ifs
    if (
        is_one_for_one
        and count
        and count * w.copies <= 4
        and w.guess().holds
        and not isinstance(first.type, Static)
    ):
        items, scope = [], _inner_scope(w, node)
        for value in unpacked(w, first):
            with w.inside(scope):
                assign(w, clause.target, value)
                items.append(w.hold(expression(w, node.elt)))
        w.forget(scope)
        return fixed_list(w, items)
    made = new_list(w, list, scalar(count if is_one_for_one and count and count < 9999 else 32))
    each(w, _comprehension(w, node, first, node.elt), lambda value: append(w, made, value))
    return made


def assign(w: Writer, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name():
            if not (owner := w.scope.owner(target.id)):
                raise Trap(f"changes the global {target.id}")
            w.bind(owner, {target.id: value})
        case ast.Attribute():
            note_write(w, owner_value := expression(w, target.value))
            set_attribute(w, owner_value, target.attr, value)
        case ast.Subscript():
            note_write(w, container := expression(w, target.value))
            if isinstance(target.slice, ast.Slice):
                w.call(lists.set_slice, container, value, *_bounds(w, target.slice))
            else:
                set_subscript(w, container, expression(w, target.slice), value)
        case ast.Tuple() | ast.List():
            star = next(
                (x for x, each in enumerate(target.elts) if isinstance(each, ast.Starred)), None
            )
            pieces = w.cases(value, lambda one: tuple_of(spread(w, one, len(target.elts), star)))
            for inner, piece in zip(target.elts, parts(pieces), strict=True):
                assign(w, inner.value if isinstance(inner, ast.Starred) else inner, piece)
    w.alive(value)


def spread(w: Writer, value: Value, count: int, star: int | None) -> list[Value]:
    """For so many targets, of which one may take a list of the rest."""
    if star is None:
        return unpacked(w, value, count)
    after = count - 1 - star
    if (known := fixed_length(value)) is not None and count - 1 <= known <= LONGEST_TUPLE:
        items = unpacked(w, value)
        return [*items[:star], fixed_list(w, items[star : known - after]), *items[known - after :]]
    whole = collect(w, value, purpose="spread")
    rest = w.call(lists.middle, whole, scalar(star), scalar(after))
    return [
        rest if at == star else subscript(w, whole, scalar(at - count * (at > star)))
        for at in range(count)
    ]
