"""A user's game whose text looks like markup. Take 1 or 2 sticks; after 2, move again."""

from wyb.kernel import ONGOING, feature

NAME = "<b>sticks</b>"
SIDES = ("<i>first</i>", "second")
MAX_MOVES = 2


def start():
    return [7, 0]


def side_to_move(state):
    return state[1]


def generate_moves(state, moves):
    moves[0], moves[1] = 1, 2
    return min(2, state[0])


def play(state, move):
    state[0] -= move
    if move == 1 and state[0] > 0:
        state[1] = 1 - state[1]


def outcome(state):
    return ONGOING if state[0] else state[1]


def action_of(state, move):
    return f"<u>{move}</u>"


def format_board(state):
    return f"<s>{'|' * state[0]:.<7}</s>"


@feature
def sticks_left(state, side):
    return state[0]
