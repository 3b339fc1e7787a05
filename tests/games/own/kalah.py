"""Kalah as a student might write it: extra turns, captures, and a feature set."""

from wyb.kernel import DRAW, ONGOING, FeatureSet, Table

SIDES = ("south", "north")
MAX_MOVES = 6
HOUSES = [range(6), range(7, 13)]
STORES = [6, 13]


def start():
    return ([4] * 6 + [0]) * 2 + [0]


def side_to_move(state):
    return state[-1]


def seeds(state, side):
    return sum(state[7 * side : 7 * side + 7])


def outcome(state):
    if any(state[0:6]) and not all(state[house] == 0 for house in HOUSES[1]):
        return ONGOING
    if seeds(state, 0) == seeds(state, 1):
        return DRAW
    return int(seeds(state, 1) > seeds(state, 0))


def generate_moves(state, moves):
    legal = [house for house in HOUSES[state[-1]] if state[house] > 0]
    for index, house in enumerate(legal):
        moves[index] = house
    return len(legal)


def noisy_moves(state, moves):
    count = 0
    for house in HOUSES[state[-1]]:
        if state[house] == STORES[state[-1]] - house:
            moves[count] = house
            count += 1
    return count


def play(state, move):
    side = state[-1]
    hand, state[move] = state[move], 0
    while hand:
        move = (move + 1) % 14
        if move == STORES[1 - side]:
            continue
        state[move] += 1
        hand -= 1
    if move in HOUSES[side] and state[move] == 1 and state[12 - move]:
        state[STORES[side]] += 1 + state[12 - move]
        state[move] = state[12 - move] = 0
    if move not in STORES:
        state[-1] = 1 - side


def write(state, side, out):
    out.add(0, state[STORES[side]] - state[STORES[1 - side]])
    out.add(1, max(state[house] for house in HOUSES[side]))
    for place, house in enumerate(HOUSES[side]):
        out.add(2 + 8 * place + min(state[house], 7), 1.0)


FEATURE_SETS = [FeatureSet("houses", write, ["stores", "largest"], [Table("seeds", 48)], 8)]
