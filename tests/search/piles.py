"""Take turns to take one of 12 piles. Every move is noisy, and the worst is listed first."""

from wyb.kernel import DRAW, ONGOING, feature

MAX_MOVES = PILES = 12
TURN, LEAD = PILES, PILES + 1


def start():
    return [1] * PILES + [0, 0]


def side_to_move(state):
    return state[TURN]


def outcome(state):
    if sum(state[:PILES]):
        return ONGOING
    return DRAW if state[LEAD] == 0 else int(state[LEAD] < 0)


def generate_moves(state, moves):
    count = 0
    for pile in range(PILES):
        moves[count] = pile
        count += state[pile]
    return count


def noisy_moves(state, moves):
    return generate_moves(state, moves)


def play(state, move):
    state[move] = 0
    state[LEAD] += (move + 1) * (1 - 2 * state[TURN])
    state[TURN] = 1 - state[TURN]


@feature
def lead(state, side):
    return state[LEAD] * (1 - 2 * side)
