"""Global lists, tuples, ranges, bytes and sets, as constants that can be embedded in the code."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

_LONGEST_TUPLE = 16
_LONGEST_RANGE = 1_000_000
_KINDS: dict[type, str] = {
    list: "list",
    tuple: "tuple",
    range: "range",
    bytes: "bytes",
    bytearray: "bytes",
    array: "array",
    set: "set",
    frozenset: "set",
}


@dataclass(frozen=True)
class Rows:
    """The shape of sequences of any length. Other shapes are int, float, bool and tuples."""

    kind: str  # one of _KINDS, or "mixture"
    item: Any


@dataclass(frozen=True)
class Constant:
    """A user's table, which stays a sequence: an array's `+` and `==` mean something else."""

    shape: Any
    value: Any


@dataclass(frozen=True)
class TooLarge:
    """A table with a number that no word can hold."""


def as_array(value: Any) -> Any:
    """For the engine's own kernels, whose tables are rectangular and only ever indexed."""
    if isinstance(value, bytes):
        return np.frombuffer(value, np.uint8)
    if isinstance(value, array | range):
        return np.array(value)
    if type(value) not in (list, tuple):
        return value
    try:
        table = np.array(value)
    except ValueError:
        return value
    mixed = table.dtype.kind == "f" and table.ndim > 1 and isinstance(value[0], tuple)
    return table if table.dtype.kind in "bif" and not mixed else value


def as_constant(value: Any) -> Any:
    """For users' code. What is no table of numbers is left for Numba to take or refuse."""
    if type(value) not in _KINDS:
        return value
    try:
        shape = _rows([value]) or _columns([value])
    except OverflowError:
        return TooLarge()
    if shape:
        return Constant(shape, _frozen(value))
    return tuple(value) if type(value) is list else value


def _frozen(value: Any) -> Any:
    """A set keeps the order in which Python goes through it."""
    return value if isinstance(value, int | float | np.generic) else tuple(map(_frozen, value))


def _shape(values: Sequence[Any]) -> Any:
    """One shape that fits all of `values`, or None."""
    classes = set(map(type, values))
    if classes and classes <= {bool, np.bool_}:
        return bool
    if all(issubclass(each, int | np.integer) for each in classes):
        if not -(2**63) <= min(values, default=0) <= max(values, default=0) < 2**63:
            raise OverflowError
        return int
    if all(issubclass(each, int | float | np.integer | np.floating) for each in classes):
        return float
    if not all(issubclass(each, tuple(_KINDS)) for each in classes):
        return None
    rows, columns = _rows(values), _columns(values)
    if not (rows and columns):
        return rows or columns
    # Pairs such as (cell, weight) keep their whole numbers, and a grid of weights does not.
    if rows.item is float and all(
        len(set(map(type, column))) == 1 for column in zip(*values, strict=True)
    ):
        return columns
    return (rows.item,) * len(columns) if rows.kind == "tuple" else rows


def _rows(values: Sequence[Any]) -> Rows | None:
    if any(isinstance(each, range) and each[_LONGEST_RANGE:] for each in values):
        return None
    kinds = {_KINDS.get(type(each), "tuple") for each in values}
    item = _shape(list(chain.from_iterable(values)))
    return item and Rows(kinds.pop() if len(kinds) == 1 else "mixture", item)


def _columns(values: Sequence[Any]) -> tuple[Any, ...] | None:
    """Short tuples of one length are held as tuples, like those that the code makes."""
    if not all(isinstance(each, tuple) for each in values):
        return None
    lengths = set(map(len, values))
    if len(lengths) > 1 or lengths.pop() > _LONGEST_TUPLE:
        return None
    shapes = tuple(map(_shape, zip(*values, strict=True)))
    return shapes if all(shapes) else None
