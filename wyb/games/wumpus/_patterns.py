"""The champion's features: tables for the armies, and for each piece among its neighbours.

`armies` has a weight for each way that the six squads can stand at 0, 1 or more pieces, and
`quiet` one for each lead and each eighth of the plies left before a draw. The others are in two
halves, for the mover's pieces and for the enemy's. Nothing depends on the size of the board.
"""

from __future__ import annotations

from wyb.games.wumpus._board import (
    QUIET,
    QUIET_LIMIT,
    SIZE,
    code_of,
    column_of,
    count,
    hunter_of,
    open_steps,
    prey_of,
    row_of,
    squad,
    steps_to,
    surroundings,
)
from wyb.games.wumpus._heuristics import gaps
from wyb.games.wumpus._standard import covered_steps, nearest
from wyb.kernel import Features, FeatureSet, State, Table, popcount

_NAMES = ("tempo", "pieces")
_OFFSETS = 16  # the rows and columns between two cells, in either order and each up to 4; or none
_LEADS, _EIGHTHS, _PLACES, _ESCAPES, _NEAR = 5, 8, 6, 4, 4
_SIZES = {
    "armies": 3**6,
    "quiet": _LEADS * _EIGHTHS,
    "hunted": 2 * _OFFSETS * _OFFSETS * _NEAR,
    "escapes": 2 * _OFFSETS * _ESCAPES * _PLACES * _NEAR,
    "twins": 2 * _LEADS * _OFFSETS * _PLACES * 2,
}
_ARMIES = len(_NAMES)
_QUIET = _ARMIES + _SIZES["armies"]
_HUNTED = _QUIET + _SIZES["quiet"]
_ESCAPING = _HUNTED + _SIZES["hunted"]
_TWINS = _ESCAPING + _SIZES["escapes"]


def _pair(first: int, second: int, most: int) -> int:
    """A number for two amounts in either order, each counted up to `most`."""
    low, high = min(min(first, second), most), min(max(first, second), most)
    return high * (high + 1) // 2 + low


def _closest(cell: int, others: int) -> tuple[int, int]:
    """The offset of the nearest of a squad, and its cell."""
    offset, found = _OFFSETS - 1, 0
    while others:
        rows, columns = gaps(cell, others)
        if _pair(rows, columns, 4) < offset:
            offset, found = _pair(rows, columns, 4), others & 255
        others >>= 8
    return offset, found


def _place(state: State, cell: int) -> int:
    last = state[SIZE] - 1
    row, column = row_of(cell), column_of(cell)
    return _pair(min(row, last - row), min(column, last - column), 2)


def _write_piece(
    state: State, side: int, kind: int, cell: int, half: int, lead: int, out: Features
) -> None:
    """A piece's guard is the friend that beats its hunter, and its twin the enemy of its kind."""
    hunters, guards = squad(state, 1 - side, hunter_of(kind)), squad(state, side, prey_of(kind))
    to_twin, place = _closest(cell, squad(state, 1 - side, kind))[0], _place(state, cell)
    row = ((half * _LEADS + lead) * _OFFSETS + to_twin) * _PLACES + place
    out.add(_TWINS + 2 * row + min(hunters, 1), 1)
    if hunters:
        to_hunter, hunter = _closest(cell, hunters)
        menace = min(nearest(hunter, guards), _NEAR) - 1  # how soon the hunter is hunted itself
        row = half * _OFFSETS + to_hunter
        out.add(_HUNTED + (row * _OFFSETS + _closest(cell, guards)[0]) * _NEAR + menace, 1)
        around = surroundings(state, cell)
        fatal = covered_steps(cell, hunters) | steps_to(around, code_of(1 - side, hunter_of(kind)))
        escapes = min(popcount(open_steps(around, side) & ~fatal), _ESCAPES - 1)
        out.add(_ESCAPING + ((row * _ESCAPES + escapes) * _PLACES + place) * _NEAR + menace, 1)


def _armies(state: State, side: int) -> tuple[int, int]:
    """The kinds stand in a circle, so its three turns share a number. Then the side's lead."""
    code = lead = 0
    for kind in range(3):
        own, enemy = count(state, side, kind), count(state, 1 - side, kind)
        code, lead = 9 * code + 3 * min(own, 2) + min(enemy, 2), lead + own - enemy
    return min(code, min(code % 81 * 9 + code // 81, code % 9 * 81 + code // 9)), lead


def _write(state: State, side: int, out: Features) -> None:
    armies, lead = _armies(state, side)
    out.add(0, 1)
    out.add(1, lead)
    out.add(_ARMIES + armies, 1)
    lead = max(-2, min(lead, 2))
    eighth = min(_EIGHTHS * state[QUIET] // state[QUIET_LIMIT], _EIGHTHS - 1)
    out.add(_QUIET + (lead + 2) * _EIGHTHS + eighth, 1)
    for half in range(2):
        for kind in range(3):
            cells = squad(state, side ^ half, kind)
            while cells:
                _write_piece(state, side ^ half, kind, cells & 255, half, lead + 2, out)
                cells >>= 8


def patterns(size: int) -> FeatureSet:
    tables = tuple(Table(name, entries) for name, entries in _SIZES.items())
    return FeatureSet("patterns", _write, _NAMES, tables, max_pairs=4 + 6 * size)
