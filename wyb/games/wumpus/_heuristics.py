"""The piece difference, and the original program's five heuristics in their intended meanings.

Each is own value minus the opponent's. They serve both as features and as move orderings.
"""

from __future__ import annotations

import math

from wyb.games.wumpus._board import (
    army_size,
    count,
    open_steps,
    prey_of,
    squad,
    surroundings,
)
from wyb.kernel import Features, FeatureSet, State, popcount

_ROOTS = [math.sqrt(square) for square in range(2 * 14 * 14 + 1)]
_FAR = len(_ROOTS)


def _safe_moves(state: State, side: int) -> int:
    total = 0
    for kind in range(3):
        cells = squad(state, side, kind)
        while cells:
            total += popcount(open_steps(surroundings(state, cells & 255), side))
            cells >>= 8
    return total


def _match_ups(state: State, side: int) -> int:
    total = 0
    for kind in range(3):
        total += count(state, side, kind) * count(state, 1 - side, prey_of(kind))
    return total


def gaps(first: int, second: int) -> tuple[int, int]:
    """The rows and the columns between the first cells of two squads."""
    return abs((first >> 4 & 15) - (second >> 4 & 15)), abs((first & 15) - (second & 15))


def _least_distance(hunters: int, prey: int, squared: bool) -> int:
    """Manhattan, or squared Euclidean. It is 0 if either squad is empty."""
    least = _FAR
    while hunters:
        others = prey
        while others:
            rows, columns = gaps(hunters, others)
            least = min(least, rows * rows + columns * columns if squared else rows + columns)
            others >>= 8
        hunters >>= 8
    return least if least < _FAR else 0


def _manhattan(state: State, side: int) -> int:
    total = 0
    for kind in range(3):
        prey = squad(state, 1 - side, prey_of(kind))
        total += _least_distance(squad(state, side, kind), prey, False)
    return total


def _euclidean(state: State, side: int) -> float:
    total = 0.0
    for kind in range(3):
        prey = squad(state, 1 - side, prey_of(kind))
        total += _ROOTS[_least_distance(squad(state, side, kind), prey, True)]
    return total


def _spread(state: State, side: int) -> int:
    """A Manhattan distance is the larger gap along the two diagonals, so extremes suffice."""
    low_sum = low_difference = _FAR
    high_sum = high_difference = -_FAR
    for kind in range(3):
        cells = squad(state, side, kind)
        while cells:
            row, column = cells >> 4 & 15, cells & 15
            low_sum, high_sum = min(low_sum, row + column), max(high_sum, row + column)
            low_difference = min(low_difference, row - column)
            high_difference = max(high_difference, row - column)
            cells >>= 8
    total = 0
    for kind in range(3):
        cells = squad(state, side, kind)
        while cells:
            row, column = cells >> 4 & 15, cells & 15
            along = max(row + column - low_sum, high_sum - row - column)
            across = max(row - column - low_difference, high_difference - row + column)
            total += max(along, across)
            cells >>= 8
    return total


def pieces(state: State, side: int) -> int:
    return army_size(state, side) - army_size(state, 1 - side)


def moves(state: State, side: int) -> int:
    """Legal moves that do not enter a pit."""
    return _safe_moves(state, side) - _safe_moves(state, 1 - side)


def advantage(state: State, side: int) -> int:
    """Winning match-ups: hunters times prey, over the three kinds."""
    return _match_ups(state, side) - _match_ups(state, 1 - side)


def manhattan(state: State, side: int) -> int:
    """For each kind, the least distance from a hunter to its prey."""
    return _manhattan(state, side) - _manhattan(state, 1 - side)


def euclidean(state: State, side: int) -> float:
    """As `manhattan`, in straight lines."""
    return _euclidean(state, side) - _euclidean(state, 1 - side)


def spacing(state: State, side: int) -> int:
    """For each piece, the Manhattan distance to its farthest friend."""
    return _spread(state, side) - _spread(state, 1 - side)


def write_classic(state: State, side: int, out: Features) -> None:
    out.add(0, pieces(state, side))


def write_heuristics(state: State, side: int, out: Features) -> None:
    out.add(0, pieces(state, side))
    out.add(1, moves(state, side))
    out.add(2, advantage(state, side))
    out.add(3, manhattan(state, side))
    out.add(4, euclidean(state, side))
    out.add(5, spacing(state, side))


CLASSIC = FeatureSet("classic", write_classic, names=("pieces",))
HEURISTICS = FeatureSet(
    "heuristics",
    write_heuristics,
    names=("pieces", "moves", "advantage", "manhattan", "euclidean", "spacing"),
)

# The highest value is searched first. That prunes more than the lowest first, for distances too.
ORDERINGS = {
    "moves": moves,
    "advantage": advantage,
    "manhattan": manhattan,
    "euclidean": euclidean,
    "spacing": spacing,
}
