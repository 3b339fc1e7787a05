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
    directions_at,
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
from wyb.games.gomoku._lines import FIVE, NOTHING, PATTERN_BITS, REACH, span, survey
from wyb.kernel import DRAW, ONGOING, Moves, State, lowest_bit, popcount

_EDGE_WIDTH = 3
_PATTERN_MASK = (1 << PATTERN_BITS) - 1
_FIELD_OF_BIT = [bit // PATTERN_BITS for bit in range(PATTERN_BITS * (2 * REACH + 1))]
_ZOBRIST = list(map(random.Random(0).getrandbits, [62] * (2 * ROW_STEP * LARGEST)))


def start(size: int) -> State:
    state = [0] * (code_word(size, size * size - 1) + 1)
    state[SIZE], state[OUTCOME] = size, ONGOING
    for side in (BLACK, WHITE):
        state[threat_word(side, NOTHING)] = size * size
    for direction, column, row in product(range(4), range(size), range(size)):
        if directions_at(size, column, row) >> direction & 1:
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
    index, directions = size * row + column, directions_at(size, column, row)
    while directions:  # as a `for` loop, this is unrolled, and takes far longer to compile
        direction = lowest_bit(directions)
        directions &= directions - 1
        word, at = line_word(size, direction, column, row), place_in_line(direction, column, row)
        line = state[word]
        state[word] = closed_to(line, 1 - side, at)
        _recode_cells(state, side, direction, index, _join_stretch(state, side, line, at))
        _recode_cells(state, 1 - side, direction, index, _cut_stretch(state, 1 - side, line, at))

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


def _join_stretch(state: State, side: int, line: int, at: int) -> int:
    """Recount the mover's stretch. Returns the bits that change in the cells' patterns."""
    first, end = _stretch_around(usable_by(line, side), at)
    stones = stones_in(line, side)
    old, old_cells = survey(stones, first, end, at)
    new, new_cells = survey(stones | 1 << at, first, end, at)
    _count_pattern(state, side, old, -1)
    _count_pattern(state, side, new, 1)
    return old_cells ^ new_cells


def _cut_stretch(state: State, side: int, line: int, at: int) -> int:
    """The same for the other side, whose stretch falls into two."""
    stones = stones_in(line, side)
    if stones == 0:
        return 0
    first, end = _stretch_around(usable_by(line, side), at)
    old, old_cells = survey(stones, first, end, at)
    before, cells_before = survey(stones, first, at, at)
    after, cells_after = survey(stones, at + 1, end, at)
    _count_pattern(state, side, old, -1)
    _count_pattern(state, side, before, 1)
    _count_pattern(state, side, after, 1)
    return old_cells ^ cells_before ^ cells_after


def _count_pattern(state: State, side: int, pattern: int, change: int) -> None:
    state[pattern_word(side, pattern)] += change * (pattern != NOTHING)


def _recode_cells(state: State, side: int, direction: int, centre: int, changes: int) -> None:
    """Flip the changed bits of each cell's code, and move it to the count of its new threat."""
    size = state[SIZE]
    step = index_step(size, direction)
    while changes:
        place = _FIELD_OF_BIT[lowest_bit(changes)]
        flipped = changes >> PATTERN_BITS * place & _PATTERN_MASK
        changes ^= flipped << PATTERN_BITS * place
        flipped <<= PATTERN_BITS * direction
        index = centre + (place - REACH) * step
        word, shift = code_word(size, index), code_shift(side, index)
        code = state[word] >> shift & CODE_MASK
        state[word] ^= flipped << shift
        state[threat_word(side, threat_of(code))] -= 1
        state[threat_word(side, threat_of(code ^ flipped))] += 1
