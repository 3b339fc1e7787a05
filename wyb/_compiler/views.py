"""Reading and writing laid-out data in place, and making constants of Python's objects."""

from __future__ import annotations

from array import array
from dataclasses import replace
from enum import Enum
from itertools import accumulate
from typing import Any

import numpy as np

from wyb._compiler.inference import LONGEST_TUPLE, shape_of, words_of
from wyb._compiler.numbers import as_float, as_word, exact, is_number, plain
from wyb._compiler.prelude.frozen import frozen
from wyb._compiler.program import NARROW
from wyb._compiler.shapes import (
    Either,
    Fields,
    Misfit,
    Named,
    Nothing,
    Real,
    Row,
    Shape,
    Text,
    Whole,
    is_immutable,
    is_short,
    parts_of,
)
from wyb._compiler.traps import Cause, Trap, error
from wyb._compiler.types import (
    BOOL,
    FLOAT,
    INT,
    TEXT,
    WIDE,
    Member,
    Numpy,
    Tuple,
    View,
    class_of,
    revoke_guesses,
)
from wyb._compiler.values import NOTHING, Value, parts, scalar, static, tuple_of
from wyb._compiler.writer import Writer


def constant(w: Writer, value: Any) -> Value:
    value = w.program.substitutes.get(id(value), value)
    if type(value) in (bool, int, float) or (type(value) is str and is_short(value)):
        return scalar(value)
    if isinstance(value, Enum) and value.name in type(value)._member_names_:
        return Value(Member(type(value)), f"{value._member_names_.index(value.name)}L", value)  # type: ignore[attr-defined]
    if isinstance(value, np.number | np.bool_) and type(value.item()) in (bool, int, float):
        held = scalar(value.item())
        kind = WIDE if isinstance(value, np.uint64) else held.type
        return Value(Numpy(type(value), kind), w.program.packed(held, kind))
    if isinstance(value, range) and max(map(abs, (value.start, value.stop, value.step))) < 2**62:
        return replace(
            tuple_of(map(scalar, (value.start, value.stop, value.step)), range), known=value
        )
    is_record = is_immutable(type(value)) and not isinstance(value, Shape)
    if is_record and (type(value) is not tuple or len(value) <= LONGEST_TUPLE):
        return replace(
            tuple_of([constant(w, x) for x in parts_of(value)], type(value)), known=value
        )
    if isinstance(value, dict | set | frozenset):
        return _remembered(w, value, lambda: constant(w, frozen(value)))
    if isinstance(value, list | tuple | str | bytes | bytearray | array | np.ndarray):
        return table(w, value)
    return static(value)


def _remembered(w: Writer, value: Any, make: Any) -> Value:
    if id(value) not in w.program.constants:
        try:
            made = replace(make(), known=value)
        except Misfit:
            made = static(value)
        w.program.constants[id(value)] = value, made  # which keeps the id from being used again
    return w.program.constants[id(value)][1]


def table(w: Writer, value: Any) -> Value:
    """A constant sequence, in memory. One that cannot be laid out stays a static object."""

    def make() -> Value:
        items = value if isinstance(value, list | bytes | np.ndarray) else list(value)
        shape = shape_of([items], is_constant=True)
        name, width = w.program.table(words_of(shape, items))
        return Value(View(replace(shape, cls=type(value)), width), f"(Any){name}")  # type: ignore[type-var]

    return _remembered(w, value, make)


def field(record: Value, place: int) -> Value:
    """A view of just that field."""
    items = record.type.shape.items
    return _moved(record, items[place], sum(each.size for each in items[:place]))


def start_of(row: Value) -> str:
    return f"{row.code}.v" if row.type.shape.length is None else row.code


def length_of(row: Value) -> Value:
    length = row.type.shape.length
    return Value(INT, f"{row.code}.n") if length is None else scalar(length)


def _slot(row: Value, index: Value) -> Value:
    kind = row.type
    item = Whole(unsigned=True) if index.known in kind.shape.unsigned else kind.shape.item
    code = f"({start_of(row)}+{index.code}*{item.size * kind.width})"
    return Value(View(item, kind.width, kind.access), code)


def by_place(w: Writer, row: Value, index: Value, apply: Any) -> Value:
    """A flat row may have unsigned words among signed ones."""
    slot, unsigned = _slot(row, index), row.type.shape.unsigned
    if index.is_known or not unsigned:
        return apply(slot)
    flags = table(w, bytes(at in unsigned for at in range(row.type.shape.length)))
    other = Value(replace(slot.type, shape=Whole(unsigned=True)), slot.code)
    is_unsigned = Value(BOOL, f"({flags.code})[{index.code}]")
    return w.choose([(is_unsigned, lambda: apply(other)), (None, lambda: apply(slot))])


def _word(at: Value, place: int = 0) -> str:
    return f"(({NARROW[at.type.width]}*){at.code})[{place}]"


def _moved(at: Value, shape: Shape, words: int) -> Value:
    return Value(replace(at.type, shape=shape), f"({at.code}+{words * at.type.width})")


