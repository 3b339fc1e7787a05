"""Breakthrough: race a pawn to the far row. It steps ahead or aslant, and captures only aslant.

No default was chosen with it, so `benchmark_auto.py` uses it to see whether they carry over.
"""

from wyb.kernel import ONGOING, Board, Content, Moves, State, feature

NAME = "breakthrough"
SIDES = ("white", "black")
MAX_MOVES = 48

SIZE, CELLS = 8, 64
TURN, RESULT = CELLS, CELLS + 1
EMPTY = 2
AHEAD, GOALS = (-SIZE, SIZE), (0, SIZE - 1)
BOARD = Board.squares(SIZE, SIZE, [Content("pawn", 0), Content("pawn", 1), Content("empty")])


def start() -> State:
    return [1] * 16 + [EMPTY] * 32 + [0] * 16 + [0, ONGOING]


def side_to_move(state: State) -> int:
    return state[TURN]


def outcome(state: State) -> int:
    return state[RESULT]


def generate_moves(state: State, moves: Moves) -> int:
    side, count = state[TURN], 0
    for cell in range(CELLS):
        if state[cell] == side:
            for aslant in (-1, 0, 1):
                if 0 <= cell % SIZE + aslant < SIZE:
                    target = cell + AHEAD[side] + aslant
                    if state[target] == EMPTY or (aslant != 0 and state[target] != side):
                        moves[count] = CELLS * cell + target
                        count += 1
    return count


def play(state: State, move: int) -> None:
    side, (cell, target) = state[TURN], divmod(move, CELLS)
    captures = state[target] != EMPTY
    state[cell], state[target], state[TURN] = EMPTY, side, 1 - side
    if target // SIZE == GOALS[side] or (captures and 1 - side not in state[:CELLS]):
        state[RESULT] = side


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
