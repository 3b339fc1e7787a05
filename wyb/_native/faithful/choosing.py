"""What each operator, built-in and method means, decided by the types of its operands."""

import copy
import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numba import types
from numba.core.errors import TypingError

from wyb import kernel
from wyb._native import lowering
from wyb._native.faithful import arithmetic, library, preparing
from wyb._native.faithful.kinds import Huge, Table, is_whole


@dataclass(frozen=True)
class Inline:
    """`emit` is given the operands as `kinds`, and gives a `result`."""

    emit: Callable[..., Any]
    result: Any
    kinds: tuple[Any, ...]
    on_words: bool = False  # whether it takes and gives `Word`s


# A choice is that; or a function in `library`; or the types as which Numba should see the operands.
Choice = Inline | Callable[..., Any] | tuple[Any, ...]

_IN_PLACE = {
    getattr(operator, f"i{name.rstrip('_')}"): getattr(operator, name)
    for name in "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor".split()  # noqa: SIM905
}
_COMPARISONS = {
    operator.eq: library.equal,
    operator.ne: library.unequal,
    operator.lt: library.less,
    operator.le: library.at_most,
    operator.gt: library.greater,
    operator.ge: library.at_least,
}
_OPERATORS = {*_IN_PLACE, *_IN_PLACE.values(), *_COMPARISONS, operator.neg, operator.invert, abs}
_ROUNDINGS = {int: "trunc", math.trunc: "trunc", math.floor: "floor", math.ceil: "ceil"}
_ROUNDINGS[round] = "rint"
_PARTIAL = {
    getattr(math, name)
    for name in "sqrt log log2 log10 log1p exp exp2 expm1 sin cos tan asin acos sinh cosh acosh "  # noqa: SIM905
    "atanh gamma lgamma pow".split()
}
_REDUCTIONS = {
    sum: library.total,
    any: library.any_true,
    all: library.all_true,
    min: library.least,
    max: library.greatest,
}
_ON_WORDS = arithmetic.ON_WORDS | {
    lowering.PRIMITIVES[kernel.popcount]: arithmetic.count_bits,
    lowering.PRIMITIVES[kernel.lowest_bit]: arithmetic.lowest_bit,
    arithmetic.require_natural_power: arithmetic.check_power,
    **dict.fromkeys(_ROUNDINGS, arithmetic.same),
}
_WITH_NONE: dict[Any, Callable[..., bool]] = {
    operator.eq: library.equal_or_both_none,
    operator.ne: library.unequal,
    bool: library.is_present_and_true,
    operator.not_: library.is_absent_or_false,
}
_WITH_ZERO = {operator.eq: arithmetic.is_zero, operator.ne: arithmetic.is_not_zero}
_TRUTHS = {operator.not_: arithmetic.is_zero, bool: arithmetic.is_not_zero}


def refuse(cause: str, remedy: str) -> NoReturn:
    """Numba passes on only an error's text, from which `explaining` takes these again."""
    raise TypingError(f"Refused: {cause} Remedy: {remedy}")


def choose(what: Any, kinds: tuple[Any, ...], keywords: list[str], arrays: bool) -> Choice:
    """`what` is a function, or a method's name. `arrays` is for a file that imports NumPy."""
    if what in (operator.is_, operator.is_not):
        return kinds
    if what in preparing.MARKS:
        return _marked(what, kinds[0])
    if what is arithmetic.present:
        return _as(_present(kinds[0]))
    if any(isinstance(each, types.Optional | types.NoneType) for each in kinds):
        if choice := _with_none(what, kinds):
            return choice
        needed = what in _OPERATORS or what in (operator.getitem, len, int, "getiter")
        kinds = tuple(
            _present(each) if needed or (what != "append" and _class_of(_present(each))) else each
            for each in kinds
        )
    if kinds and all(isinstance(each, types.Number) or is_whole(each) for each in kinds):
        return _on_numbers(_IN_PLACE.get(what, what), kinds, arrays) or kinds
    if what is np.array and isinstance(kinds[0], Table):
        return library.new_grid if isinstance(kinds[0].dtype, Table) else library.new_array
    if _is_numpy_work(what, kinds, arrays):
        return tuple(each.as_numpy if isinstance(each, Table) else each for each in kinds)
    return (kinds and _on_sequences(what, kinds, keywords)) or kinds


def _unchanged(emitter: Any, value: Any) -> Any:
    return value


def _as(kind: Any) -> Inline:
    return Inline(_unchanged, kind, (kind,))


def _present(kind: Any) -> Any:
    return kind.type if isinstance(kind, types.Optional) else kind


