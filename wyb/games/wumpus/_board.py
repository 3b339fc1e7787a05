"""The state's layout and the board's geometry.

A cell is the byte `16 * (row + 1) + column`, so it is never 0. The pieces are kept twice:

- A squad, one side's pieces of one kind, is a word of cells with the highest in the lowest byte.
- The grid has a word for each row and three bits for each cell. A ring of pits surrounds it.
"""

from __future__ import annotations

from wyb.kernel import State, popcount

BOTTOM, TOP = 0, 1
WUMPUS, HERO, MAGE = 0, 1, 2
NO_PIECE = -1
LARGEST_SIZE = 15

# The words of a state.
SIZE, QUIET_LIMIT, TURN, QUIET, SQUADS, GRID = 0, 1, 2, 3, 4, 10

# What the grid holds. The codes between these two are pieces: see `code_of`.
EMPTY, PIT = 0, 7

# A set of steps from a cell is 9 bits, in reading order. The middle one is the cell itself.
STEPS = [16 * rows + columns for rows in (-1, 0, 1) for columns in (-1, 0, 1)]
ALL_STEPS = 0b111_101_111

# By the codes of three cells in a row: for each code, 9 bits that mark the cells which hold it.
_ROW_MARKS = [
    sum(1 << 9 * ((codes >> 3 * at & 7) - 1) + at for at in range(3) if codes >> 3 * at & 7)
    for codes in range(512)
]


def prey_of(kind: int) -> int:
    """The kind that this one beats."""
    return MAGE if kind == WUMPUS else kind - 1


def hunter_of(kind: int) -> int:
    """The kind that beats this one."""
    return WUMPUS if kind == MAGE else kind + 1


def cell_at(row: int, column: int) -> int:
    return 16 * (row + 1) + column


def row_of(cell: int) -> int:
    return (cell >> 4) - 1


def column_of(cell: int) -> int:
    return cell & 15


def code_of(side: int, kind: int) -> int:
    return 1 + 3 * side + kind


def content(state: State, cell: int) -> int:
    return state[GRID + (cell >> 4)] >> 3 * (cell & 15) + 3 & 7


def squad(state: State, side: int, kind: int) -> int:
    return state[SQUADS + 3 * side + kind]


def head_count(cells: int) -> int:
    """The number of cells in a squad: the bytes whose upper half is not 0."""
    return popcount((cells >> 4 & 0x0F0F0F0F0F) + 0x0F0F0F0F0F & 0x1010101010)


def surroundings(state: State, cell: int) -> int:
    """What stands within a step of `cell`, to be read with `steps_to`."""
    above, shift = GRID + (cell >> 4) - 1, 3 * (cell & 15)
    return (
        _ROW_MARKS[state[above] >> shift & 511]
        | _ROW_MARKS[state[above + 1] >> shift & 511] << 3
        | _ROW_MARKS[state[above + 2] >> shift & 511] << 6
    )


def steps_to(around: int, code: int) -> int:
    return around >> 9 * (code - 1) & ALL_STEPS


def steps_to_side(around: int, side: int) -> int:
    marks = around >> 27 * side
    return (marks | marks >> 9 | marks >> 18) & ALL_STEPS


def open_steps(around: int, side: int) -> int:
    """The legal steps that do not enter a pit."""
    return ALL_STEPS & ~(steps_to_side(around, side) | steps_to(around, PIT))


def steps_on_board(state: State, cell: int) -> int:
    row, column, last = row_of(cell), column_of(cell), state[SIZE] - 1
    outside = (0b000_000_111 if row == 0 else 0) | (0b111_000_000 if row == last else 0)
    outside |= (0b001_001_001 if column == 0 else 0) | (0b100_100_100 if column == last else 0)
    return ALL_STEPS & ~outside


def toggle(state: State, cell: int, code: int) -> None:
    """Write `code` into an empty cell of the grid, or take it out again."""
    state[GRID + (cell >> 4)] ^= code << 3 * (cell & 15) + 3


def put(state: State, cell: int, code: int) -> None:
    cells, shift = state[SQUADS + code - 1], 0
    while cells >> shift & 255 > cell:
        shift += 8
    later = cells >> shift
    state[SQUADS + code - 1] = cells ^ (later ^ (later << 8 | cell)) << shift
    toggle(state, cell, code)


def remove(state: State, cell: int, code: int) -> None:
    cells, shift = state[SQUADS + code - 1], 0
    while cells >> shift & 255 > cell:
        shift += 8
    later = cells >> shift
    state[SQUADS + code - 1] = cells ^ (later ^ later >> 8) << shift
    toggle(state, cell, code)


def empty_board(size: int, quiet_limit: int) -> State:
    outer, inner = 8 ** (size + 2) - 1, PIT | PIT << 3 * (size + 1)
    return [size, quiet_limit, BOTTOM, 0] + [0] * 6 + [outer] + [inner] * size + [outer]


def board_size(state: State) -> int:
    return state[SIZE]


def quiet_plies(state: State) -> int:
    """The plies since a piece was last removed."""
    return state[QUIET]


def count(state: State, side: int, kind: int) -> int:
    """How many pieces of a kind a side has."""
    return head_count(squad(state, side, kind))


def army_size(state: State, side: int) -> int:
    return count(state, side, WUMPUS) + count(state, side, HERO) + count(state, side, MAGE)


def location(state: State, side: int, kind: int, index: int) -> tuple[int, int]:
    """The row and column of a piece, for an `index` below `count(state, side, kind)`."""
    cell = squad(state, side, kind) >> 8 * index & 255
    return row_of(cell), column_of(cell)


def _is_on_board(state: State, row: int, column: int) -> bool:
    return 0 <= row < state[SIZE] and 0 <= column < state[SIZE]


def kind_at(state: State, side: int, row: int, column: int) -> int:
    """The kind of `side`'s piece there, or NO_PIECE, as it is anywhere off the board."""
    if not _is_on_board(state, row, column):
        return NO_PIECE
    kind = content(state, cell_at(row, column)) - code_of(side, WUMPUS)
    return kind if WUMPUS <= kind <= MAGE else NO_PIECE


def is_pit(state: State, row: int, column: int) -> bool:
    return _is_on_board(state, row, column) and content(state, cell_at(row, column)) == PIT