def load(w: Writer, at: Value, first: str | None = None) -> Value:
    """`first` stands for the first word. Rows and changeable records stay where they are."""
    shape = at.type.shape
    if at.type.access != "constant":
        w.effects.append((False, View))
    if isinstance(shape, Fields):
        if not is_immutable(shape.cls):
            return at
        places = range(len(shape.items))
        return tuple_of([load(w, field(at, x), None if x else first) for x in places], shape.cls)
    if isinstance(shape, Row):
        span = f"(Span){{{at.code}+{_word(at)}*{at.type.width},{_word(at, 1)}}}"
        return w.new(at.type, span) if shape.length is None else at
    if isinstance(shape, Nothing):
        return NOTHING
    word = first or w.new(INT, _word(at)).code
    if isinstance(shape, Either):
        if shape.is_optional:
            other, shifted = _moved(at, shape.items[1], 0), f"({word}+({word}<0))"
            is_none = Value(BOOL, f"({word}==-1)")
            return w.choose([(is_none, lambda: NOTHING), (None, lambda: load(w, other, shifted))])
        tests = [Value(BOOL, f"({word}=={tag})") for tag in range(len(shape.items) - 1)]
        return w.choose(
            zip([*tests, None], (lambda x=x: load(w, x) for x in _arms(at)), strict=True)
        )
    if isinstance(shape, Text):
        return w.new(TEXT, f"pair({_word(at, 1) if shape.size > 1 else 0},{word})")
    if isinstance(shape, Named):
        return Value(Member(shape.cls), word)
    value = Value(FLOAT, f"real_of({word})") if isinstance(shape, Real) else _whole(w, shape, word)
    return (
        value
        if shape.cls in (bool, int, float)
        else Value(Numpy(shape.cls, value.type), value.code)
    )


def _arms(at: Value) -> list[Value]:
    items = at.type.shape.items
    starts = accumulate((each.size for each in items), initial=1)
    return [_moved(at, item, start) for item, start in zip(items, starts, strict=False)]


def _whole(w: Writer, shape: Whole, word: str) -> Value:
    if shape.is_full or shape.cls is np.uint64 or (shape.unsigned and w.program.wideness):
        return Value(WIDE, f"lossy((U){word},0)")
    if shape.unsigned:
        w.check(f"{word}<0", "uses all 64 bits of a word", Cause.OVERFLOW)
    return Value(BOOL if shape.cls in (bool, np.bool_) else INT, word)


def check_writable(view: Value) -> None:
    revoke_guesses(view.type)
    if view.type.access == "constant":
        raise Trap("changes a global")
    if view.type.access == "read":
        raise Trap("changes the state", Cause.RESHAPE)


def store(w: Writer, at: Value, value: Value) -> Value:
    """Only what is held by value. A list that was stored would have to stay the same list."""
    return w.cases(value, lambda each: _store(w, at, each) or NOTHING)  # type: ignore[func-returns-value]


def _store(w: Writer, at: Value, value: Value) -> None:
    shape = at.type.shape
    if isinstance(shape, Either):
        return _store_either(w, at, value)
    if isinstance(shape, Row) or (isinstance(shape, Fields) and not is_immutable(shape.cls)):
        raise Trap("puts another list or object in the state", Cause.RESHAPE)
    if not takes(shape, value):
        raise error("stores a kind of value that does not belong there")
    if isinstance(shape, Fields):
        for place, part in enumerate(parts(value)):
            store(w, field(at, place), part)
    elif isinstance(shape, Text):
        text = w.hold(value).code
        w.check(f"{text}>>64" if shape.size == 1 else "0")
        for place in range(shape.size):
            _put(w, at, f"(W)({text}>>{64 * place})", place)
    elif isinstance(shape, Real):
        _put(w, at, f"bits_of({as_float(w, value).code})")
    elif isinstance(shape, Whole) and shape.unsigned:
        long = exact(w, w.hold(plain(w, value)))
        w.check(f"{long}>>64")
        _put(w, at, f"(W){long}")
    elif not isinstance(shape, Nothing):
        word = w.hold(value if isinstance(shape, Named) else as_word(w, value)).code
        w.check(f"(U){word}>1" if shape.cls is bool else "0")
        _put(w, at, word)


def takes(shape: Shape, value: Value) -> bool:
    if isinstance(shape, Whole):
        return is_number(value) and not issubclass(class_of(value.type), float | np.floating)
    if isinstance(shape, Fields) and isinstance(value.type, Tuple):
        return value.type.cls is shape.cls and len(value.type.items) == len(shape.items)
    return class_of(value.type) is shape.cls and not isinstance(shape, Fields)


def _store_either(w: Writer, at: Value, value: Value) -> None:
    shape = at.type.shape
    takers = [each for each in shape.items if takes(each, value)]
    if not takers:
        raise Trap("puts another kind of value in the state", Cause.RARE)
    chosen = max(takers, key=lambda each: each.cls is class_of(value.type))
    for place in range(shape.size):
        _put(w, at, "0", place)
    if not shape.is_optional:
        _put(w, at, str(tag := shape.items.index(chosen)))
        return _store(w, _arms(at)[tag], value)
    _store(w, _moved(at, chosen, 0), value)
    first = w.new(INT, _word(at)).code
    w.check(f"{first}==LEAST")
    _put(w, at, "-1" if isinstance(chosen, Nothing) else f"({first}-({first}<0))")


def _put(w: Writer, at: Value, code: str, place: int = 0) -> None:
    word, narrow = w.hold(Value(INT, code)).code, NARROW[at.type.width]
    if narrow != "W":
        w.check(f"{word}!=({narrow}){word}", "stores a larger number than any before", Cause.NARROW)
    w.emit(f"{_word(at, place)}={word};")
