"""The line table: which pattern a stretch holds, and which a stone on each of its cells would make.

A stretch is a run of cells with no enemy stone in it. It is given as the bits of one colour's
stones along the whole line, its first cell, and the cell after its last.
"""

from array import array

import numpy as np

from wyb.kernel import popcount

NOTHING, OPEN_TWO, CAPPED_THREE, OPEN_THREE, CAPPED_FOUR, OPEN_FOUR, FIVE = range(7)

REACH = 4  # a stone shares a five only with cells this close
PATTERN_BITS = 3
_WIDTH = 3 * REACH + 1  # the longest stretch in the table, which then takes 128 kB
_STRIDE = _WIDTH - 2 * REACH  # so that every nine cells of a longer stretch fit in one look-up

# An entry: padding that keeps every shift positive, a field for each cell, the stretch's pattern.
_PADDING = REACH + 1
_PATTERN_SHIFT = PATTERN_BITS * (_PADDING + _WIDTH)
_CELL_FIELDS = (1 << _PATTERN_SHIFT) - 1
_FIELDS_IN_REACH = (1 << PATTERN_BITS * (2 * REACH + 1)) - 1
_FIELDS_BEFORE = (1 << PATTERN_BITS * REACH) - 1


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
    return found


def _entries(length: int, patterns: list[np.ndarray]) -> np.ndarray:
    stones = np.arange(1 << length)
    entries = patterns[length] << _PATTERN_SHIFT
    for cell in range(length):
        first, end = max(0, cell - REACH), min(length, cell + REACH + 1)
        made = patterns[end - first][(stones | 1 << cell) % (1 << end) >> first]
        entries |= np.where(stones >> cell & 1, NOTHING, made) << PATTERN_BITS * (_PADDING + cell)
    return entries


def _build_table() -> array:
    patterns = [_classify(length) for length in range(_WIDTH + 1)]
    by_length = [_entries(length, patterns) for length in range(_WIDTH + 1)]
    return array("q", np.concatenate([[0], *by_length]).tolist())


_LINE_TABLE = _build_table()
"""Indexed by a stretch's stones, under one more bit that marks its length."""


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


def _fields_around(entry: int, first: int, at: int) -> int:
    return (entry & _CELL_FIELDS) >> PATTERN_BITS * (at + 1 - first) & _FIELDS_IN_REACH


def survey(stones: int, first: int, end: int, at: int) -> tuple[int, int]:
    """A stretch's pattern, and the pattern that a stone would make on each of nine cells.

    The nine are centred on `at`, which is in the stretch or next to it. Their patterns are packed
    into one number. A cell that is taken, or outside the stretch, has NOTHING.
    """
    if end - first <= _WIDTH:
        entry = _look_up(stones, first, end)
        return entry >> _PATTERN_SHIFT, _fields_around(entry, first, at)

    best, start = _look_up(stones, end - _WIDTH, end) >> _PATTERN_SHIFT, first
    while best < FIVE and start + _WIDTH < end:
        best = max(best, _look_up(stones, start, start + _WIDTH) >> _PATTERN_SHIFT)
        start += _STRIDE
    # Only this pattern can be wider than nine cells: two capped fours, however far apart.
    if best == CAPPED_FOUR and popcount(_cells_that_make_five(stones, first, end)) > 1:
        best = OPEN_FOUR

    # One look-up sees all that matters to the cells before `at`, and another to the rest.
    left, right = max(first, at - 2 * REACH), max(first, at - REACH)
    before = _fields_around(_look_up(stones, left, min(end, left + _WIDTH)), left, at)
    rest = _fields_around(_look_up(stones, right, min(end, right + _WIDTH)), right, at)
    return best, before & _FIELDS_BEFORE | rest & ~_FIELDS_BEFORE
