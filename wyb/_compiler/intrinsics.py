"""The functions that the compiler writes itself. The prelude has the rest, in Python."""

from __future__ import annotations

import copy
import dataclasses
import math
import operator
from collections.abc import Callable
from functools import partial, wraps
from itertools import groupby, starmap, zip_longest
from typing import Any

import numpy as np

from wyb import kernel
from wyb._compiler import digests, primitives, views
from wyb._compiler.attributes import attribute, is_instance, of_members, subscript
from wyb._compiler.calls import INTRINSICS, call_and_check, new_object, record
from wyb._compiler.comparisons import SIGNS, compare, digest, has_fixed_hash, hash_of, truth
from wyb._compiler.expressions import binary, signed
from wyb._compiler.numbers import (
    OPERATORS,
    as_float,
    as_word,
    exact,
    finite,
    in_numpy,
    is_number,
    plain,
    rounded,
)
from wyb._compiler.prelude import iteration, lists, sets, support, text
from wyb._compiler.sequences import (
    Body,
    Lazy,
    ahead_of_time,
    append,
    check_changeable,
    collect,
    each,
    fixed_length,
    header,
    indexable,
    is_list,
    is_row,
    is_sequence,
    item,
    lazy,
    length,
    new_buffer,
    new_list,
    unpacked,
)
from wyb._compiler.shapes import Fields, Row, field_names, parts_of
from wyb._compiler.traps import Cause, Trap, error
from wyb._compiler.types import (
    BOOL,
    FLOAT,
    INT,
    INT_OR_BOOL,
    TEXT,
    WHOLES,
    WIDE,
    Heap,
    Member,
    Pointer,
    Reference,
    Tuple,
    View,
    alternatives,
    class_of,
    may_change,
    revoke_guesses,
)
from wyb._compiler.values import FALSE, NOTHING, Value, parts, scalar, static, tuple_of, word
from wyb._compiler.writer import Writer

_Handler = Callable[..., Value]
_MATH = "sqrt exp expm1 log2 log10 log1p sin cos tan asin acos atan atan2 sinh cosh tanh"
_MATH += " asinh acosh atanh fabs fmod copysign pow erf erfc cbrt exp2"


def _stands_for(*functions: Any, by_case: bool = False) -> Callable[[_Handler], _Handler]:
    """With `by_case`, it is given one alternative of its first argument at a time."""

    def register(handler: _Handler) -> _Handler:
        @wraps(handler)  # so that a call is held to its signature
        def split(w: Writer, first: Value, *others: Value) -> Value:
            return w.cases(first, lambda one: handler(w, w.hold(one), *others))

        def guarded(w: Writer, /, *arguments: Value, **keywords: Value) -> Value:
            w.check_trusted()
            return (split if by_case else handler)(w, *arguments, **keywords)

        for function in functions:
            is_ours = str(getattr(function, "__module__", "")).startswith("wyb._")
            is_private = is_ours and function is not support.replaced  # a named tuple's method
            INTRINSICS[function] = guarded if is_private else split if by_case else handler
        return handler

    return register


# Python's own.


@_stands_for(type, by_case=True)
def _type(w: Writer, value: Value) -> Value:
    if value.type == INT_OR_BOOL:
        raise Trap("asks whether a number is a bool")
    return static(getattr(class_of(value.type), "STANDS_FOR", class_of(value.type)))


def _operator(apply: _Handler, name: str) -> _Handler:
    return lambda w, left, right: apply(w, name, left, right)


INTRINSICS |= {len: length, bool: truth, isinstance: is_instance, operator.getitem: subscript}
INTRINSICS |= {getattr(operator, x): _operator(compare, x) for x in SIGNS}
INTRINSICS |= {getattr(operator, f"__{x}__"): _operator(binary, x) for x in OPERATORS.values()}
INTRINSICS[operator.index] = as_word
INTRINSICS[pow] = INTRINSICS[operator.pow]
_stands_for(abs, by_case=True)(lambda w, value: signed(w, "abs", value))
_stands_for(operator.neg, by_case=True)(lambda w, value: signed(w, "neg", value))


