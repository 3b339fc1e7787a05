"""A game of three plies in which random play ranks the first moves in the wrong order.

BAIT wins against every reply but one. SAFE draws. NEEDLE wins, but only by one of the last moves.
"""

from wyb.kernel import DRAW, ONGOING

MAX_MOVES = 8
BAIT, SAFE, NEEDLE = range(3)


def start():
    return [0, 0, 0, 0]  # the ply, then each move


def side_to_move(state):
    return state[0] % 2


def generate_moves(state, moves):
    count = 3 if state[0] == 0 else MAX_MOVES
    for move in range(count):
        moves[move] = move
    return count


def play(state, move):
    state[0] += 1
    state[state[0]] = move


def outcome(state):
    if state[0] < 3:
        return ONGOING
    if state[1] == SAFE:
        return DRAW
    wins = state[2] != 5 if state[1] == BAIT else state[3] == 2
    return 0 if wins else 1
