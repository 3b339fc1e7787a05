"""Take one to three stones, and win with the last. An action has a space and a comma in it."""

from wyb.kernel import ONGOING, Option

SIDES, MAX_MOVES, OPENING_PLIES, MAX_PLIES = ("north", "south"), 3, 2, 12
OPTIONS = {"size": Option(14, range(1, 99))}


def start(size):
    return [size, 0]


def side_to_move(state):
    return state[1]


def outcome(state):
    return ONGOING if state[0] else 1 - state[1]


def generate_moves(state, moves):
    moves[0], moves[1], moves[2] = 1, 2, 3
    return min(state[0], 3)


def play(state, move):
    state[0] -= move
    state[1] = 1 - state[1]


def action_of(state, move):
    return "take stones", move


def format_board(state):
    return f"{state[0]} stones\n{SIDES[state[1]]}"


def parse_board(text):
    stones, side = text.split(" stones\n")
    return [int(stones), SIDES.index(side)]
