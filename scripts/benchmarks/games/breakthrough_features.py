"""Four hand-written features for breakthrough.py: a yardstick for `auto`."""

from breakthrough import CELLS, EMPTY, GOALS, SIZE

from wyb.kernel import State, feature


def count_in_row(state: State, side: int, distance: int) -> int:
    """`distance` is from the side's goal."""
    first = SIZE * abs(GOALS[side] - distance)
    return sum(state[cell] == side for cell in range(first, first + SIZE))


def lead(state: State, side: int, distance: int) -> int:
    return count_in_row(state, side, distance) - count_in_row(state, 1 - side, distance)


@feature
def pawns(state: State, side: int) -> float:
    return sum(lead(state, side, distance) for distance in range(SIZE))


@feature
def home(state: State, side: int) -> float:
    return lead(state, side, SIZE - 1)


@feature
def advance(state: State, side: int) -> float:
    return sum((SIZE - 1 - far) ** 2 * lead(state, side, far) for far in range(SIZE - 1))


@feature
def abreast(state: State, side: int) -> float:
    pairs = 0
    for cell in range(CELLS):
        if cell % SIZE and state[cell] == state[cell - 1] != EMPTY:
            pairs += 1 if state[cell] == side else -1
    return pairs
