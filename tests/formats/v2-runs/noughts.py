"""Three in a row, on a board of 3 by 4."""

from wyb.kernel import DRAW, ONGOING, Board, Content

ROWS, COLUMNS = 3, 4
CELLS = MAX_MOVES = ROWS * COLUMNS
OPENING_PLIES = 2
BOARD = Board.squares(ROWS, COLUMNS, [Content("empty"), Content("mark", 0), Content("mark", 1)])
FIRSTS = (0, 1, 4, 5, 8, 9, 0, 1, 2, 3, 0, 1, 2, 3)
STEPS = (1, 1, 1, 1, 1, 1, 4, 4, 4, 4, 5, 5, 3, 3)
PLAYER_PROTOCOL = {"clock": 10, "memory": 100, "libraries": [], "stages": {}, "pass_move": None}


def start():
    return [0] * CELLS + [0]


def side_to_move(state):
    return state[CELLS] % 2


def outcome(state):
    for line in range(len(FIRSTS)):
        first, step = FIRSTS[line], STEPS[line]
        if state[first] and state[first] == state[first + step] == state[first + 2 * step]:
            return state[first] - 1
    return DRAW if state[CELLS] == CELLS else ONGOING


def generate_moves(state, moves):
    count = 0
    for cell in range(CELLS):
        if state[cell] == 0:
            moves[count] = cell
            count += 1
    return count


def play(state, move):
    state[move] = 1 + state[CELLS] % 2
    state[CELLS] += 1


def protocol_turns(state):
    return state[CELLS]
