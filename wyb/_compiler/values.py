"""A value is a type and a C expression. The expression has no effects, and reads no memory."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from wyb._compiler.shapes import signed
from wyb._compiler.types import BOOL, FLOAT, INT, TEXT, WIDE, Static, Tuple, Type

UNKNOWN: Any = object()


@dataclass(frozen=True, eq=False, slots=True)
class Value:
    type: Any
    code: str = ""
    known: Any = UNKNOWN  # the Python object, if it is a constant
    parts: tuple[Value, ...] | None = None  # of a tuple that has not been put in a struct

    @property
    def is_known(self) -> bool:
        return self.known is not UNKNOWN


def static(value: Any) -> Value:
    return Value(Static(value), known=value)


def of_type(kind: Type, code: str) -> Value:
    return static(kind.value) if isinstance(kind, Static) else Value(kind, code)


def tuple_of(parts: Any, cls: Any = tuple, guesses: Any = frozenset()) -> Value:
    parts = tuple(parts)
    is_known = cls is tuple and all(each.is_known for each in parts)
    known = tuple(each.known for each in parts) if is_known else UNKNOWN
    return Value(Tuple(tuple(each.type for each in parts), cls, guesses), "", known, parts)


def parts(value: Value) -> tuple[Value, ...]:
    if value.parts is not None:
        return value.parts
    return tuple(of_type(each, f"{value.code}.a{at}") for at, each in enumerate(value.type.items))


def word(number: int) -> str:
    if number == -(2**63):
        return "LEAST"
    return f"({number}L)" if number < 0 else f"{number}L"


def _long(number: int) -> str:
    high, low = divmod(number % 2**128, 2**64)
    return f"pair({word(signed(high))},{word(signed(low))})"


def scalar(value: bool | int | float | str) -> Value:
    if isinstance(value, bool):
        return Value(BOOL, word(int(value)), value)
    if isinstance(value, int):
        if -(2**63) <= value < 2**63:
            return Value(INT, word(value), value)
        return Value(WIDE, f"lossy({_long(value)},{int(value.bit_length() > 127)})", value)
    if isinstance(value, float):
        special = '__builtin_nan("")' if math.isnan(value) else "__builtin_inf()"
        text = repr(value) if math.isfinite(value) else "-" * (value < 0) + special
        return Value(FLOAT, f"({text})", value)
    return Value(TEXT, _long(int.from_bytes(value.encode(errors="replace"), "little")), value)


TRUE, FALSE, NOTHING = scalar(True), scalar(False), static(None)
