"""NumPy's functions of one or two numbers, and the methods that sum up a row of whole ones."""

import math
from typing import Any

import numpy as np

from wyb._compiler.prelude import replaces
from wyb._compiler.prelude.support import give_up, is_sized


def _wide(number: Any) -> Any:
    """From narrower types, NumPy gives narrower results."""
    if type(number) is int or type(number) is np.int64:
        return np.int64(number)
    if isinstance(number, float) and math.isfinite(number):
        return np.float64(number)
    return give_up("gives NumPy something that is not one 64-bit number")


def _as_float(function: Any) -> Any:
    return lambda number: np.float64(function(_wide(number)))


for _name in ("sqrt", "exp", "log", "tanh"):
    replaces(getattr(np, _name))(_as_float(getattr(math, _name)))


@replaces(np.abs)
def _abs(number: Any) -> Any:
    return abs(_wide(number))


def _alike(number: Any, other: Any) -> Any:
    return np.float64(_wide(number)) if isinstance(other, float) else _wide(number)


@replaces(np.minimum)
def _minimum(one: Any, other: Any) -> Any:
    return min(_alike(one, other), _alike(other, one))


@replaces(np.maximum)
def _maximum(one: Any, other: Any) -> Any:
    return max(_alike(one, other), _alike(other, one))


def _wholes(row: Any) -> Any:
    if not is_sized(row) or isinstance(row, bytes) or len(row) == 0:
        give_up("sums up something that is not a row")
    for each in row:
        is_signed = isinstance(each, int | np.signedinteger | np.bool_)
        yield int(each) if is_signed else give_up("sums up floats, or several rows")


class Array:
    @replaces(np.sum)
    def sum(self: Any) -> Any:
        return np.int64(sum(_wholes(self)))

    @replaces(np.count_nonzero)
    def _count(self: Any) -> Any:
        return sum(each != 0 for each in _wholes(self))

    def mean(self: Any) -> Any:
        return Array.sum(self) / len(self)

    def min(self: Any) -> Any:
        return min(_wide(each) for each in self)

    def max(self: Any) -> Any:
        return max(_wide(each) for each in self)
