"""Connect Four: drop discs into seven columns, and make a line of four."""

from wyb.kernel import DRAW, ONGOING, Board, Content, feature

NAME = "connect_four"
SIDES = ("red", "yellow")
MAX_MOVES = 7

ROWS, COLUMNS = 6, 7
CELLS = ROWS * COLUMNS
# The state: a word for each cell, row by row from the top, and then two more.
TURN, RESULT = CELLS, CELLS + 1
EMPTY = 2  # a cell holds this, or the side whose disc is there
SYMBOLS = "XO."
BOARD = Board.squares(ROWS, COLUMNS, [Content("disc", 0), Content("disc", 1), Content("empty")])

LINES = [
    tuple((row + down * step) * COLUMNS + column + right * step for step in range(4))
    for row in range(ROWS)
    for column in range(COLUMNS)
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
    if row + 3 * down < ROWS and 0 <= column + 3 * right < COLUMNS
]
LINES_THROUGH = [[line for line in LINES if cell in line] for cell in range(CELLS)]


def start():
    return [EMPTY] * CELLS + [0, ONGOING]


def side_to_move(state):
    return state[TURN]


def outcome(state):
    return state[RESULT]


def generate_moves(state, moves):
    count = 0
    for column in range(COLUMNS):
        if state[column] == EMPTY:
            moves[count] = column
            count += 1
    return count


def play(state, move):
    cell = move
    while cell + COLUMNS < CELLS and state[cell + COLUMNS] == EMPTY:
        cell += COLUMNS
    state[cell] = state[TURN]
    state[TURN] = 1 - state[TURN]
    judge(state, cell)


def judge(state, cell):
    """Only a line through the newest disc can have been completed."""
    if any(discs(state, line, state[cell]) == 4 for line in LINES_THROUGH[cell]):
        state[RESULT] = state[cell]
    elif state[RESULT] == ONGOING and EMPTY not in state[:COLUMNS]:
        state[RESULT] = DRAW


def discs(state, line, side):
    return sum(state[cell] == side for cell in line)


def open_lines(state, side, length):
    """Lines in which `side` has `length` discs and the other side has none."""
    return sum(
        discs(state, line, side) == length == 4 - discs(state, line, EMPTY) for line in LINES
    )


@feature
def centre(state, side):
    column = state[COLUMNS // 2 : CELLS : COLUMNS]
    return column.count(side) - column.count(1 - side)


@feature
def twos(state, side):
    return open_lines(state, side, 2) - open_lines(state, 1 - side, 2)


@feature
def threes(state, side):
    return open_lines(state, side, 3) - open_lines(state, 1 - side, 3)


def winning_shape(state):
    """The reason for an ending. The page puts a star on each cell that it names."""
    for line in LINES:
        if state[line[0]] != EMPTY and discs(state, line, state[line[0]]) == 4:
            cells = (f"{cell // COLUMNS},{cell % COLUMNS}" for cell in line)
            return f"four in a row: {' '.join(cells)}"
    return "the board is full" if state[RESULT] == DRAW else ""


def format_board(state):
    rows = [state[first : first + COLUMNS] for first in range(0, CELLS, COLUMNS)]
    return "\n".join(" ".join(SYMBOLS[disc] for disc in row) for row in rows)


def parse_board(text):
    symbols = text.upper().split()
    if len(symbols) != CELLS or not set(symbols) <= set(SYMBOLS):
        raise ValueError("a board is 6 rows of 7 cells, each X, O or a full stop")
    state = [SYMBOLS.index(symbol) for symbol in symbols] + [0, ONGOING]
    state[TURN] = symbols.count("X") - symbols.count("O")
    if state[TURN] not in (0, 1):
        raise ValueError("X starts, so it has as many discs as O, or one more")
    for cell in range(CELLS):
        if state[cell] != EMPTY:
            if cell + COLUMNS < CELLS and state[cell + COLUMNS] == EMPTY:
                raise ValueError(f"a disc floats in column {cell % COLUMNS}")
            judge(state, cell)
    return state