def _libm(name: str, w: Writer, *values: Value) -> Value:
    if len(values) != (2 if name in ("atan2", "fmod", "copysign", "pow") else 1):
        raise error()
    return finite(w, f"__builtin_{name}({','.join(as_float(w, x).code for x in values)})")


INTRINSICS |= {getattr(math, name): partial(_libm, name) for name in _MATH.split()}
_stands_for(support.natural_log)(partial(_libm, "log"))


def _to_whole(name: str, w: Writer, value: Value) -> Value:
    value = plain(w, value)
    if value.type in WHOLES:
        return binary(w, "or", value, scalar(0))
    if value.type == TEXT and name == "trunc":
        return w.call(text.number_in, value)
    return rounded(w, f"__builtin_{name}({as_float(w, value).code})")


for _name, _function in {"floor": math.floor, "ceil": math.ceil, "rint": support.nearest}.items():
    _stands_for(_function, by_case=True)(partial(_to_whole, _name))


@_stands_for(int)
def _int(w: Writer, value: Value = FALSE) -> Value:
    return w.cases(value, lambda one: _to_whole("trunc", w, w.hold(one)))


def _to_numpy(cls: Any, w: Writer, value: Value) -> Value:
    if not is_number(value):
        raise Trap(f"calls {cls.__name__} in that way")
    return in_numpy(w, cls, value if issubclass(cls, np.floating) else _int(w, value))


for _cls in (np.float64, np.int64, np.uint64):
    _stands_for(_cls, by_case=True)(partial(_to_numpy, _cls))


@_stands_for(float)
def _float(w: Writer, value: Value = FALSE) -> Value:
    is_text = value.is_known and value.type == TEXT
    return scalar(float(value.known)) if is_text else as_float(w, value)


@_stands_for(str, format, by_case=True)
def _str(w: Writer, value: Value) -> Value:
    if isinstance(value.type, Member):
        return of_members(w, value, lambda x: str(x) if str(x) == format(x) else x.no_one_text)
    if value.is_known and isinstance(value.known, int | float | str | None):
        return w.constant(str(value.known))
    if value.type == BOOL:
        return subscript(w, w.constant(("False", "True")), value)
    if value.type not in (INT, TEXT):
        raise Trap(f"makes text of a {class_of(value.type).__name__}")
    return value if value.type == TEXT else w.call(text.digits_of, value)


@_stands_for(getattr)
def _getattr(w: Writer, value: Value, name: Value) -> Value:
    if not name.is_known:
        raise Trap("calls getattr with a name that varies")
    return attribute(w, value, name.known)


@_stands_for(range)
def _range(w: Writer, first: Value, stop: Value | None = None, step: Value | None = None) -> Value:
    given = [first if stop else scalar(0), stop or first, step or scalar(1)]
    bounds = [w.hold(as_word(w, x)) for x in given]
    if all(x.is_known and abs(x.known) < 2**62 for x in bounds) and bounds[2].known:
        return w.constant(range(*(x.known for x in bounds)))
    w.check(f"!{bounds[2].code}" if step else "0")
    return tuple_of(bounds, range)


def _extreme(name: str, w: Writer, *values: Value, **keywords: Value) -> Value:
    kinds = {x.type for x in values}
    if len(values) < 2 or keywords or kinds not in ({INT}, {FLOAT}):
        items = values[0] if len(values) == 1 else tuple_of(values)
        return w.call(iteration.extreme, static(getattr(operator, name)), items, **keywords)
    best = values[0]
    for other in values[1:]:
        if (wins := compare(w, name, other, best)).is_known:
            best = other if wins.known else best
        else:
            best = w.new(best.type, f"{wins.code}?{other.code}:{best.code}")
    return best


INTRINSICS |= {min: partial(_extreme, "lt"), max: partial(_extreme, "gt")}


