"""Telling new games and openings from repeats, in memory that does not grow with the run."""

import hashlib
import mmap
import struct

_BITS = 2**27  # 16 MB, which the system supplies only as it is touched
_PROBES = struct.Struct("<8I")


class Seen:
    """A Bloom filter. It never takes a repeat for new, and so errs only towards caution.

    It takes a new value for a repeat once in 8 billion times after a million values, and once in
    600 after ten million.
    """

    def __init__(self) -> None:
        self._bits = mmap.mmap(-1, _BITS // 8)

    def is_new(self, *value: object) -> bool:
        """Whether this is the first time that the value has been shown."""
        digest = hashlib.blake2b(repr(value).encode(), digest_size=_PROBES.size).digest()
        new = False
        for probe in _PROBES.unpack(digest):
            byte, bit = divmod(probe % _BITS, 8)
            if not self._bits[byte] >> bit & 1:
                self._bits[byte] |= 1 << bit
                new = True
        return new
