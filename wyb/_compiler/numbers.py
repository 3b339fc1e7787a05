"""Arithmetic with Python's meaning.

A whole number is one word wherever that may do. A `Wide` one has two, and a flag that it has passed
even those: its low bits are then still right, so a mask makes it exact again.
"""

from __future__ import annotations

import ast
import operator
from contextlib import suppress
from typing import Any

import numpy as np

from wyb._compiler.traps import Cause, Trap, error
from wyb._compiler.types import (
    BOOL,
    FLOAT,
    INT,
    INT_OR_BOOL,
    NUMBERS,
    WHOLES,
    WIDE,
    WORDS,
    Member,
    Numpy,
    class_of,
)
from wyb._compiler.values import Value, scalar, word
from wyb._compiler.writer import Writer

OPERATORS: dict[type, str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Pow: "pow"},
    **{ast.FloorDiv: "floordiv", ast.Mod: "mod", ast.LShift: "lshift", ast.RShift: "rshift"},
    **{ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor", ast.MatMult: "matmul"},
}
_SIGNS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "and": "&", "or": "|", "xor": "^"}
_TOO_LARGE = "uses a whole number that does not fit in 64 bits"
_HASHING = 2**31  # a constant factor from here up is surely meant to overflow


def is_number(value: Value) -> bool:
    kind = value.type
    return kind in NUMBERS or isinstance(kind, Numpy) or issubclass(class_of(kind), int)


def plain(w: Writer, value: Value) -> Value:
    """What an array's number, or a member of an IntEnum or a StrEnum, counts as."""
    if isinstance(value.type, Numpy):
        return Value(value.type.plain, value.code)
    if isinstance(value.type, Member) and issubclass(value.type.cls, int | str):
        values = [each.value for each in value.type.cls]
        if value.is_known:
            return w.constant(value.known.value)
        if values == list(range(len(values))):
            return Value(INT, value.code)
        return w.call(operator.getitem, w.constant(values), Value(INT, value.code))
    return value


def exact(w: Writer, value: Value) -> str:
    """A whole number, as a 128-bit one."""
    if value.type != WIDE:
        return f"(I16){value.code}"
    value = w.hold(value)
    w.check(f"{value.code}.lost", "uses a whole number of over 127 bits", Cause.RARE)
    return f"{value.code}.v"


def as_word(w: Writer, value: Value) -> Value:
    """For an index or a count."""

    def narrow(value: Value) -> Value:
        value = plain(w, value)
        if value.type in WORDS:
            return scalar(int(value.known)) if value.is_known else Value(INT, value.code)
        if value.type != WIDE:
            raise error("uses something else where a whole number belongs")
        long = exact(w, value)
        w.check(f"{long}!=(W){long}", _TOO_LARGE, Cause.RARE)
        return Value(INT, f"(W){long}")

    return w.cases(value, narrow)


def as_float(w: Writer, value: Value, exactly: bool = False) -> Value:
    def widen(value: Value) -> Value:
        value = plain(w, value)
        if value.type not in WHOLES:
            if value.type != FLOAT:
                raise error("uses something else where a number belongs")
            return value
        if value.is_known and abs(value.known) < (2**53 if exactly else 2**1023):
            return scalar(float(value.known))
        value = w.hold(as_word(w, value))
        if exactly:
            w.check(
                f"(U){value.code}+(1L<<53)>1L<<54", "mixes floats with huge numbers", Cause.RARE
            )
        return Value(FLOAT, f"(double){value.code}")

    return w.cases(value, widen)


def rounded(w: Writer, code: str) -> Value:
    """A float with no fraction, as a whole number."""
    value = w.new(FLOAT, code)
    w.check(f"!(__builtin_fabs({value.code})<9e18)", _TOO_LARGE, Cause.RARE)
    return Value(INT, f"(W){value.code}")


