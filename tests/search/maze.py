"""A different game for each seed: a random graph, with every hint as misleading as it may be.

Moves may give an extra turn, pass or go round in cycles. A counter outside the position can end the
game, and the hash leaves it out.
"""

from wyb.kernel import DRAW, ONGOING, Option, Repetition, feature

OPTIONS = {
    "rooms": Option(40, range(2, 10**6)),
    "width": Option(4, range(1, 61)),
    "traps": Option(8, range(100)),  # the share of rooms that end the game, in percent
    "plies": Option(9, range(1, 100)),
    "repeats": Option(0, range(4)),
}
MAX_MOVES, OPENING_PLIES = 60, 0
ROOM, TURN, SEED, ROOMS, WIDTH, TRAPS, QUIET = range(7)
POSITION_WORDS = QUIET


def MAX_PLIES(plies):
    return plies


def REPETITION(repeats):
    return Repetition(repeats) if repeats else None


def start(seed, rooms, width, traps):
    return [0, 0, seed % 100_003, rooms, width, traps, 0]


def draw(state, purpose, below):
    mixed = (state[SEED] * 7919 + state[ROOM] * 2 + state[TURN]) * 1009 + purpose
    for _ in range(3):
        mixed = ((mixed ^ mixed >> 13) & 0x7FFFFFFF) * 0x5BD1E995 >> 8
    return mixed % below


def side_to_move(state):
    return state[TURN]


def outcome(state):
    if state[ROOM] and draw(state, 0, 100) < state[TRAPS]:
        return (0, 1, 0, 1, DRAW)[draw(state, 1, 5)]
    return state[SEED] % 3 if state[QUIET] >= 4 else ONGOING


def generate_moves(state, moves):
    count = 1 + draw(state, 2, state[WIDTH])
    for move in range(count):
        moves[move] = move
    return count


def play(state, move):
    kind, room = draw(state, 100 + move, 10), draw(state, 200 + move, state[ROOMS])
    state[QUIET] = state[QUIET] + 1 if kind < 6 else 0
    state[ROOM] = state[ROOM] if kind == 0 else room
    state[TURN] ^= kind != 5


@feature
def mirage(state, side):
    return (draw(state, 3, 201) - 100) / (100 if side == state[TURN] else -100)


# Hints.


def candidate_moves(state, moves):
    return 1 + draw(state, 4, generate_moves(state, moves))


def noisy_moves(state, moves):
    count = 0
    for move in range(min(3, 1 + draw(state, 2, state[WIDTH]))):
        kind, room = draw(state, 100 + move, 10), draw(state, 200 + move, state[ROOMS])
        if kind > 0 and 2 * room < state[ROOM]:
            moves[count] = move
            count += 1
    return count


def hash_key(state):
    return (state[SEED] * state[ROOMS] + state[ROOM]) * 2 + state[TURN]