def _marked(mark: Any, kind: Any) -> Choice:
    if not isinstance(kind, Table):
        return _as(kind)
    if mark is preparing.as_array:
        return _as(kind.as_numpy)
    could_tell = mark is preparing.kept_or_changed or kind.mutable
    return library.copied if could_tell and _class_of(kind) in ("list", "array") else _as(kind)


def _with_none(what: Any, kinds: tuple[Any, ...]) -> Choice | None:
    """Numba raises an error for an `==` with what turns out to be None."""
    return _WITH_NONE.get(what) if types.none not in kinds or len(kinds) == 2 else None


def _on_numbers(what: Any, kinds: tuple[Any, ...], arrays: bool) -> Choice | None:
    words, floats = (types.int64,) * len(kinds), (types.float64,) * len(kinds)
    whole = all(map(is_whole, kinds))
    if what is float:
        return _as(types.float64)
    if what in _PARTIAL or (what in (operator.pow, pow) and not whole):
        if what is math.log and len(kinds) == 2:
            refuse("math.log takes no base here", "Write math.log(x) / math.log(base).")
        function = operator.pow if what is pow else what
        return Inline(arithmetic.within_domain(function), types.float64, floats)
    if what is round and len(kinds) == 2:
        return library.rounded_whole if whole else library.rounded_float
    if what in _ROUNDINGS and not whole:
        return Inline(arithmetic.to_word(_ROUNDINGS[what]), types.int64, floats)
    if what is divmod:
        return library.quotient_and_remainder
    if not whole or what is operator.truediv:
        if what in (min, max):  # Numba's pass over a NaN
            return (library.lesser if what is min else library.larger) if len(kinds) == 2 else None
        if what in _OPERATORS and any(isinstance(each, Huge | types.Boolean) for each in kinds):
            return Inline(
                _natively(what), types.boolean if what in _COMPARISONS else floats[0], floats
            )
        return None
    if types.uint64 in kinds and what not in _ROUNDINGS:  # NumPy's own, which wraps round
        return None
    if all(isinstance(each, types.Boolean) for each in kinds):
        if what in (operator.and_, operator.or_, operator.xor):
            return None
        if what is operator.invert and arrays:  # NumPy's booleans cannot be told from Python's
            return None
    return _on_words(what, kinds, words)


def _natively(what: Any) -> Callable[..., Any]:
    return lambda emitter, *numbers: emitter.numba(what, types.float64, *numbers)


def _on_words(what: Any, kinds: tuple[Any, ...], words: tuple[Any, ...]) -> Choice | None:
    if what in (operator.pow, pow) and len(kinds) == 2:
        exponent = getattr(kinds[1], "literal_value", 0)
        if exponent < 0:
            return _on_numbers(what, (types.float64, types.float64), False)
        return Inline(arithmetic.square, words[0], words, True) if exponent == 2 else library.power
    if what in _COMPARISONS and any(isinstance(each, Huge) for each in kinds):
        answer = what(*(each.literal_value if isinstance(each, Huge) else 0 for each in kinds))
        return Inline(lambda emitter, *_: arithmetic.EXACT.type(answer), types.boolean, words)
    with_zero = getattr(kinds[-1], "literal_value", None) == 0
    if kinds[0] == types.int64 and (test := (_WITH_ZERO if with_zero else _TRUTHS).get(what)):
        return Inline(test, types.boolean, words, True)
    emit = _ON_WORDS.get(what)
    if emit and (len(kinds) > 1 or what not in (min, max)):
        return Inline(emit, types.int64, words, True)
    if what in ("bit_count", "bit_length"):
        return getattr(library, what)
    return words if what in _COMPARISONS or what is range else None


def _is_numpy_work(what: Any, kinds: tuple[Any, ...], arrays: bool) -> bool:
    """NumPy takes a list for an array. In its users' files, so does what a list cannot do."""
    if (getattr(what, "__module__", None) or "").partition(".")[0] == "numpy":
        return True
    has_array = any(isinstance(each, types.Array) for each in kinds)
    if what is operator.getitem and not isinstance(kinds[1], types.SliceType):
        return has_array
    if has_array:
        return what in _OPERATORS or what in (operator.getitem, "copy")
    has_state = any(getattr(each, "kind", "") == "state" for each in kinds)
    if not (arrays and has_state and what in _OPERATORS):
        return False
    plain = _IN_PLACE.get(what, what)
    if all(map(_class_of, kinds)):
        return plain is not operator.add and plain not in _COMPARISONS
    return plain is not operator.mul or not any(map(is_whole, kinds))


