"""What generated code calls."""

from __future__ import annotations

import base64
import sys
import zlib
from array import array
from ast import literal_eval
from copy import copy
from functools import lru_cache
from types import SimpleNamespace
from typing import Any


def quickest_popcount() -> Any:
    """Before Python 3.10, remembering counts is quicker than making them: a search repeats most."""
    return getattr(int, "bit_count", None) or lru_cache(1 << 14)(lambda bits: bin(bits).count("1"))


def revived(*reduced: Any) -> Any:
    """An object, from what its `__reduce_ex__` gave."""
    return copy(SimpleNamespace(__reduce_ex__=lambda protocol: reduced))


def unpack(typecode: str, text: str) -> array[Any]:
    """Little-endian numbers, from zlib and base64."""
    numbers = array(typecode, zlib.decompress(base64.b64decode(text)))
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


def unpack_literal(text: str) -> Any:
    return literal_eval(zlib.decompress(base64.b85decode(text)).decode())


def unpack_weights(factor: int, *planes: str) -> list[int]:
    """Multiples of `factor`, with the sign in the lowest bit. A plane has one byte of each."""
    columns = zip(*(zlib.decompress(base64.b85decode(plane)) for plane in planes))
    codes = (int.from_bytes(bytes(column), "little") for column in columns)
    return [factor * (code >> 1 ^ -(code & 1)) for code in codes]
