"""Infexion, the course's game of 2023: stacks that spread over a torus of hexagons."""

from dataclasses import dataclass, field
from typing import NamedTuple

from wyb.kernel import DRAW, ONGOING, feature

N, MOST_POWER, MAX_PLIES = 7, 49, 343
WAYS = [(0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1), (1, 0)]


class Spawn(NamedTuple):
    cell: tuple[int, int]


@dataclass(frozen=True)
class Spread:
    cell: tuple[int, int]
    way: tuple[int, int]


@dataclass
class State:
    stacks: list[list[int]] = field(default_factory=lambda: [[0] * N for _ in range(N)])
    turns: int = 0

    def power(self, side):
        return sum(max(0, stack * (1 - 2 * side)) for row in self.stacks for stack in row)


def start():
    return State()


def side_to_move(state):
    return state.turns % 2


def generate_moves(state):
    may_spawn, sign = state.power(0) + state.power(1) < MOST_POWER, 1 - 2 * side_to_move(state)
    for r, row in enumerate(state.stacks):
        for q, stack in enumerate(row):
            if stack * sign > 0:
                yield from (Spread((r, q), way) for way in WAYS)
            elif stack == 0 and may_spawn:
                yield Spawn((r, q))


def play(state, move):
    (r, q), stacks, sign = move.cell, state.stacks, 1 - 2 * side_to_move(state)
    height, stacks[r][q] = abs(stacks[r][q]), 0 if isinstance(move, Spread) else sign
    if isinstance(move, Spread):
        for _ in range(height):
            r, q = (r + move.way[0]) % N, (q + move.way[1]) % N
            stacks[r][q] = sign * ((abs(stacks[r][q]) + 1) % 7)
    state.turns += 1


def outcome(state):
    red, blue = state.power(0), state.power(1)
    if state.turns < 2 or (red and blue and state.turns < MAX_PLIES):
        return ONGOING
    return DRAW if abs(red - blue) < 2 else int(blue > red)


@feature
def lead(state, side):
    return state.power(side) - state.power(1 - side)


def to_referee(state, move):
    from referee.game import HexDir, HexPos, SpawnAction, SpreadAction
    from referee.game.hex import HexVec

    if isinstance(move, Spawn):
        return SpawnAction(HexPos(*move.cell))
    return SpreadAction(HexPos(*move.cell), HexDir(HexVec(*move.way)))
