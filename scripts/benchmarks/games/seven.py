"""Seven hand-written features for docs/examples/freckers.py: the yardstick for `auto`.

seven.xml holds their weights after 3,000 games of TD-Leaf. Copy this file beside the game's.
"""

from freckers import CELLS, PAD, STEPS, landings

from wyb.kernel import feature, lowest_bit

RANK = [[cell // 8 for cell in range(CELLS)], [7 - cell // 8 for cell in range(CELLS)]]


def last(state, side):
    low = 7
    for cell in range(CELLS):
        if state[cell] == side:
            low = min(low, RANK[side][cell])
    return low


def at_home(state, side):
    total = 0
    for c in range(8):
        total += state[56 * (1 - side) + c] == side
    return total


def footing(state, side):
    total = 0
    for cell in range(CELLS):
        if state[cell] == side:
            for target in STEPS[side][cell]:
                if state[target] == PAD and RANK[side][target] > RANK[side][cell]:
                    total += 1
                    break
    return total


def leaps(state, side):
    total = 0
    for cell in range(CELLS):
        if state[cell] == side:
            rest, best = landings(state, side, cell), 0
            while rest:
                target = 2 * lowest_bit(rest) + (cell & 1)
                rest &= rest - 1
                if state[target] == PAD:
                    best = max(best, RANK[side][target] - RANK[side][cell])
            total += best
    return total


@feature
def progress(state, side):
    total = 0
    for cell in range(CELLS):
        if state[cell] == side:
            total += RANK[side][cell]
        elif state[cell] == 1 - side:
            total -= RANK[1 - side][cell]
    return total


@feature
def tempo(state, side):
    return 1


@feature
def straggler(state, side):
    return last(state, side) - last(state, 1 - side)


@feature
def home(state, side):
    return at_home(state, side) - at_home(state, 1 - side)


@feature
def pad_ahead(state, side):
    return footing(state, side) - footing(state, 1 - side)


@feature
def own_leaps(state, side):
    return leaps(state, side)


@feature
def enemy_leaps(state, side):
    return leaps(state, 1 - side)