def _class_of(kind: Any) -> str | None:
    """What kind of sequence Python would have."""
    if isinstance(kind, Table):
        return "list" if kind.kind == "state" else kind.kind
    classes = {types.List: "list", types.BaseTuple: "tuple", types.RangeType: "range"}
    return next((name for base, name in classes.items() if isinstance(kind, base)), None)


def _on_sequences(what: Any, kinds: tuple[Any, ...], keywords: list[str]) -> Choice | None:
    first, last = types.unliteral(kinds[0]), types.unliteral(kinds[-1])
    if what in _COMPARISONS:
        return _compared(what, first, last)
    if what in (operator.add, operator.iadd, operator.mul, operator.imul):
        return _combined(what, first, last)
    if what in (min, max) and keywords == ["default"] and len(kinds) == 2:
        return library.least_or if what is min else library.greatest_or
    if what in (min, max) and len(kinds) == 2 and not keywords:
        return library.lesser if what is min else library.larger
    if what is operator.getitem:
        if isinstance(first, types.UniTuple) and isinstance(last, types.SliceType):
            return library.cut
        return (kinds[0], types.int64) if _class_of(first) and is_whole(last) else None
    if what == "extend" and isinstance(last, types.IteratorType | types.RangeType):
        return library.extend
    if what == "sort" and isinstance(first, Table):
        return library.sort
    if what in (copy.copy, copy.deepcopy, "copy"):
        return _copied(what, first)
    if what is operator.contains:
        # Numba would round what it looks for to the items' type.
        looks = isinstance(first, Table | types.List | types.UniTuple) or (
            isinstance(first, types.Set | types.RangeType) and isinstance(last, types.Float)
        )
        return library.contains if looks else None
    if not isinstance(first, types.IterableType) or isinstance(first, types.UnicodeType):
        return None
    if what in (bool, operator.not_, operator.truth) and _class_of(first):
        return library.is_empty if what is operator.not_ else library.is_filled
    if what in _REDUCTIONS and (len(kinds) == 1 or what is sum):
        return _REDUCTIONS[what]
    if what is reversed:
        is_range = isinstance(first, types.RangeType)
        return library.reversed_range if is_range else library.reversed_sequence
    if what is list and isinstance(first, Table) and first.kind != "set":
        return library.copied
    if isinstance(first, types.IteratorType | types.RangeType):  # they may be endless
        return {list: library.listed, set: library.as_set, sorted: library.in_order}.get(what)
    return {"count": library.count, "index": library.index}.get(what)


def _compared(what: Any, first: Any, second: Any) -> Choice | None:
    one, other = _class_of(first), _class_of(second)
    if not one and not other:
        return None
    if one != other or one in ("set", "mixture"):
        names = (each or "number or a set" for each in (one, other))
        refuse(
            "it compares a {} with a {}".format(*names),
            "Compare two lists or two tuples: Python never finds a list equal to anything else.",
        )
    if all(isinstance(each, types.BaseTuple) for each in (first, second)):
        simple = all(isinstance(each, types.Number | types.BaseTuple) for each in (*first, *second))
        if simple or not all(isinstance(each, types.UniTuple) for each in (first, second)):
            return None
    return _COMPARISONS[what]


def _combined(what: Any, first: Any, second: Any) -> Choice | None:
    """`+` and `*`. Tuples whose length is not known as it compiles are joined into a list."""
    one, other = _class_of(first), _class_of(second)
    if {one, other} & {"range", "set", "mixture"} and not (what is operator.iadd and one == "list"):
        return None
    if what in (operator.iadd, operator.imul) and one in ("list", "array"):
        if isinstance(first, Table):
            refuse(
                "it changes the length of the state or of a global table",
                "Work on a .copy(), or write x = x + y, which makes a new list.",
            )
        if what is operator.imul:
            return (first, types.int64) if is_whole(second) else None
        return None if isinstance(second, types.List) else library.extended
    if what in (operator.mul, operator.imul):
        if other and is_whole(first):
            return library.repeated_from_the_left
        if isinstance(first, types.List):
            return (first, types.int64) if is_whole(second) else None
        return library.repeated if one and is_whole(second) else None
    if not (one and other and any(isinstance(each, Table) for each in (first, second))):
        return None
    return library.joined if one == other or isinstance(first, types.List) else None


def _copied(what: Any, kind: Any) -> Choice | None:
    if isinstance(kind, types.Array):
        return library.copied if what != "copy" and kind.ndim == 1 else None
    if _class_of(kind) not in ("list", "array"):
        return _as(kind) if what is copy.copy and not kind.mutable else None
    if what is copy.deepcopy and _class_of(kind.dtype) == "list":
        refuse("deepcopy takes only a flat list here", "Write [list(row) for row in rows].")
    return library.copied
