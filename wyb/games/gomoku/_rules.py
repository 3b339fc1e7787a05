"""Freestyle Gomoku. A stone changes four lines, and `play` updates the counts from those alone."""

import random
from collections.abc import Iterable
from itertools import product

from wyb.games.gomoku._board import (
    BLACK,
    CODE_MASK,
    EDGE,
    KEY,
    LARGEST,
    LINES,
    OUTCOME,
    ROW_STEP,
    SIDE,
    SIZE,
    STONES,
    WHITE,
    cell_at,
    closed_to,
    code_shift,
    code_word,
    column_of,
    empty_in,
    index_step,
    line_word,
    opened,
    pattern_count,
    pattern_word,
    place_in_line,
    row_of,
    stones_in,
    threat_of,
    threat_word,
    usable_by,
)
from wyb.games.gomoku._lines import FIVE, NOTHING, REACH, pattern_made_at, pattern_of, span
from wyb.games.gomoku._threats import PATTERN_BITS
from wyb.kernel import DRAW, ONGOING, Moves, State, lowest_bit, popcount

_EDGE_WIDTH = 3
_PATTERN_MASK = (1 << PATTERN_BITS) - 1
_ZOBRIST = list(map(random.Random(0).getrandbits, [62] * (2 * ROW_STEP * LARGEST)))


def start(size: int) -> State:
    state = [0] * (code_word(size, size * size - 1) + 1)
    state[SIZE], state[OUTCOME] = size, ONGOING
    for side in (BLACK, WHITE):
        state[threat_word(side, NOTHING)] = size * size
    for direction, column, row in product(range(4), range(size), range(size)):
        word = line_word(size, direction, column, row)
        state[word] = opened(state[word], place_in_line(direction, column, row))
    return state


def set_up(size: int, black: Iterable[int], white: Iterable[int], side: int) -> State:
    """A position from its stones, which must be on different cells of the board."""
    state = start(size)
    for colour, cells in ((BLACK, black), (WHITE, white)):
        for cell in cells:
            state[SIDE] = colour
            play(state, cell)
    state[SIDE] = side
    return state


def side_to_move(state: State) -> int:
    return state[SIDE]


def outcome(state: State) -> int:
    return state[OUTCOME]


def hash_key(state: State) -> int:
    return state[KEY] ^ state[SIDE]


def append_cells(moves: Moves, count: int, row: int, columns: int) -> int:
    while columns:
        moves[count] = cell_at(lowest_bit(columns), row)
        count += 1
        columns &= columns - 1
    return count


def generate_moves(state: State, moves: Moves) -> int:
    count = 0
    for row in range(state[SIZE]):
        count = append_cells(moves, count, row, empty_in(state[LINES + row]))
    return count


def play(state: State, move: int) -> None:
    size, side, column, row = state[SIZE], state[SIDE], column_of(move), row_of(move)
    index = size * row + column
    for colour in range(2):
        _recode(state, colour, index, CODE_MASK, NOTHING)
    for direction in range(4):
        word, at = line_word(size, direction, column, row), place_in_line(direction, column, row)
        line = state[word]
        state[word] = closed_to(line, 1 - side, at)
        _extend_stretch(state, side, line, at, direction, index)
        _cut_stretch(state, 1 - side, line, at, direction, index)

    to_border = min(min(column, row), size - 1 - max(column, row))
    state[EDGE + side] += max(0, _EDGE_WIDTH - to_border)
    state[KEY] ^= _ZOBRIST[2 * move + side]
    state[SIDE] = 1 - side
    state[STONES] += 1
    if pattern_count(state, side, FIVE) > 0:
        state[OUTCOME] = side
    elif state[STONES] == size * size and state[OUTCOME] == ONGOING:
        state[OUTCOME] = DRAW


def _stretch_around(usable: int, at: int) -> tuple[int, int]:
    below = ~usable & span(0, at)
    below |= below >> 1  # fill in everything under the nearest obstacle
    below |= below >> 2
    below |= below >> 4
    below |= below >> 8
    below |= below >> 16
    return popcount(below), at + lowest_bit(~usable >> at)


def _extend_stretch(
    state: State, side: int, line: int, at: int, direction: int, index: int
) -> None:
    """The mover's stretch gains a stone."""
    first, end = _stretch_around(usable_by(line, side), at)
    if end - first > REACH:
        stones = stones_in(line, side) & span(first, end)
        _count_pattern(state, side, pattern_of(stones, first, end), -1)
        _take_in(state, side, stones | 1 << at, first, end, at, direction, index)


def _cut_stretch(state: State, side: int, line: int, at: int, direction: int, index: int) -> None:
    """The other side's stretch falls into two."""
    first, end = _stretch_around(usable_by(line, side), at)
    stones = stones_in(line, side) & span(first, end)
    if stones != 0 and end - first > REACH:
        _count_pattern(state, side, pattern_of(stones, first, end), -1)
        _take_in(state, side, stones & span(first, at), first, at, at, direction, index)
        _take_in(state, side, stones & span(at + 1, end), at + 1, end, at, direction, index)


def _take_in(
    state: State, side: int, stones: int, first: int, end: int, at: int, direction: int, index: int
) -> None:
    """Count a new stretch, and recode its empty cells within reach of the stone at `at`."""
    _count_pattern(state, side, pattern_of(stones, first, end), 1)
    step, shift = index_step(state[SIZE], direction), PATTERN_BITS * direction
    cells = span(max(first, at - REACH), min(end, at + REACH + 1)) & ~stones
    while cells:
        cell = lowest_bit(cells)
        cells &= cells - 1
        made = pattern_made_at(stones, first, end, cell)
        _recode(state, side, index + (cell - at) * step, _PATTERN_MASK << shift, made << shift)


def _count_pattern(state: State, side: int, pattern: int, change: int) -> None:
    state[pattern_word(side, pattern)] += change * (pattern != NOTHING)


def _recode(state: State, side: int, index: int, mask: int, bits: int) -> None:
    """Replace some bits of a cell's code, and move the cell to the count of its new threat."""
    word, shift = code_word(state[SIZE], index), code_shift(side, index)
    old = state[word] >> shift & CODE_MASK
    new = old & ~mask | bits
    state[word] ^= (old ^ new) << shift
    state[threat_word(side, threat_of(old))] -= 1
    state[threat_word(side, threat_of(new))] += 1
