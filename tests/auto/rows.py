"""Three in a row on four by four, with options that each spoil some of its symmetry."""

from wyb.kernel import DRAW, ONGOING, Board, Content, Option

PLAIN, GOLDEN_CORNER, CROSSED_GOALS, HANDICAP, ONE_SWEEP, TWO_SWEEPS = range(6)
OPTIONS = {"rules": Option(PLAIN, range(6))}
MAX_MOVES = CELLS = 16
PLY, RULES, RESULT, PLACED = range(CELLS, CELLS + 4)  # PLACED has a word for each side
EMPTY = 2
CONTENTS = [Content("mark", 0), Content("mark", 1), Content("empty")]
BOARD = Board.squares(4, 4, CONTENTS)

ACROSS = [(4 * row + at, 1) for row in range(4) for at in range(2)]
DOWN = [(4 * at + column, 4) for column in range(4) for at in range(2)]


def start(rules):
    return [EMPTY] * CELLS + [0, rules, ONGOING, 0, 0]


def side_to_move(state):
    return state[PLY] % 2


def outcome(state):
    return state[RESULT]


def generate_moves(state, moves):
    count = 0
    for cell in range(CELLS):
        if state[cell] == EMPTY:
            moves[count] = cell
            count += 1
    return count


def has_line(state, side, lines):
    for first, step in lines:
        if state[first] == state[first + step] == state[first + 2 * step] == side:
            return True
    return False


def play(state, move):
    side, rules = state[PLY] % 2, state[RULES]
    state[move] = side
    state[PLY] += 1
    state[PLACED + side] += 1
    sweeps = (rules >= ONE_SWEEP and state[PLY] == 3) or (rules == TWO_SWEEPS and state[PLY] == 5)
    if sweeps and state[0] == 1:
        state[0] = EMPTY
        state[PLACED + 1] -= 1
    across = has_line(state, side, ACROSS) and not (rules == CROSSED_GOALS and side == 1)
    down = has_line(state, side, DOWN) and not (rules == CROSSED_GOALS and side == 0)
    golden = rules == GOLDEN_CORNER and move == 0 and state[PLACED + side] > 3
    if golden or ((across or down) and not (rules == HANDICAP and side == 0 and move % 5 == 0)):
        state[RESULT] = side
    elif state[PLACED] + state[PLACED + 1] == CELLS:
        state[RESULT] = DRAW
