"""The line table: which pattern a stretch of a line holds.

A stretch is a run of cells with no enemy stone in it. It is given as the bits of one colour's
stones along the whole line, its first cell, and the cell after its last.
"""

import numpy as np

from wyb.kernel import popcount

NOTHING, OPEN_TWO, CAPPED_THREE, OPEN_THREE, CAPPED_FOUR, OPEN_FOUR, FIVE = range(7)

REACH = 4  # a stone shares a five only with cells this close
_WIDTH = 12  # the longest stretch in the table, which then takes 8 kB
_STRIDE = _WIDTH - 2 * REACH  # so that every nine cells of a longer stretch fit in one look-up


def _classify(length: int) -> np.ndarray:
    """The pattern of every way to fill a stretch, straight from the definitions."""
    stones = np.arange(1 << length)
    one_more = stones[:, None] | 1 << np.arange(length)
    five = stones & stones >> 1 & stones >> 2 & stones >> 3 & stones >> 4 != 0
    ways_to_five = five[one_more].sum(axis=1)
    found = np.select([five, ways_to_five > 1, ways_to_five == 1], [FIVE, OPEN_FOUR, CAPPED_FOUR])
    for pattern, grown in (
        (OPEN_THREE, OPEN_FOUR),
        (CAPPED_THREE, CAPPED_FOUR),
        (OPEN_TWO, OPEN_THREE),
    ):
        found[(found == NOTHING) & (found[one_more] == grown).any(axis=1)] = pattern
    return found.astype(np.uint8)


# Indexed by a stretch's stones, under one more bit that marks its length.
_LINE_TABLE = bytes(1) + b"".join(_classify(length).tobytes() for length in range(_WIDTH + 1))


def span(first: int, end: int) -> int:
    return (1 << end) - (1 << first)


def _look_up(stones: int, first: int, end: int) -> int:
    return _LINE_TABLE[(stones & span(0, end) | 1 << end) >> first]


def _cells_that_make_five(stones: int, first: int, end: int) -> int:
    left_two, right_two = stones << 1 & stones << 2, stones >> 1 & stones >> 2
    left_three, right_three = left_two & stones << 3, right_two & stones >> 3
    return span(first, end) & (
        left_three & (stones << 4 | stones >> 1)
        | right_three & (stones >> 4 | stones << 1)
        | left_two & right_two
    )


def pattern_of(stones: int, first: int, end: int) -> int:
    """The best pattern in a stretch of any length."""
    best = _look_up(stones, first, min(first + _WIDTH, end))
    if end - first <= _WIDTH:
        return best
    start = first
    while start + _WIDTH < end:
        start += _STRIDE
        best = max(best, _look_up(stones, start, min(start + _WIDTH, end)))
    # Only this pattern can be wider than nine cells: two capped fours, however far apart.
    if best == CAPPED_FOUR and popcount(_cells_that_make_five(stones, first, end)) > 1:
        return OPEN_FOUR
    return best


def pattern_made_at(stones: int, first: int, end: int, at: int) -> int:
    """The pattern that one more stone, on the cell `at`, would be a part of."""
    return _look_up(stones | 1 << at, max(first, at - REACH), min(end, at + REACH + 1))