@_stands_for(list)
def _list(w: Writer, source: Value | None = None) -> Value:
    return collect(w, source) if source else new_list(w)


@_stands_for(tuple)
def _tuple(w: Writer, source: Value | None = None) -> Value:
    count = fixed_length(source) if source else 0
    if source and (count is None or count > 8):
        return collect(w, source, tuple)
    return tuple_of(unpacked(w, source) if source else [])


@_stands_for(zip)
def _zip(w: Writer, *sources: Value, strict: Value | None = None) -> Value:
    """One source may be an iterator, and drives the loop. Any other is listed first."""
    is_ready = [all(map(is_sequence, alternatives(indexable(w, x).type))) for x in sources]
    driver = is_ready.index(False) if False in is_ready else 0

    def listed() -> list[Value]:
        return [
            x if is_ready[at] or at == driver else collect(w, x, purpose=at)
            for at, x in enumerate(sources)
        ]

    def loop(rows: list[Value], body: Body) -> None:
        counter, end = w.new(INT, "0").code, w.label()
        others = [row for at, row in enumerate(rows) if at != driver]

        def step(value: Value) -> None:
            index = w.new(INT, f"{counter}++")
            for row in others:
                is_over = f"({index.code}>={length(w, row).code})"
                w.check(is_over if strict and strict.known is not False else "0")
                w.jump(end, Value(BOOL, is_over))
            items = [w.cases(row, lambda one: item(w, one, index)) for row in others]
            body(tuple_of([*items[:driver], value, *items[driver:]]))

        each(w, rows[driver], step)
        for row in others if strict and strict.known is not False and w.variables else ():
            w.check(f"{counter}!={length(w, row).code}")
        w.land(end)

    if not sources:
        return tuple_of([])
    if is_ready.count(False) <= 1:
        return lazy(w, lambda body: loop(list(sources), body))
    return lazy(w, lambda body: ahead_of_time(w, listed, lambda rows: loop(rows, body)))


def _eager(make: Any, then: Any, w: Writer, /, *arguments: Value, **keywords: Value) -> Value:
    """An iterator whose items are all made when its loop begins."""

    def run(body: Body) -> None:
        made = partial(w.call, make, *arguments, **keywords)
        ahead_of_time(w, made, lambda items: each(w, w.call(then, items), body))

    return lazy(w, run)


INTRINSICS[groupby] = partial(_eager, iteration.groups_in, iteration.as_groups)
INTRINSICS[zip_longest] = partial(_eager, iteration.padded, iter)


@_stands_for(hash, by_case=True)
def _hash(w: Writer, value: Value) -> Value:
    found = hash_of(w, value)
    if not has_fixed_hash(value.type):
        raise Trap("takes a hash that differs from run to run")
    return found


@_stands_for(next)
def _next(w: Writer, source: Value, *default: Value) -> Value:
    if not isinstance(source.type, Lazy):
        raise error()
    return w.call(iteration.first_of, source, *default)


def _fields_of(w: Writer, value: Value) -> dict[str, Value]:
    kind = value.type
    names = field_names(class_of(kind)) or [*getattr(kind, "cells", ())]
    return {name: attribute(w, value, name) for name in names}


@_stands_for(copy.deepcopy)
def _deepcopy(w: Writer, value: Value) -> Value:
    return _copied(w, value, new_list(w, purpose="seen") if may_change(value.type) else NOTHING)


@_stands_for(support.copied)
def _copied(w: Writer, value: Value, seen: Value) -> Value:
    """Part of a deep copy, which notes in `seen` each changeable object that it meets."""
    return w.alive(w.cases(value, lambda one: _copy(w, w.hold(one), seen)))


