"""How Gomoku is drawn. A cell is named as its move is: `f6`."""

from __future__ import annotations

from itertools import product
from string import ascii_lowercase

from wyb.games.gomoku._board import (
    BLACK,
    LINES,
    SIDE,
    WHITE,
    board_size,
    cell_at,
    has_stone,
    usable_by,
)
from wyb.games.gomoku._notation import cell_name, winning_cells
from wyb.games.gomoku._rules import outcome, play
from wyb.kernel import DRAW, ONGOING, Board, Cell, Content, Picture, Piece, State, View, grid_labels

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
    drawn = "The board is full, and nobody has five in a row." if outcome(state) == DRAW else ""
    return Picture("crossings", cells, labels, "Five in a row." if winning else drawn)


def path(action: str) -> tuple[str, ...]:
    return (action,)


def add_piece(state: State, cell: str, side: int) -> bool:
    mover, state[SIDE] = state[SIDE], side
    play(state, cell_at(ascii_lowercase.index(cell[0]), int(cell[1:]) - 1))
    state[SIDE] = mover
    return outcome(state) == ONGOING


def board(size: int) -> Board:
    def content_at(state: State, at: int) -> int:
        line = state[LINES + at // size] >> at % size
        return (usable_by(line, BLACK) & 1) + 2 * (usable_by(line, WHITE) & 1) - 1

    contents = [Content("stone", BLACK), Content("stone", WHITE), Content("empty")]
    return Board.squares(size, size, contents, content_at)


VIEW = View(picture, path, "Gomoku", _RULES, BLACK, add_piece)
