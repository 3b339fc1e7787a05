"""Two runners on a ring. One that lands on the other wins, and may otherwise go on for ever."""

from wyb.kernel import ONGOING, Repetition, feature

MAX_MOVES, SIZE, OPENING_PLIES = 3, 9, 2
TURN, PLY = 2, 3
POSITION_WORDS = 3
REPETITION = Repetition(3)
STEPS = (1, 2, SIZE - 1)


def start():
    return [0, 4, 0, 0]


def side_to_move(state):
    return state[TURN]


def generate_moves(state, moves):
    for move in range(3):
        moves[move] = move
    return 3


def play(state, move):
    state[state[TURN]] = (state[state[TURN]] + STEPS[move]) % SIZE
    state[TURN] = 1 - state[TURN]
    state[PLY] += 1


def outcome(state):
    return 1 - state[TURN] if state[0] == state[1] else ONGOING


@feature
def is_first(state, side):
    return 1 - 2 * side
