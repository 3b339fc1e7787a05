"""The layout of a state, and how to read its cells.

A state is a header, a word for each cell, then a chain word for each cell (see `_chains`). Cells
fill a square grid row by row, so a neighbour is always a fixed step away. The square's unused
corners and a margin at each end are OFF_BOARD, so no step from a real cell needs a bounds check.
A cell's number, which is also the move that takes it, is the index of its word.

A cell's word, from the lowest bit:

    6 bits   the directions in which White has a neighbouring stone
    6 bits   the same for Black
    6 bits   the directions that lead off the board
    2 bits   WHITE, BLACK, EMPTY or OFF_BOARD
    30 bits  its reach: the sides that it lies on, those within 1 step, and so on up to 4 steps
"""

from __future__ import annotations

from wyb.kernel import ONGOING, State, popcount

WHITE, BLACK, EMPTY, OFF_BOARD = range(4)
LARGEST_SIZE = 20

# The header. SWAP is the cell that Black may take over, or 0. STEPS starts six words.
SIZE, MOVER, OUTCOME, SWAP, STONES, KEY, FIRST_CELL, CELLS_END, CHAIN_OFFSET, STEPS = range(10)
_HEADER = STEPS + 6

DIRECTIONS = ((-1, -1), (-1, 0), (0, 1), (1, 1), (1, 0), (0, -1))  # clockwise, as (row, column)
ALL_SIX = 63  # every direction, or every side
REACH_LEVELS = 5
_WALLS_SHIFT, CONTENT_SHIFT, _REACH_SHIFT = 12, 18, 20


def cell_count(size: int) -> int:
    return 3 * size * (size - 1) + 1


def columns(size: int, row: int) -> range:
    return range(max(0, row - size + 1), min(2 * size - 1, row + size))


def position_words(size: int) -> int:
    """The header and the cells. The chain words after them depend on the order of the moves."""
    return _HEADER + (2 * size - 1) ** 2 + 4 * size


def _line_distances(size: int, row: int, column: int) -> tuple[int, ...]:
    """Steps to each border line, clockwise from the top; negative beyond it."""
    m = size - 1
    return row, m - column + row, 2 * m - column, 2 * m - row, m - row + column, column


def _new_cell(size: int, row: int, column: int) -> int:
    distances = _line_distances(size, row, column)
    word = EMPTY << CONTENT_SHIFT
    for direction, (down, right) in enumerate(DIRECTIONS):
        if min(_line_distances(size, row + down, column + right)) < 0:
            word |= 1 << (_WALLS_SHIFT + direction)
    nearest = 1 if distances.count(0) > 1 else 0  # a corner is on no side
    for side, distance in enumerate(distances):
        for level in range(max(distance, nearest), REACH_LEVELS):
            word |= 1 << (_REACH_SHIFT + 6 * level + side)
    return word


def empty_board(size: int) -> State:
    width = 2 * size - 1
    state = [0] * _HEADER + [OFF_BOARD << CONTENT_SHIFT] * (position_words(size) - _HEADER)
    state[SIZE], state[OUTCOME] = size, ONGOING
    state[FIRST_CELL] = _HEADER + width + 1
    state[CELLS_END] = state[FIRST_CELL] + width * width
    state[CHAIN_OFFSET] = len(state) - state[FIRST_CELL]
    state[STEPS:_HEADER] = [down * width + right for down, right in DIRECTIONS]
    for row in range(width):
        for column in columns(size, row):
            state[cell_at(state, row, column)] = _new_cell(size, row, column)
    return state + [0] * (width * width)


def board_size(state: State) -> int:
    """The number of cells along one edge, corners included."""
    return state[SIZE]


def cells(state: State) -> range:
    """Every cell, and some numbers between the rows whose content is OFF_BOARD."""
    return range(state[FIRST_CELL], state[CELLS_END])


def cell_at(state: State, row: int, column: int) -> int:
    return state[FIRST_CELL] + row * (2 * state[SIZE] - 1) + column


def coordinates(state: State, cell: int) -> tuple[int, int]:
    """A cell's row and column."""
    return divmod(cell - state[FIRST_CELL], 2 * state[SIZE] - 1)


def content(state: State, cell: int) -> int:
    """WHITE, BLACK, EMPTY or OFF_BOARD."""
    return state[cell] >> CONTENT_SHIFT & 3


def neighbour(state: State, cell: int, direction: int) -> int:
    """The next cell in a direction from 0 to 5, clockwise from the upper left."""
    return cell + state[STEPS + direction]


def opposite(direction: int) -> int:
    return (direction + 3) % 6


def ring(state: State, cell: int, colour: int) -> int:
    """A bit for each direction in which `colour` has a stone next to the cell."""
    return state[cell] >> 6 * colour & ALL_SIX


def walls(state: State, cell: int) -> int:
    """A bit for each direction that leads off the board."""
    return state[cell] >> _WALLS_SHIFT & ALL_SIX


def free_ring(state: State, cell: int) -> int:
    """A bit for each direction that leads to an empty cell."""
    return ALL_SIX & ~(ring(state, cell, WHITE) | ring(state, cell, BLACK) | walls(state, cell))


def is_corner(state: State, cell: int) -> bool:
    return popcount(walls(state, cell)) >= 3


def cell_reach(state: State, cell: int) -> int:
    return state[cell] >> _REACH_SHIFT


def cell_side(state: State, cell: int) -> int:
    """The bit of the side that a cell lies on, or 0 for a corner or an inner cell."""
    return cell_reach(state, cell) & ALL_SIX


def arc_starts(directions: int) -> int:
    """The first direction of each unbroken run in a ring. A full ring has none."""
    return directions & ~(directions << 1 | directions >> 5)


def moves_played(state: State) -> int:
    """One for each stone, and one for a swap, which shows in whose turn it is."""
    return state[STONES] + ((state[STONES] ^ state[MOVER]) & 1)
