"""Short names for content, by which stored files and workers know that it is the same."""

import hashlib
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]


def digest_of(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


@cache
def digest_of_sources(*patterns: str) -> str:
    """Of our own files. It is the same for a checkout and its wheel."""
    files = [file for pattern in patterns for file in sorted(_ROOT.glob(pattern))]
    shipped = (file for file in files if not file.name.startswith("."))  # not an editor's lock
    return digest_of(*(bytes(file.relative_to(_ROOT)) + file.read_bytes() for file in shipped))
