"""How Gomoku is drawn. A cell is named as its move is: `f6`."""

from __future__ import annotations

from itertools import product
from string import ascii_lowercase

from wyb.games.gomoku._board import BLACK, SIDE, WHITE, board_size, cell_at, has_stone
from wyb.games.gomoku._notation import cell_name, winning_cells
from wyb.games.gomoku._rules import outcome, play
from wyb.kernel import ONGOING, Cell, Picture, Piece, State, View, grid_labels

_RULES = (
    "Take turns to put a stone on an empty crossing. Five or more in a row, a column or a diagonal "
    "win."
)


def picture(state: State) -> Picture:
    size, winning = board_size(state), winning_cells(state)
    cells = []
    for row, column in product(range(size), range(size)):
        name = cell_name(cell_at(column, row))
        stones = (Piece(side) for side in (BLACK, WHITE) if has_stone(state, side, column, row))
        cells.append(Cell(name, column, row, next(stones, None), winning=name in winning))
    labels = grid_labels(ascii_lowercase[:size], range(1, size + 1))
    return Picture("crossings", cells, labels, "Five in a row." if winning else "")


def path(action: str) -> tuple[str, ...]:
    return (action,)


def add_piece(state: State, cell: str, side: int) -> bool:
    mover, state[SIDE] = state[SIDE], side
    play(state, cell_at(ascii_lowercase.index(cell[0]), int(cell[1:]) - 1))
    state[SIDE] = mover
    return outcome(state) == ONGOING


VIEW = View(picture, path, "Gomoku", _RULES, BLACK, add_piece)
