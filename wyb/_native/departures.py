"""The ways in which users' machine code stops, rather than give an answer that Python would not."""

from enum import Enum

LOOP_LIMIT = 10_000_000  # rounds of all loops together, in one call from the engine
END_THE_LOOP = "make sure that every path through the loop nears its end, and that no range is vast"


class Cause(Enum):
    """What the code did, and the remedy."""

    ENDLESS = f"was still looping after {LOOP_LIMIT:,} rounds", END_THE_LOOP
    OVERFLOW = (
        "used a whole number that does not fit in 64 bits with a sign",
        "mask it with & (2**63 - 1) before any other use, or work in floats",
    )
    NEGATIVE_POWER = (
        "raised a whole number to a negative power",
        "make the base a float, as in 2.0 ** n",
    )
    NEGATIVE_BITS = (
        "gave popcount a negative number",
        "mask it with the board's bits first, as in ~bits & BOARD",
    )
    WRONG_ITEM = (
        "stored a number that is not of its list's kind",
        "start a list of floats with 0.0, and a list of whole numbers with 0 rather than False",
    )


class Departure(Exception):
    """It names its function by fingerprint, since cached code outlives paths and line numbers."""

    def __init__(self, cause: Cause, fingerprint: str, lines_down: int) -> None:
        super().__init__(cause, fingerprint, lines_down)
        self.cause, self.fingerprint, self.lines_down = cause, fingerprint, lines_down
