"""Threats: what a stone on an empty cell would make, in all four directions at once."""

from itertools import product

from wyb.games.gomoku import _lines as lines
from wyb.games.gomoku._lines import PATTERN_BITS

# Weakest first. A three is open unless it is called capped, and a four is capped unless open.
THREAT_NAMES = (
    "nothing",
    "two",
    "capped_three",
    "double_two",
    "capped_three_and_two",
    "double_capped_three",
    "three",
    "three_and_two",
    "three_and_capped_three",
    "double_three",
    "four",
    "four_and_two",
    "four_and_capped_three",
    "four_and_three",
    "open_four",  # or two fours, which win as surely
    "five",
)
THREAT_KINDS = len(THREAT_NAMES)
MAKES_DOUBLE_THREE = THREAT_NAMES.index("double_three")
MAKES_FOUR = THREAT_NAMES.index("four")
MAKES_FOUR_AND_CAPPED_THREE = THREAT_NAMES.index("four_and_capped_three")
MAKES_FOUR_AND_THREE = THREAT_NAMES.index("four_and_three")
MAKES_OPEN_FOUR = THREAT_NAMES.index("open_four")
MAKES_FIVE = THREAT_NAMES.index("five")

CODE_BITS = 4 * PATTERN_BITS

# By a cell's best pattern, then by its second best.
_NAMES = {
    lines.NOTHING: ["nothing"],
    lines.OPEN_TWO: ["two", "double_two"],
    lines.CAPPED_THREE: ["capped_three", "capped_three_and_two", "double_capped_three"],
    lines.OPEN_THREE: ["three", "three_and_two", "three_and_capped_three", "double_three"],
    lines.CAPPED_FOUR: THREAT_NAMES[MAKES_FOUR:MAKES_FIVE],
}


def _threat(patterns: tuple[int, ...]) -> int:
    *_, second, best = sorted(patterns)
    if best >= lines.OPEN_FOUR:
        return MAKES_OPEN_FOUR if best == lines.OPEN_FOUR else MAKES_FIVE
    return THREAT_NAMES.index(_NAMES[best][second])


THREAT_OF_CODE = bytes(map(_threat, product(range(1 << PATTERN_BITS), repeat=4)))
"""Indexed by a cell's code: its pattern in each direction, packed together."""
