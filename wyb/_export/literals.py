"""Values as Python source. `runtime.primitives` unpacks the long ones."""

import base64
import math
import sys
import zlib
from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np

UNPACKERS = ("unpack", "unpack_literal", "unpack_weights")
_LONGEST_ROW = 512  # numbers
_LONGEST_TEXT = 1000  # characters, of a table of tables


def literal(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return _packed_weights(value.ravel().astype(np.int64))
    if isinstance(value, tuple) and len(value) > _LONGEST_ROW and (packed := _as_array(value)):
        if sys.byteorder == "big":
            packed.byteswap()
        text = base64.b64encode(zlib.compress(packed.tobytes(), 9)).decode()
        return f"unpack({packed.typecode!r}, {text!r})"
    if (
        isinstance(value, tuple | list)
        and len(repr(value)) > _LONGEST_TEXT
        and _is_short_rows(value)
    ):
        return f"unpack_literal({_compressed(repr(value).replace(' ', '').encode())!r})"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value)


def _is_short_rows(table: Sequence[Any]) -> bool:
    """Long rows are better packed one by one, as arrays."""
    if all(type(each) is int for each in table):
        return len(table) <= _LONGEST_ROW
    return all(isinstance(each, tuple | list) and _is_short_rows(each) for each in table)


def _as_array(table: tuple[Any, ...]) -> "array[Any] | None":
    """The table in the fewest bytes, if it holds only numbers."""
    if set(map(type, table)) <= {int, bool}:
        largest = max(max(table), -1 - min(table))
        codes = (code for code in "bhiq" if largest < 1 << 8 * array(code).itemsize - 1)
        return array(code, table) if (code := next(codes, None)) else None
    return array("d", table) if set(map(type, table)) <= {int, float} else None


def _packed_weights(numbers: np.ndarray) -> str:
    """High bytes compress well only when they are kept apart from the low ones."""
    factor = int(np.gcd.reduce(numbers)) or 1
    codes = numbers // factor << 1 ^ numbers >> 63
    shifts = range(0, int(codes.max(initial=1)).bit_length(), 8)
    planes = [_compressed((codes >> shift).astype(np.uint8).tobytes()) for shift in shifts]
    return f"unpack_weights({factor}, {', '.join(map(repr, planes))})"


def _compressed(data: bytes) -> str:
    """Noise shrinks more if zlib looks for no repeats in it."""
    strategies = (zlib.Z_DEFAULT_STRATEGY, zlib.Z_HUFFMAN_ONLY)
    packers = (zlib.compressobj(9, strategy=strategy) for strategy in strategies)
    return base64.b85encode(min((p.compress(data) + p.flush() for p in packers), key=len)).decode()