def _copy(w: Writer, value: Value, seen: Value | None) -> Value:
    kind, cls = value.type, class_of(value.type)

    def inner(name: object, part: Value) -> Value:
        whole, w.part = w.part, (w.part, name)  # or all the parts' lists would share one type
        try:
            return _copied(w, part, seen) if seen else part
        finally:
            w.part = whole

    if seen and isinstance(kind, Tuple):
        revoke_guesses(kind)  # a list that is held by value could not be told from its twin
    if seen and isinstance(kind, Heap) and cls not in (tuple, sets.Frozen):
        w.call(support.meet, seen, Value(INT, f"(W){value.code}"))
    if any(hasattr(cls, name) for name in ("__copy__", "__deepcopy__")) and not is_list(kind):
        if not isinstance(kind, Member):
            raise Trap(f"copies a {cls.__name__} in its own way")
    elif isinstance(kind, Tuple) and cls is not list and not value.is_known:
        return tuple_of(starmap(inner, enumerate(parts(value))), cls)
    elif is_sequence(kind) and cls not in (str, range):
        return w.call(lists.deep_copy, static(cls), value, seen) if seen else collect(w, value, cls)
    elif hasattr(cls, "STANDS_FOR"):
        return w.call(attribute(w, value, "deep_copy" if seen else "copy"), *filter(None, [seen]))
    elif isinstance(kind, Heap | View) and field_names(cls):
        return record(w, cls, {name: inner(name, x) for name, x in _fields_of(w, value).items()})
    elif isinstance(kind, Heap) or (
        value.is_known and value.known is not None and not kind.__dict__.get("c")
    ):
        raise Trap(f"copies a {cls.__name__}")
    return value


_stands_for(copy.copy, by_case=True)(partial(_copy, seen=None))


@_stands_for(dataclasses.replace, support.replaced)
def _replace(w: Writer, value: Value, /, **changes: Value) -> Value:
    return w.cases(value, lambda one: w.call(class_of(one.type), **_fields_of(w, one) | changes))


@_stands_for(kernel.popcount, int.bit_count, by_case=True)
def _popcount(w: Writer, value: Value) -> Value:
    return (
        _of_bits(w, value, "popcount") if w.scope.is_checked else w.new(INT, f"ones({value.code})")
    )


def _of_bits(w: Writer, value: Value, name: str) -> Value:
    value = w.hold(plain(w, value))
    if value.type == WIDE:
        return w.new(INT, f"wide_{name}({exact(w, value)})")
    return w.new(INT, f"{name}({as_word(w, value).code})")


_stands_for(kernel.lowest_bit, by_case=True)(partial(_of_bits, name="lowest_bit"))
_stands_for(int.bit_length, by_case=True)(partial(_of_bits, name="bit_length"))


# The prelude's.

_stands_for(support.append, by_case=True)(append)
_stands_for(support.buffer)(lambda w, room: new_buffer(w, as_word(w, room)))
_stands_for(support.new_list)(lambda w, cls, room: new_list(w, cls.known, as_word(w, room)))
_stands_for(support.new_object)(lambda w, cls: new_object(w, cls.known))
_stands_for(support.hash_of)(hash_of)
_stands_for(support.digest_step)(digest)
_stands_for(support.has_fixed_hash)(lambda w, x: scalar(has_fixed_hash(x.type.cell().type or INT)))
_stands_for(support.is_constant)(lambda w, value: scalar(value.is_known))
_stands_for(support.is_sized)(lambda w, x: scalar(all(map(is_sequence, alternatives(x.type)))))
_stands_for(support.is_in_arena)(lambda w, value: scalar(isinstance(value.type, Heap)))


@_stands_for(support.give_up)
def _give_up(w: Writer, reason: Value) -> Value:
    raise Trap(reason.known, Cause.RARE)


@_stands_for(support.cut, by_case=True)
def _cut(w: Writer, value: Value, front: Value, back: Value) -> Value:
    check_changeable(value)
    size = f"sizeof({w.program.c(value.type.cell().type)})"
    w.emit(f"cut({header(value)},{as_word(w, front).code},{as_word(w, back).code},{size});")
    return NOTHING


@_stands_for(support.memory)
def _memory(w: Writer) -> Value:
    return w.new(
        w.heap(support.Buffer), f"(Any)&first_site+{w.program.new_function('').name[1:-1]}"
    )


