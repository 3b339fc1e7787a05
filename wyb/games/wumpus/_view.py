"""How Wumpus, Hero, Mage is drawn. A cell is named `row,column`."""

from __future__ import annotations

from itertools import product

from wyb.games.wumpus._board import (
    BOTTOM,
    NO_PIECE,
    QUIET,
    QUIET_LIMIT,
    SIZE,
    TOP,
    cell_at,
    code_of,
    content,
    count,
    is_pit,
    kind_at,
    put,
)
from wyb.games.wumpus._notation import SIDES
from wyb.games.wumpus._rules import outcome
from wyb.kernel import DRAW, ONGOING, Board, Cell, Content, Picture, Piece, State, View, grid_labels

_RULES = (
    "Move a piece one cell in any direction. Hero (H) beats Wumpus (W), Wumpus beats Mage (M), and "
    "Mage beats Hero, whichever attacks. Two of a kind remove each other, and a piece that enters "
    "a pit is lost. The last side with a piece wins."
)

_KINDS = ("wumpus", "hero", "mage")


def picture(state: State) -> Picture:
    span = range(state[SIZE])
    cells = []
    for row, column in product(span, span):
        pit, piece = is_pit(state, row, column), _piece(state, row, column)
        cells.append(Cell(f"{row},{column}", column, row, piece, "pit" if pit else "plain"))
    return Picture("squares", cells, grid_labels(span, span), _note(state))


def _note(state: State) -> str:
    result, left = outcome(state), state[QUIET_LIMIT] - state[QUIET]
    if result == ONGOING:
        return f"A draw in {left} move{'s' * (left > 1)}, unless a piece is lost."
    if result != DRAW:
        return f"{SIDES[1 - result].capitalize()} has no pieces left."
    if left > 0:
        return "Both sides lost their last pieces together."
    return (
        f"No piece was lost for as long as the limit allows, which is {state[QUIET_LIMIT]} moves."
    )


def path(action: tuple[tuple[int, int], tuple[int, int]]) -> tuple[str, ...]:
    return tuple(f"{row},{column}" for row, column in action)


def add_piece(state: State, cell: str, side: int) -> bool:
    """A piece of the kind that the side has fewest of, if it has lost any."""
    kind = min(range(len(_KINDS)), key=lambda kind: count(state, side, kind))
    if count(state, side, kind) == state[SIZE] // 3:
        return False
    put(state, cell_at(*map(int, cell.split(","))), code_of(side, kind))
    return True


def _piece(state: State, row: int, column: int) -> Piece | None:
    for side in (BOTTOM, TOP):
        if (kind := kind_at(state, side, row, column)) != NO_PIECE:
            return Piece(side, _KINDS[kind])
    return None


def board(size: int) -> Board:
    def content_at(state: State, at: int) -> int:
        return content(state, cell_at(at // size, at % size))

    pieces = [Content(kind, side) for side in (BOTTOM, TOP) for kind in _KINDS]
    return Board.squares(size, size, [Content("empty"), *pieces, Content("pit")], content_at)


VIEW = View(picture, path, "Wumpus, Hero, Mage", _RULES, TOP, add_piece)
