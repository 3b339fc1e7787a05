"""Ultimate tic-tac-toe, as CodinGame plays it. A move is a row and a column, from 0 to 8."""

from dataclasses import dataclass

from wyb.kernel import DRAW, ONGOING, Board, Content

EMPTY, ANYWHERE = 2, 9
BOARD = Board.squares(9, 9, [Content("mark", 0), Content("mark", 1), Content("empty")])
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
SMALL_BOARDS = [
    [27 * (board // 3) + 3 * (board % 3) + 9 * (at // 3) + at % 3 for at in range(9)]
    for board in range(9)
]


@dataclass
class State:
    cells: list[int]
    results: list[int]  # of the small boards
    target: int = ANYWHERE  # the small board to play in
    side: int = 0
    result: int = ONGOING


def start():
    return State([EMPTY] * 81, [ONGOING] * 9)


def side_to_move(state):
    return state.side


def outcome(state):
    return state.result


def generate_moves(state):
    for board in range(9):
        if state.results[board] == ONGOING and state.target in (board, ANYWHERE):
            for cell in SMALL_BOARDS[board]:
                if state.cells[cell] == EMPTY:
                    yield cell


def action_of(state, move):
    return divmod(move, 9)


def has_line(marks, side):
    return any(marks[a] == marks[b] == marks[c] == side for a, b, c in LINES)


def play(state, move):
    row, column = divmod(move, 9)
    board, target = row // 3 * 3 + column // 3, row % 3 * 3 + column % 3
    state.cells[move] = state.side
    marks = [state.cells[cell] for cell in SMALL_BOARDS[board]]
    if has_line(marks, state.side):
        state.results[board] = state.side
        if has_line(state.results, state.side):
            state.result = state.side
    elif EMPTY not in marks:
        state.results[board] = DRAW
    if state.result == ONGOING and ONGOING not in state.results:
        lead = state.results.count(0) - state.results.count(1)
        state.result = DRAW if lead == 0 else int(lead < 0)
    state.target = target if state.results[target] == ONGOING else ANYWHERE
    state.side = 1 - state.side


def winning_shape(state):
    if has_line(state.results, 0) or has_line(state.results, 1):
        return "three small boards in a row"
    boards = f"{state.results.count(0)} small boards to {state.results.count(1)}"
    return "" if state.result == ONGOING else f"no line, and {boards}"
