"""A number for a value, which is the same in every process and after any edit but a renaming.

Exported agents run this too, so it needs only Python 3.8's own library.
"""

from __future__ import annotations

import zlib
from enum import Enum
from typing import Any

from wyb._compiler.shapes import Misfit, is_immutable, is_short, parts_of

MOST_DIGEST = 2**62 - 1
OF_NUMBER, OF_TEXT, OF_NAME = 0x1E3779B97F4A7C15, 0x3F58476D1CE4E5B9, 0x54D049BB133111EB
_WORD = 2**64 - 1


def name_digest(named: Any) -> int:
    """Of an enum's member, or of a tuple's class."""
    name = f"{type(named).__name__}.{named.name}" if isinstance(named, Enum) else named.__name__
    return zlib.crc32(name.encode()) << 16


def digest(value: Any) -> int:
    return _digest(value, 0) & MOST_DIGEST


def fold(one: int, other: int) -> int:
    product = (one & _WORD) * other
    return (product ^ product >> 64) & _WORD


def _digest(value: Any, so_far: int) -> int:
    if hasattr(value, "__index__"):
        return fold(so_far + 1 ^ int(value), OF_NUMBER)
    if isinstance(value, str):
        data = str.encode(value, errors="replace")
        for start in range(0, 16 if is_short(value) else len(data), 8):
            so_far = fold(so_far ^ int.from_bytes(data[start : start + 8], "little"), OF_TEXT)
        return so_far
    if value is None or isinstance(value, Enum):
        return fold(so_far ^ (1 if value is None else name_digest(value)), OF_NAME)
    if not is_immutable(type(value)):
        raise Misfit(f"is a {type(value).__name__}")
    so_far = fold(so_far ^ len(parts_of(value)) + name_digest(type(value)), OF_NAME)
    for part in parts_of(value):
        so_far = _digest(part, so_far)
    return so_far
