"""Towers: each side has stacks of tokens on a 5 x 5 board.

Move 1 to n tokens of a stack of n one step along a row or column, on to an empty cell or your own
stack (at most 4 high). Or explode a stack: it and every stack next to it are removed. The last side
with a token wins.
"""

from wyb.kernel import DRAW, ONGOING, Board, Content

NAME = "towers"
SIDES = ("white", "black")
MAX_MOVES = 256
N = 5
CELLS = N * N
TURN, PLY = CELLS, CELLS + 1
TOP = 4
# 0 is empty, 1..4 white stacks, 5..8 black stacks
BOARD = Board.squares(
    N,
    N,
    [Content("empty")] + [Content(f"stack{h}", side=s) for s in (0, 1) for h in range(1, TOP + 1)],
)
NEAR = [
    [
        r * N + c
        for r, c in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1))
        if 0 <= r < N and 0 <= c < N
    ]
    for y in range(N)
    for x in range(N)
]
AROUND = [
    [
        r * N + c
        for r in range(max(0, y - 1), min(N, y + 2))
        for c in range(max(0, x - 1), min(N, x + 2))
    ]
    for y in range(N)
    for x in range(N)
]


def height(v):
    return 0 if v == 0 else (v - 1) % TOP + 1


def owner(v):
    return -1 if v == 0 else (v - 1) // TOP


def code(side, h):
    return 0 if h == 0 else side * TOP + h


def start():
    state = [0] * CELLS + [0, 0]
    for c, h in ((0, 1), (1, 2), (3, 3), (4, 1)):
        state[20 + c], state[c] = code(0, h), code(1, h)
    return state


def side_to_move(state):
    return state[TURN]


def outcome(state):
    w = b = 0
    for cell in range(CELLS):
        if owner(state[cell]) == 0:
            w += height(state[cell])
        elif owner(state[cell]) == 1:
            b += height(state[cell])
    if w and b and state[PLY] < 60:
        return ONGOING
    return DRAW if w == b else 0 if w > b else 1


def generate_moves(state, moves):
    side, count = state[TURN], 0
    for cell in range(CELLS):
        if owner(state[cell]) == side:
            moves[count] = (cell * CELLS + cell) * 5
            count += 1
            for to in NEAR[cell]:
                if owner(state[to]) != 1 - side:
                    for n in range(1, height(state[cell]) + 1):
                        if height(state[to]) + n <= TOP:
                            moves[count] = (cell * CELLS + to) * 5 + n
                            count += 1
    return count


def play(state, move):
    side = state[TURN]
    rest, n = divmod(move, 5)
    origin, to = divmod(rest, CELLS)
    if n == 0:
        for cell in AROUND[origin]:
            state[cell] = 0
    else:
        state[origin] = code(side, height(state[origin]) - n)
        state[to] = code(side, height(state[to]) + n)
    state[TURN] = 1 - side
    state[PLY] += 1


def action_of(state, move):
    rest, n = divmod(move, 5)
    origin, to = divmod(rest, CELLS)
    if n == 0:
        return ("BOOM", divmod(origin, N))
    return ("MOVE", n, divmod(origin, N), divmod(to, N))
