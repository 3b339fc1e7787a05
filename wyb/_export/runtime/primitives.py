"""What generated code calls."""

from __future__ import annotations

import base64
import sys
import zlib
from array import array
from functools import lru_cache
from typing import Any

from wyb import kernel

# Before Python 3.10, remembering counts is quicker than making them: a search repeats most.
popcount = getattr(int, "bit_count", None) or lru_cache(1 << 14)(kernel.popcount)


def unpack(typecode: str, text: str) -> array[Any]:
    """Little-endian numbers, from zlib and base64."""
    numbers = array(typecode, zlib.decompress(base64.b64decode(text)))
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers
