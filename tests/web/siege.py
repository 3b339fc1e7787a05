"""Enter a scout on your home row, march one a cell, or dig one in as a tower, which topples
enemies beside it. Bring a scout to the far row to win. A cell is (x, y), from the bottom left.
"""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from wyb.kernel import DRAW, ONGOING, Board, Content

N = 5
SIDES = ("red", "blue")


class Kind(Enum):
    SCOUT = 0
    TOWER = 1


class Man(NamedTuple):
    side: int
    kind: Kind


@dataclass
class State:
    grid: list[list[Man | None]]
    hand: list[int]
    turn: int = 0
    ply: int = 0

    def at(self, spot):
        return self.grid[spot[1]][spot[0]]


def content_at(state, cell):
    man = state.grid[N - 1 - cell // N][cell % N]
    return 4 if man is None else 2 * man.kind.value + man.side


TOWERS = [Content("tower", side, symbol="♜") for side in (0, 1)]
CONTENTS = [Content("scout", 0), Content("scout", 1), *TOWERS, Content("empty")]
BOARD = Board.squares(N, N, CONTENTS, content_at)


def start():
    grid = [[None] * N for _ in range(N)]
    grid[0][2] = Man(0, Kind.SCOUT)
    grid[N - 1][3] = Man(1, Kind.SCOUT)
    return State(grid, [3, 3])


def side_to_move(state):
    return state.turn


def outcome(state):
    for side in (0, 1):
        if any(man == Man(side, Kind.SCOUT) for man in state.grid[(N - 1) * (1 - side)]):
            return side
    return DRAW if state.ply >= 80 else ONGOING


def stuck(state):
    return 1 - state.turn


def generate_moves(state):
    me = state.turn
    for y in range(N):
        for x in range(N):
            man = state.grid[y][x]
            if man is None:
                if state.hand[me] and y == (N - 1) * me:
                    yield ("enter", (x, y))
            elif man.side == me:
                if man.kind is Kind.SCOUT:
                    yield ("dig", (x, y))
                for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                    to = (x + dx, y + dy)
                    if 0 <= to[0] < N and 0 <= to[1] < N:
                        other = state.at(to)
                        if other is None and man.kind is Kind.SCOUT:
                            yield ("march", (x, y), to)
                        elif other is not None and other.side != me:
                            yield ("topple" if man.kind is Kind.TOWER else "march", (x, y), to)


def play(state, move):
    x, y = move[1]
    me = state.turn
    if move[0] == "enter":
        state.grid[y][x] = Man(me, Kind.SCOUT)
        state.hand[me] -= 1
    elif move[0] == "dig":
        state.grid[y][x] = Man(me, Kind.TOWER)
    else:
        tx, ty = move[2]
        state.grid[ty][tx] = state.grid[y][x] if move[0] == "march" else None
        if move[0] == "march":
            state.grid[y][x] = None
    state.turn = 1 - me
    state.ply += 1
