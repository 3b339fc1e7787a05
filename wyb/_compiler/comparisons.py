"""Truth, equality, order, membership and hashes."""

from __future__ import annotations

import dataclasses
import operator
from collections.abc import Iterable
from typing import Any

import numpy as np

from wyb._compiler import digests
from wyb._compiler.numbers import as_word, compare_numbers, exact, is_number, plain
from wyb._compiler.prelude import frozen, iteration, sets, support, text
from wyb._compiler.sequences import (
    fixed_length,
    is_range,
    is_sequence,
    is_tuple,
    length,
    method_of,
    unpacked,
)
from wyb._compiler.shapes import field_names
from wyb._compiler.traps import Trap, error
from wyb._compiler.types import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    TEXT,
    WIDE,
    Heap,
    Member,
    Phantom,
    Static,
    Tuple,
    Union,
    View,
    class_of,
)
from wyb._compiler.values import FALSE, TRUE, Value, parts, scalar, word
from wyb._compiler.writer import Writer

SIGNS = {"eq": "==", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_REFLECTED = {"eq": "eq", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_KINDS = (str, tuple, list, range, bytes, np.ndarray)
_WRITTEN_OUT = 8


def negated(value: Value) -> Value:
    return scalar(not value.known) if value.is_known else Value(BOOL, f"(W)!{value.code}")


def truth(w: Writer, value: Value) -> Value:
    def test(value: Value) -> Value:
        kind = value.type
        if kind == BOOL:
            return value
        if class_of(kind) is np.ndarray:
            raise Trap("tests a NumPy array")
        if value.is_known:
            return scalar(bool(value.known))
        if method := method_of(kind, "__bool__"):
            return truth(w, w.call(method, value))
        if is_number(value):
            return compare_numbers(w, "!=", value, scalar(0))
        if class_of(kind) is str or issubclass(class_of(kind), str):
            return Value(BOOL, f"(W)({plain(w, value).code}!=0)")
        if is_sequence(kind) or method_of(kind, "__len__"):
            return truth(w, length(w, value))
        return TRUE

    return w.cases(value, test)


def all_of(w: Writer, tests: Iterable[Any]) -> Value:
    """Each is a function, which is called only if those before it hold."""
    with w.meeting() as (give, found):
        failed = w.label()
        for test in tests:
            if w.variables is not None:
                with w.attempt():
                    w.jump(failed, test(), when=False)
        give(TRUE)
        w.land(failed)
        give(FALSE)
    return found[0]


def compare(w: Writer, name: str, left: Value, right: Value) -> Value:
    """`name` is one of SIGNS."""
    left, right = w.hold(left), w.hold(right)
    return w.cases(left, lambda a: w.cases(right, lambda b: _compare(w, name, a, b)))


def _kind_of(value: Value) -> Any:
    cls = class_of(value.type)
    return next((each for each in _KINDS if issubclass(cls, each)), cls)


def _compare(w: Writer, name: str, left: Value, right: Value) -> Value:
    if np.ndarray in (_kind_of(left), _kind_of(right)):
        raise Trap("compares a NumPy array")
    if left.is_known and right.is_known:
        try:
            return scalar(bool(getattr(operator, name)(left.known, right.known)))
        except TypeError:
            raise error() from None
    is_sorting = name != "eq" and w.scope.code.is_prelude and w.scope.code.module is not vars(sets)
    if is_sorting and issubclass(class_of(left.type), sets.Algebra):
        raise Trap("sorts sets, which have no total order")
    for one, other, own in ((left, right, name), (right, left, _REFLECTED[name])):
        if method := method_of(one.type, f"__{own}__"):
            return truth(w, w.call(method, one, other))
    if is_number(left) and is_number(right):
        return compare_numbers(w, SIGNS[name], left, right)
    left, right, kind = plain(w, left), plain(w, right), _kind_of(left)
    if kind is not _kind_of(right):
        if any(isinstance(x.type, Static | Phantom) and x.type != NONE for x in (left, right)):
            raise Trap("compares unusual objects")
        if name == "eq" and not {kind, _kind_of(right)} & {bytes, bytearray}:
            return FALSE
        raise error()
    if left.type == right.type == TEXT:
        form = "{}" if name == "eq" else "in_order({})"
        return Value(BOOL, f"(W)({form.format(left.code)}{SIGNS[name]}{form.format(right.code)})")
    if (declared := getattr(kind, "__dataclass_params__", None)) and declared.eq:
        if name != "eq" and not declared.order:
            raise error()
        names = [w.constant(x.name) for x in dataclasses.fields(kind) if x.compare]
        ones, others = ([w.call(getattr, value, x) for x in names] for value in (left, right))
        return _in_turn(w, name, ones, others)
    if is_sequence(left.type) and is_sequence(right.type):
        counts = fixed_length(left), fixed_length(right)
        if None not in counts and name == "eq" and counts[0] != counts[1]:
            return FALSE
        if all(count is not None and count <= _WRITTEN_OUT for count in counts):
            return _in_turn(w, name, unpacked(w, left), unpacked(w, right))
        if name == "eq":
            return w.call(iteration.have_same_items, left, right)
        return w.call(iteration.in_order, w.constant(getattr(operator, name)), left, right)
    if name != "eq":
        raise error()
    return identical(w, left, right)


def _in_turn(w: Writer, name: str, ones: list[Value], others: list[Value]) -> Value:
    pairs = list(zip(ones, others, strict=False))
    if name == "eq":
        return all_of(w, (lambda a=a, b=b: compare(w, "eq", a, b) for a, b in pairs))
    arms = (
        (negated(compare(w, "eq", a, b)), lambda a=a, b=b: compare(w, name, a, b)) for a, b in pairs
    )
    last = scalar(getattr(operator, name)(len(ones), len(others)))
    return w.choose(x for group in (arms, [(None, lambda: last)]) for x in group)


def identical(w: Writer, left: Value, right: Value) -> Value:
    def test(left: Value, right: Value) -> Value:
        one, other = left.type, right.type
        if isinstance(one, Static) or isinstance(other, Static):
            return scalar(one == other)
        if class_of(one) is not class_of(other):
            if any(getattr(each, "may_be_bool", False) for each in (one, other)):
                raise Trap("uses `is` on a number")
            return FALSE
        is_one_view = isinstance(one, View) and one.access == "write" and one == other
        if (
            one == BOOL
            or isinstance(one, Member)
            or {type(one), type(other)} == {Heap}
            or is_one_view
        ):
            return Value(BOOL, f"(W)({left.code}=={right.code})")
        if {type(one), type(other)} == {Heap, View} and not (left.is_known or right.is_known):
            return FALSE
        raise Trap("uses `is` where `==` would do")

    left, right = w.hold(left), w.hold(right)
    return w.cases(left, lambda a: w.cases(right, lambda b: test(a, b)))


def contains(w: Writer, container: Value, member: Value) -> Value:
    def test(container: Value) -> Value:
        if method := method_of(container.type, "__contains__"):
            return truth(w, w.call(method, container, member))
        if is_tuple(container.type):
            others = (lambda x=x: negated(compare(w, "eq", x, member)) for x in parts(container))
            return negated(all_of(w, others))
        if (kind := _kind_of(container)) is np.ndarray:
            raise Trap("looks in a NumPy array")
        if kind in (bytes, bytearray):
            return w.call(iteration.is_in_bytes, container, member)
        if is_range(container.type):
            return w.call(iteration.is_in_range, container, member)
        return w.call(text.has_part if kind is str else iteration.is_among, container, member)

    member = w.hold(member)
    return w.cases(container, test)


def has_fixed_hash(kind: Any) -> bool:
    """Whether Python gives it the same hash in every process. If not, a set of it has no order."""
    if isinstance(kind, Heap):
        return has_fixed_hash(kind.cell("keys" if kind.cls is sets.Frozen else "item").type or INT)
    if isinstance(kind, View):
        return getattr(kind.shape, "item", kind.shape).cls is int
    if isinstance(kind, Tuple | Union):
        return all(
            map(has_fixed_hash, kind.items if isinstance(kind, Tuple) else kind.alternatives)
        )
    return frozen.hashes_as_number(class_of(kind))


def hash_of(w: Writer, value: Value) -> Value:
    """As `frozen.hash_of`."""

    def of_one(value: Value) -> Value:
        kind = value.type
        if value.is_known and isinstance(value.known, tuple | int | str):
            return scalar(frozen.hash_of(value.known))
        if issubclass(class_of(kind), sets.Algebra):
            return w.call(sets.hash_of_members, value)
        if method_of(kind, "__eq__") or (
            method_of(kind, "__hash__") and not isinstance(kind, Member)
        ):
            raise Trap("uses a class with its own equality as a key")
        if isinstance(kind, Tuple) and kind.cls not in (list, range):
            if dataclasses.is_dataclass(kind.cls) and not all(
                x.compare and x.hash is None for x in dataclasses.fields(kind.cls)
            ):
                raise Trap("uses a class with its own equality as a key")
            code = "first_hash()"
            for part in parts(value):
                code = f"hash_part({code},{hash_of(w, part).code})"
            return w.new(INT, f"hash_end({code},{len(kind.items)})")
        if class_of(kind) is tuple:
            return w.call(support.hash_of_items, value)
        if not (is_number(value) and plain(w, value).type != FLOAT):
            if not (kind in (NONE, TEXT) or isinstance(kind, Member)):
                raise Trap(f"uses a {class_of(kind).__name__} as a key")
            value = Value(INT, f"({digest(w, value, scalar(0)).code}&{word(digests.MOST_DIGEST)})")
        value = w.hold(plain(w, value))
        return w.new(
            INT,
            f"hash_wide({exact(w, value)})" if value.type == WIDE else f"hash_word({value.code})",
        )

    return w.cases(value, of_one)


def digest(w: Writer, value: Value, so_far: Value) -> Value:
    """As `digests.digest`."""

    def step(code: str, number: str, purpose: int) -> Value:
        return w.new(INT, f"fold({code}^{number},{word(purpose)})")

    def of_one(value: Value) -> Value:
        kind, value = value.type, w.hold(plain(w, value))
        if isinstance(value.type, Member):
            names = w.constant([digests.name_digest(each) for each in kind.cls])
            number = w.call(operator.getitem, names, Value(INT, value.code))
            return step(so_far.code, number.code, digests.OF_NAME)
        if kind == NONE:
            return step(so_far.code, "1", digests.OF_NAME)
        if value.type == TEXT:
            low = step(so_far.code, f"(W){value.code}", digests.OF_TEXT)
            return step(low.code, f"(W)({value.code}>>64)", digests.OF_TEXT)
        if is_number(value) and value.type != FLOAT:
            bits = f"(W){exact(w, value)}" if value.type == WIDE else as_word(w, value).code
            return step(f"({so_far.code}+1)", bits, digests.OF_NUMBER)
        cls = class_of(kind)
        if not (issubclass(cls, tuple) or (isinstance(kind, Tuple) and field_names(cls))):
            raise error(f"gives a {cls.__name__} where a move belongs")
        count = scalar(len(kind.items)) if isinstance(kind, Tuple) else length(w, value)
        found = step(
            so_far.code, f"({count.code}+{word(digests.name_digest(cls))})", digests.OF_NAME
        )
        if not isinstance(kind, Tuple):
            return w.call(support.digest_of_items, value, found)
        for part in parts(value):
            found = digest(w, part, found)
        return found

    return w.cases(value, of_one)
