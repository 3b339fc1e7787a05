"""The rules of Wumpus, Hero, Mage. A move is `16 * cell + step`, where the step indexes STEPS."""

from __future__ import annotations

import random

from wyb.games.wumpus._board import (
    BOTTOM,
    EMPTY,
    HERO,
    MAGE,
    PIT,
    QUIET,
    QUIET_LIMIT,
    STEPS,
    TOP,
    TURN,
    WUMPUS,
    cell_at,
    code_of,
    content,
    empty_board,
    prey_of,
    put,
    remove,
    squad,
    steps_on_board,
    steps_to,
    steps_to_side,
    surroundings,
    toggle,
)
from wyb.kernel import DRAW, ONGOING, Moves, State, lowest_bit


def start(seed: int, size: int, quiet_limit: int) -> State:
    state = empty_board(size, quiet_limit)
    for column in range(size):
        put(state, cell_at(size - 1, column), code_of(BOTTOM, column % 3))
        put(state, cell_at(0, column), code_of(TOP, column % 3))
    draw = random.Random(seed).random  # the one method whose stream Python promises to keep
    for row in range(1, size - 1):
        for column in sorted(range(size), key=lambda _: draw())[: size // 3 - 1]:
            toggle(state, cell_at(row, column), PIT)
    return state


def side_to_move(state: State) -> int:
    return state[TURN]


def _survives(state: State, side: int) -> bool:
    return squad(state, side, WUMPUS) | squad(state, side, HERO) | squad(state, side, MAGE) != 0


def outcome(state: State) -> int:
    bottom, top = _survives(state, BOTTOM), _survives(state, TOP)
    if bottom and top:
        return ONGOING if state[QUIET] < state[QUIET_LIMIT] else DRAW
    if bottom:
        return BOTTOM
    return TOP if top else DRAW


def origin_of(move: int) -> int:
    return move >> 4


def target_of(move: int) -> int:
    return (move >> 4) + STEPS[move & 15]


def _add(moves: Moves, count: int, cell: int, steps: int) -> int:
    while steps:
        moves[count] = 16 * cell + lowest_bit(steps)
        count += 1
        steps &= steps - 1
    return count


def generate_moves(state: State, moves: Moves) -> int:
    side, count = state[TURN], 0
    for kind in range(3):
        cells = squad(state, side, kind)
        while cells:
            cell = cells & 255
            friends = steps_to_side(surroundings(state, cell), side)
            count = _add(moves, count, cell, steps_on_board(state, cell) & ~friends)
            cells >>= 8
    return count


def noisy_moves(state: State, moves: Moves) -> int:
    """The attacks that win a piece."""
    side, count = state[TURN], 0
    for kind in range(3):
        cells, prey = squad(state, side, kind), code_of(1 - side, prey_of(kind))
        while cells:
            cell = cells & 255
            count = _add(moves, count, cell, steps_to(surroundings(state, cell), prey))
            cells >>= 8
    return count


def play(state: State, move: int) -> None:
    side, origin, target = state[TURN], origin_of(move), target_of(move)
    mover, met = content(state, origin), content(state, target)
    kind = mover - code_of(side, WUMPUS)
    wins = met == code_of(1 - side, prey_of(kind))
    remove(state, origin, mover)
    if wins or met == code_of(1 - side, kind):
        remove(state, target, met)
    if wins or met == EMPTY:
        put(state, target, mover)
    state[QUIET] = state[QUIET] + 1 if met == EMPTY else 0
    state[TURN] = 1 - side
