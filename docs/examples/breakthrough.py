"""Breakthrough on 6 x 6: pawns step forwards, capture diagonally, and race to the far row."""

from dataclasses import dataclass

from wyb.kernel import ONGOING, Board, Content, feature

NAME = "breakthrough6"
SIDES = ("white", "black")
WHITE, BLACK = 0, 1
N = 6
FORWARD = {WHITE: -1, BLACK: 1}
SYMBOLS = {WHITE: "W", BLACK: "B", None: "."}


@dataclass
class State:
    board: list[list[int | None]]
    turn: int = WHITE

    def pawns(self, side):
        return ((r, c) for r in range(N) for c in range(N) if self.board[r][c] == side)


def start():
    return State([[pawn] * N for pawn in (BLACK, BLACK, None, None, WHITE, WHITE)])


def side_to_move(state):
    return state.turn


def outcome(state):
    if WHITE in state.board[0]:
        return WHITE
    return BLACK if BLACK in state.board[-1] else ONGOING


def generate_moves(state):
    for r, c in state.pawns(state.turn):
        ahead = r + FORWARD[state.turn]
        for to in range(max(c - 1, 0), min(c + 2, N)):
            target = state.board[ahead][to]
            if target is None or (to != c and target != state.turn):
                yield (r, c), (ahead, to)


def stuck(state):
    return 1 - state.turn


def play(state, move):
    (r, c), (ahead, to) = move
    state.board[r][c], state.board[ahead][to] = None, state.turn
    state.turn = 1 - state.turn


@feature
def material(state, side):
    return sum(row.count(side) - row.count(1 - side) for row in state.board)


@feature
def home_guard(state, side):
    guards = state.board[-1].count(WHITE), state.board[0].count(BLACK)
    return guards[side] - guards[1 - side]


def advance(state, side):
    return sum((r if side == BLACK else N - 1 - r) ** 2 for r, _ in state.pawns(side))


@feature
def progress(state, side):
    return advance(state, side) - advance(state, 1 - side)


def content_at(state, cell):
    pawn = state.board[cell // N][cell % N]
    return 2 if pawn is None else pawn


BOARD = Board.squares(
    N, N, [Content("pawn", WHITE), Content("pawn", BLACK), Content("empty")], content_at
)


def winning_shape(state):
    if outcome(state) != ONGOING:
        return "a pawn has reached the far row"
    return "" if any(generate_moves(state)) else f"{SIDES[state.turn]} has no move"


def format_board(state):
    rows = ["".join(SYMBOLS[pawn] for pawn in row) for row in state.board]
    return "\n".join([*rows, SIDES[state.turn]])


def parse_board(text):
    *rows, turn = text.split()
    pawns = {symbol: pawn for pawn, symbol in SYMBOLS.items()}
    if [*map(len, rows)] != [N] * N or set("".join(rows)) - set(pawns) or turn not in SIDES:
        raise ValueError("a board is 6 rows of 6 of W B . and then white or black")
    return State([[pawns[symbol] for symbol in row] for row in rows], SIDES.index(turn))