def arithmetic(w: Writer, name: str, left: Value, right: Value, is_masked: bool = False) -> Value:
    """With `is_masked`, only the result's low bits will be kept."""
    if isinstance(left.type, Numpy) or isinstance(right.type, Numpy):
        return _as_numpy_would(w, name, left, right)
    left, right = w.hold(plain(w, left)), w.hold(plain(w, right))
    if left.is_known and right.is_known and not (name in ("pow", "lshift") and right.known > 999):
        with suppress(ArithmeticError, ValueError, TypeError):
            folded = getattr(operator, f"__{name}__")(left.known, right.known)
            if not isinstance(folded, complex):
                return scalar(folded)
        raise error()
    is_negative_power = name == "pow" and right.is_known and right.known < 0
    if FLOAT in (left.type, right.type) or name == "truediv" or is_negative_power:
        exactly = name == "truediv" and FLOAT not in (left.type, right.type)
        return _of_floats(w, name, as_float(w, left, exactly), as_float(w, right, exactly))
    if name == "matmul":
        raise error()
    if name == "mod" and right.is_known and right.known > 0 and right.known.bit_count() == 1:
        name, right = "and", scalar(right.known - 1)
    if name == "floordiv" and right.is_known and right.known > 0 and right.known.bit_count() == 1:
        name, right = "rshift", scalar(right.known.bit_length() - 1)
    if WIDE in (left.type, right.type) or _may_be_wide(w, name, left, right, is_masked):
        return _of_wides(w, name, left, right)
    return _of_words(w, name, left, right)


def _may_be_wide(w: Writer, name: str, left: Value, right: Value, is_masked: bool) -> bool:
    if name not in ("add", "sub", "mul", "lshift", "pow") or not w.scope.is_checked:
        return False
    if name == "mul" and _is_hashing(left, right):
        return True
    wideness = 0 if w.scope.code.is_prelude and w.program.wideness < 2 else w.program.wideness
    return is_masked or wideness >= (1 if name in ("lshift", "pow") else 2)


def _is_hashing(*factors: Value) -> bool:
    return any(each.is_known and abs(each.known) >= _HASHING for each in factors)


def _of_words(w: Writer, name: str, left: Value, right: Value) -> Value:
    a, b = left.code, right.code
    if name in ("and", "or", "xor"):
        kinds = {left.type, right.type}
        kind = INT if INT in kinds else BOOL if kinds == {BOOL} else INT_OR_BOOL
        return Value(kind, f"({a}{_SIGNS[name]}{b})")
    if name in ("floordiv", "mod"):
        if not (right.is_known and right.known > 0):
            w.check(f"!{b}")
            w.check(f"{b}==-1&&{a}==LEAST", _TOO_LARGE, Cause.OVERFLOW)
        return Value(INT, f"{name}({a},{b})")
    if name in ("lshift", "rshift", "pow") and not (right.is_known and right.known >= 0):
        w.check(f"{b}<0", "raises a whole number to a negative power", Cause.RARE)
    is_checked = w.scope.is_checked
    if name == "rshift":
        return Value(INT, f"({a}>>({b}>63?63:{b}))" if is_checked else f"({a}>>({b}&63))")
    if name == "lshift" and not is_checked:
        return Value(INT, f"(W)((U){a}<<({b}&63))")
    if name == "mul" and not is_checked and _is_hashing(left, right):
        return Value(INT, f"(W)((U){a}*{b})")  # an export may be built without -fwrapv
    if name != "pow" and not is_checked:
        return Value(INT, f"({a}{_SIGNS[name]}{b})")
    result = w.declare("W")
    if is_checked:
        w.check(f"over_{name}({a},{b},&{result})", _TOO_LARGE, Cause.OVERFLOW)
    else:
        w.emit(f"over_{name}({a},{b},&{result});")
    return Value(INT, result)


def _of_wides(w: Writer, name: str, left: Value, right: Value) -> Value:
    a = w.program.packed(left, WIDE)
    if name in ("lshift", "rshift", "pow"):
        count = w.hold(as_word(w, right)).code
        w.check(f"{count}<0", "raises a whole number to a negative power", Cause.RARE)
        if name == "rshift":
            return w.new(WIDE, f"lossy({exact(w, left)}>>({count}>127?127:{count}),0)")
        return w.new(WIDE, f"wide_{name}({a},{count})")
    if name in ("floordiv", "mod"):
        a, b = exact(w, left), exact(w, right)
        w.check(f"{b}<=0", "divides a huge number by one that is not positive", Cause.RARE)
        result = w.new(WIDE, f"wide_{name}({a},{b})")
        return Value(INT, f"(W){result.code}.v") if name == "mod" and right.type != WIDE else result
    result = w.new(WIDE, f"wide_{name}({a},{w.program.packed(right, WIDE)})")
    if name == "and" and any(x.is_known and 0 <= x.known < 2**63 for x in (left, right)):
        return Value(INT, f"(W){result.code}.v")
    return result


