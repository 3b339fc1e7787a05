"""Global lists, tuples, ranges and bytes, as constants that Numba can embed in the code."""

from array import array
from typing import Any

import numpy as np

_LONGEST_TUPLE = 16


def as_constant(value: Any, checked: bool) -> Any:
    """Tables of numbers become arrays. In users' code, rows may also differ in length."""
    if isinstance(value, bytes):
        return np.frombuffer(value, np.uint8)
    if isinstance(value, array | range):
        return np.array(value)
    if checked and type(value) in (set, frozenset) and all(type(x) is int for x in value):
        return np.array(list(value), np.int64)
    if type(value) not in (list, tuple):
        return value
    if checked and _is_short_list_of_tuples(value):
        return tuple(value)  # such as directions: `in` and `==` then work on its rows
    table = _rectangular(value)
    if table is None and checked:
        return _ragged(value)
    return value if table is None else table


def _is_short_list_of_tuples(rows: Any) -> bool:
    shapes = {tuple(map(type, row)) if type(row) is tuple else None for row in rows}
    if len(rows) > _LONGEST_TUPLE or len(shapes) != 1:
        return False
    (shape,) = shapes
    return shape is not None and set(shape) <= {int, float, bool}


def _rectangular(rows: Any) -> np.ndarray | None:
    try:
        table = np.array(rows)
    except ValueError:
        return None
    mixed = table.dtype.kind == "f" and table.ndim > 1 and isinstance(rows[0], tuple)
    return table if table.dtype.kind in "bif" and not mixed else None


def _ragged(rows: Any) -> Any:
    """Tuples of arrays. Every array gets one type, so that an index need not be a constant."""
    for depth in (1, 2):
        parts = _parts(rows, depth)
        tables = [_rectangular(part) for part in parts if len(part)]
        kinds = {None if table is None else (table.dtype, table.shape[1:]) for table in tables}
        if len(kinds) == 1 and (kind := kinds.pop()):
            return _arrays(rows, depth, *kind)
    return tuple(rows)


def _parts(rows: Any, depth: int) -> list[Any]:
    if depth == 0 or type(rows) not in (list, tuple):
        return [rows if type(rows) in (list, tuple, range) else [None]]
    return [part for row in rows for part in _parts(row, depth - 1)]


def _arrays(rows: Any, depth: int, dtype: np.dtype, row_shape: tuple[int, ...]) -> Any:
    if depth == 0:
        return np.array(rows, dtype).reshape(len(rows), *row_shape)
    return tuple(_arrays(row, depth - 1, dtype, row_shape) for row in rows)