@_stands_for(support.recalled)
def _recalled(w: Writer, memory: Value, key: Value) -> Value:
    return w.new(memory.type, f"*remembered(r,(W){memory.code},{key.code})")


@_stands_for(support.remember)
def _remember(w: Writer, memory: Value, key: Value, box: Value) -> Value:
    memory.type.merge(box.type)
    w.emit(f"remember(r,(W){memory.code},{key.code},{box.code});")
    return NOTHING


_stands_for(support.is_there)(lambda w, box: Value(BOOL, f"(W)({box.code}!=0)"))


# The engine's.

_stands_for(primitives.advance)(
    lambda w, x, count: w.new(x.type, f"{x.code}+{as_word(w, count).code}")
)
_stands_for(primitives.by_type, by_case=True)(lambda w, x, function: w.call(function, x))
_stands_for(parts_of)(lambda w, record: tuple_of(_fields_of(w, record).values()))
_stands_for(primitives.trap_site)(lambda w: w.new(INT, "first_site+s"))


@_stands_for(digests.digest)
def _digest(w: Writer, value: Value) -> Value:
    return w.new(INT, f"{digest(w, value, scalar(0)).code}&{word(digests.MOST_DIGEST)}")


@_stands_for(primitives.wrapped, by_case=True)
def _wrapped(w: Writer, value: Value) -> Value:
    value = plain(w, value)
    return w.new(INT, f"(W){exact(w, value)}") if value.type == WIDE else as_word(w, value)


@_stands_for(primitives.on_stack)
def _on_stack(w: Writer, cls: Value) -> Value:
    kind = Reference(cls.known)
    return w.new(kind, f"&{w.declare(w.program.c(kind).rstrip('*'))}")


@_stands_for(primitives.scratch)
def _scratch(w: Writer, size: Value) -> Value:
    w.declared.setdefault("W", []).append(f"{(name := w.name('t'))}[{size.known}]")
    return Value(Pointer("W", INT), name)


def _call_address(result: Any, w: Writer, address: Value, *arguments: Value) -> Value:
    kinds = ",".join(["R*", *(w.program.c(x.type) for x in arguments), f"{result.c}*"])
    return call_and_check(
        w, f"((W(*)({kinds})){address.code})", [x.code for x in arguments], result
    )


_stands_for(primitives.call_for_int)(partial(_call_address, INT))
_stands_for(primitives.call_for_float)(partial(_call_address, FLOAT))


@_stands_for(primitives.view)
def _view(w: Writer, start: Value, shape: Value, width: Value, access: Value) -> Value:
    return views.load(w, Value(View(shape.known, width.known, access.known), f"(Any){start.code}"))


@_stands_for(primitives.lay_out, by_case=True)
def _lay_out(w: Writer, value: Value, target: Value) -> Value:
    shape = target.type.shape
    if isinstance(shape, Row):
        return w.call(lists.lay_out_items, value, target)
    if not (isinstance(shape, Fields) and class_of(value.type) is shape.cls):
        return views.store(w, target, value)
    if isinstance(value.type, Heap) and value.type.cells.keys() - {*field_names(shape.cls), "item"}:
        raise error("may set an attribute that is not a field")
    fields = (
        _fields_of(w, value).values()
        if field_names(shape.cls)
        else unpacked(w, value, len(shape.items))
    )
    for place, part in enumerate(fields):
        w.call(primitives.lay_out, part, views.field(target, place))
    return NOTHING


@_stands_for(support.lay_out_item)
def _lay_out_item(w: Writer, value: Value, row: Value, index: Value) -> Value:
    assert is_row(row.type)
    return views.by_place(w, row, index, lambda slot: w.call(primitives.lay_out, value, slot))


@_stands_for(primitives.may_reshape)
def _may_reshape(w: Writer) -> Value:
    met = {number for function in w.program.reached(*w.tried) for number in function.sites}
    return scalar(any(x.cause is Cause.RESHAPE and n in met for x, n in w.program.sites.items()))
