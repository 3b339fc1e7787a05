"""How Watch Your Back! is drawn. A cell is named `x,y`."""

from __future__ import annotations

from typing import Any

from wyb.games.watch_your_back._board import (
    BLACK,
    CORNERS,
    FIRST_SHRINK,
    LIVE,
    MOVER,
    MOVING_STARTS,
    PIECES_EACH,
    PLY,
    SECOND_SHRINK,
    SHRINKS,
    WAITER,
    WHITE,
    pieces,
    square,
)
from wyb.games.watch_your_back._notation import board_characters
from wyb.games.watch_your_back._rules import outcome, side_to_move
from wyb.kernel import (
    DRAW,
    ONGOING,
    Board,
    Cell,
    Content,
    Picture,
    Piece,
    State,
    View,
    grid_labels,
    popcount,
)

_RULES = (
    "Each side places 12 pieces, then moves one a turn: a step along a row or column, or a jump "
    "over a neighbour. A piece between two enemies, or between an enemy and a corner, is captured. "
    "The board shrinks twice and takes the striped squares. A side with under two pieces loses."
)

_NAMES = ("White", "Black")
_PIECES = {"O": Piece(WHITE), "@": Piece(BLACK)}
_GROUNDS: dict[str, Any] = {"X": "wall", "#": "removed"}
_SHRINK_PLIES = (FIRST_SHRINK, SECOND_SHRINK)


def _counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def picture(state: State) -> Picture:
    shrinks = state[SHRINKS]
    will_shrink = shrinks < len(_SHRINK_PLIES) and outcome(state) == ONGOING
    doomed = LIVE[shrinks] & ~LIVE[shrinks + 1] if will_shrink else 0
    cells = []
    for at, shown in enumerate(board_characters(state)):
        y, x = divmod(at, 8)
        piece, ground = _PIECES.get(shown), _GROUNDS.get(shown, "plain")
        cells.append(Cell(f"{x},{y}", x, y, piece, ground, doomed=bool(doomed & square(x, y))))
    width = 8 - 2 * shrinks
    stage = "Placing" if state[PLY] < MOVING_STARTS else f"Moving, {width} by {width}"
    return Picture("squares", cells, grid_labels(range(8), range(8)), _note(state), stage)


def _note(state: State) -> str:
    result, ply, shrinks = outcome(state), state[PLY], state[SHRINKS]
    if result == DRAW:
        return "Both sides are left with fewer than two pieces."
    if result != ONGOING:
        return f"{_NAMES[1 - result]} is left with fewer than two pieces."
    if ply < MOVING_STARTS:
        side, left = ply % 2, _counted((MOVING_STARTS - ply + 1) // 2, "piece")
        rows = "bottom" if side == WHITE else "top"
        return f"{_NAMES[side]} has {left} left to place, anywhere but in the {rows} two rows."
    if shrinks < len(_SHRINK_PLIES):
        return f"The board shrinks in {_counted(_SHRINK_PLIES[shrinks] - ply, 'move')}."
    return ""


def path(action: Any) -> tuple[str, ...]:
    if action is None:
        return ()
    squares = action if isinstance(action[0], tuple) else (action,)
    return tuple(f"{x},{y}" for x, y in squares)


def add_piece(state: State, cell: str, side: int) -> bool:
    if popcount(pieces(state, side)) == PIECES_EACH:
        return False
    state[MOVER if side == side_to_move(state) else WAITER] |= square(*map(int, cell.split(",")))
    return True


def _ground(shrinks: int, at: int) -> int:
    """Bit 63 stands for the corner (7, 7) until the board shrinks."""
    is_corner = CORNERS[shrinks] >> at & 1 or (at, shrinks) == (63, 0)
    return 3 if is_corner else 0 if LIVE[shrinks] >> at & 1 else 4


_GROUND = [_ground(shrinks, at) for shrinks in range(3) for at in range(64)]


def _content_at(state: State, at: int) -> int:
    white, black = pieces(state, WHITE) >> at & 1, pieces(state, BLACK) >> at & 1
    return _GROUND[64 * state[SHRINKS] + at] + white + 2 * black


_CONTENTS = [Content("empty"), Content("piece", WHITE), Content("piece", BLACK)]
BOARD = Board.squares(8, 8, [*_CONTENTS, Content("corner"), Content("removed")], _content_at)
VIEW = View(picture, path, "Watch Your Back!", _RULES, BLACK, add_piece)
