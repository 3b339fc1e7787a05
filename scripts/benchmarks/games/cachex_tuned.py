"""Cachex (COMP30024, 2022): Hex with diamond captures and a steal move.

Tuned by hand: the winner is kept in the state, and the flood fill uses one bit row for each board
row.
"""

from wyb.kernel import DRAW, ONGOING, Board, Content, Option, Repetition

NAME = "cachex"
SIDES = ("red", "blue")
OPTIONS = {"size": Option(7, range(3, 16))}
RED, BLUE, EMPTY = 0, 1, 2
MAX_TURNS = 343
STEAL = 15 * 15
MAX_MOVES = STEAL + 1
STEPS = [(1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1)]
DIAMONDS = [STEPS[i] + STEPS[i - k] for i in range(6) for k in (1, 2)]
# The state: the cells, then the side, the result, the size and the turns, then 15 scratch words.
EXTRA = 4 + 15


def BOARD(size):
    return Board.hexagons(
        [size] * size, [Content("stone", 0), Content("stone", 1), Content("empty")]
    )


def POSITION_WORDS(size):
    return size * size + 3


REPETITION = Repetition(7)


def start(size):
    return [EMPTY] * (size * size) + [RED, ONGOING, size, 0] + [0] * 15


def side_to_move(state):
    return state[len(state) - EXTRA]


def outcome(state):
    return state[len(state) - EXTRA + 1]


def generate_moves(state, moves):
    cells = len(state) - EXTRA
    turns = state[cells + 3]
    banned = cells // 2 if turns == 0 and cells % 2 else -1
    count = 0
    for cell in range(cells):
        if state[cell] == EMPTY and cell != banned:
            moves[count] = cell
            count += 1
    if turns == 1:
        moves[count] = STEAL
        count += 1
    return count


def joins(state, n, side):
    """Flood from the side's first edge.

    A scratch word holds a line's stones, and above them those reached.
    """
    base = n * n + 4
    along, across = (n, 1) if side == RED else (1, n)
    won = True
    for i in range(n):
        bits = 0
        for j in range(n):
            if state[i * along + j * across] == side:
                bits |= 1 << j
        state[base + i] = bits
        if bits == 0:
            won = False
            break
    if won:
        state[base] |= state[base] << 16
        changed = True
        while changed:
            changed = False
            for i in range(1, n):
                own, had = state[base + i] & 0xFFFF, state[base + i] >> 16
                up = state[base + i - 1] >> 16
                down = state[base + i + 1] >> 16 if i + 1 < n else 0
                now = (had | had << 1 | had >> 1 | up | up >> 1 | down | down << 1) & own
                if now != had:
                    state[base + i] = own | now << 16
                    changed = True
        won = state[base + n - 1] >> 16 != 0
    for i in range(n):
        state[base + i] = 0
    return won


def play(state, move):
    cells = len(state) - EXTRA
    side, n = state[cells], state[cells + 2]
    if move == STEAL:
        for cell in range(cells):
            if state[cell] == RED:
                state[cell] = EMPTY
                state[cell % n * n + cell // n] = BLUE
                break
    else:
        r, q = divmod(move, n)
        state[move] = side
        found = 0
        for i in range(12):
            ar, aq, br, bq = DIAMONDS[i]
            x, y = r + ar + br, q + aq + bq
            if 0 <= x < n and 0 <= y < n and state[x * n + y] == side:
                if 0 <= r + ar < n and 0 <= q + aq < n and 0 <= r + br < n and 0 <= q + bq < n:
                    if (
                        state[move + ar * n + aq] == 1 - side
                        and state[move + br * n + bq] == 1 - side
                    ):
                        found |= 1 << i
        if found:
            for i in range(12):
                if found >> i & 1:
                    ar, aq, br, bq = DIAMONDS[i]
                    state[move + ar * n + aq] = state[move + br * n + bq] = EMPTY
        if state[cells + 3] >= 2 * n - 2 and joins(state, n, side):
            state[cells + 1] = side
    state[cells] = 1 - side
    state[cells + 3] += 1
    if state[cells + 1] == ONGOING and state[cells + 3] >= MAX_TURNS:
        state[cells + 1] = DRAW


def action_of(state, move):
    return ("STEAL",) if move == STEAL else ("PLACE", *divmod(move, state[len(state) - EXTRA + 2]))


def to_referee(state, move):
    return action_of(state, move)
