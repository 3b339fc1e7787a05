"""The state of a Gomoku game, and how to read it.

A move, or cell, is `32 * row + column`. After a header, the state holds:

- A word for each line of five cells or more. Its two halves mark the cells that black and white
  could use. An empty cell is in both, a stone in one, and a cell off the board in none.
- For each empty cell and colour, a code for the patterns that a stone there would make.

The header counts the patterns and the threats, so that no evaluation scans the board.
"""

from wyb.games.gomoku._lines import FIVE, REACH, span
from wyb.games.gomoku._threats import CODE_BITS, THREAT_KINDS, THREAT_OF_CODE
from wyb.kernel import State

BLACK, WHITE = 0, 1
SMALLEST, LARGEST = 5, 26
ROW_STEP = 32
ACROSS, DOWN, FALLING, RISING = range(4)

SIZE, SIDE, STONES, OUTCOME, KEY = range(5)
EDGE = 5  # these three have a block for each side
PATTERNS = EDGE + 2
THREATS = PATTERNS + 2 * (FIVE + 1)
LINES = THREATS + 2 * THREAT_KINDS

_HALF = 32
CODE_MASK = (1 << CODE_BITS) - 1


def board_size(state: State) -> int:
    """The number of cells along a side of the board."""
    return state[SIZE]


def stones_played(state: State) -> int:
    """The stones on the board, of both colours."""
    return state[STONES]


def pattern_count(state: State, side: int, pattern: int) -> int:
    """How many of a pattern, from OPEN_TWO to FIVE, `side` has on the board."""
    return state[pattern_word(side, pattern)]


def row_stones(state: State, side: int, row: int) -> int:
    """The stones of `side` in a row, as a bit for each column."""
    return stones_in(state[LINES + row], side) if 0 <= row < state[SIZE] else 0


def has_stone(state: State, side: int, column: int, row: int) -> bool:
    """Whether `side` has a stone on a cell, counted from 0. Off the board, it has not."""
    return 0 <= column < state[SIZE] and row_stones(state, side, row) >> column & 1 == 1


def cell_at(column: int, row: int) -> int:
    return ROW_STEP * row + column


def column_of(cell: int) -> int:
    return cell & (ROW_STEP - 1)


def row_of(cell: int) -> int:
    return cell >> 5


def usable_by(line: int, side: int) -> int:
    return line >> _HALF * side & span(0, _HALF)


def stones_in(line: int, side: int) -> int:
    return usable_by(line, side) & ~usable_by(line, 1 - side)


def empty_in(line: int) -> int:
    return line & line >> _HALF


def opened(line: int, at: int) -> int:
    """The line, with one more empty cell."""
    return line | 1 << at | 1 << _HALF + at


def closed_to(line: int, side: int, at: int) -> int:
    return line & ~(1 << _HALF * side + at)


def directions_at(size: int, column: int, row: int) -> int:
    """A bit for each line through a cell that has room for a five."""
    falling = abs(column - row) + REACH < size
    rising = abs(column + row + 1 - size) + REACH < size
    return 1 << ACROSS | 1 << DOWN | falling << FALLING | rising << RISING


def line_word(size: int, direction: int, column: int, row: int) -> int:
    """The state keeps `size` rows and columns, then `2 * size - 9` diagonals of each kind."""
    if direction == ACROSS:
        return LINES + row
    if direction == DOWN:
        return LINES + size + column
    if direction == FALLING:
        return LINES + 3 * size - 5 + column - row
    return LINES + 4 * size - 13 + column + row


def place_in_line(direction: int, column: int, row: int) -> int:
    return row if direction == DOWN else column


def index_step(size: int, direction: int) -> int:
    """What one step along a line adds to a cell's index, which is `size * row + column`."""
    if direction == ACROSS:
        return 1
    if direction == DOWN:
        return size
    return 1 + size if direction == FALLING else 1 - size


def code_word(size: int, index: int) -> int:
    """Two cells share a word, which keeps the state quick to copy."""
    return LINES + 6 * size - 18 + (index >> 1)


def code_shift(side: int, index: int) -> int:
    return (2 * (index & 1) + side) * CODE_BITS


def code_at(state: State, side: int, cell: int) -> int:
    index = state[SIZE] * row_of(cell) + column_of(cell)
    return state[code_word(state[SIZE], index)] >> code_shift(side, index) & CODE_MASK


def threat_of(code: int) -> int:
    return THREAT_OF_CODE[code]


def threat_at(state: State, side: int, cell: int) -> int:
    return threat_of(code_at(state, side, cell))


def pattern_word(side: int, pattern: int) -> int:
    return PATTERNS + side * (FIVE + 1) + pattern


def threat_word(side: int, threat: int) -> int:
    return THREATS + side * THREAT_KINDS + threat


def threat_count(state: State, side: int, threat: int) -> int:
    """On how many empty cells a stone of `side` would make this threat."""
    return state[threat_word(side, threat)]
