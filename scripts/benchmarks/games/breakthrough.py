"""Breakthrough: race a pawn to the far row. It steps ahead or aslant, and captures only aslant."""

from wyb.kernel import ONGOING, Board, Content, Moves, State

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


def action_of(state: State, move: int) -> str:
    """As UCI engines write it, such as a2a3."""
    return "".join(
        "abcdefgh"[cell % SIZE] + str(SIZE - cell // SIZE) for cell in divmod(move, CELLS)
    )
