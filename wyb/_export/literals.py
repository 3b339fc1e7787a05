"""Values as Python source. `runtime.primitives` unpacks the long ones."""

import ast
import base64
import copyreg
import math
import sys
import zlib
from array import array
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from wyb._export.runtime.primitives import revived, unpack, unpack_literal, unpack_weights

_LONGEST_ROW = 512  # numbers
_LONGEST_TEXT = 1000  # characters, of a table of tables


class Packed(NamedTuple):
    """A list of whole numbers, in the fewest characters."""

    numbers: np.ndarray


def literal(value: Any, part: Callable[[Any], ast.expr]) -> ast.expr:
    """`part` spells what the value holds or needs. Raises TypeError as `pickle` would."""

    def call(function: Any, *arguments: Any) -> ast.Call:
        return ast.Call(part(function), [*map(part, arguments)], [])

    kind = type(value)
    if value is None or kind in (bool, int, float, str, bytes):
        return ast.Constant(value)
    if kind is Packed:
        return call(unpack_weights, *_planes(value.numbers.ravel().astype(np.int64)))
    if kind in (tuple, list) and len(value) > _LONGEST_ROW and (packed := _as_array(value)):
        if sys.byteorder == "big":
            packed.byteswap()
        row = call(unpack, packed.typecode, base64.b64encode(zlib.compress(packed, 9)).decode())
        return row if kind is tuple else ast.Call(part(list), [row], [])
    if is_data(value) and len(repr(value)) > _LONGEST_TEXT:
        return call(unpack_literal, _compressed(repr(value).encode()))
    if kind in (tuple, list):
        return (ast.Tuple if kind is tuple else ast.List)([*map(part, value)], ast.Load())
    if kind is dict:
        return ast.Dict([*map(part, value)], [*map(part, value.values())])
    if hasattr(value, "cache_parameters"):
        options = value.cache_parameters()
        cached = call(lru_cache, options["maxsize"], options["typed"])
        return ast.Call(cached, [part(value.__wrapped__)], [])
    reduce = copyreg.dispatch_table.get(kind)
    reduced: Any = reduce(value) if reduce else value.__reduce_ex__(2)
    if type(reduced) is not tuple:  # the name of a global
        raise TypeError
    make, arguments, state, *rest = reduced + (None,) * (len(reduced) == 2)
    if state is None and not any(rest):
        return call(make, *arguments)
    return call(revived, make, arguments, state, *(each and list(each) for each in rest))


def is_data(value: Any) -> bool:
    """Whether its `repr` will do. Long rows are better packed one by one, as arrays."""
    if type(value) is dict:
        return all(map(is_data, value.items()))
    if type(value) in (tuple, list):
        is_long = len(value) > _LONGEST_ROW and type(value[0]) in (int, float)
        return not is_long and all(map(is_data, value))
    is_finite = type(value) is float and math.isfinite(value)
    return is_finite or value is None or type(value) in (bool, int, str)


def _as_array(table: tuple[Any, ...]) -> "array[Any] | None":
    """The table in the fewest bytes, if it holds only numbers."""
    if set(map(type, table)) <= {int, bool}:
        largest = max(max(table), -1 - min(table))
        codes = (code for code in "bhiq" if largest < 1 << 8 * array(code).itemsize - 1)
        return array(code, table) if (code := next(codes, None)) else None
    return array("d", table) if set(map(type, table)) <= {int, float} else None


def _planes(numbers: np.ndarray) -> list[Any]:
    """High bytes compress well only when they are kept apart from the low ones."""
    factor = int(np.gcd.reduce(numbers)) or 1
    codes = numbers // factor << 1 ^ numbers >> 63
    shifts = range(0, int(codes.max(initial=1)).bit_length(), 8)
    planes = [_compressed((codes >> shift).astype(np.uint8).tobytes()) for shift in shifts]
    return [factor, *planes]


def _compressed(data: bytes) -> str:
    """Noise shrinks more if zlib looks for no repeats in it."""
    strategies = (zlib.Z_DEFAULT_STRATEGY, zlib.Z_HUFFMAN_ONLY)
    packers = (zlib.compressobj(9, strategy=strategy) for strategy in strategies)
    return base64.b85encode(min((p.compress(data) + p.flush() for p in packers), key=len)).decode()
