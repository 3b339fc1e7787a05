"""Tetress, the 2024 course game of COMP30024: place tetrominoes on an 11 x 11 torus.

After its first, each of a side's pieces must touch one of its own cells. A full row or column is
emptied. A side that cannot place loses. After 150 plies, the side with more cells wins.
"""

from wyb.kernel import DRAW, ONGOING, Board, Content

NAME = "tetress"
SIDES = ("red", "blue")
N = 11
CELLS = N * N
TURN, PLY = CELLS, CELLS + 1
RED, BLUE, EMPTY = 0, 1, 2
SYMBOLS = "rb."
MAX_PLIES = 150
OPENING_PLIES = 2
BOARD = Board.squares(
    N, N, [Content("block", side=RED), Content("block", side=BLUE), Content("empty")], wrap=True
)

WAYS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
NEIGHBOURS = [[(r + a) % N * N + (c + b) % N for a, b in WAYS] for r in range(N) for c in range(N)]


def _tetrominoes():
    pieces = {frozenset([cell]) for cell in range(CELLS)}
    for _ in range(3):
        pieces = {p | {n} for p in pieces for cell in p for n in NEIGHBOURS[cell] if n not in p}
    return sorted(tuple(sorted(piece)) for piece in pieces)


PIECES = _tetrominoes()  # a move is a place in this list
MAX_MOVES = len(PIECES)
COVERING = [[move for move, piece in enumerate(PIECES) if cell in piece] for cell in range(CELLS)]


def start():
    return [EMPTY] * CELLS + [RED, 0]


def side_to_move(state):
    return state[TURN]


def is_foothold(state, cell):
    """Whether the mover may place any piece that covers this cell, and fits."""
    if state[cell] != EMPTY:
        return False
    a, b, c, d = NEIGHBOURS[cell]
    own = state[TURN]
    return (
        state[a] == own or state[b] == own or state[c] == own or state[d] == own or state[PLY] < 2
    )


def fits(cells, move):
    a, b, c, d = PIECES[move]
    return cells[a] == EMPTY and cells[b] == EMPTY and cells[c] == EMPTY and cells[d] == EMPTY


def generate_moves(state, moves):
    cells, count = state.copy(), 0
    for cell in range(CELLS):
        if is_foothold(state, cell):
            for move in COVERING[cell]:
                if fits(cells, move):
                    moves[count] = move
                    count += 1
            cells[cell] = RED  # so that no piece is listed again from another of its cells
    return count


def is_full(state, first, step):
    for cell in range(first, first + N * step, step):  # noqa: SIM110 (quicker in an export)
        if state[cell] == EMPTY:
            return False
    return True


def play(state, move):
    rows = columns = 0
    for cell in PIECES[move]:
        state[cell] = state[TURN]
    for cell in PIECES[move]:
        rows |= is_full(state, cell - cell % N, 1) << cell // N
        columns |= is_full(state, cell % N, N) << cell % N
    if rows or columns:
        for cell in range(CELLS):
            if (rows >> cell // N | columns >> cell % N) & 1:
                state[cell] = EMPTY
    state[TURN] = 1 - state[TURN]
    state[PLY] += 1


def outcome(state):
    if state[PLY] == MAX_PLIES:
        lead = state[:CELLS].count(RED) - state[:CELLS].count(BLUE)
        return DRAW if lead == 0 else RED if lead > 0 else BLUE
    for cell in range(CELLS):
        if is_foothold(state, cell):
            for move in COVERING[cell]:
                if fits(state, move):
                    return ONGOING
    return 1 - state[TURN]


def action_of(state, move):
    return tuple(divmod(cell, N) for cell in PIECES[move])


def winning_shape(state):
    if outcome(state) == ONGOING:
        return ""
    if state[PLY] < MAX_PLIES:
        return f"{SIDES[state[TURN]]} has no room for a piece"
    red, blue = state[:CELLS].count(RED), state[:CELLS].count(BLUE)
    return f"after {MAX_PLIES} turns, red has {red} cells and blue has {blue}"


def format_board(state):
    rows = (" ".join(SYMBOLS[x] for x in state[r * N : r * N + N]) for r in range(N))
    return "\n".join(rows) + f"\nply {state[PLY]}"


def to_referee(state, move):
    from referee.game import Coord, PlaceAction

    return PlaceAction(*(Coord(*divmod(cell, N)) for cell in PIECES[move]))
