"""Guards: a pawn steps one cell forwards or diagonally forwards, taking an enemy there, or is
crowned where it stands. A king steps one cell in any direction, or shoots an enemy two cells away
in a straight line without moving. Take all the enemy's pieces, or bring a pawn to the far row, to
win.
"""

from wyb.kernel import DRAW, ONGOING, Board, Content

SIDES = ("red", "blue")
MAX_MOVES = 128
N = 5
CELLS = N * N
TURN, PLY = CELLS, CELLS + 1
EMPTY = 4
BOARD = Board.squares(
    N,
    N,
    [
        Content("pawn", 0),
        Content("pawn", 1),
        Content("king", 0),
        Content("king", 1),
        Content("empty"),
    ],
)
STEP, CROWN, SHOOT = 0, 1, 2


def start():
    return [1] * N + [EMPTY] * (CELLS - 2 * N) + [0] * N + [0, 0]


def side_to_move(state):
    return state[TURN]


def outcome(state):
    red = blue = 0
    for cell in range(CELLS):
        if state[cell] != EMPTY:
            red += state[cell] % 2 == 0
            blue += state[cell] % 2 == 1
    for c in range(N):
        if state[c] == 0:
            return 0
        if state[CELLS - N + c] == 1:
            return 1
    if not red:
        return 1
    if not blue:
        return 0
    return DRAW if state[PLY] >= 80 else ONGOING


def generate_moves(state, moves):
    side, count = state[TURN], 0
    for cell in range(CELLS):
        v = state[cell]
        if v == EMPTY or v % 2 != side:
            continue
        r, c = divmod(cell, N)
        if v < 2:
            moves[count] = (cell * CELLS + cell) * 3 + CROWN
            count += 1
        for a in range(-1, 2):
            for b in range(-1, 2):
                if (a == 0 and b == 0) or (v < 2 and a != 2 * side - 1):
                    continue
                if 0 <= r + a < N and 0 <= c + b < N:
                    to = (r + a) * N + c + b
                    if state[to] == EMPTY or state[to] % 2 != side:
                        moves[count] = (cell * CELLS + to) * 3 + STEP
                        count += 1
                if v >= 2 and a * b == 0 and 0 <= r + 2 * a < N and 0 <= c + 2 * b < N:
                    to = (r + 2 * a) * N + c + 2 * b
                    if state[to] != EMPTY and state[to] % 2 != side:
                        moves[count] = (cell * CELLS + to) * 3 + SHOOT
                        count += 1
    return count


def play(state, move):
    rest, kind = divmod(move, 3)
    origin, to = divmod(rest, CELLS)
    if kind == CROWN:
        state[origin] += 2
    elif kind == SHOOT:
        state[to] = EMPTY
    else:
        state[to] = state[origin]
        state[origin] = EMPTY
    state[TURN] = 1 - state[TURN]
    state[PLY] += 1


def action_of(state, move):
    rest, kind = divmod(move, 3)
    origin, to = divmod(rest, CELLS)
    if kind == CROWN:
        return ("crown", divmod(origin, N))
    return ("shoot" if kind == SHOOT else "step", divmod(origin, N), divmod(to, N))