def _of_floats(w: Writer, name: str, left: Value, right: Value) -> Value:
    a, b = w.hold(left).code, w.hold(right).code
    if name in ("truediv", "floordiv", "mod"):
        w.check(f"{b}==0")
    if name in ("add", "sub", "mul", "truediv"):
        return Value(FLOAT, f"({a}{_SIGNS[name]}{b})")
    if name not in ("floordiv", "mod", "pow"):
        raise error()
    return finite(w, f"__builtin_pow({a},{b})" if name == "pow" else f"real_{name}({a},{b})")


def finite(w: Writer, code: str) -> Value:
    """Python raises for most results that are not, so it is asked about all of them."""
    result = w.new(FLOAT, code)
    w.check(f"!__builtin_isfinite({result.code})", "works with infinities", Cause.RARE)
    return result


def numpy_class(*values: Value) -> Any:
    examples: list[Any] = [
        each.type.cls if isinstance(each.type, Numpy) else 0.0 if each.type == FLOAT else 0
        for each in values
    ]
    return np.result_type(*examples).type


def in_numpy(w: Writer, cls: Any, value: Value) -> Value:
    """Trap where NumPy would wrap round."""
    if issubclass(cls, np.floating):
        code = as_float(w, value).code
        return w.new(Numpy(cls, FLOAT), f"(float){code}" if cls is np.float32 else code)
    value, limits = w.hold(plain(w, value)), np.iinfo(cls)
    if value.type == WIDE or limits.bits < 64 or limits.min == 0:
        long = exact(w, value)
        bounds = f"{long}<{word(int(limits.min))}||{long}>{limits.max}UL"
        w.check(bounds, f"overflows NumPy's {cls.__name__}", Cause.RARE)
    if cls is np.uint64:
        return w.new(Numpy(cls, WIDE), w.program.packed(value, WIDE))
    return Value(Numpy(cls, INT), f"(W){value.code}.v" if value.type == WIDE else value.code)


def _as_numpy_would(w: Writer, name: str, left: Value, right: Value) -> Value:
    cls = numpy_class(left, right)
    if cls is np.bool_ or any(
        x.type == BOOL and np.bool_ in (class_of(left.type), class_of(right.type))
        for x in (left, right)
    ):
        raise Trap("does arithmetic on NumPy's truth values")
    if name == "truediv" and not issubclass(cls, np.floating):
        cls = np.float64
    left, right = (plain(w, in_numpy(w, cls, each)) for each in (left, right))
    if cls is np.float32 and name not in ("add", "sub", "mul", "truediv"):
        raise Trap("does that with NumPy's float32")
    return in_numpy(w, cls, arithmetic(w, name, left, right))


def unary(w: Writer, name: str, value: Value) -> Value:
    if isinstance(value.type, Numpy):
        if value.type.cls is np.bool_:
            raise Trap("does arithmetic on NumPy's truth values")
        return in_numpy(w, value.type.cls, unary(w, name, plain(w, value)))
    value = w.hold(plain(w, value))
    if value.type == FLOAT:
        if name == "invert":
            raise error()
        if value.is_known:
            return scalar(getattr(operator, name)(value.known))
        return Value(
            FLOAT,
            {"neg": "(-{})", "pos": "{}", "abs": "__builtin_fabs({})"}[name].format(value.code),
        )
    if name == "invert":
        return arithmetic(w, "xor", value, scalar(-1))
    if name == "pos":
        return arithmetic(w, "or", value, scalar(0))
    negated = arithmetic(w, "sub", scalar(0), value)
    if name == "neg":
        return negated
    if value.is_known:
        return scalar(abs(value.known))
    below = f"{exact(w, value)}<0" if value.type == WIDE else f"{value.code}<0"
    return w.new(negated.type, f"{below}?{negated.code}:{w.program.packed(value, negated.type)}")


def compare_numbers(w: Writer, sign: str, left: Value, right: Value) -> Value:
    if np.float32 in (class_of(left.type), class_of(right.type)):
        left, right = (in_numpy(w, numpy_class(left, right), each) for each in (left, right))
    left, right = plain(w, left), plain(w, right)
    if FLOAT in (left.type, right.type):
        a, b = (as_float(w, each, exactly=True).code for each in (left, right))
    elif WIDE in (left.type, right.type):
        a, b = exact(w, left), exact(w, right)
    else:
        a, b = left.code, right.code
    return Value(BOOL, f"(W)({a}{sign}{b})")
