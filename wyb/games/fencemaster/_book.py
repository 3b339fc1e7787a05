"""The 2014 program's scripted opening: take a corner, then both sides that meet there."""

from __future__ import annotations

from wyb.games.fencemaster._board import (
    DIRECTIONS,
    EMPTY,
    MOVER,
    OUTCOME,
    SIZE,
    STONES,
    SWAP,
    cell_at,
    cell_count,
    cells,
    content,
    coordinates,
    neighbour,
    opposite,
)
from wyb.games.fencemaster._hints import noisy_moves
from wyb.kernel import ONGOING, State

_SCRIPTED_STONES = 8
_FIRST_CORNER = 3  # the lower right; a corner is numbered by its direction from the centre


def book_move(state: State) -> int:
    """The script's next free cell, or -1 once it has run out or a win must be made or stopped."""
    if state[OUTCOME] != ONGOING or state[STONES] >= _SCRIPTED_STONES:
        return -1
    if noisy_moves(state, [0] * cell_count(state[SIZE])):
        return -1
    legal = (
        cell for cell in _script(state) if content(state, cell) == EMPTY or cell == state[SWAP]
    )
    return next(legal, -1)


def _script(state: State) -> list[int]:
    m, mover = state[SIZE] - 1, state[MOVER]
    corners = [cell_at(state, m + m * down, m + m * right) for down, right in DIRECTIONS]
    if state[STONES] == 0:
        return [corners[_FIRST_CORNER]]
    if state[SWAP] in corners:
        return [state[SWAP]]
    for direction, corner in enumerate(corners):
        if content(state, corner) == mover:
            return _from_corner(state, corner, inward=opposite(direction))
    if state[STONES] > 1:
        return []  # the game began some other way
    stone = next(cell for cell in cells(state) if content(state, cell) < EMPTY)
    return [max(corners, key=lambda corner: _squared_distance(state, corner, stone))]


def _from_corner(state: State, corner: int, inward: int) -> list[int]:
    script = [neighbour(state, corner, (inward + turn) % 6) for turn in (-1, 1)]
    outpost = neighbour(state, neighbour(state, corner, inward), inward)
    back_first = (inward + turn for turn in (3, 2, 4, 1, 5, 0))
    return [*script, outpost, *(neighbour(state, outpost, way % 6) for way in back_first)]


def _squared_distance(state: State, first: int, second: int) -> int:
    down, right = (a - b for a, b in zip(coordinates(state, first), coordinates(state, second)))
    return down * down - down * right + right * right
