"""Cachex (COMP30024, 2022): Hex with diamond captures and a steal move."""

from collections import deque
from dataclasses import dataclass

from wyb.kernel import DRAW, ONGOING, Board, Content

RED, BLUE = 0, 1
STEPS = [(1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1)]
DIAMONDS = [(STEPS[i], STEPS[i - k]) for i in range(6) for k in (1, 2)]
AXIS = {RED: 0, BLUE: 1}
OTHER = {RED: BLUE, BLUE: RED}
MAX_TURNS = 343
N = 7


@dataclass
class State:
    board: list[list[int | None]]
    turns: int = 0


def content_at(state, cell):
    stone = state.board[cell // N][cell % N]
    return 2 if stone is None else stone


BOARD = Board.hexagons(
    [N] * N,
    [Content("stone", RED), Content("stone", BLUE), Content("empty")],
    content_at=content_at,
)


def start():
    return State([[None] * N for _ in range(N)])


def side_to_move(state):
    return state.turns % 2


def neighbours(cell, n):
    r, q = cell
    for dr, dq in STEPS:
        if 0 <= r + dr < n and 0 <= q + dq < n:
            yield r + dr, q + dq


def connected(board, side):
    n = len(board)
    edge = [(0, i) if side == RED else (i, 0) for i in range(n)]
    queue = deque(c for c in edge if board[c[0]][c[1]] == side)
    seen = set(queue)
    while queue:
        cell = queue.popleft()
        if cell[AXIS[side]] == n - 1:
            return True
        for r, q in neighbours(cell, n):
            if board[r][q] == side and (r, q) not in seen:
                seen.add((r, q))
                queue.append((r, q))
    return False


def outcome(state):
    for side in (RED, BLUE):
        if connected(state.board, side):
            return side
    return DRAW if state.turns >= MAX_TURNS else ONGOING


def generate_moves(state):
    board = state.board
    n = len(board)
    moves = [("PLACE", r, q) for r in range(n) for q in range(n) if board[r][q] is None]
    if state.turns == 0 and n % 2:
        moves.remove(("PLACE", n // 2, n // 2))
    if state.turns == 1:
        moves.append(("STEAL",))
    return moves


def play(state, move):
    board, side = state.board, side_to_move(state)
    n = len(board)
    if move == ("STEAL",):
        state.board = [[OTHER.get(x) for x in column] for column in zip(*board)]
    else:
        _, r, q = move
        board[r][q] = side
        captured = set()
        for (ar, aq), (br, bq) in DIAMONDS:
            cells = [(r + ar + br, q + aq + bq), (r + ar, q + aq), (r + br, q + bq)]
            if all(0 <= x < n and 0 <= y < n for x, y in cells):
                if [board[x][y] for x, y in cells] == [side, OTHER[side], OTHER[side]]:
                    captured.update(cells[1:])
        for x, y in captured:
            board[x][y] = None
    state.turns += 1
