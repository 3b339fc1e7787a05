"""A game whose right weights are known: each of three tickets wins with a fixed chance.

No move matters. The winner is drawn with the set-up, and the features cannot see who it is.
"""

import random

from wyb.kernel import ONGOING, FeatureSet, Table, feature

MAX_MOVES = 1
MAX_PLIES = 8
OPENING_PLIES = 1

PLY, TICKET, WINNER = range(3)  # a last word tells games apart
CHANCES = (0.8, 0.3, 0.5)  # for the first side


def start(seed):
    rng = random.Random(seed)
    ticket = rng.randrange(3)
    return [0, ticket, int(rng.random() >= CHANCES[ticket]), rng.getrandbits(30)]


def side_to_move(state):
    return state[PLY] % 2


def generate_moves(state, moves):
    moves[0] = 0
    return 1


def play(state, move):
    state[PLY] += 1


def outcome(state):
    return state[WINNER] if state[PLY] == 4 else ONGOING


def holds(state, side, ticket):
    return (1 - 2 * side) * (state[TICKET] == ticket)


@feature
def good(state, side):
    return holds(state, side, 0)


@feature
def bad(state, side):
    return holds(state, side, 1)


@feature
def fair(state, side):
    """In units of its own, which learning must allow for."""
    return 1000 * holds(state, side, 2)


def write_table(state, side, out):
    out.add(1 + state[TICKET], 1.0 - 2 * side)


def write_many_times(state, side, out):
    for _ in range(200):
        write_table(state, side, out)


FEATURE_SETS = [
    FeatureSet("table", write_table, ["unused"], [Table("tickets", 3)], max_pairs=1),
    FeatureSet("counts", write_many_times, ["unused"], [Table("tickets", 3)], max_pairs=200),
]
