"""Seeds that derive from a run's seed and a purpose, so no result depends on scheduling."""

import hashlib

from wyb._base.errors import whole_number


def check_seed(seed: int) -> int:
    return whole_number("seed", seed, -(2**63), 2**64 - 1)


def derive_seed(seed: int, *purpose: str | int) -> int:
    """An independent 62-bit seed, the same on every machine."""
    text = "/".join(map(str, (seed, *purpose)))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 2
