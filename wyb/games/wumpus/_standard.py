"""The default features: the five heuristics, the balance of the armies, and each piece's danger.

Leaves are scored from the mover's view, so `own_` and `enemy_` features can weigh a threat by
whose turn it is. Distances here count king's steps. _meanings.py describes every feature.
"""

from __future__ import annotations

from wyb.games.wumpus._board import (
    PIT,
    SIZE,
    army_size,
    code_of,
    column_of,
    hunter_of,
    open_steps,
    prey_of,
    row_of,
    squad,
    steps_on_board,
    steps_to,
    surroundings,
)
from wyb.games.wumpus._heuristics import HEURISTICS, gaps, write_heuristics
from wyb.kernel import Features, FeatureSet, State, popcount

_OF_THE_ARMIES = ("tempo", "lead_share", "ahead")
_OF_A_PIECE = (
    "hunter_at_1",
    "hunter_at_2",
    "hunter_at_3",
    "hunter_at_4",
    "no_escape",
    "one_escape",
    "two_escapes",
    "guarded_at_1",
    "guarded_at_2",
    "guarded",
    "hunted_off_centre",
    "hunted_beside_pit",
    "unhunted",
    "untouchable",
    "off_centre",
    "twin_beside",
    "twin_nearness_ahead",
)
_FIRST_OF_THE_ARMIES = len(HEURISTICS.names)
_FIRST_OWN = _FIRST_OF_THE_ARMIES + len(_OF_THE_ARMIES)
_FIRST_ENEMY = _FIRST_OWN + len(_OF_A_PIECE)
_MOST_OF_A_PIECE = 9  # of its features that one piece can have at once
_NOWHERE = 16

# By a hunter's offset from a piece, within 2 steps: the piece's steps that the hunter could answer.
_COVERED = [
    sum(1 << step for step in range(9) if max(abs(step // 3 - 1 - r), abs(step % 3 - 1 - c)) == 1)
    for r in range(-2, 3)
    for c in range(-2, 3)
]


def nearest(cell: int, others: int) -> int:
    least = _NOWHERE
    while others:
        rows, columns = gaps(cell, others)
        least = min(least, max(rows, columns))
        others >>= 8
    return least


def covered_steps(cell: int, hunters: int) -> int:
    covered = 0
    while hunters:
        rows = row_of(hunters & 255) - row_of(cell)
        columns = column_of(hunters) - column_of(cell)
        if abs(rows) <= 2 and abs(columns) <= 2:
            covered |= _COVERED[5 * rows + columns + 12]
        hunters >>= 8
    return covered


def _off_centre(state: State, cell: int) -> float:
    """From near 0 in the middle to 1 in a corner."""
    last = state[SIZE] - 1
    rows, columns = 2 * row_of(cell) - last, 2 * column_of(cell) - last
    return (rows * rows + columns * columns) / (2 * last * last)


def _write_danger(state: State, side: int, kind: int, cell: int, first: int, out: Features) -> None:
    """For a piece whose hunter is still in play. Its guard is the friend that beats the hunter."""
    hunters, around = squad(state, 1 - side, hunter_of(kind)), surroundings(state, cell)
    distance = nearest(cell, hunters)
    guarded = min(1, steps_to(around, code_of(side, prey_of(kind))))
    if distance <= 4:
        out.add(first + distance - 1, 1)
    if distance <= 2:
        fatal = covered_steps(cell, hunters) | steps_to(around, code_of(1 - side, hunter_of(kind)))
        escapes = popcount(open_steps(around, side) & ~fatal)
        if escapes <= 2 and not guarded:
            out.add(first + 4 + escapes, 1)
        out.add(first + 6 + distance, guarded)
    out.add(first + 9, guarded)
    out.add(first + 10, _off_centre(state, cell))
    out.add(first + 11, min(1, steps_to(around, PIT) & steps_on_board(state, cell)))


def _write_army(state: State, side: int, ahead: bool, first: int, out: Features) -> None:
    """A piece's twin is an enemy of its own kind, with which it can trade."""
    for kind in range(3):
        cells, twins = squad(state, side, kind), squad(state, 1 - side, kind)
        while cells:
            cell = cells & 255
            if squad(state, 1 - side, hunter_of(kind)):
                _write_danger(state, side, kind, cell, first, out)
            else:
                out.add(first + 12, 1)
                out.add(first + 13, 0 if twins else 1)
            out.add(first + 14, _off_centre(state, cell))
            if twins:
                distance = nearest(cell, twins)
                out.add(first + 15, 1 if distance == 1 else 0)
                out.add(first + 16, 1 / distance if ahead else 0.0)
            cells >>= 8


def write_standard(state: State, side: int, out: Features) -> None:
    write_heuristics(state, side, out)
    own, enemy = army_size(state, side), army_size(state, 1 - side)
    ahead = max(-1, min(own - enemy, 1))
    out.add(_FIRST_OF_THE_ARMIES, 1)
    out.add(_FIRST_OF_THE_ARMIES + 1, (own - enemy) / max(1, own + enemy))
    out.add(_FIRST_OF_THE_ARMIES + 2, ahead)
    _write_army(state, side, ahead > 0, _FIRST_OWN, out)
    _write_army(state, 1 - side, ahead < 0, _FIRST_ENEMY, out)


_NAMES = (
    *HEURISTICS.names,
    *_OF_THE_ARMIES,
    *(f"{whose}_{name}" for whose in ("own", "enemy") for name in _OF_A_PIECE),
)


def standard_set(size: int) -> FeatureSet:
    return FeatureSet(
        "standard", write_standard, _NAMES, max_pairs=_FIRST_OWN + 2 * size * _MOST_OF_A_PIECE
    )
