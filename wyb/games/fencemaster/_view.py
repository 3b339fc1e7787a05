"""How Fencemaster is drawn. A cell is named `row,column`."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable
from typing import Any

from wyb.games.fencemaster._board import (
    BLACK,
    EMPTY,
    OFF_BOARD,
    OUTCOME,
    SIZE,
    SWAP,
    WHITE,
    cell_at,
    cell_side,
    cells,
    columns,
    content,
    coordinates,
    empty_board,
    neighbour,
    walls,
)
from wyb.games.fencemaster._rules import is_full, place
from wyb.games.fencemaster._shapes import winning_shape
from wyb.kernel import DRAW, ONGOING, Board, Cell, Content, Label, Picture, Piece, State, View

_RULES = (
    "Take turns to put a stone on an empty cell. Win with a tripod, a chain that touches three of "
    "the six darker sides (corners belong to none), or with a loop around any cell that is not "
    "yours. For its first move, Black may take over White's stone instead."
)

_SHAPES = {
    "Tripod": "A tripod: one chain touches three sides.",
    "Loop": "A loop: one chain surrounds a cell.",
    "Both": "A tripod and a loop at once.",
}
_ROW_HEIGHT = math.sqrt(3) / 2


def picture(state: State) -> Picture:
    board = [cell for cell in cells(state) if content(state, cell) != OFF_BOARD]
    winning = set()
    if state[OUTCOME] in (WHITE, BLACK):
        stones = {cell for cell in board if content(state, cell) == state[OUTCOME]}
        winning = _tripod(state, stones) | _loop(state, stones, set(board) - stones)
    drawn = [_cell(state, cell, cell in winning) for cell in board]
    may_swap = state[SWAP] and state[OUTCOME] == ONGOING
    note = "Black may swap: click White's stone to take it over." if may_swap else ""
    if state[OUTCOME] == DRAW:
        note = "The board is full, with no tripod and no loop."
    return Picture("hexagons", drawn, _labels(state[SIZE]), _SHAPES.get(winning_shape(state), note))


def path(action: tuple[int, int]) -> tuple[str, ...]:
    return (f"{action[0]},{action[1]}",)


def add_piece(state: State, cell: str, side: int) -> bool:
    wins = place(state, cell_at(state, *map(int, cell.split(","))), side)
    return not (wins or is_full(state))


def _centre(row: float, column: float) -> tuple[float, float]:
    return column - row / 2, round(row * _ROW_HEIGHT, 3)


def _cell(state: State, cell: int, winning: bool) -> Cell:
    row, column = coordinates(state, cell)
    piece = None if content(state, cell) == EMPTY else Piece(content(state, cell))
    border = "side" if cell_side(state, cell) else "corner"
    ground: Any = border if walls(state, cell) else "plain"
    return Cell(f"{row},{column}", *_centre(row, column), piece, ground, winning=winning)


def _labels(size: int) -> list[Label]:
    """Rows are numbered on the left, and columns at their upper ends."""
    lines = range(2 * size - 1)
    rows = [Label(str(row), *_centre(row, columns(size, row)[0] - 0.85)) for row in lines]
    return rows + [Label(str(at), *_centre(columns(size, at)[0] - 0.95, at)) for at in lines]


def _around(state: State, cell: int) -> list[int]:
    return [neighbour(state, cell, direction) for direction in range(6)]


def _routes(state: State, sources: Iterable[int], within: set[int]) -> dict[int, list[int]]:
    """A shortest way from the sources to each cell that they can reach."""
    routes = {cell: [cell] for cell in sources}
    waiting = deque(routes)
    while waiting:
        cell = waiting.popleft()
        for near in _around(state, cell):
            if near in within and near not in routes:
                routes[near] = [*routes[cell], near]
                waiting.append(near)
    return routes


def _tripod(state: State, stones: set[int]) -> set[int]:
    """The three shortest legs that meet on one stone, or nothing if no three do."""
    by_side = [
        _routes(state, (stone for stone in stones if cell_side(state, stone) == 1 << side), stones)
        for side in range(6)
    ]
    legs = (sorted((each[hub] for each in by_side if hub in each), key=len)[:3] for hub in stones)
    tripods = ([stone for leg in three for stone in leg] for three in legs if len(three) == 3)
    return set(min(tripods, key=len, default=()))


def _loop(state: State, stones: set[int], others: set[int]) -> set[int]:
    """The stones next to any cell that has no way out to the border."""
    free = _routes(state, (cell for cell in others if walls(state, cell)), others)
    return {near for cell in others - free.keys() for near in _around(state, cell)} & stones


def board(size: int) -> Board:
    rows, empty = range(2 * size - 1), empty_board(size)
    words = [cell_at(empty, row, column) for row in rows for column in columns(size, row)]

    def content_at(state: State, at: int) -> int:
        return content(state, words[at])

    contents = [Content("stone", WHITE), Content("stone", BLACK), Content("empty")]
    return Board.hexagons([len(columns(size, row)) for row in rows], contents, content_at)


VIEW = View(picture, path, "Fencemaster", _RULES, BLACK, add_piece)
