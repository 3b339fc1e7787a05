"""The shape that holds all of some examples, and the words of a constant."""

from __future__ import annotations

import dataclasses
from array import array
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, Flag
from itertools import chain
from typing import Any

import numpy as np

from wyb._compiler.prelude.frozen import frozen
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
    is_short,
    parts_of,
    step_to,
)

LONGEST_TUPLE = 8  # a longer one is a row, if its items are alike
_LARGE = 2**32  # a word that gets here and is never negative is a bitboard or a hash
_ROWS = (list, tuple, range, bytes, bytearray, array, np.ndarray)
_DEEPEST = 12


def shape_of(values: Sequence[Any], is_constant: bool, path: str = "") -> Shape:
    """The examples of a constant are all that it will hold, and its rows may differ in length."""
    if path.count("[") + path.count(".") > _DEEPEST:
        raise Misfit("is nested too deeply", path)
    classes = {*map(type, values)}
    if is_constant and any(issubclass(each, dict | set | frozenset) for each in classes):
        values = [*map(frozen, values)]
        classes = {*map(type, values)}
    groups: dict[Any, Sequence[Any]] = defaultdict(list)
    if len(classes) == 1 and classes != {tuple}:
        groups[classes.pop()] = values
    else:
        are_rows = is_constant and len({len(each) for each in values if type(each) is tuple}) > 2
        for each in values:
            is_number = type(each) is bool and int in classes and not is_constant
            key: Any = int if is_number else type(each)
            groups[(key, len(each)) if key is tuple and not are_rows else key].append(each)  # type: ignore[attr-defined]
    order = sorted(groups, key=lambda key: (key is not type(None), _name_of(key)))
    shapes = [_of_one_kind(key, groups[key], is_constant, path) for key in order] or [Whole()]
    return shapes[0] if len(shapes) == 1 else Either(tuple(shapes))


def _name_of(key: Any) -> str:
    return f"tuple {key[1]:4}" if isinstance(key, tuple) else key.__name__


def _of_one_kind(cls: Any, values: Sequence[Any], is_constant: bool, path: str) -> Shape:
    if isinstance(cls, tuple) or hasattr(cls, "_fields") or dataclasses.is_dataclass(cls):
        columns = [*zip(*map(parts_of, values), strict=True)]
        cls = type(values[0])
        if cls is not tuple or len(columns) <= LONGEST_TUPLE:
            paths = (path + step_to(cls, place) for place in range(len(columns)))
            return Fields(cls, tuple(map(shape_of, columns, [is_constant] * len(columns), paths)))
    if cls is type(None):
        return Nothing()
    if issubclass(cls, Enum) and not issubclass(cls, Flag):
        return Named(cls)
    if cls in (int, bool) or issubclass(cls, np.integer | np.bool_):
        return _whole(cls if is_constant or cls is bool else int, values, is_constant, path)
    if cls in (float, np.float64, np.float32):
        return Real(cls)
    if cls is str:
        if long := [each for each in values if not is_short(each)]:
            raise Misfit(f"holds the long string {long[0]!r:.40}", path)
        is_plenty = is_constant or path.endswith("[]")  # a single one has room to spare
        return Text(1 if is_plenty and all(is_short(each, 8) for each in values) else 2)
    if cls in (_ROWS if is_constant else (list, tuple)):
        return _row(cls, values, is_constant, path)
    raise Misfit(f"is a {cls.__name__}", path)


def _whole(cls: Any, values: Sequence[Any], is_constant: bool, path: str) -> Shape:
    lowest, highest = int(min(values)), int(max(values))
    is_full = highest >= 2**63
    if highest >= 2**64 or lowest < (0 if is_full else -(2**63)):
        raise Misfit("holds numbers that do not fit in 64 bits", path)
    return Whole(cls, is_full or (not is_constant and lowest >= 0 and highest >= _LARGE), is_full)


def _row(cls: Any, rows: Sequence[Any], is_constant: bool, path: str) -> Shape:
    lengths = {*map(len, rows)}
    if len(lengths) > 1 and not is_constant:
        raise Misfit("changes its length", path)
    items = [*chain.from_iterable(map(_extremes, rows) if is_constant else rows)]
    try:
        item, unsigned = shape_of(items, is_constant, f"{path}[]"), []
    except Misfit:
        if is_constant or not all(isinstance(each, int) for each in items):
            raise
        item = Whole()  # some words are negative, and others use all 64 bits
    if not is_constant and item == Whole():
        columns = (_whole(int, each, False, f"{path}[]") for each in zip(*rows, strict=True))
        unsigned = [place for place, each in enumerate(columns) if each != Whole()]
    if len(lengths) > 1:
        return Row(cls, item, None, max(lengths))
    return Row(cls, item, lengths.pop(), unsigned=frozenset(unsigned))


def _extremes(row: Any) -> Any:
    """Of a large table of numbers, they say as much as all of it."""
    if isinstance(row, np.ndarray):
        is_flat = row.ndim == 1 and row.size and row.dtype.kind in "biuf"
        return [row.min(), row.max()] if is_flat else row
    return [min(row), max(row)] if isinstance(row, bytes | bytearray | array) and row else row


def words_of(shape: Shape, value: Any) -> np.ndarray:
    """A constant's words. Rows with no fixed length come after the rest."""
    if isinstance(shape, Row) and isinstance(shape.item, Whole) and not shape.item.unsigned:
        return np.array(memoryview(value) if isinstance(value, bytes) else value, np.int64)
    words: list[int] = []
    later: list[tuple[int, Shape, Any]] = []

    def lay(shape: Shape, value: Any) -> None:
        if isinstance(shape, Row) and shape.length is None:
            later.append((len(words), shape.item, value))
            words.extend([0, len(value)])
        elif isinstance(shape, Row):
            for each in value:
                lay(shape.item, each)
        elif isinstance(shape, Fields):
            for item, part in zip(shape.items, parts_of(frozen(value)), strict=True):
                lay(item, part)
        elif isinstance(shape, Either):
            shape.encode_by(lay, frozen(value), words)
        else:
            shape.encode(value, words)

    lay(shape, value)
    for at, item, row in later:  # which grows
        words[at] = len(words) - at
        for each in row:
            lay(item, each)
    return np.array(words, np.int64)


def width_for(lowest: int, highest: int) -> int:
    """The fewest bytes that hold such words."""
    return next(width for width in (1, 2, 4, 8) if max(highest, ~lowest) < 1 << 8 * width - 1)
